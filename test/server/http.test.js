import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { RateLimit } from "../../src/server/rate-limit.js";
import { mortise } from "../support/cli.js";
import { SECRET, startServer } from "../support/server.js";
import { fixture } from "../support/shop.js";
import { makeTree } from "../support/workspace.js";

const FOLDERS = { "ann/app/a.txt": "", "ann/lib/a.txt": "", "ann/out": { link: "../bob/app" }, "bob/app/a.txt": "" };

test("the server does not start without a key, or with settings that a tenant could use", () => {
  const root = makeTree({ ...FOLDERS, "ann/config.json": "{}" });
  const refusal = (flags, env = { MORTISE_JWT_SECRET: SECRET }) =>
    mortise(root, ["serve", "--json", "--port", "0", "--workspaces", ".", ...flags], { env }).json.error.message;
  expect(refusal([], {})).toMatch(/no key.*MORTISE_JWT_SECRET/);
  expect(refusal(["--toolsets", "debug"])).toMatch(/always off/);
  expect(refusal(["--config", "ann/config.json"])).toMatch(/folder of ann/);
});

test("only /health and the metadata are open, and Host, Origin and size are checked", async () => {
  const flags = ["--allow-host", "mortise.test", "--allow-origin", "https://app.test", "--max-body-bytes", "1000"];
  const { send, as, url } = await startServer(makeTree(FOLDERS), flags);
  expect((await send("GET", "/health")).body).toEqual({ status: "ok" });
  for (const route of ["GET /workspaces", "POST /mcp", "DELETE /workspaces/app", "GET /other"]) {
    expect((await send(...route.split(" "))).status).toBe(401);
  }
  for (const endpoint of ["", "/mcp"]) {
    const metadata = `/.well-known/oauth-protected-resource${endpoint}`;
    const { headers } = await send("POST", endpoint || "/");
    expect(headers["www-authenticate"]).toBe(`Bearer resource_metadata="${url}${metadata}"`);
    expect((await send("GET", metadata)).body.resource).toBe(url + endpoint);
  }
  expect((await send("OPTIONS", "/mcp", { headers: { origin: "https://app.test" } })).headers).toMatchObject({
    "access-control-allow-headers": expect.stringContaining("mcp-protocol-version, mcp-method, mcp-name"),
    "access-control-expose-headers": expect.stringContaining("www-authenticate"),
  });
  const ann = await as("ann");
  const statusWith = async (headers) => (await ann.send("GET", "/workspaces", undefined, headers)).status;
  for (const headers of [{ host: "mortise.test:443" }, { origin: url }, { origin: "https://app.test" }]) {
    expect(await statusWith(headers)).toBe(200);
  }
  for (const headers of [
    { host: "other.test" },
    { host: "a@localhost" },
    { origin: "https://other.test" },
    { origin: "null" },
  ]) {
    expect(await statusWith(headers)).toBe(403);
  }
  for (const headers of [{}, { "transfer-encoding": "chunked" }]) {
    expect((await ann.send("POST", "/mcp", "x".repeat(5000), headers)).status).toBe(413);
  }
  expect((await ann.send("POST", "/workspaces", "{")).status).toBe(400);
  expect((await ann.send("PUT", "/workspaces")).status).toBe(405);
});

test("one user's rate limit leaves the others alone", async () => {
  const { as } = await startServer(makeTree(FOLDERS), ["--requests-per-minute", "6"]);
  const ann = await as("ann");
  const answers = await Promise.all(Array.from({ length: 12 }, () => ann.send("GET", "/workspaces")));
  expect(answers.find(({ status }) => status === 429).headers["retry-after"]).toMatch(/^\d+$/);
  expect((await (await as("bob")).send("GET", "/workspaces")).status).toBe(200);
});

test("an allowance comes back evenly", () => {
  const limit = new RateLimit(2);
  expect([0, 0, 0, 29_000, 30_000, 30_000].map((now) => limit.take("ann", now))).toEqual([0, 0, 30, 1, 0, 30]);
});

test("registrations stay inside the user's folder, are theirs alone, and survive a restart", async () => {
  const root = makeTree(FOLDERS);
  const first = await startServer(root);
  const [ann, bob] = await Promise.all([first.as("ann"), first.as("bob")]);
  const register = (id, folder) => ann.send("POST", "/workspaces", { id, path: folder });
  expect(await register("app", "app")).toMatchObject({ status: 201, body: { id: "app", path: "app" } });
  expect((await register("app", path.join(root, "ann/app"))).status).toBe(201);
  expect((await register("app", "lib")).status).toBe(409);
  expect((await register("../x", "lib")).status).toBe(400);
  expect((await register("x", "missing")).status).toBe(404);
  for (const folder of ["../bob/app", "../bob/missing", "out", "..", path.join(root, "bob/app")]) {
    expect(await register("x", folder)).toMatchObject({
      status: 403,
      body: { error: { name: "E_OUTSIDE_WORKSPACE" } },
    });
  }
  expect(await ann.call("register_workspace", { id: "lib", path: "lib" })).toEqual({ id: "lib", path: "lib" });

  expect(await bob.call("list_workspaces")).toEqual({ workspaces: [], total: 0 });
  expect((await bob.send("DELETE", "/workspaces/app")).status).toBe(404);
  expect((await bob.send("POST", "/workspaces/app/execute", { name: "test" })).status).toBe(404);
  expect((await bob.call("codebase_overview", { workspace_id: "app" })).error.name).toBe("E_NOT_FOUND");
  for (const method of ["POST", "DELETE"]) {
    const body = method === "POST" ? { jsonrpc: "2.0", id: 1, method: "ping" } : undefined;
    expect((await bob.send(method, "/mcp", body, { "mcp-session-id": ann.sessionId })).status).toBe(404);
  }
  expect((await ann.send("DELETE", "/workspaces/lib")).status).toBe(200);
  expect(await first.stop()).toBe(0);

  const again = await (await startServer(root)).as("ann");
  expect((await again.send("GET", "/workspaces")).body.workspaces).toEqual([{ id: "app", path: "app" }]);
  fs.rmSync(path.join(root, "ann/app"), { recursive: true });
  fs.symlinkSync("../bob/app", path.join(root, "ann/app"));
  expect((await again.call("codebase_overview", { workspace_id: "app" })).error.name).toBe("E_OUTSIDE_WORKSPACE");
});

test("the frozen registrations open, and a script needs no session", async () => {
  const frozen = fs.readFileSync(fixture("formats/registrations-1.json"), "utf8");
  const ann = await (await startServer(makeTree({ ...FOLDERS, ".mortise/tenants/ann.json": frozen }))).as("ann");
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "list_workspaces" } };
  const { body } = await ann.send("POST", "/", request, { accept: "application/json, text/event-stream" });
  expect(body).toContain('{"id":"shop","path":"projects/shop"}');
});
