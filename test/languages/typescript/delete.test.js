import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { readTree, rejectionOf, TS_PROJECT, writeTree } from "../../support/workspace.js";

const open = (files) => openSession({ ...TS_PROJECT, ...files });
const NOISY = { "noisy.ts": 'console.log("on");\nexport const n = 1;\nexport type N = 1;\n' };

describe("a symbol", () => {
  test.each([
    [
      "with the import that only it needed",
      "f",
      'import { a, b, c } from "./lib.js";\n\nfunction f() { f(); a; }\nb;\n',
      'import { b, c } from "./lib.js";\n\nb;\n',
    ],
    [
      "but not a module's effects",
      "f",
      'import { n } from "./noisy.js";\nfunction f() { n; }\n1;\n',
      'import "./noisy.js";\n1;\n',
    ],
    [
      "even where types are left",
      "f",
      'import { n, N } from "./noisy.js";\nfunction f() { n; }\nlet v: N;\n',
      'import "./noisy.js";\nimport { N } from "./noisy.js";\nlet v: N;\n',
    ],
    ["with its overloads", "f", "/** F. */\nfunction f(a: 1): 1;\nfunction f(a: any) { return a; }\n1;\n", "1;\n"],
    [
      "with what exports it",
      "f",
      "const f = 1, g = 2;\nexport { f as h, g };\nexport default f;\n",
      "const g = 2;\nexport { g };\n",
    ],
    [
      "a getter with its setter",
      "A.v",
      "class A {\n  get v() { return 1; }\n  set v(_) {}\n\n  m() {}\n}\n",
      "class A {\n  m() {}\n}\n",
    ],
    [
      "an enum member, and the others keep their values",
      "E.B",
      "enum E { A, B, C, D }\nE.C;\n",
      "enum E { A, C = 2, D }\nE.C;\n",
    ],
    [
      "a name of a pattern, with the key of the literal that it reads",
      "b",
      "const { a, b } = { a: 1, b: 2 };\na;\n",
      "const { a } = { a: 1 };\na;\n",
    ],
    ["every signature", "I.m", "interface I {\n  m(): 1;\n  m(a: 1): 2;\n  n: 1;\n}\n", "interface I {\n  n: 1;\n}\n"],
    ["a key of an object", "o.b", "const o = { a: 1, b: 2 };\no.a;\n", "const o = { a: 1 };\no.a;\n"],
    ["a local", "f.x", "function f() {\n  const x = [1];\n  return 2;\n}\n", "function f() {\n  return 2;\n}\n"],
    [
      "an import, and not what it imports",
      "a",
      'import { a, b } from "./lib.js";\nb;\n',
      'import { b } from "./lib.js";\nb;\n',
    ],
    [
      "a nameless default export",
      "default",
      "export default function () {}\nexport const k = 1;\n",
      "export const k = 1;\n",
    ],
  ])("goes: %s", async (_title, symbol, before, after) => {
    const lib = "export const a = 1, b = 2, c = 3;\n";
    const tree = await open({ ...NOISY, "lib.ts": lib, "a.ts": before }).refactor("delete_plan", {
      path: "a.ts",
      symbol,
    });
    expect([tree["a.ts"], tree["lib.ts"]]).toEqual([after, lib]);
  });

  test.each([
    ["f", "export function f() {}", 'export { f } from "./a.js";'],
    ["f", "export default function f() {}", 'import g from "./a.js";\ng();'],
    ["f", "function f() {}\nexport { f as g };", 'import("./a.js").then((m) => m.g());'],
    ["f", "export function f() {}", 'import * as a from "./a.js";\nObject.values(a);'],
    ["f", "export function f() {}\nexport * as all from './a.js';", 'import { all } from "./a.js";\nObject.keys(all);'],
    [
      "A.m",
      "export class A { x = 1; m() {} }",
      'import { A } from "./a.js";\nconst h: { x: number; m?(): void } = new A();\nh.m?.();',
    ],
    ["A.m", "export class A { m() {} }", "declare const a: any;\na.m();"],
    [
      "B.m",
      "export class A { m() {} }\nexport class B extends A { m() {} }",
      'import { A } from "./a.js";\nnew A().m();',
    ],
    ["A.constructor", "export class A { constructor() { console.log(); } }", 'import { A } from "./a.js";\nnew A();'],
    ["E.B", "export enum E { A, B }", 'import { E } from "./a.js";\nObject.keys(E);'],
    ["o.p.b", "export const o = { p: { a: 1, b: 2 } };", 'import { o } from "./a.js";\nconsole.log(o.p);'],
  ])("stays while used: %s in %j by %j", async (symbol, source, user) => {
    const error = await rejectionOf(
      open({ "a.ts": source, "b.ts": user }).call("delete_plan", { path: "a.ts", symbol }),
    );
    expect(error).toMatchObject({
      name: "E_STILL_REFERENCED",
      details: { places: expect.arrayContaining([expect.objectContaining({ path: "b.ts" })]) },
    });
  });

  test.each([
    ["x", "const x = process.argv.pop();"],
    ["x", "const { x, ...rest } = { x: 1 };"],
    ["x", "function f(x: number, y: number) {}"],
    ["A", "declare const d: any;\n@d class A {}"],
    ["A.toString", 'class A { toString() { return ""; } }'],
  ])("stays where it matters unused: %s in %j", async (symbol, source) => {
    const error = await rejectionOf(open({ "a.ts": source }).call("delete_plan", { path: "a.ts", symbol }));
    expect(error.name).toBe("E_UNSAFE_REFACTORING");
  });

  test("a new use makes the plan stale", async () => {
    const { root, call } = open({ "a.ts": "export function spare() {}\n" });
    const { plan_id } = await call("delete_plan", { symbol: "spare" });
    writeTree(root, { "b.ts": 'import { spare } from "./a.js";\n' });
    expect((await rejectionOf(call("workspace_apply_edit", { plan_id }))).name).toBe("E_STALE_PLAN");
  });
});

