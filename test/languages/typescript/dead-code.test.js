import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { readTree, TS_PROJECT } from "../../support/workspace.js";

/** Every name that holds "dead" must go, with its line, and no other line may change. */
async function clean(files, args = { scope: "workspace" }) {
  const all = { ...TS_PROJECT, ...files };
  const { root, call } = openSession(all);
  const plan = await call("delete_plan", { kind: "dead_code", ...args });
  expect(plan.verification).toMatchObject({ status: "passed", new_errors: [] });
  await call("workspace_apply_edit", { plan_id: plan.plan_id });
  const expected = Object.entries(all)
    .filter(([path]) => !path.includes("dead"))
    .map(([path, text]) => [path, text.replace(/^.*dead.*\n/gim, "")]);
  expect(readTree(root)).toEqual(Object.fromEntries(expected));
  return plan.warnings.map(({ message }) => message);
}

const lines = (...each) => `${each.join("\n")}\n`;

test("cycles, files, locals, private members and unreachable statements go", async () => {
  const warnings = await clean({
    "src/main.ts": lines(
      'import { used } from "./barrel.js";',
      'import { deadA } from "./dead-a.js";',
      "function deadUser() { deadA(); }",
      "used();",
    ),
    "src/barrel.ts": lines(
      'export * from "./lib.js";',
      'export * from "./dead-a.js";',
      'export { deadB } from "./dead-b.js";',
    ),
    "src/dead-a.ts": 'import { deadB } from "./dead-b.js";\nexport function deadA() { deadB(); }\n',
    "src/dead-b.ts": 'import { deadA } from "./dead-a.js";\nexport function deadB() { deadA(); }\n',
    "src/lib.ts": lines(
      "export type Dead = 1;",
      "export const deadTable = Object.freeze({ a: new Map() });",
      "class A {",
      "  #dead = 1;",
      "  private deadPing() { this.deadPong(); }",
      "  private deadPong() { this.deadPing(); }",
      "  private shown = 1;",
      "  private helper() {}",
      "  run() { this.helper(); }",
      "}",
      "export function used() {",
      "  const deadOne = 1;",
      "  const deadTwo = deadOne + 1;",
      "  return hoisted();",
      '  console.log("dead");',
      "  function hoisted() { return new A(); }",
      "}",
    ),
  });
  expect(warnings).toEqual([]);
});

test("effects, decorated code and computed imports stay, and are listed", async () => {
  const warnings = await clean({
    "src/main.ts": lines(
      'import "./parts.js";',
      "export const load = (name: string) => import(`./plugins/${name}.js`);",
    ),
    "src/plugins/a.ts": lines("export const a = 1;", "const dead = 2;"),
    "src/parts.ts": lines("declare const d: any;", "const id = d();", "@d class Service {}", "export enum Dead { A }"),
    "tools/job.ts": lines("console.log(1);"),
  });
  expect(warnings.sort()).toEqual([
    "Service is kept: it is decorated.",
    "id is kept: evaluating it may have side effects.",
    expect.stringMatching(/^src\/plugins\/a.ts is kept: src\/main.ts:2 may use it/),
    "tools/job.ts is kept: no entry point reaches it, but it has side effects and may be run as a script.",
  ]);
});

test("entry points come from each package's manifest, tests, configs and components", async () => {
  await clean({
    "package.json": '{ "type": "module", "workspaces": ["packages/*"] }',
    "packages/a/package.json":
      '{ "name": "a", "type": "module", "exports": { ".": "./dist/api.js", "./x/*": "./dist/x/*.js" } }',
    "packages/a/src/api.ts": lines('export * from "./open.js";'),
    "packages/a/src/x/one.ts": lines("export const one = 1;"),
    "packages/a/src/open.ts": lines("export const open = 1;"),
    "packages/a/src/inner.ts": lines(
      "export const tested = 1;",
      "export const configured = 1;",
      "export const dead = 1;",
    ),
    "packages/a/src/inner.test.ts": lines('import * as inner from "./inner.js";', "inner.tested;"),
    "packages/a/vite.config.ts": lines(
      'const { configured } = await import("./src/inner.js");',
      "export default configured;",
    ),
    "packages/a/src/Page.vue": '<script>import { shown } from "./shown";\nexport default { shown };</script>',
    "packages/a/src/shown.ts": lines("export const shown = 1;"),
    "packages/a/src/dead.ts": lines("export const x = 1;"),
  });
});

