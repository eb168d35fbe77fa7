import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { readTree, rejectionOf, TS_PROJECT } from "../../support/workspace.js";

const json = (value) => `${JSON.stringify(value, null, 1)}\n`;
const bundled = (options = {}, rest = {}) =>
  json({ compilerOptions: { module: "preserve", types: [], lib: ["es2022", "dom"], ...options }, ...rest });
const file = (path, destination) => ({ kind: "file", path, destination });
const directory = (path, destination) => ({ kind: "directory", path, destination });
const A = "export const a = 1;\n";

describe("specifiers", () => {
  test("every kind follows, in its own style", async () => {
    const user = (to, alias, css) => `/// <reference path="${to}.ts" />
import { a } from '${to}';
import "${css}?inline";
export * from "${alias}";
export type A = typeof import("${to}.js");
declare const vi: any, jest: any, require: any;
vi.mock("${to}");
jest.requireActual('${alias}');
require.resolve("${to}");
new URL("${to}.js", import.meta.url);
import(\`${to}\`);
import(\`${to.replace(/a$/, "")}\${a}.js\`);
`;
    const { refactor } = openSession({
      "tsconfig.json": bundled({ paths: { "@/*": ["./src/*"] } }),
      "src/old/a.ts": A,
      "src/old/a.css": "",
      "src/main.ts": user("./old/a", "@/old/a", "./old/a.css"),
    });
    const after = await refactor("move_plan", directory("src/old", "src/x/new"));
    expect(after["src/main.ts"]).toBe(user("./x/new/a", "@/x/new/a", "./x/new/a.css"));
  });

  test.each([
    ["./lib", "src/lib/index.ts", "src/core/index.ts", "./core"],
    ["./lib/", "src/lib/index.ts", "src/core/index.ts", "./core/"],
    ["./lib/index", "src/lib/index.ts", "src/core/index.ts", "./core/index"],
    ["./lib", "src/lib/index.ts", "src/lib/a.ts", "./lib/a"],
    ["./lib", "src/lib.ts", "src/lib/index.ts", "./lib"],
    [".", "src/index.ts", "src/a.ts", "./a"],
    ["./a.js", "src/a.ts", "src/a.mts", "./a.mjs"],
    ["./a", "src/a.ts", "src/a.tsx", "./a"],
    ["./a", "src/a.ts", "src/A.ts", "./A"],
    ["./a", "src/a.ts", "src/it's.ts", "./it\\'s"],
    ["@/a", "src/a.ts", "other/a.ts", "../other/a"],
  ])("%s, when %s becomes %s, is %s", async (before, from, to, expected) => {
    const { refactor } = openSession({
      "tsconfig.json": bundled({ jsx: "preserve", paths: { "@/*": ["./src/*"] } }),
      [from]: A,
      "src/main.ts": `export { a } from '${before}';\n`,
    });
    expect((await refactor("move_plan", file(from, to)))["src/main.ts"]).toBe(`export { a } from '${expected}';\n`);
  });

  test.each([
    ["a.tsx", "does not set jsx"],
    ["b.js", "does not set allowJs"],
  ])("%s is refused where the project's own build could not read it", async (destination, reason) => {
    const { call } = openSession({ ...TS_PROJECT, "a.ts": A, "main.ts": 'export { a } from "./a.js";\n' });
    expect((await rejectionOf(call("move_plan", file("a.ts", destination)))).message).toContain(reason);
  });

  test("an import that the moved file would capture is spelled out", async () => {
    const { refactor } = openSession({
      "tsconfig.json": bundled(),
      "lib/index.ts": A,
      "b.ts": "export const a = 2;\n",
      "main.ts": 'export { a } from "./lib";\n',
    });
    expect((await refactor("move_plan", file("b.ts", "lib.ts")))["main.ts"]).toContain('"./lib/index"');
  });

  test("a moved file keeps reaching data, folders and files that are not there yet", async () => {
    const code = (up) => `require("${up}data");\nrequire("${up}generated/x.js");\nmodule.exports = require("${up}");\n`;
    const { refactor } = openSession({ "data.json": "{}", "index.js": "module.exports = 1;", "a.js": code("./") });
    expect((await refactor("move_plan", file("a.js", "lib/")))["lib/a.js"]).toBe(code("../"));
  });

  test("typings move with their JavaScript", async () => {
    const { refactor } = openSession({
      ...TS_PROJECT,
      "a.js": A,
      "a.d.ts": "export declare const a: number;\n",
      "main.ts": 'export { a } from "./a.js";\n',
    });
    const after = await refactor("rename_plan", { kind: "file", path: "a.js", new_name: "b.js" });
    expect(Object.keys(after)).toEqual(["b.d.ts", "b.js", "main.ts", "package.json", "tsconfig.json"]);
  });

  test("a component's imports follow, and are checked", async () => {
    const { call } = openSession({ "a.js": A, "App.vue": '<script>\nimport { a } from "./a";\n</script>\n' });
    const plan = await call("move_plan", file("a.js", "lib/a.js"));
    expect(plan.edits[0].documentChanges[0].edits[0].newText).toBe("./lib/a");
    expect(plan.verification.status).toBe("passed");
  });
});

