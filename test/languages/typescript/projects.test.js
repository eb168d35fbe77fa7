import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { TS_PROJECT, writeTree } from "../../support/workspace.js";

const json = JSON.stringify;
const RENAME = { symbol: "tide", new_name: "level" };
const DECLARATION = "export function tide(): number { return 1; }\n";
const userOf = (specifier) => `import { tide } from "${specifier}";\nexport const n: number = tide();\n`;

async function renamedFiles(files, args = {}) {
  const plan = await openSession(files).call("rename_plan", { ...RENAME, ...args });
  expect(plan.verification).toMatchObject({ status: "passed" });
  return Object.keys(plan.file_checksums);
}

describe("a workspace package is traced to its sources", () => {
  const monorepo = (manifest, options, extra = {}) => ({
    "package.json": json({ private: true, workspaces: ["packages/*"] }),
    "packages/core/package.json": json({ name: "@sea/core", type: "module", ...manifest }),
    "packages/core/tsconfig.json": json({ compilerOptions: { module: "nodenext", ...options }, include: ["src"] }),
    "packages/core/src/index.ts": 'export * from "./tide.js";\n',
    "packages/core/src/tide.ts": DECLARATION,
    "packages/app/package.json": json({ name: "app", type: "module", dependencies: { "@sea/core": "*" } }),
    "packages/app/tsconfig.json": json({ compilerOptions: { module: "nodenext" } }),
    "packages/app/main.ts": userOf("@sea/core"),
    ...extra,
  });
  const link = { "node_modules/@sea/core": { link: "../../packages/core" } };
  const built = (folder) => ({
    ...link,
    [`packages/core/${folder}/index.d.ts`]: "export declare function tide(): number;\n",
  });
  const BOTH = ["packages/app/main.ts", "packages/core/src/tide.ts"];

  test.each([
    ["built and linked", monorepo({ types: "out/index.d.ts" }, { outDir: "out", rootDir: "src" }, built("out"))],
    ["never built", monorepo({ exports: { ".": { types: "./dist/index.d.ts" } } }, { outDir: "dist" }, link)],
    ["not installed", monorepo({ main: "dist/index.js" }, {})],
    [
      "built by a bundler",
      monorepo({ exports: { import: "./build/esm/index.js" } }, { noEmit: true }, built("build/esm")),
    ],
    ["exported as source", monorepo({ exports: "./src/index.ts" }, {}, link)],
    [
      "through an export pattern",
      monorepo(
        { exports: { "./*": "./dist/*.js" } },
        { outDir: "dist" },
        { ...link, "packages/app/main.ts": userOf("@sea/core/tide") },
      ),
    ],
    [
      "through a deep import",
      monorepo(
        { main: "dist/index.js" },
        { outDir: "dist" },
        { ...link, "packages/app/main.ts": userOf("@sea/core/dist/tide.js") },
      ),
    ],
    [
      "with references",
      monorepo(
        { types: "dist/index.d.ts" },
        { composite: true, outDir: "dist", rootDir: "src" },
        {
          ...built("dist"),
          "tsconfig.json": json({ files: [], references: [{ path: "packages/core" }, { path: "packages/app" }] }),
          "packages/app/tsconfig.json": json({
            compilerOptions: { module: "nodenext" },
            references: [{ path: "../core" }],
          }),
        },
      ),
    ],
    [
      "with an alias that means something else in its user",
      monorepo(
        { main: "dist/index.js" },
        { paths: { "@/*": ["./src/*"] } },
        {
          "packages/core/src/index.ts": 'export * from "@/tide.js";\n',
          "packages/app/tsconfig.json": json({ compilerOptions: { module: "nodenext", paths: { "@/*": ["./*"] } } }),
          "packages/app/tide.ts": "export const other = 1;\n",
        },
      ),
    ],
  ])("%s", async (_, files) => {
    expect(await renamedFiles(files)).toEqual(BOTH);
  });

  test("but not where a published copy is installed", async () => {
    const files = monorepo(
      { main: "dist/index.js" },
      {},
      {
        "node_modules/@sea/core/package.json": json({ name: "@sea/core", types: "index.d.ts" }),
        "node_modules/@sea/core/index.d.ts": "export declare function tide(): number;\n",
      },
    );
    expect(await renamedFiles(files)).toEqual(["packages/core/src/tide.ts"]);
  });

  test("or else the plan is partial", async () => {
    const { call } = openSession(monorepo({ types: "dist/bundle.d.ts" }, {}, link));
    const { verification } = await call("rename_plan", RENAME);
    expect(verification).toMatchObject({ status: "partial", unchecked: [expect.stringContaining("@sea/core")] });
  });
});