test("given entry points take the place of usual names", async () => {
  const files = {
    "src/start.ts": lines('export { a } from "./index.js";'),
    "src/index.ts": lines("export const a = 1;", "export const dead = 1;"),
  };
  await clean(files, { scope: "workspace", entry_points: ["./src/st*.ts"] });
});

test("without any entry point, exports stay", async () => {
  const warnings = await clean({ "src/a.ts": lines("export const a = 1;", "const dead = 1;") });
  expect(warnings).toEqual([expect.stringContaining("no entry point was found")]);
});

test("what unreachable code out of scope uses has to stay", async () => {
  const files = {
    "src/main.ts": lines("console.log(1);"),
    "src/a.ts": lines("export const a = 1;", "export const dead = 1;"),
    "src/b.ts": lines('import { a } from "./a.js";', "export const b = a;"),
  };
  expect((await clean(files, { path: "src/a.ts" })).join()).toContain("src/b.ts, which is out of scope");
});

test("what is unused on purpose stays", async () => {
  const warnings = await clean({
    "src/main.ts": lines(
      "type _Check = 1;",
      "const _fits: number = 1;",
      "// eslint-disable-next-line no-unused-vars",
      "function spare() {}",
      "const _dead = 1;",
      "1;",
    ),
  });
  expect(warnings).toHaveLength(3);
});

test("a file that does not parse is left alone", async () => {
  const warnings = await clean({ "src/main.ts": lines("function a() {}", "const = ;") });
  expect(warnings).toEqual([expect.stringContaining("has a syntax error")]);
});

test("CommonJS", async () => {
  await clean({
    "package.json": '{ "main": "start.js" }',
    "start.js": lines('const lib = require("./lib");', 'const { c } = require("./self");', "lib.a(c());"),
    "lib.js": lines(
      'const deadPath = require("node:path");',
      "function a(x) {}",
      "function dead() { deadPath; }",
      "module.exports = {",
      "  a,",
      "  dead,",
      "};",
    ),
    "self.js": lines("exports.c = function () { return this.d(); };", "exports.d = () => 1;"),
  });
});

test("a script's globals, and names that eval may use, stay", async () => {
  await clean({
    "package.json": "{}",
    "main.js": lines("function clicked() {}", "function dead() {}"),
    "index.html": '<script src="main.js"></script><p onclick="clicked()">',
    "cli.js": lines("const secret = 1;", 'eval("secret");'),
  });
});

test.each([
  ['"@vueuse/nuxt", "@nuxtjs/i18n"', ["lib/spare.ts"]],
  ['"@vueuse/nuxt", "some-module"', []],
  ['"@vueuse/nuxt", () => {}', []],
  ['["some-module", {}]', []],
])("with the modules %s, Nuxt loses the files %j", async (modules, deleted) => {
  const { call } = openSession({
    "package.json": '{ "type": "module", "scripts": { "dev": "nuxt dev" }, "dependencies": { "nuxt": "4" } }',
    "nuxt.config.ts": `export default { modules: [${modules}], i18n: { langDir: "texts" } };\n`,
    "server/api/a.ts": 'import { used } from "../../lib/used";\nexport default () => used;\n',
    "lib/used.ts": "export const used = 1;\n",
    "lib/spare.ts": "export const spare = 1;\n",
    "texts/en.ts": "export default {};\n",
  });
  const plan = await call("delete_plan", { kind: "dead_code", scope: "workspace" });
  expect(Object.keys(plan.file_checksums)).toEqual(deleted);
});

test("a product or a fraction in a template is no glob that keeps dead code", async () => {
  const warnings = await clean({
    "src/main.ts": lines(
      'import { side } from "./lib.js";',
      "console.log(`${side}*${side}`, `${side * 2}/${side}`, 'image/*');",
    ),
    "src/lib.ts": lines("export const side = 1;", "export const dead = 2;"),
  });
  expect(warnings).toEqual([]);
});