describe("configs and documents", () => {
  test("tsconfig and package.json paths follow, built entries too", async () => {
    const tree = (name) => ({
      "tsconfig.json": `// note\n${bundled({ outDir: "dist", rootDir: "src", paths: { one: [`./src/${name}`] } }, { files: [`src/${name}.ts`] })}`,
      "package.json": json({
        name: "p",
        bin: { p: `./dist/${name}.js` },
        exports: { "./a": { types: `./dist/${name}.d.ts` } },
        imports: { "#a": `./src/${name}.ts` },
        scripts: { dev: `tsx src/${name}.ts --watch`, start: `node dist/${name}.js` },
      }),
      [`src/${name}.ts`]: A,
    });
    const { refactor } = openSession(tree("a"));
    expect(await refactor("move_plan", file("src/a.ts", "src/cli/b.ts"))).toEqual(tree("cli/b"));
  });

  test("renaming the source folder leaves built entries alone", async () => {
    const tree = (name) => ({
      "tsconfig.json": bundled({ outDir: "dist", rootDir: name }, { include: [`${name}/**/*`] }),
      "package.json": json({ name: "p", main: "dist/index.js" }),
      [`${name}/index.ts`]: A,
    });
    const { refactor } = openSession(tree("src"));
    expect(await refactor("rename_plan", { kind: "directory", path: "src", new_name: "source" })).toEqual(
      tree("source"),
    );
  });

  test("Markdown links follow in both directions, but not examples", async () => {
    const index = (to) =>
      `[a](${to}/a%20b.md#top "t") ![i](./${to}/i.png) <img src="${to}/i.png">\n\n[r]: /${to}/\n\n\`[x](docs/i.png)\`\n\`\`\`\n[x](docs/i.png)\n\`\`\`\n`;
    const { refactor } = openSession({
      "README.md": index("docs"),
      "docs/a b.md": "[up](../README.md) [i](i.png) [w](https://example.com/a) [h](#h)\n",
      "docs/i.png": "",
    });
    const after = await refactor("move_plan", directory("docs", "site/pages"));
    expect(after["README.md"]).toBe(index("site/pages"));
    expect(after["site/pages/a b.md"]).toBe("[up](../../README.md) [i](i.png) [w](https://example.com/a) [h](#h)\n");
  });

  test("mentions of the path that are not followed are warnings, and its bare name is not", async () => {
    const { call } = openSession({
      "src/cart.js": 'module.exports = require("path").join(__dirname, "x");\n',
      "src/main.js": 'const cart = require("./cart");\n// The cart is in src/cart.js.\ncart.length;\n',
      "ci.yml": "run: node src/cart.js\n",
    });
    const plan = await call("move_plan", { ...file("src/cart.js", "lib/cart.js"), mentions: "none" });
    expect(plan.warnings.map(({ code, path, line }) => `${code} ${path}:${line}`).sort()).toEqual([
      "computed_path src/cart.js:1",
      "leftover_mention ci.yml:1",
      "leftover_mention src/main.js:2",
    ]);
    expect(plan.metadata).toMatchObject({ files_moved: 1, files_updated: 1, imports_updated: 1 });
  });
});

