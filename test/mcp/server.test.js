import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { connect } from "../support/mcp.js";
import { makeShop, TOTAL_TO_SUM } from "../support/shop.js";
import { makeTree, readTree } from "../support/workspace.js";

const CAPTURE = { path: "src/cart.ts", symbol: "checkout.discount", new_name: "shipping" };
const CLIENTS = [
  ["1.x", {}],
  ["2.x", { modern: true }],
];
const names = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

describe("the listing", () => {
  test("is short by default, and honest about what writes", async () => {
    const listing = await (await connect(makeTree())).client.listTools();
    expect(JSON.stringify(listing).length).toBeLessThan(20_000);
    const writers = listing.tools.filter(({ annotations }) => !annotations.readOnlyHint);
    expect(writers.map(({ name, annotations }) => [name, annotations.destructiveHint])).toEqual([
      ["workspace_apply_edit", true],
      ["workspace_undo", true],
    ]);
  });

  test("has only what every client can read", async () => {
    const { client } = await connect(makeTree(), ["--toolsets", "all", "--compact"]);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toContain("symbol_rename");
    const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
    for (const name of ["breakpoint_set", "breakpoint_clear", "web_fetch"])
      expect(hints[name].readOnlyHint).toBe(false);
    expect([hints.workspace_apply_edit.openWorldHint, hints.workspace_undo.openWorldHint]).toEqual([true, false]);
    expect(client.getInstructions().length).toBeLessThan(2000);
    for (const { name, description, inputSchema } of tools) {
      expect(name).toMatch(/^[a-z0-9_]{1,40}$/);
      expect(description.length).toBeLessThan(2000);
      expect(["type", "properties", "required"]).toEqual(expect.arrayContaining(Object.keys(inputSchema)));
      JSON.stringify(inputSchema, (key, node) => {
        expect(key).not.toMatch(/^\$/);
        if (node?.type === "array") expect(node).toHaveProperty("items");
        return node;
      });
    }
  });
});

describe("a tool that is listed as read-only runs no formatter", () => {
  const FILES = { "a.txt": "old\n", "mortise.config.json": '{"formatter": "echo > ran; cat"}' };

  /** Whether planning is listed as read-only, whether the formatter then ran, and what the agent was told. */
  async function planning({ client, call }, root) {
    const listing = await client.listTools();
    expect(JSON.stringify(listing).length).toBeLessThan(20_000);
    const { readOnlyHint } = listing.tools.find(({ name }) => name === "rewrite_plan").annotations;
    const args = { root, kind: "text", path: "a.txt", find: "old", replace: "new" };
    const { plan_id, notices = [] } = await call("rewrite_plan", args);
    expect((await call("plan_show", { root, plan_id, replan: true })).fresh).toBe(true);
    return [readOnlyHint, fs.existsSync(path.join(root, "ran")), ...notices];
  }

  test.each([
    [[], [false, true]],
    [["--read-only"], [true, false, expect.stringContaining("--read-only")]],
    [["--no-commands"], [true, false, expect.stringContaining("--no-commands")]],
  ])("with the flags %j", async (flags, expected) => {
    const root = makeTree(FILES);
    expect(await planning(await connect(root, flags), root)).toEqual(expected);
  });

  test("in another root that has one", async () => {
    const told = expect.stringContaining("--root");
    expect(await planning(await connect(makeTree()), makeTree(FILES))).toEqual([true, false, told]);
  });
});

test.each(CLIENTS)("a %s client plans, applies and undoes", async (_, options) => {
  const root = makeShop();
  const before = readTree(root);
  const { reply, call } = await connect(root, [], options);
  const progress = [];
  const planned = await reply("rename.plan", TOTAL_TO_SUM, { onprogress: (step) => progress.push(step.progress) });
  const digest = planned.structuredContent;
  expect(JSON.parse(planned.content[0].text)).toEqual(digest);
  expect(digest).toMatchObject({ root, verification: { status: "passed" }, total_warnings: 1, has_more: false });
  expect(digest.diff).toContain("+export function sum(");
  expect(progress.slice(0, 1)).toEqual([1]);
  expect(await call("rename_plan", { ...TOTAL_TO_SUM, detail: "full" })).toMatchObject({
    format: 1,
    plan_id: digest.plan_id,
  });

  expect((await call("workspace_apply_edit", { plan: digest, dry_rnu: true })).error.message).toContain("dry_run");
  expect(readTree(root)).toEqual(before);
  const applied = await call("workspace_apply_edit", {
    plan: JSON.stringify(digest),
    validation: { command: "exit 0" },
  });
  expect(applied).toMatchObject({ success: true, root, validation: { passed: true } });
  expect(readTree(root)["src/receipt.ts"]).toContain("${sum(items)}");
  await call("workspace_undo");
  expect(readTree(root)).toEqual(before);

  const refused = await reply("rename_plan", CAPTURE);
  expect(refused.isError).toBe(true);
  expect(JSON.parse(refused.content[0].text).error).toMatchObject({ code: "E1001", name: "E_NAME_CONFLICT" });
});

