import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { startServer } from "../support/server.js";
import { makeTree, readTree, TS_PROJECT, writeTree } from "../support/workspace.js";

const APP = {
  ...TS_PROJECT,
  "a.ts": "export function total(): number {\n  return [1].length;\n}\n",
  "b.ts": 'import { total } from "./a.js";\nconsole.log(total());\n',
};
const COMMANDS = {
  environment: { command: 'node -p "JSON.stringify(process.env)"' },
  fail: { command: "echo no && exit 3" },
  hold: { command: "touch ../held; until [ -e ../released ]; do sleep 0.1; done", timeout_seconds: 170 },
  // A command's parent is the workspace's process.
  crash: { command: "kill -9 $PPID" },
};
const WAIT = { timeout: 120_000, interval: 100 };

/** Two users, each with a workspace named "app" that `use` calls tools on. */
async function twoTenants({ flags = [], env, config = {} } = {}) {
  const root = makeTree({ "mortise.config.json": JSON.stringify({ validations: COMMANDS, ...config }) });
  const server = await startServer(root, flags, env);
  const [ann, bob] = await Promise.all(
    ["ann", "bob"].map(async (name) => {
      const folder = path.join(root, name, "app");
      writeTree(folder, APP);
      const user = await server.as(name);
      await user.call("register_workspace", { id: "app", path: "app" });
      const use = (tool, args, options) =>
        user.call(tool, { workspace_id: "app", ...args }, { timeout: WAIT.timeout, ...options });
      const held = () => vi.waitUntil(() => fs.existsSync(path.join(folder, "../held")), WAIT);
      return { ...user, folder, use, held, release: () => writeTree(folder, { "../released": "" }) };
    }),
  );
  return { server, ann, bob };
}

const rename = (user, new_name) => user.use("rename_plan", { path: "a.ts", symbol: "total", new_name });

test("two tenants plan and apply at once, and neither has the other's plan", async () => {
  const { ann, bob } = await twoTenants();
  const { tools } = await ann.client.listTools();
  expect(JSON.stringify({ tools }).length).toBeLessThan(20_000);
  const schema = tools.find(({ name }) => name === "rename_plan").inputSchema;
  expect(schema.required).toContain("workspace_id");
  expect(schema.properties.root).toBeUndefined();
  expect(tools.map(({ name }) => name)).toContain("execute_command");

  const [hers, his] = await Promise.all([rename(ann, "sum"), rename(bob, "amount")]);
  expect([hers.verification.status, his.verification.status]).toEqual(["passed", "passed"]);
  for (const tool of ["plan_show", "workspace_apply_edit"]) {
    expect((await bob.use(tool, { plan_id: hers.plan_id })).error.name).toBe("E_PLAN_NOT_FOUND");
  }
  expect((await bob.use("plan_show", { root: ann.folder })).error.name).toBe("E_INVALID_ARGUMENT");
  await Promise.all([
    ann.use("workspace_apply_edit", { plan_id: hers.plan_id }),
    bob.use("workspace_apply_edit", { plan_id: his.plan_id }),
  ]);
  expect(readTree(ann.folder)["b.ts"]).toContain("sum()");
  expect(readTree(bob.folder)["b.ts"]).toContain("amount()");
  await ann.use("workspace_undo");
  expect(readTree(ann.folder)).toEqual(APP);
});

test("no tool reaches a neighbour's files through a path or a link", async () => {
  const { ann, bob } = await twoTenants({ flags: ["--toolsets", "all"] });
  writeTree(bob.folder, { "c.ts": 'export const word = "rhubarb";\n' });
  writeTree(ann.folder, { link: { link: bob.folder }, "c.ts": { link: "../../bob/app/c.ts" } });
  for (const file of ["../../bob/app/c.ts", path.join(bob.folder, "c.ts"), "link/c.ts", "c.ts"]) {
    for (const [tool, args] of [["read_file"], ["write_file", { content: "" }], ["get_document_symbols"]]) {
      expect((await ann.use(tool, { path: file, ...args })).error?.name).toBe("E_OUTSIDE_WORKSPACE");
    }
  }
  expect((await ann.use("search_workspace_symbols", { query: "word" })).total).toBe(0);
  expect((await ann.use("debug_run", { path: "a.js" })).error.message).toMatch(/never offers/);
});