test("a path that names a nearer file of the same name is no leftover", async () => {
  const config = "entry: src/index.js\n";
  const { call } = openSession({
    "a/src/index.js": A,
    "a/build.yml": config,
    "b/src/index.js": A,
    "b/build.yml": config,
  });
  const plan = await call("move_plan", file("a/src/index.js", "a/src/main.js"));
  expect(plan.warnings.map(({ path }) => path)).toEqual(["a/build.yml"]);
});

test("the paths in a moved style sheet follow, also where there is no script", async () => {
  const { refactor } = openSession({ "a.css": '.a { background: url("i.png") }', "i.png": "" });
  expect((await refactor("move_plan", file("a.css", "styles/")))["styles/a.css"]).toContain('url("../i.png")');
});

test("a symbolic link that the move breaks is named", async () => {
  const { call } = openSession({ LICENSE: "", "lib/a.js": A, "lib/LICENSE": { link: "../LICENSE" } });
  expect((await call("move_plan", directory("lib", "core"))).warnings).toEqual([]);
  expect((await call("move_plan", directory("lib", "x/core"))).warnings).toMatchObject([{ code: "broken_link" }]);
});

test.each([
  [{ imports: { "#lib/*": "./src/*.js" } }, {}, "#lib/a", "#lib/n/a"],
  [{ imports: { "#lib/*": "./dist/*" } }, { outDir: "dist", rootDir: "src" }, "#lib/a.js", "#lib/n/a.js"],
  [{}, { baseUrl: "src" }, "a", "n/a"],
])("with %j and %j, %s becomes %s", async (manifest, options, before, after) => {
  const { refactor } = openSession({
    "package.json": json(manifest),
    "tsconfig.json": bundled(options),
    "src/a.ts": A,
    "src/main.ts": `export * from "${before}";\n`,
  });
  expect((await refactor("move_plan", file("src/a.ts", "src/n/")))["src/main.ts"]).toContain(`"${after}"`);
});

describe("projects and packages", () => {
  const monorepo = {
    "package.json": json({ private: true, workspaces: ["packages/*"] }),
    "base.json": bundled(),
    "packages/core/package.json": json({ name: "@x/core", exports: { ".": "./dist/index.js", "./*": "./dist/*.js" } }),
    "packages/core/tsconfig.json": json({
      extends: "../../base.json",
      compilerOptions: { rootDir: "src", outDir: "dist" },
    }),
    "packages/core/src/index.ts": 'export * from "./a.js";\n',
    "packages/core/src/a.ts": A,
    "packages/app/package.json": json({ name: "@x/app", dependencies: { "@x/core": "*" } }),
    "packages/app/tsconfig.json": json({ extends: "../../base.json", references: [{ path: "../core" }] }),
    "packages/app/src/b.ts": 'import { a } from "@x/core/a";\nexport const b = a;\n',
    "packages/app/src/main.ts": 'export { b } from "./b.js";\n',
    "node_modules/@x/core": { link: "../../packages/core" },
  };

  test("a subpath of a workspace package follows", async () => {
    const after = await openSession(monorepo).refactor(
      "move_plan",
      file("packages/core/src/a.ts", "packages/core/src/n/"),
    );
    expect(after["packages/app/src/b.ts"]).toContain('"@x/core/n/a"');
  });

  test("a file that changes package is imported by name, and imports its new neighbours by path", async () => {
    const after = await openSession(monorepo).refactor(
      "move_plan",
      file("packages/app/src/b.ts", "packages/core/src/"),
    );
    expect(after["packages/app/src/main.ts"]).toContain('"@x/core/b"');
    expect(after["packages/core/src/b.ts"]).toContain('"./a.js"');
  });

  test("a package that moves whole keeps its name", async () => {
    const after = await openSession(monorepo).refactor("move_plan", directory("packages/core", "packages/libs/core"));
    expect(after["packages/app/src/b.ts"]).toContain('"@x/core/a"');
    expect(after["packages/app/tsconfig.json"]).toContain('"../libs/core"');
    expect(after["packages/libs/core/tsconfig.json"]).toContain('"../../../base.json"');
  });

  test("leaving rootDir is refused, and leaving include is said", async () => {
    const files = { "src/a.ts": A, "src/main.ts": 'export * from "./a";\n' };
    const strict = openSession({ ...files, "tsconfig.json": bundled({ rootDir: "src" }, { include: ["src"] }) });
    expect((await rejectionOf(strict.call("move_plan", file("src/a.ts", "lib/a.ts")))).message).toContain("rootDir");

    const loose = openSession({ ...files, "tsconfig.json": bundled({}, { include: ["src"] }) });
    const plan = await loose.call("move_plan", file("src/a.ts", "lib/a.ts"));
    expect(plan.verification.status).toBe("partial");
    expect(plan.warnings).toMatchObject([{ code: "left_project" }]);
  });

  test("CommonJS cannot move to where it would be read as an ES module", async () => {
    const { call } = openSession({ "a.js": "exports.a = 1;\n", "esm/package.json": '{ "type": "module" }' });
    expect((await rejectionOf(call("move_plan", file("a.js", "esm/")))).message).toContain("is CommonJS");
  });
});

