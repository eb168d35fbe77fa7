import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import * as sdk2 from "@modelcontextprotocol/client";
import { ClientCredentialsProvider } from "@modelcontextprotocol/sdk/client/auth-extensions.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { SignJWT } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { newClient } from "../support/mcp.js";
import { startServer } from "../support/server.js";
import { lacksOpenssl, makeCertificate, serveTls } from "../support/tls.js";
import { makeTree } from "../support/workspace.js";

const WELL_KNOWN = "/.well-known/oauth-protected-resource";

/** An authorization server on loopback. Like a real one, it issues a token for the resource and scope asked for. */
async function startIssuer() {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const certificate = makeCertificate();
  const keys = await serveTls(certificate, (_, response) =>
    response.end(JSON.stringify({ keys: [publicKey.export({ format: "jwk" })] })),
  );
  const sign = (claims) =>
    new SignJWT({ iss: issuer, sub: "ann", ...claims })
      .setProtectedHeader({ alg: "ES256" })
      .setExpirationTime("10m")
      .sign(privateKey);
  const server = http.createServer(async (request, response) => {
    const asked = new URLSearchParams(await text(request));
    const token = async () => ({
      access_token: await sign({ aud: asked.get("resource"), scope: asked.get("scope") }),
      token_type: "Bearer",
    });
    const endpoints = { authorization_endpoint: `${issuer}/authorize`, token_endpoint: `${issuer}/token` };
    const body =
      request.url === "/token" ? await token() : { issuer, ...endpoints, response_types_supported: ["code"] };
    response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  return { issuer, sign, jwks: `${keys.url}/keys`, certFile: certificate.certFile };
}

/** A reverse proxy that serves `target()` under /team. */
async function startProxy(target) {
  const proxy = http.createServer((request, response) => {
    const { method, headers } = request;
    const onward = http.request(target() + request.url.replace(/^\/team/, ""), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  onTestFinished(() => proxy.close().closeAllConnections());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${proxy.address().port}`;
}

test.skipIf(lacksOpenssl)("a client that knows only the URL finds the issuer and gets in (needs openssl)", async () => {
  const { issuer, sign, jwks, certFile } = await startIssuer();
  const proxy = await startProxy(() => url);
  const publicUrl = `${proxy}/team/mcp`;
  const flags = ["--issuer", issuer, "--jwks", jwks, "--public-url", publicUrl, "--scopes", "refactor"];
  const env = { MORTISE_JWT_SECRET: "", NODE_EXTRA_CA_CERTS: certFile };
  const { url, send } = await startServer(makeTree({ "ann/app/a.txt": "" }), flags, env);

  for (const [modern, sdk] of [
    [false, { ClientCredentialsProvider, StreamableHTTPClientTransport }],
    [true, sdk2],
  ]) {
    const authProvider = new sdk.ClientCredentialsProvider({
      clientId: "ci",
      expectedIssuer: issuer,
      clientSecret: "s",
      scope: "refactor",
    });
    const { client, call } = newClient({ modern });
    await client.connect(new sdk.StreamableHTTPClientTransport(new URL(publicUrl), { authProvider }));
    expect(await call("register_workspace", { id: "app", path: "app" })).toEqual({ id: "app", path: "app" });
  }

  const ask = async (claims) => {
    const { status, headers } = await send("GET", "/workspaces", {
      headers: claims && { authorization: `Bearer ${await sign(claims)}` },
    });
    return `${status} ${headers["www-authenticate"]}`;
  };
  const pointer = `scope="refactor", resource_metadata="${proxy}${WELL_KNOWN}/team/mcp"`;
  expect(await ask()).toBe(`401 Bearer ${pointer}`);
  expect(await ask({ aud: `${proxy}/other`, scope: "refactor" })).toMatch(
    /^401 Bearer error="invalid_token", error_description="[^"]*aud[^"]*", scope=/,
  );
  expect(await ask({ aud: publicUrl, scope: "read" })).toMatch(/^403 Bearer error="insufficient_scope"/);
  expect(await ask({ aud: "mortise", scp: ["read", "refactor"] })).toMatch(/^200/);
  expect((await send("GET", `${WELL_KNOWN}/team/mcp`)).body).toMatchObject({
    resource: publicUrl,
    authorization_servers: [issuer],
    scopes_supported: ["refactor"],
  });
});