test("a plan that failed or skipped its checks is applied only by force", async () => {
  const { call } = await connect(makeShop());
  for (const [args, status] of [
    [{ ...CAPTURE, force: true }, "failed"],
    [{ ...TOTAL_TO_SUM, verify: false }, "skipped"],
  ]) {
    const { plan_id, verification } = await call("rename_plan", args);
    expect(verification.status).toBe(status);
    expect((await call("workspace_apply_edit", { plan_id })).error.name).toBe("E_VERIFICATION_FAILED");
    expect((await call("workspace_apply_edit", { plan_id, force: true })).success).toBe(true);
  }
});

test("a large plan gives a small digest, and its diff can be paged to the end", async () => {
  const user = 'import { total } from "./cart.js";\n// Uses total.\nexport const value = total([]);\n';
  const root = makeShop(Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`src/user${n}.ts`, user])));
  const { reply, call } = await connect(root);
  const { content, structuredContent: digest } = await reply("rename_plan", { ...TOTAL_TO_SUM, detail: "full" });
  expect(content[0].text.length).toBeLessThan(4000);
  expect(digest).toMatchObject({ has_more: true, total_warnings: 121, next: expect.stringContaining("too large") });

  let { diff } = digest;
  for (let offset = Number(/offset (\d+)/.exec(digest.next)[1]); offset !== undefined; ) {
    const page = await call("plan_show", { plan_id: digest.plan_id, offset });
    expect(JSON.stringify(page).length).toBeLessThan(10_000);
    diff += page.diff;
    offset = page.next_offset;
  }
  expect(diff.match(/^\+export const value = sum\(\[\]\);$/gm)).toHaveLength(120);
  expect(diff.match(/^diff --git/gm)).toHaveLength(122);
});

test("--read-only drops every tool that writes, listed or not", async () => {
  const root = makeShop();
  const before = readTree(root);
  const server = await connect(root, ["--read-only", "--toolsets", "direct"]);
  expect(await names(server)).toContain("rename_plan");
  const { plan_id } = await server.call("rename_plan", TOTAL_TO_SUM);
  for (const name of ["workspace_apply_edit", "workspace_undo", "symbol_rename", "rename_symbol_with_imports"]) {
    expect(await names(server)).not.toContain(name);
    expect((await server.call(name, { plan_id })).error).toMatchObject({ name: "E_PERMISSION_DENIED" });
  }
  expect(readTree(root)).toEqual(before);
});

test.each([
  ["--no-commands", ["--no-commands"], {}],
  ["a config that names validations", [], { validations: { test: { command: "exit 0" } } }],
])("%s refuses other commands", async (_name, flags, config) => {
  const root = makeShop({ "mortise.config.json": JSON.stringify(config) });
  const { call } = await connect(root, flags);
  fs.writeFileSync(path.join(root, "mortise.config.json"), '{"validations": {"late": {"command": "echo > ran"}}}');
  const { plan_id } = await call("rename_plan", TOTAL_TO_SUM);
  const apply = (validation) => call("workspace_apply_edit", { plan_id, validation });

  expect((await apply({ command: "echo > ran" })).error.name).toBe("E_PERMISSION_DENIED");
  expect((await apply({ name: "late" })).error.name).toBe("E_INVALID_ARGUMENT");
  expect(readTree(root)).not.toHaveProperty("ran");
  expect((await apply(config.validations && { name: "test" })).success).toBe(true);
});

test.each(CLIENTS)("a %s client's first root is the workspace, unless a call names another", async (_, options) => {
  const [first, second] = [0, 1].map(() => makeTree({ "a.txt": "old\n" }));
  const args = { kind: "text", find: "old", replace: "new" };
  const { call } = await connect(makeTree(), [], { ...options, roots: [pathToFileURL(first).href] });
  expect((await call("rewrite_plan", args)).root).toBe(first);
  expect((await call("rewrite_plan", { ...args, root: second })).root).toBe(second);
});

test("a server started in / answers, and says how to set a root", async () => {
  const { call } = await connect(path.parse(process.cwd()).root);
  expect((await call("plan_show")).error.name).toBe("E_NO_WORKSPACE");
  expect(await call("plan_show", { root: makeTree() })).toMatchObject({ plans: [] });
});

test("a cancelled apply ends all old", async () => {
  const root = makeShop();
  const before = readTree(root);
  const marker = path.join(makeTree(), "started");
  const { call } = await connect(root);
  const { plan_id } = await call("rename_plan", TOTAL_TO_SUM);
  const cancel = new AbortController();
  const validation = { command: `echo > "${marker}"; sleep 600`, timeout_seconds: 600 };
  const applying = call("workspace_apply_edit", { plan_id, validation }, { signal: cancel.signal });
  await vi.waitUntil(() => fs.existsSync(marker), 60_000);
  cancel.abort();
  await expect(applying).rejects.toThrow();
  expect((await call("plan_show", { plan_id })).fresh).toBe(true);
  expect(readTree(root)).toEqual(before);
});
