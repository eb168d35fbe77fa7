import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { connect } from "../support/mcp.js";
import { lacksOpenssl, makeCertificate, serveTls } from "../support/tls.js";
import { makeTree } from "../support/workspace.js";

const OVER_LIMIT = Buffer.alloc(5 * 1024 * 1024 + 1, "a");

const PAGES = {
  "/echo": async (request, response) =>
    response.end(JSON.stringify({ method: request.method, headers: request.headers, body: await text(request) })),
  "/latin": (_, response) =>
    response.writeHead(404, { "content-type": "text/plain; charset=iso-8859-1" }).end(Buffer.from("café", "latin1")),
  "/zipped": (_, response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("héllo")),
  "/binary": (_, response) => response.end(Buffer.from([0xff, 0, 1])),
  "/large": (_, response) => response.writeHead(200, { "transfer-encoding": "chunked" }).end(OVER_LIMIT),
  "/swells": (_, response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(OVER_LIMIT)),
  "/stalls": (_, response) => response.write("a"),
  "/loop": (_, response) => response.writeHead(302, { location: "/loop" }).end(),
  "/to": (_, response, query) => response.writeHead(302, { location: query }).end(),
};

/** Three TLS servers on loopback, of which the operator has allowed the first two. */
async function setUp({ trusts = true, flags = ["--toolsets", "web"] } = {}) {
  const root = makeTree();
  const certificate = makeCertificate();
  const answer = (incoming, response) => {
    const [page, query] = incoming.url.split("?");
    PAGES[page](incoming, response, query);
  };
  const servers = await Promise.all([0, 1, 2].map(() => serveTls(certificate, answer)));
  const env = {
    MORTISE_WEB_ALLOW: `${servers[0].host},${servers[1].host}`,
    ...(trusts && { NODE_EXTRA_CA_CERTS: certificate.certFile }),
  };
  const { call } = await connect(root, flags, { env });
  return { servers, get: (url, more) => call("web_fetch", { url, ...more }) };
}

describe.skipIf(lacksOpenssl)("web_fetch (needs openssl)", () => {
  test("it fetches text and bytes, and keeps headers from other origins", async () => {
    const { servers, get } = await setUp();
    const [{ url }, other] = servers;
    expect(await get(`${url}/latin`)).toMatchObject({
      status_code: 404,
      content: "café",
      headers: { "content-type": "text/plain; charset=iso-8859-1" },
    });
    expect((await get(`${url}/zipped`)).content).toBe("héllo");
    expect((await get(`${url}/zipped`, { method: "head" })).content).toBe("");
    expect(await get(`${url}/binary`)).toMatchObject({ content: "/wAB", encoding: "base64" });

    const echo = async (from) =>
      JSON.parse((await get(from, { method: "POST", body: "é", headers: { "X-Key": "k" } })).content);
    expect(await echo(`${url}/echo`)).toMatchObject({ method: "POST", body: "é", headers: { "x-key": "k" } });
    expect(await echo(`${url}/to?/echo`)).toMatchObject({ method: "GET", body: "", headers: { "x-key": "k" } });
    expect((await echo(`${url}/to?${other.url}/echo`)).headers["x-key"]).toBeUndefined();
  });

  test("it keeps to HTTPS, to allowed addresses and to its limits", async () => {
    const { servers, get } = await setUp();
    const [{ url, host }, , unlisted] = servers;
    for (const [target, name, more] of [
      [`${unlisted.url}/echo`, "E_PERMISSION_DENIED"],
      [`${url}/to?${unlisted.url}/echo`, "E_PERMISSION_DENIED"],
      [`http://${host}/echo`, "E_INVALID_ARGUMENT"],
      [`${url}/to?http://${host}/echo`, "E_INVALID_ARGUMENT"],
      [`https://a:b@${host}/echo`, "E_INVALID_ARGUMENT"],
      [`${url}/echo`, "E_INVALID_ARGUMENT", { headers: { Host: "other.test" } }],
      [`${url}/echo`, "E_INVALID_ARGUMENT", { headers: { a: "b\r\nc: d" } }],
      [`${url}/loop`, "E_LIMIT_EXCEEDED"],
      [`${url}/large`, "E_LIMIT_EXCEEDED"],
      [`${url}/swells`, "E_LIMIT_EXCEEDED"],
      [`${url}/stalls`, "E_TIMEOUT", { timeout_seconds: 0.5 }],
    ]) {
      expect((await get(target, more)).error?.name, target).toBe(name);
    }
    expect(unlisted.connections).toBe(0);
  });

  test("an allowed host still needs a trusted certificate", async () => {
    const { servers, get } = await setUp({ trusts: false });
    expect((await get(`${servers[0].url}/echo`)).error.message).toMatch(/certificate/);
  });

  test("it is off until its toolset is named", async () => {
    const { servers, get } = await setUp({ flags: [] });
    expect((await get(`${servers[0].url}/echo`)).error.message).toMatch(/--toolsets web/);
  });
});