test.each([
  [
    "no config at all",
    { "a.ts": DECLARATION, "b.mts": userOf("./a.js"), "c.jsx": 'import { tide } from "./a";\n<b>{tide()}</b>;\n' },
  ],
  [
    "files outside the config",
    { "tsconfig.json": json({ include: ["src"] }), "src/a.ts": DECLARATION, "test/b.ts": userOf("../src/a") },
  ],
  [
    "an alias used outside the config",
    {
      "tsconfig.json": json({ compilerOptions: { paths: { "~/*": ["./src/*"] } }, include: ["src"] }),
      "src/a.ts": DECLARATION,
      "tools/b.ts": userOf("~/a"),
    },
  ],
  [
    "a 5.x config that extends another",
    {
      "base/tsconfig.base.json":
        '\ufeff{ // old\r\n"compilerOptions": { "baseUrl": "..", "paths": { "@x/*": ["src/*"] }, "target": "ES5", "moduleResolution": "Node", "importsNotUsedAsValues": "error", },\r\n}',
      "tsconfig.json": json({ extends: "./base/tsconfig.base" }),
      "src/a.ts": DECLARATION,
      "src/b.ts": userOf("@x/a"),
      "src/[id]/c.ts": userOf("src/a"),
    },
  ],
  [
    "a jsconfig",
    {
      "jsconfig.json": json({ compilerOptions: { baseUrl: "src" } }),
      "src/a.js": "export function tide() {}\n",
      "src/b.js": 'import { tide } from "a";\ntide();\n',
    },
  ],
  ["a config that cannot be parsed", { "tsconfig.json": "{ nonsense", "a.ts": DECLARATION, "b.ts": userOf("./a") }],
  [
    "package imports",
    {
      ...TS_PROJECT,
      "package.json": json({ type: "module", imports: { "#a": "./a.js" } }),
      "a.ts": DECLARATION,
      "b.ts": userOf("#a"),
    },
  ],
])("every user is found with %s", async (_, files) => {
  expect(await renamedFiles(files)).toEqual(
    Object.keys(files)
      .filter((name) => !name.endsWith(".json"))
      .sort(),
  );
});

test("a file that is also reached through a symlink is edited once", async () => {
  const files = {
    ...TS_PROJECT,
    "a.ts": DECLARATION,
    "link.ts": { link: "a.ts" },
    loop: { link: "loop" },
    "b.ts": userOf("./link.js"),
  };
  expect(await renamedFiles(files)).toEqual(["a.ts", "b.ts"]);
});

test("build output and ignored files are left alone", async () => {
  const files = {
    ...TS_PROJECT,
    ".gitignore": "tmp/\n",
    "a.ts": DECLARATION,
    "dist/a.js": "export function tide() {}\n",
    "tmp/b.ts": userOf("../a.js"),
  };
  expect(await renamedFiles(files)).toEqual(["a.ts"]);
});

