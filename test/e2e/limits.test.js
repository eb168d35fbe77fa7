import { expect, test } from "vitest";
import { Compiler } from "../../src/languages/typescript/compiler/compiler.js";
import { renamePlan } from "../../src/tools/rename-plan.js";
import { mortise } from "../support/cli.js";
import { connect } from "../support/mcp.js";
import { makeTree, openWorkspace, TS_PROJECT } from "../support/workspace.js";

const SOURCES = { ...TS_PROJECT, "a.ts": "export const tide = 1;\n", "b.ts": 'export { tide } from "./a.js";\n' };
const RENAME = { path: "a.ts", symbol: "tide", new_name: "level" };
const limited = (limits) => ({ ...SOURCES, "mortise.config.json": JSON.stringify({ limits }) });

/** With a heap too small to hold what is refused. */
function rename(files, args = RENAME) {
  const env = { NODE_OPTIONS: "--max-old-space-size=96" };
  const { json, stderr } = mortise(makeTree(files), ["tool", "rename_plan", JSON.stringify(args), "--root", "."], {
    env,
  });
  expect(stderr).toBe("");
  return json;
}

const huge = () => Buffer.alloc(120 * 2 ** 20, "export {};\n");

test.each([
  ["file size", () => ({ ...SOURCES, "a.ts": huge() }), "max_file_bytes"],
  ["files in a plan", () => limited({ max_plan_files: 1 }), "max_plan_files"],
  ["plan size", () => limited({ max_plan_bytes: 500 }), "max_plan_bytes"],
  [
    "nesting",
    () => ({ ...SOURCES, "a.ts": `export const tide = ${"[".repeat(20_000)}${"]".repeat(20_000)};\n` }),
    "nested too deeply",
  ],
])("passing the limit on %s is refused by name", (_, files, remedy) => {
  expect(rename(files()).error).toMatchObject({ name: "E_LIMIT_EXCEEDED", message: expect.stringContaining(remedy) });
});

test("a huge generated file and a symlink loop do not stop a rename that has nothing to do with them", () => {
  const plan = rename({ ...SOURCES, "generated.ts": huge(), here: { link: "." }, "loop.ts": { link: "loop.ts" } });
  expect(Object.keys(plan.file_checksums)).toEqual(["a.ts", "b.ts"]);
});

test("a rename inside one package does not load those that cannot see it", async () => {
  const packageOf = (name, source) => ({
    [`${name}/package.json`]: JSON.stringify({ name, main: "index.ts", dependencies: { core: "*" } }),
    [`${name}/tsconfig.json`]: "{}",
    [`${name}/index.ts`]: source,
  });
  const { workspace, context } = openWorkspace({
    ...packageOf("core", "export const tide = 1;\n"),
    ...packageOf("user", 'export { tide } from "core";\n'),
    ...packageOf("stranger", "export const tide = 2, level = 3;\n"),
  });
  const call = context();
  const plan = await renamePlan.run(renamePlan.input.parse({ ...RENAME, path: "core/index.ts" }), call);
  const loaded = workspace.resource(Compiler).viewOf(call.snapshot).head.getProjects();
  expect(Object.keys(plan.file_checksums)).toEqual(["core/index.ts", "user/index.ts"]);
  expect(loaded).toHaveLength(2);
});

test("twenty calls at once each get their own answer", async () => {
  const names = Array.from({ length: 20 }, (_, index) => `name${index}`);
  const root = makeTree({ ...TS_PROJECT, "a.ts": names.map((name) => `export const ${name} = 1;\n`).join("") });
  const { call } = await connect(root, ["--root", root]);
  const results = await Promise.all(names.map((symbol) => call("symbol_rename", { symbol, newName: `${symbol}b` })));
  expect(results.map(({ changes }) => changes[0].edits[0])).toMatchObject(
    names.map((name, index) => ({ line: index + 1, newText: `${name}b` })),
  );
});