test("binary and ignored files go along unread, the folder goes, and undo brings all back", async () => {
  const { root, call } = openSession({
    ".gitignore": "*.log\n",
    "src/old/a.js": A,
    "src/old/i.png": Buffer.from([0, 255, 0, 1]),
    "src/old/run.log": "private words",
  });
  const before = readTree(root, "latin1");
  const plan = await call("rename_plan", {
    kind: "directory",
    path: path.join(root, "src/old"),
    new_name: path.join(root, "new"),
  });
  expect(JSON.stringify(plan)).not.toMatch(/private words|mortise-test/);
  expect(plan.steps[0].args.new_name).toBe("./new");
  await call("workspace_apply_edit", { plan_id: plan.plan_id });
  expect(Object.keys(readTree(root))).toEqual([".gitignore", "new/a.js", "new/i.png", "new/run.log"]);
  expect(fs.existsSync(path.join(root, "src"))).toBe(false);
  await call("workspace_undo");
  expect(readTree(root, "latin1")).toEqual(before);
});

test.each([
  ["a new importer", "user.js", 'import "./lib/a.js";'],
  ["a new file in the folder", "lib/b.txt", ""],
])("%s makes the plan stale", async (_title, name, text) => {
  const { root, call } = openSession({ "lib/a.js": A });
  const { plan_id } = await call("move_plan", directory("lib", "core"));
  fs.writeFileSync(path.join(root, name), text);
  expect((await rejectionOf(call("workspace_apply_edit", { plan_id }))).name).toBe("E_STALE_PLAN");
});

test.each([
  [file("lib/a.js", "b.js"), "E_ALREADY_EXISTS"],
  [directory("lib", "other"), "E_ALREADY_EXISTS"],
  [directory("lib", "lib/inner"), "E_INVALID_ARGUMENT"],
  [file("lib", "x.js"), "E_INVALID_ARGUMENT"],
  [file("b.js", "c"), "E_INVALID_ARGUMENT"],
  [{ ...file("b.js", "c.js"), symbol: "a" }, "E_INVALID_ARGUMENT"],
  [file("none.js", "c.js"), "E_FILE_NOT_FOUND"],
  [file("b.js", "../c.js"), "E_OUTSIDE_WORKSPACE"],
  [file("b.js", "node_modules/c.js"), "E_PERMISSION_DENIED"],
])("%j is %s", async (args, name) => {
  const { call } = openSession({ "lib/a.js": A, "b.js": A, "other/c.js": A });
  expect((await rejectionOf(call("move_plan", args))).name).toBe(name);
});