test("only the operator's commands and servers run, with no secret", async () => {
  const { ann } = await twoTenants({
    env: { DEPLOY_KEY: "k", COLOUR: "red" },
    flags: ["--pass-env", "COLOUR,MORTISE_JWT_SECRET"],
  });
  const own = { command: "touch ran" };
  writeTree(ann.folder, {
    "mortise.config.json": JSON.stringify({
      validations: { default: own, own },
      formatter: own.command,
      servers: { python: { command: ["touch", "ran"] } },
      ignore: ["skipped.ts"],
      conventions: [{ name: "The job runner", files: ["job.ts"], exports: ["run"] }],
    }),
    "job.ts": "export function run() {}\n",
    "skipped.ts": "export const skipped = 1;\n",
    "a.py": "def f():\n    return f\n",
  });
  const env = JSON.parse((await ann.use("execute_command", { name: "environment" })).output);
  expect(env).toMatchObject({ COLOUR: "red", PATH: process.env.PATH });
  expect(Object.keys(env).filter((name) => /DEPLOY|JWT/.test(name))).toEqual([]);

  const execute = (body) => ann.send("POST", "/workspaces/app/execute", body);
  expect(await execute({ name: "fail" })).toMatchObject({ status: 200, body: { exit_code: 3, output: "no\n" } });
  for (const body of [own, { name: "own" }, { name: "constructor" }]) expect((await execute(body)).status).toBe(403);
  expect((await ann.use("find_references", { path: "a.py", symbol: "f" })).error.message).toMatch(/servers\.python/);
  expect((await ann.use("search_workspace_symbols", { query: "skipped" })).total).toBe(0);
  const loaded = await ann.use("rename_plan", { path: "job.ts", symbol: "run", new_name: "go" });
  expect(JSON.stringify(loaded.error)).toContain("The job runner");

  const { plan_id } = await rename(ann, "sum");
  const apply = (validation) => ann.use("workspace_apply_edit", { plan_id, validation });
  expect((await apply(own)).error.name).toBe("E_PERMISSION_DENIED");
  expect((await apply({ name: "fail" })).error.details.rolled_back).toBe(true);
  expect((await apply({ name: "environment" })).validation.output).not.toMatch(/DEPLOY|JWT/);
  expect(fs.existsSync(path.join(ann.folder, "ran"))).toBe(false);
});

test("a long call holds up neither /health nor another tenant, and a commit finishes at shutdown", async () => {
  const { server, ann, bob } = await twoTenants();
  const { plan_id } = await rename(ann, "sum");
  const applied = ann.use("workspace_apply_edit", { plan_id, validation: { name: "hold" } });
  await ann.held();
  expect((await server.send("GET", "/health")).status).toBe(200);
  const his = bob.use("execute_command", { name: "hold" });
  await bob.held();

  const stopped = server.stop();
  expect((await his).error.name).toBe("E_CANCELLED");
  ann.release();
  expect(await applied).toMatchObject({ success: true, validation: { passed: true } });
  expect(await stopped).toBe(0);
  expect(readTree(ann.folder)["b.ts"]).toContain("sum()");
});

test("workspaces share a bounded number of processes, which survive a cancel and a crash", async () => {
  const { ann, bob } = await twoTenants({ flags: ["--max-live-workspaces", "1"] });
  const { plan_id } = await rename(ann, "sum");
  const cancel = new AbortController();
  const cancelled = ann.use(
    "workspace_apply_edit",
    { plan_id, validation: { name: "hold" } },
    { signal: cancel.signal },
  );
  await ann.held();
  const progress = [];
  const waiting = bob.use("system_status", {}, { onprogress: ({ message }) => progress.push(message) });
  await vi.waitUntil(() => progress.includes("Waiting for an earlier call"), WAIT);
  cancel.abort();
  await expect(cancelled).rejects.toThrow();
  expect((await waiting).status).toBe("ok");
  expect(readTree(ann.folder)).toEqual(APP);

  const crashed = await ann.use("workspace_apply_edit", { plan_id, validation: { name: "crash" } });
  expect(crashed.error.message).toMatch(/process ended/);
  expect((await ann.use("system_status")).status).toBe("ok");
  expect(readTree(ann.folder)).toEqual(APP);
});

test("a call is stopped at the server's time limit", async () => {
  const { ann } = await twoTenants({ flags: ["--call-seconds", "1"] });
  expect((await ann.use("execute_command", { name: "hold" })).error.name).toBe("E_TIMEOUT");
});
