import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { StreamableHTTPClientTransport as Http2 } from "@modelcontextprotocol/client";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { onTestFinished } from "vitest";
import { issueToken } from "../../src/server/tokens.js";
import { CLI, cleanEnv } from "./cli.js";
import { newClient } from "./mcp.js";

export const SECRET = randomBytes(32).toString("hex");
export const CLAIMS = { issuer: "mortise", audience: "mortise" };

/** `mortise serve` on a free loopback port, until the test ends. `as(user)` is what that user can do. */
export async function startServer(directory, flags = [], env = {}) {
  const child = spawn(process.execPath, [CLI, "serve", "--port", "0", "--workspaces", directory, ...flags], {
    env: cleanEnv({ MORTISE_JWT_SECRET: SECRET, ...env }),
  });
  const stderr = text(child.stderr);
  const exited = once(child, "exit").then(([status]) => status);
  let isStopping = false;
  const stop = () => {
    if (!isStopping) child.kill("SIGTERM");
    isStopping = true;
    return exited;
  };
  onTestFinished(stop);
  const failed = exited.then(async () => Promise.reject(new Error(await stderr)));
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  const [url] = /http:\S+/.exec(line);

  async function send(method, path, { body, headers } = {}) {
    const request = http.request(url + path, { method, headers: { "content-type": "application/json", ...headers } });
    request.end(typeof body === "object" ? JSON.stringify(body) : body);
    const [response] = await once(request, "response");
    const answer = await text(response);
    const isJson = response.headers["content-type"] === "application/json";
    return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(answer) : answer };
  }

  async function as(user, { modern = false } = {}) {
    const authorization = `Bearer ${(await issueToken(user, SECRET, CLAIMS, 600)).token}`;
    const Transport = modern ? Http2 : StreamableHTTPClientTransport;
    const transport = new Transport(new URL("/mcp", url), { requestInit: { headers: { authorization } } });
    const caller = newClient({ modern });
    await caller.client.connect(transport);
    return {
      ...caller,
      sessionId: transport.sessionId,
      send: (method, path, body, headers) => send(method, path, { body, headers: { authorization, ...headers } }),
    };
  }
  return { url, send, as, stop };
}