test("a file with @ts-nocheck is checked, and only a new error there makes the plan partial", async () => {
  const silenced = `// @ts-nocheck\n${userOf("./a.js")}const old: string = 1;\n`;
  const { call } = openSession({ ...TS_PROJECT, "a.ts": DECLARATION, "b.ts": silenced });
  expect((await call("rename_plan", { ...RENAME, path: "a.ts" })).verification.status).toBe("passed");
  const edits = [{ path: "a.ts", old_text: "tide(", new_text: "tide(needed: number" }];
  expect((await call("text_edit_plan", { edits })).verification).toMatchObject({
    status: "partial",
    checks: { types: "partial" },
    gaps: [{ code: "silenced_error", path: "b.ts" }],
  });
});

test("each call sees the disk as it is now", async () => {
  const { root, call } = openSession({ ...TS_PROJECT, "a.ts": DECLARATION, "b.ts": userOf("./a.js") });
  const touched = async () => Object.keys((await call("rename_plan", { ...RENAME, path: "a.ts" })).file_checksums);
  expect(await touched()).toEqual(["a.ts", "b.ts"]);

  writeTree(root, { "c.ts": userOf("./a.js"), "a.ts": `\n\n${DECLARATION}` });
  expect(await touched()).toEqual(["a.ts", "b.ts", "c.ts"]);

  fs.rmSync(path.join(root, "b.ts"));
  writeTree(root, { "c.ts": userOf("./z.js"), "z.ts": DECLARATION, "d.ts": userOf("#/a.js") });
  expect(await touched()).toEqual(["a.ts"]);

  writeTree(root, { "tsconfig.json": json({ compilerOptions: { paths: { "#/*": ["./*"] } } }) });
  expect(await touched()).toEqual(["a.ts", "d.ts"]);

  writeTree(root, { "d.ts": Buffer.from(`// é é é\n${userOf("./a.js")}`, "latin1") });
  expect(await touched()).toEqual(["a.ts", "d.ts"]);
});

describe("every byte outside the edit is kept", () => {
  const source = (name, note) => `// ${note}\r\nexport const s = "${note}", ${name} = 1;\n\r\n${name};`;
  test.each([
    ["a BOM, emoji and mixed line ends", (name) => Buffer.from(`\ufeff${source(name, "🌊é")}`)],
    ["Latin-1", (name) => Buffer.from(source(name, "é ü"), "latin1")],
    ["UTF-16 LE", (name) => Buffer.from(`\ufeff${source(name, "🌊")}`, "utf16le")],
    ["UTF-16 BE", (name) => Buffer.from(`\ufeff${source(name, "🌊")}`, "utf16le").swap16()],
    ["a line separator in a string", (name) => Buffer.from(`export const s = "\u2028", ${name} = 1;\r${name};`)],
  ])("with %s", async (_, encode) => {
    const { root, refactor, call } = openSession({ ...TS_PROJECT, "a.ts": encode("tide") });
    await refactor("rename_plan", RENAME);
    expect(fs.readFileSync(path.join(root, "a.ts"))).toEqual(encode("level"));
    await call("workspace_undo");
    expect(fs.readFileSync(path.join(root, "a.ts"))).toEqual(encode("tide"));
  });

  test("and a name that Latin-1 cannot hold is refused", async () => {
    const { call } = openSession({ ...TS_PROJECT, "a.ts": Buffer.from(source("tide", "é"), "latin1") });
    await expect(call("rename_plan", { symbol: "tide", new_name: "潮" })).rejects.toMatchObject({
      name: "E_UNSUPPORTED_ENCODING",
    });
  });
});