describe("a file or directory", () => {
  test.each([
    ["b.ts", 'import "./lib/a.js";'],
    ["b.ts", 'declare const vi: any;\nvi.mock("./lib/a.js");'],
    ["b.ts", 'new URL("./lib/logo.svg", import.meta.url);'],
    ["b.ts", "export const load = (name: string) => import(`./lib/${name}.js`);"],
    ["b.ts", "console.log(BUILD);"],
    ["b.vue", '<script>import "./lib/a.js";</script>'],
    ["package.json", '{ "type": "module", "bin": { "a": "./lib/a.js" } }'],
  ])("stays while %s has %j", async (path, text) => {
    const { call } = open({
      "lib/a.ts": "export {};",
      "lib/env.d.ts": "declare const BUILD: 1;",
      "lib/logo.svg": "<svg/>",
      [path]: text,
    });
    const error = await rejectionOf(call("delete_plan", { kind: "directory", path: "lib" }));
    expect(error).toMatchObject({ name: "E_STILL_REFERENCED", details: { places: [{ path }] } });
  });

  test("goes with the uses inside it, warns of mentions, and comes back", async () => {
    const { root, call } = open({ "lib/a.ts": 'import "./b.js";', "lib/b.ts": "", "README.md": "See lib/a.ts." });
    const before = readTree(root);
    const plan = await call("delete_plan", { kind: "directory", path: "lib" });
    expect(plan.warnings).toMatchObject([{ code: "leftover_mention", path: "README.md" }]);
    await call("workspace_apply_edit", { plan_id: plan.plan_id });
    expect(fs.existsSync(`${root}/lib`)).toBe(false);
    await call("workspace_undo");
    expect(readTree(root)).toEqual(before);
  });

  test.each([
    [{ kind: "directory", path: "lib" }, "E_UNSAFE_REFACTORING"],
    [{ kind: "file", path: "lib" }, "E_INVALID_ARGUMENT"],
    [{ kind: "directory", path: "." }, "E_INVALID_ARGUMENT"],
    [{ kind: "file", path: "lib/a.ts", symbol: "a" }, "E_INVALID_ARGUMENT"],
    [{ path: "lib/a.ts" }, "E_INVALID_ARGUMENT"],
    [{ kind: "file", path: "link.ts" }, "E_NOT_SUPPORTED"],
    [{ kind: "file", path: "lib/b.ts" }, "E_FILE_NOT_FOUND"],
    [{ kind: "dead_code" }, "E_INVALID_ARGUMENT"],
    [{ kind: "dead_code", scope: "workspace", entry_points: ["mian.ts"] }, "E_FILE_NOT_FOUND"],
  ])("%j is refused with %s", async (args, name) => {
    const { call } = open({
      ".gitignore": ".env",
      "lib/.env": "",
      "lib/a.ts": "export const a = 1;",
      "link.ts": { link: "lib/a.ts" },
    });
    expect((await rejectionOf(call("delete_plan", args))).name).toBe(name);
  });
});

