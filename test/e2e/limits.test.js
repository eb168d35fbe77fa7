import { expect, test } from "vitest";
import { Compiler } from "../../src/languages/typescript/compiler/compiler.js";
import { renamePlan } from "../../src/tools/refactorings/rename-plan.js";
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

const packageOf = (name, source) => ({
  [`${name}/package.json`]: JSON.stringify({ name, main: "index.ts", dependencies: { core: "*", sink: "*" } }),
  [`${name}/tsconfig.json`]: "{}",
  [`${name}/index.ts`]: source,
});

test.each([
  ["a constant", { core: "export const tide = 1;\n", user: 'export { tide } from "core";\n' }],
  [
    "a member, followed by shape into a package that does not import it,",
    {
      core: "export const sea = { tide: 1 };\n",
      user: 'import { sea } from "core";\nimport { chart } from "sink";\nchart(sea);\nsea.tide++;\n',
      sink: "export const chart = (water: { tide?: number }) => water.tide;\n",
      visitor: 'import { chart } from "sink";\nchart({ tide: 2 });\n',
    },
  ],
])("renaming %s does not load the packages that cannot see it", async (_, sources) => {
  const packages = { ...sources, stranger: "export const tide = (level: any) => level.tide;\n" };
  const { workspace, context } = openWorkspace(
    Object.assign({}, ...Object.entries(packages).map((entry) => packageOf(...entry))),
  );
  const call = context();
  const plan = await renamePlan.run(renamePlan.input.parse({ ...RENAME, path: "core/index.ts" }), call);
  const loaded = workspace.resource(Compiler).viewOf(call.snapshot).head.getProjects();
  const names = Object.keys(sources).sort();
  expect(Object.keys(plan.file_checksums)).toEqual(names.map((name) => `${name}/index.ts`));
  expect(plan).toMatchObject({ verification: { status: "passed" }, warnings: [] });
  expect(loaded).toHaveLength(names.length);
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