describe("generated code that git ignores", () => {
  const files = (header = "") => ({
    ...TS_PROJECT,
    ".gitignore": "gen/\n",
    "tide.ts": `${DECLARATION}export const other = 1;\n`,
    "gen/user.ts": `${header}// Generated: do not edit.\n${userOf("../tide.js")}`,
    "main.ts": 'export { n } from "./gen/user.js";\n',
  });
  const MOVE = { kind: "file", path: "tide.ts", destination: "sea.ts" };

  test.each([
    ["a rename", "rename_plan", RENAME, ""],
    ["a rename, behind @ts-nocheck", "rename_plan", RENAME, "// @ts-nocheck\n"],
    ["a move", "move_plan", MOVE, ""],
  ])("is named where %s may break it", async (_, tool, args, header) => {
    const plan = await openSession(files(header)).call(tool, args);
    expect(plan.verification.status).toBe("partial");
    expect(json(plan.verification)).toContain("gen/user.ts");
  });

  test("makes a delete refuse", async () => {
    await expect(openSession(files()).call("delete_plan", { kind: "symbol", symbol: "tide" })).rejects.toMatchObject({
      name: "E_UNSAFE_REFACTORING",
      details: { places: [{ path: "gen/user.ts" }] },
    });
  });

  test("does not hold up a change that it survives", async () => {
    expect(await renamedFiles(files(), { symbol: "other" })).toEqual(["tide.ts"]);
  });
});

test.each([
  ['"strikt": true', "failed"],
  ['"target": "es2099"', "failed"],
  ['"target": "es5", "baseUrl": "."', "passed"],
])("a config that gains %s gives a %s plan", async (option, status) => {
  const { call } = openSession({ "tsconfig.json": '{"compilerOptions": {"gone": 1}}', "tide.ts": DECLARATION });
  const edits = [{ path: "tsconfig.json", old_text: '"gone": 1', new_text: `"gone": 1, ${option}` }];
  expect((await call("text_edit_plan", { edits })).verification.status).toBe(status);
});

describe("a minified bundle", () => {
  const BUNDLE = `!function(e){${"e.add(function(t){return t.add(1)});".repeat(1000)}}(window);\n`;
  const FILES = {
    "package.json": '{ "type": "module" }',
    "cart.js": "export class Cart { add() {} }\nnew Cart().add();\n",
  };
  const ADD = { symbol: "Cart.add", new_name: "put" };

  test("is neither checked nor doubted", async () => {
    const plan = await openSession({ ...FILES, "public/vendor.js": BUNDLE }).call("rename_plan", ADD);
    expect(plan.verification).toMatchObject({ status: "passed", files_checked: 1 });
  });

  test("stays a source where it imports one", async () => {
    const page = `import{Cart as c}from"../cart.js";new c().add();${BUNDLE.replaceAll("add", "run")}`;
    const plan = await openSession({ ...FILES, "public/page.js": page }).call("rename_plan", ADD);
    expect(Object.keys(plan.file_checksums)).toEqual(["cart.js", "public/page.js"]);
  });

  test("is doubted where a move parts it from a file that it finds by its own place", async () => {
    const loader = `new URL("./core.wasm",import.meta.url);${BUNDLE}`;
    const { call } = openSession({ ...FILES, "lib/core.js": loader, "lib/core.wasm": "" });
    const gapsOf = async (path, destination) => (await call("move_plan", { path, destination })).verification.gaps;
    expect(await gapsOf("lib/core.js", "core.js")).toMatchObject([{ code: "computed_path", path: "core.js" }]);
    expect(await gapsOf("lib/core.wasm", "core.wasm")).toMatchObject([{ code: "computed_path", path: "lib/core.js" }]);
    expect(await gapsOf("lib", "pkg")).toEqual([]);
  });

  test("follows another that it imports", async () => {
    const { refactor } = openSession({ ...FILES, "chunk.js": BUNDLE, "page.js": `import"./chunk.js";${BUNDLE}` });
    const tree = await refactor("move_plan", { path: "chunk.js", destination: "lib/chunk.js" });
    expect(tree["page.js"]).toContain('import"./lib/chunk.js";');
  });

  test("takes its importers along when it moves", async () => {
    const { refactor } = openSession({ ...FILES, "vendor.js": BUNDLE, "main.js": 'import "./vendor.js";\n' });
    const tree = await refactor("move_plan", { path: "vendor.js", destination: "lib/vendor.js" });
    expect(tree["main.js"]).toBe('import "./lib/vendor.js";\n');
  });
});
