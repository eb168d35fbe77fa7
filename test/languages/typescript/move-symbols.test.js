import { describe, expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { readTree, rejectionOf, TS_PROJECT } from "../../support/workspace.js";

const move = (symbol, destination = "b.ts", path = "a.ts") => ({ path, symbol, destination });
const json = (value) => JSON.stringify(value);

test.each([
  [
    "a header stays, and a comment goes",
    { "a.ts": "// Copyright X\n\n// About f.\nexport function f() {} // end\n\nexport const g = () => f();\n" },
    {
      "a.ts": '// Copyright X\n\nimport { f } from "./b.js";\n\nexport const g = () => f();\n',
      "b.ts": "// About f.\nexport function f() {} // end\n",
    },
  ],
  [
    "each file keeps its line ends and BOM, and a missing last one is no obstacle",
    { "a.ts": "\uFEFFexport const g = 1;\r\nexport function f() {\r\n  return g;\r\n}", "b.ts": "export const h = 2;" },
    {
      "a.ts": "\uFEFFexport const g = 1;",
      "b.ts": 'import { g } from "./a.js";\n\nexport const h = 2;\n\nexport function f() {\n  return g;\n}\n',
    },
  ],
  [
    "an empty destination",
    { "a.ts": "export const g = 1;\nexport const f = () => g;\n", "b.ts": "" },
    { "b.ts": 'import { g } from "./a.js";\n\nexport const f = () => g;\n' },
  ],
  [
    "a destination that held only a re-export",
    { "a.ts": "export const g = 1;\nexport const f = 2;\n", "b.ts": 'export { f } from "./a.js";\n' },
    { "a.ts": "export const g = 1;\n", "b.ts": "export const f = 2;\n" },
  ],
  [
    "a destination that is the barrel",
    { "a.ts": "export const g = 1;\nexport const f = 2;\n", "b.ts": 'export * from "./a.js";\n' },
    { "b.ts": 'export * from "./a.js";\n\nexport const f = 2;\n' },
  ],
  [
    "a user's import joins the one that it has",
    {
      "a.ts": "export const f = 1;\n",
      "b.ts": "export const h = 2;\n",
      "c.ts": 'import { f } from "./a.js";\nimport { h } from "./b.js";\nexport default f + h;\n',
    },
    { "c.ts": 'import { f, h } from "./b.js";\nexport default f + h;\n' },
  ],
  [
    "helpers that use each other go together, and an unused one stays",
    {
      "a.ts":
        "const idle = 0;\nconst odd = (): 1 => even();\nconst even = (): 1 => odd();\nexport const f = () => odd;\n",
    },
    {
      "a.ts": "const idle = 0;\n",
      "b.ts": "const odd = (): 1 => even();\nconst even = (): 1 => odd();\nexport const f = () => odd;\n",
    },
  ],
  [
    "a type and a value of one name",
    { "a.ts": "export const f = 1;\nexport const g = 2;\nexport type f = 1;\n", "i.ts": 'export * from "./a.js";\n' },
    { "a.ts": "export const g = 2;\n", "i.ts": 'export * from "./a.js";\nexport { f } from "./b.js";\n' },
  ],
  [
    "a named default",
    { "a.ts": "export default class f {}\nexport const g = new f();\n", "c.ts": 'export { default } from "./a.js";\n' },
    { "a.ts": 'import f from "./b.js";\n\nexport const g = new f();\n', "c.ts": 'export { default } from "./b.js";\n' },
  ],
  [
    "a namespace of the destination is used",
    {
      "a.ts": "export const f = 1, g = 2;\n",
      "b.ts": "export const h = 2;\n",
      "c.ts": 'import * as a from "./a.js";\nimport * as b from "./b.js";\nexport default a.f + b.h;\n',
    },
    { "c.ts": 'import * as b from "./b.js";\nexport default b.f + b.h;\n' },
  ],
])("%s", async (_title, files, expected) => {
  expect(await openSession({ ...TS_PROJECT, ...files }).refactor("move_plan", move("f"))).toMatchObject(expected);
});

test("an anonymous default export", async () => {
  const { refactor } = openSession({ ...TS_PROJECT, "a.ts": "export const g = 1;\nexport default function () {}\n" });
  expect((await refactor("move_plan", move("default")))["b.ts"]).toBe("export default function () {}\n");
});

test("a component takes its directive and the JSX factory along", async () => {
  const { refactor } = openSession({
    "tsconfig.json": json({ compilerOptions: { module: "preserve", jsx: "react", types: [] } }),
    "react.ts": "export default { createElement: (..._: unknown[]) => 1 };\n",
    "a.tsx": "'use client';\nimport React from './react';\nexport const g = 1;\nexport const F = () => <p />;\n",
  });
  const after = await refactor("move_plan", move("F", "b.tsx", "a.tsx"));
  expect(after["b.tsx"]).toBe("'use client';\n\nimport React from './react';\n\nexport const F = () => <p />;\n");
  expect(after["a.tsx"]).toBe("'use client';\nexport const g = 1;\n");
});

test("between workspace packages, names are used where there are any", async () => {
  const config = json({ compilerOptions: { module: "preserve", types: [] } });
  const { refactor } = openSession({
    "package.json": json({ workspaces: ["*"] }),
    "core/package.json": json({ name: "core", exports: { ".": "./index.ts", "./*": "./*.ts" } }),
    "core/tsconfig.json": config,
    "core/index.ts": 'export { one } from "./one";\n',
    "core/one.ts": "export const one = 1;\n",
    "app/package.json": json({ name: "app", dependencies: { core: "*" } }),
    "app/tsconfig.json": config,
    "app/a.ts": 'import { one } from "core";\nexport const f = () => one;\nexport const g = () => f();\n',
  });
  expect(await refactor("move_plan", move("f", "core/f.ts", "app/a.ts"))).toMatchObject({
    "app/a.ts": 'import { f } from "core/f";\nexport const g = () => f();\n',
    "core/f.ts": 'import { one } from ".";\n\nexport const f = () => one;\n',
  });
});

test("a mock of the source that cannot follow gets a warning", async () => {
  const { call } = openSession({
    "a.mjs": "export const f = 1;\n",
    "b.mjs": "export const g = 2;\n",
    "a.test.mjs": 'vi.mock("./a.mjs");\n',
  });
  const plan = await call("move_plan", move("f", "b.mjs", "a.mjs"));
  expect(plan.warnings).toMatchObject([{ code: "mock_not_moved", path: "a.test.mjs", line: 1 }]);
});

test.each([
  [move("C.field"), "E_UNSAFE_REFACTORING", "not a top-level declaration"],
  [move("here"), "E_UNSAFE_REFACTORING", "import.meta.url would mean b.ts"],
  [move("taken"), "E_NAME_CONFLICT", "b.ts:1:14 taken is already declared here"],
  [move("C", "b.cjs"), "E_UNSAFE_REFACTORING", "CommonJS"],
  [move("C", "b.py"), "E_INVALID_ARGUMENT", "not a TypeScript file"],
  [move("C", "a.ts"), "E_INVALID_ARGUMENT", "where it is declared"],
  [{ ...move("C"), kind: "to_module" }, "E_ALREADY_EXISTS", "b.ts already exists"],
])("%j is refused", async (args, name, text) => {
  const { call } = openSession({
    ...TS_PROJECT,
    "a.ts": "export class C { field = 1 }\nexport const here = () => import.meta.url;\nexport const taken = 1;\n",
    "b.ts": "export const taken = 2;\n",
  });
  expect(await rejectionOf(call("move_plan", args))).toMatchObject({ name, message: expect.stringContaining(text) });
});

test.each([
  [
    "a global that another module sets",
    {
      "poly.ts": '(globalThis as any).MODE = "prod";\nexport {};\n',
      "a.ts": 'import "./poly.js";\nexport const v = (globalThis as any).MODE;\nexport const g = 1;\n',
      "b.ts": "export const h = 2;\n",
      "main.ts": 'import { h } from "./b.js";\nimport { v, g } from "./a.js";\nconsole.log(v, g, h);\n',
    },
    { path: "a.ts", symbol: "v", destination: "b.ts" },
    "another order",
  ],
  [
    "a global that the source sets",
    {
      "a.js":
        'process.env.MODE = "prod";\nconst v = process.env.MODE;\nfunction g() { return v; }\nmodule.exports = { g };\n',
      "main.js": 'console.log(require("./a").g());\n',
    },
    { path: "a.js", symbol: "v", destination: "b.js" },
    "another order",
  ],
  [
    "a counter in an instance",
    {
      "ids.ts": "class Counter { n = 0; next() { return ++this.n; } }\nexport const ids = new Counter();\n",
      "a.ts":
        'import { ids } from "./ids.js";\nexport const first = ids.next();\nexport const second = ids.next();\nexport const both = () => [first, second];\n',
      "main.ts": 'import { both } from "./a.js";\nconsole.log(both());\n',
    },
    { path: "a.ts", symbol: "second", destination: "b.ts" },
    "another order",
  ],
  [
    "a counter in a closure",
    {
      "ids.ts": "function counter() { let n = 0; return () => ++n; }\nexport const next = counter();\n",
      "a.ts":
        'import { next } from "./ids.js";\nexport const first = next();\nexport const second = next();\nexport const both = () => [first, second];\n',
      "main.ts": 'import { both } from "./a.js";\nconsole.log(both());\n',
    },
    { path: "a.ts", symbol: "second", destination: "b.ts" },
    "another order",
  ],
  [
    "a counter in a static field",
    {
      "ids.ts": "export class Tag { static n = 0; id = ++Tag.n; }\n",
      "a.ts":
        'import { Tag } from "./ids.js";\nexport const first = new Tag();\nexport const second = new Tag();\nexport const both = () => [first.id, second.id];\n',
      "main.ts": 'import { both } from "./a.js";\nconsole.log(both());\n',
    },
    { path: "a.ts", symbol: "second", destination: "b.ts" },
    "another order",
  ],
  [
    "a generator",
    {
      "ids.ts": "function* count() { for (let n = 1; ; n++) yield n; }\nexport const ids = count();\n",
      "a.ts":
        'import { ids } from "./ids.js";\nexport const first = ids.next().value;\nexport const second = ids.next().value;\nexport const both = () => [first, second];\n',
      "main.ts": 'import { both } from "./a.js";\nconsole.log(both());\n',
    },
    { path: "a.ts", symbol: "second", destination: "b.ts" },
    "another order",
  ],
  [
    "a callback in a list",
    {
      "a.ts":
        "export const BASE = 2;\nexport const table = [() => BASE].map((f) => f());\nexport const show = () => table;\n",
      "main.ts": 'import { show } from "./a.js";\nconsole.log(show());\n',
    },
    { path: "a.ts", symbol: "table", destination: "b.ts" },
    "before its module has run",
  ],
  [
    "a callback for a constructor",
    {
      "box.ts": "export class Box { v: number; constructor(make: () => number) { this.v = make(); } }\n",
      "a.ts":
        'import { Box } from "./box.js";\nexport const BASE = 2;\nexport const box = new Box(() => BASE);\nexport const show = () => box.v;\n',
      "main.ts": 'import { show } from "./a.js";\nconsole.log(show());\n',
    },
    { path: "a.ts", symbol: "box", destination: "b.ts" },
    "before its module has run",
  ],
  [
    "a callback that is handed on",
    {
      "mk.ts":
        "export function make<T>(o: { init: () => T }) { return { state: o.init() }; }\nexport function wrap<T>(f: () => T) { return make({ init: f }); }\n",
      "a.ts":
        'import { wrap } from "./mk.js";\nexport const BASE = 2;\nexport const store = wrap(() => BASE);\nexport const show = () => store.state;\n',
      "main.ts": 'import { show } from "./a.js";\nconsole.log(show());\n',
    },
    { path: "a.ts", symbol: "store", destination: "b.ts" },
    "before its module has run",
  ],
  [
    "a check that narrows a constant",
    {
      "main.ts":
        'const root = new Map([["a", "x"]]).get("a");\nif (!root) throw new Error("none");\nconst show = () => root.toUpperCase();\nconsole.log(show());\nexport {};\n',
    },
    { path: "main.ts", symbol: "root", destination: "b.ts" },
    "lose the narrower type",
  ],
  [
    "types in JavaScript",
    {
      "a.ts": "export const id = (x: number) => x;\n",
      "main.ts": 'import { id } from "./a.js";\nconsole.log(id(1));\n',
    },
    { path: "a.ts", symbol: "id", destination: "b.js" },
    "TypeScript's own syntax",
  ],
  [
    "a .tsx file without jsx",
    {
      "a.ts": "export const id = <T>(x: T) => x;\nexport const k = 1;\n",
      "main.ts": 'import { id } from "./a.js";\nconsole.log(id(1));\n',
    },
    { path: "a.ts", symbol: "id", destination: "b.tsx" },
    "does not set jsx",
  ],
  [
    "a reserved word as a key",
    { "a.js": "exports.delete = () => 1;\n", "main.js": 'console.log(require("./a").delete());\n' },
    { path: "a.js", symbol: "delete", destination: "b.js" },
    "cannot become a variable",
  ],
  [
    "a member of a prototype",
    {
      "a.js": "function A() {}\nA.prototype.m = function () { return 1; };\nexports.A = A;\n",
      "main.js": 'console.log(new (require("./a").A)().m());\n',
    },
    { path: "a.js", symbol: "A.m", destination: "b.js" },
    "not a top-level declaration",
  ],
])("a move is refused for %s", async (_title, files, args, text) => {
  const { call } = openSession({ ...("main.ts" in files && TS_PROJECT), ...files });
  expect(await rejectionOf(call("move_plan", args))).toMatchObject({
    name: "E_UNSAFE_REFACTORING",
    message: expect.stringContaining(text),
  });
});

test("a generic arrow function still parses in a .tsx file", async () => {
  const { refactor } = openSession({
    "tsconfig.json": json({ compilerOptions: { module: "preserve", jsx: "preserve", types: [] } }),
    "a.ts": "export const f = <T>(x: T) => x;\n",
  });
  expect((await refactor("move_plan", move("f", "b.tsx")))["b.tsx"]).toBe("export const f = <T,>(x: T) => x;\n");
});

test("one of several declarators takes the comment after its comma", async () => {
  const { refactor } = openSession({ ...TS_PROJECT, "a.ts": "export const\n  f = 1, // one\n  g = 2;\n" });
  expect((await refactor("move_plan", move("f")))["b.ts"]).toBe("export const f = 1; // one\n");
});

describe("in packages that are built", () => {
  const config = json({ compilerOptions: { module: "nodenext", rootDir: "src", outDir: "dist", types: [] } });
  const workspace = {
    "package.json": json({ workspaces: ["*"] }),
    "core/package.json": json({ name: "core", type: "module", exports: { "./*": "./dist/*.js" } }),
    "core/tsconfig.json": config,
    "core/src/a.ts": "const k = 1;\nexport const f = () => k;\nexport const g = () => k;\n",
    "app/package.json": json({ name: "app", type: "module", dependencies: { core: "*" } }),
    "app/tsconfig.json": config,
    "app/src/main.ts": 'export { f } from "core/a";\n',
  };

  test("a package never comes to import one that depends on it", async () => {
    const refused = await rejectionOf(
      openSession(workspace).call("move_plan", move("f", "app/src/f.ts", "core/src/a.ts")),
    );
    expect(refused.message).toContain("would import app, which depends on its package");
  });

  test("a file that leaves a pattern of exports is named by a path with its extension", async () => {
    const { root, call } = openSession(workspace);
    const plan = await call("move_plan", { kind: "file", path: "core/src/a.ts", destination: "app/src/a.ts" });
    expect(plan.warnings).toMatchObject([{ code: "entry_point_changed", message: expect.stringContaining("core/a") }]);
    await call("workspace_apply_edit", { plan_id: plan.plan_id });
    expect(readTree(root)["app/src/main.ts"]).toBe('export { f } from "./a.js";\n');
  });

  test("symbols that become a package take a shared helper along", async () => {
    const { root, call } = openSession(workspace);
    await call("extract_module_to_package", { source_module: "core/src/a.ts", symbols: ["f"], target_package: "eff" });
    expect(readTree(root)["eff/src/index.ts"]).toContain("const k = 1");
  });
});

describe("a CommonJS destination keeps the exports that it has", () => {
  const files = (text) => ({ "a.js": "function f() {}\nmodule.exports = { f };\n", "b.js": text });

  test.each(["var app = (exports = module.exports = {});\n", "if (typeof module) module.exports = () => 1;\n"])(
    "%j is refused",
    async (text) => {
      const refused = await rejectionOf(openSession(files(text)).call("move_plan", move("f", "b.js", "a.js")));
      expect(refused.message).toContain("exports one value");
    },
  );

  test("computed ones too", async () => {
    const { refactor } = openSession(files('for (const key of ["x"]) exports[key] = 1;\n'));
    expect((await refactor("move_plan", move("f", "b.js", "a.js")))["b.js"]).toMatch(/\nexports.f = f;\n$/);
  });
});

test.each([
  ["a script", { "package.json": "{}" }, 'const { f } = require("./b.js");'],
  ["a script among ES modules", { "c.js": "export {};\n" }, 'import { f } from "./b.js";'],
])("%s that imports nothing yet comes to import as it can", async (_title, others, line) => {
  const { refactor } = openSession({ ...others, "a.js": "function f() {}\nf();\n" });
  expect((await refactor("move_plan", move("f", "b.js", "a.js")))["a.js"]).toContain(line);
});