describe("unused imports", () => {
  const VERBATIM = { "tsconfig.json": '{ "compilerOptions": { "module": "nodenext", "verbatimModuleSyntax": true } }' };
  test.each([
    ["what the compiler dropped anyway is not loaded now", "a.ts", 'import { n } from "./noisy.js";\n1;\n', "1;\n", {}],
    [
      "what was loaded still is",
      "a.ts",
      'import { n } from "./noisy.js";\n1;\n',
      'import "./noisy.js";\n1;\n',
      VERBATIM,
    ],
    [
      "also through another module",
      "a.js",
      'import { q } from "./via.js";\n1;\n',
      'import "./via.js";\n1;\n',
      { "via.ts": 'export { n as q } from "./noisy.js";' },
    ],
    [
      "a quiet module is not",
      "a.js",
      'import * as q from "./quiet.js";\nimport fs from "node:fs";\n1;\n',
      "1;\n",
      { "quiet.ts": "export const q = new Map();" },
    ],
    [
      "require",
      "a.cjs",
      'const { a, b } = require("./c.cjs");\nconst c = require("./c.cjs");\nb;\n',
      'const { b } = require("./c.cjs");\nb;\n',
      { "c.cjs": "exports.a = 1;\nexports.b = 2;" },
    ],
    ["a shadowed name is no use", "a.ts", 'import { n } from "./noisy.js";\n(n: 1) => n;\n', "(n: 1) => n;\n", {}],
    [
      "JSX uses its factory",
      "a.jsx",
      'import React, { a } from "./r.js";\n<p />;\n',
      'import React from "./r.js";\n<p />;\n',
      { "r.ts": "export default 1;\nexport const a = 1;" },
    ],
    [
      "JSDoc uses types",
      "a.js",
      'import { A, B } from "./k.js";\n/** @type {A[]} */\nlet v;\n',
      'import { A } from "./k.js";\n/** @type {A[]} */\nlet v;\n',
      { "k.ts": "export class A {}\nexport class B {}" },
    ],
  ])("%s", async (_title, path, before, after, others) => {
    const tree = await open({ ...NOISY, ...others, [path]: before }).refactor("delete_plan", {
      kind: "unused_imports",
      path,
    });
    expect(tree[path]).toBe(after);
  });

  test("with none, the plan is empty and says so", async () => {
    const plan = await open(NOISY).call("delete_plan", { kind: "unused_imports", scope: "workspace" });
    expect(plan).toMatchObject({ edits: [], description: expect.stringContaining("Finds no unused imports") });
  });
});

test.each([
  [
    "a method that untyped code destructures",
    {
      "a.js": "class A { m() { return 1; } }\nmodule.exports = { A };\n",
      "main.js":
        'const { A } = require("./a");\nfunction use(o) { const { m } = o; return m(); }\nconsole.log(use(new A()));\n',
    },
    { path: "a.js", symbol: "A.m" },
    "untyped code",
  ],
  [
    "a setter that Object.assign reaches",
    {
      "a.ts": "export class A { log: number[] = []; set v(x: number) { this.log.push(x); } }\n",
      "main.ts": 'import { A } from "./a.js";\nconsole.log(Object.assign(new A(), JSON.parse("{}")).log);\n',
    },
    { path: "a.ts", symbol: "A.v" },
    "may read or set",
  ],
  [
    "an iterator's return",
    {
      "a.ts":
        'export class It { n = 0; next() { return { value: this.n++, done: false }; } return() { console.log("closed"); return { value: 0, done: true }; } [Symbol.iterator]() { return this; } }\n',
      "main.ts": 'import { It } from "./a.js";\nfor (const x of new It()) break;\n',
    },
    { path: "a.ts", symbol: "It.return" },
    "by itself",
  ],
])("%s is not deleted", async (_title, files, args, text) => {
  const { call } = openSession({ ...("main.ts" in files && TS_PROJECT), ...files });
  expect((await rejectionOf(call("delete_plan", args))).message).toContain(text);
});

test.each([
  ["a plain instance", "class P { y = []; constructor(public x: number) { this.y = []; } }\n", "const v = new P(1);\n"],
  ["a function with its properties", "export {};\n", "function v() {}\nv.cache = 1;\n"],
])("%s is deleted", async (_title, kept, gone) => {
  expect((await open({ "a.ts": kept + gone }).refactor("delete_plan", { path: "a.ts", symbol: "v" }))["a.ts"]).toBe(
    kept,
  );
});

test.each([
  [
    "a write through a prototype",
    { "main.js": "const o = {};\nfunction G() {}\nG.prototype.o = o;\nG.prototype.o.x = 1;\nconsole.log(o);\n" },
  ],
  ["a thenable", { "main.ts": "const t = { then: console.log };\nconst p = Promise.resolve(t);\n" }],
  [
    "a proxy's trap",
    {
      "main.ts":
        'const p = new Proxy({ a: 1 }, { get() { console.log("trap"); return 1; } });\nconst unused = p.a;\nconsole.log("end");\nexport {};\n',
    },
  ],
  [
    "a read that may throw in a try",
    {
      "main.js":
        'function f(o) { try { const { a } = o; const b = o.x.y; return "fine"; } catch { return "bad"; } }\nfunction g(o) { try { const b = o.x.y; return "fine"; } catch { return "bad"; } }\nconsole.log(f(null), g({}));\n',
    },
  ],
  [
    "a value that is built to check an argument",
    {
      "main.ts":
        'function check(s: string) { const parsed = JSON.parse(s); return true; }\nfunction url(s: string) { const u = new URL(s); return true; }\nfunction re(s: string) { const u = new RegExp(s); return true; }\nfunction big(s: string) { const u = BigInt(s); return true; }\nfor (const f of [check, url, re, big]) { try { console.log(f("(")); } catch { console.log("bad"); } }\nexport {};\n',
    },
  ],
  [
    "an export that is reached through this",
    {
      "a.mjs": "export function f() { return this.g(); }\nexport function g() { return 1; }\n",
      "main.mjs": 'import * as a from "./a.mjs";\nconsole.log(a.f());\n',
    },
  ],
])("dead code keeps %s", async (_title, files) => {
  const plan = await open(files).call("delete_plan", { kind: "dead_code", scope: "workspace" });
  expect(plan.summary.affected_files).toBe(0);
});
