import path from "node:path";
import { describe, expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { rejectionOf, TS_PROJECT, writeTree } from "../../support/workspace.js";

const SHAPES = {
  ...TS_PROJECT,
  "src/shape.ts": `/** Has an area. */
export interface Shape {
  area(): number;
}
export abstract class Base implements Shape {
  constructor(readonly id: number) {}
  abstract area(): number;
}
export const LIMIT = 3;
`,
  "src/circle.ts": `import { Base, type Shape } from "./shape.js";
export class Circle extends Base {
  constructor() { super(1); }
  area() { return Math.abs(square(this.wide)); }
  get wide() { return 2; }
}
export class Square implements Shape {
  area() { return 4; }
}
export const dot: Shape = { area: () => 0 };
/**
 * Multiplies a number by itself.
 * @param n the side
 */
export function square(n: number, ...more: string[]): number { return n * n + more.length; }
`,
  "src/main.ts": `import { Circle, Square, square as sq } from "./circle.js";
import { Base, type Shape } from "./shape.js";
export function total(shapes: Shape[]) {
  const twice = (n: number) => sq(n);
  return shapes.map((each) => each.area() + twice(1));
}
export const sizes = [new Circle().area(), new Square().area()];
sq.call(undefined, 2);
export const kind = Base;
`,
};

const lines = (places) => places.map(({ file, line }) => `${path.basename(file)}:${line}`);
const callers = ({ calls }) =>
  calls.map(({ caller, callee, callSites }) => `${(caller ?? callee).name} ${lines(callSites)}`);

describe("references", () => {
  test("are the same for every way to name the symbol, and follow aliases", async () => {
    const { root, call } = openSession(SHAPES);
    const { meta, ...expected } = await call("find_references", { path: "src/circle.ts", symbol: "square" });
    expect(lines(expected.references)).toEqual([
      "circle.ts:4",
      "circle.ts:15",
      "main.ts:1",
      "main.ts:1",
      "main.ts:4",
      "main.ts:8",
    ]);
    expect(expected.references[0]).toMatchObject({
      character: 27,
      symbolName: "area",
      nodeId: "method:src/circle.ts:Circle.area",
    });
    for (const [target, resolvedVia] of [
      [{ path: path.join(root, "src/circle.ts"), symbol: "square" }, "symbolName"],
      [{ nodeId: expected.symbol.nodeId }, "flowspaceId"],
      [{ path: "./src\\circle.ts", line: 4, character: 29 }, "position"],
    ]) {
      expect(await call("symbol_navigate", target)).toEqual({
        ...expected,
        meta: { durationMs: expect.any(Number), resolvedVia },
      });
    }
    expect((await call("find_references", { path: "src/main.ts", line: 8, character: 0 })).total).toBe(6);
    expect(
      await call("find_references", { symbol: "square", includeDeclaration: false, limit: 2, offset: 2 }),
    ).toMatchObject({
      total: 5,
      has_more: true,
      references: [{ line: 1 }, { line: 4 }],
    });
  });

  test("cover every project on the first call, and the disk as it is on the next", async () => {
    const config = TS_PROJECT["tsconfig.json"];
    const { root, call } = openSession({
      "package.json": '{ "workspaces": ["packages/*"] }',
      "packages/lib/package.json":
        '{ "name": "lib", "type": "module", "main": "dist/index.js", "types": "dist/index.d.ts" }',
      "packages/lib/tsconfig.json": config,
      "packages/lib/src/index.ts": "export function greet() {}\n",
      "packages/app/package.json": '{ "name": "app", "type": "module", "dependencies": { "lib": "*" } }',
      "packages/app/tsconfig.json": config,
      "packages/app/app.ts": '\ufeffimport { greet } from "lib";\r\ngreet();\r\n',
      "scripts/loose.mjs": 'import * as lib from "../packages/lib/src/index.js";\nlib.greet();\n',
      "Page.vue": "<script>greet()</script>",
    });
    const found = await call("find_references", { symbol: "greet" });
    expect(lines(found.references)).toEqual(["app.ts:1", "app.ts:2", "index.ts:1", "loose.mjs:2"]);
    expect(found.references[0].character).toBe(9);
    expect(found.warnings).toEqual([expect.stringContaining("Page.vue")]);
    writeTree(root, { "packages/app/app.ts": "export {};\n" });
    expect(callers(await call("symbol_calls", { symbol: "greet" }))).toEqual(["loose.mjs loose.mjs:2"]);
  });

  test.each([
    ["export default function run() {}", "run"],
    ["export default function () {}", "default"],
    ["export default () => {};", "default"],
    ["const run = () => {}; export default run;", "run"],
    ["function run() {} export { run as default };", "run"],
  ])("reach importers of `%s` under the names that they chose", async (source, symbol) => {
    const { call } = openSession({
      ...TS_PROJECT,
      "a.ts": source,
      "barrel.ts": 'export { default as start } from "./a.js";',
      "b.ts": 'import go from "./a.js";\nimport { start } from "./barrel.js";\ngo();\nstart();\n',
    });
    expect(callers(await call("symbol_calls", { path: "a.ts", symbol }))).toEqual(["b.ts b.ts:3,b.ts:4"]);
  });

  test("follow CommonJS", async () => {
    const { call } = openSession({
      "a.js": "function one() {}\nmodule.exports = { one };\n",
      "whole.js": "module.exports = function two() {};\n",
      "b.js":
        'const { one: first } = require("./a");\nconst second = require("./whole");\nfirst();\nsecond();\nrequire("./a").one();\n',
    });
    expect(callers(await call("symbol_calls", { path: "a.js", symbol: "one" }))).toEqual(["b.js b.js:3,b.js:5"]);
    expect(callers(await call("symbol_calls", { path: "whole.js", symbol: "two" }))).toEqual(["b.js b.js:4"]);
  });
});

test("definitions, types, implementations and hover", async () => {
  const { call } = openSession(SHAPES);
  const at = (line, character) => ({ path: "src/main.ts", line, character });
  expect((await call("find_definition", at(4, 31))).definitions).toMatchObject([
    { line: 15, nodeId: "function:src/circle.ts:square" },
  ]);
  expect((await call("find_definition", at(5, 17))).definitions[0].file).toMatch(/lib\.es5\.d\.ts$/);
  expect(lines((await call("find_type_definition", { symbol: "total.shapes" })).definitions)).toEqual(["shape.ts:2"]);

  const implementors = async (symbol) =>
    (await call("find_implementations", { symbol })).implementations.map(({ nodeId }) => nodeId.split(":")[2]);
  expect(await implementors("Shape")).toEqual(["Circle", "Square", "dot", "Base"]);
  expect(await implementors("Shape.area")).toEqual(["Circle.area", "Square.area", "dot.area"]);
  expect(await implementors("Base.area")).toEqual(["Circle.area"]);
  expect((await rejectionOf(implementors("LIMIT"))).name).toBe("E_NOT_IMPLEMENTABLE");

  const hover = async (symbol) => (await call("get_hover", { symbol })).contents;
  expect(await hover("square")).toBe(
    "```typescript\nfunction square(n: number, ...more: string[]): number\n```\n\nMultiplies a number by itself.\n\n*@param* n the side",
  );
  expect(await hover("Shape")).toContain("interface Shape\n```\n\nHas an area.");
  expect(await hover("Circle.area")).toContain("(method) Circle.area(): number");
  expect(await hover("sizes")).toContain("const sizes: number[]");
});

test("calls, each previewed from the file that holds it", async () => {
  const { call } = openSession(SHAPES);
  const of = async (symbol, direction) => callers(await call("symbol_calls", { symbol, direction }));
  expect(await of("square")).toEqual(["area circle.ts:4", "twice main.ts:4", "main.ts main.ts:8"]);
  expect(await of("Circle.area")).toEqual(["total main.ts:5", "sizes main.ts:7"]);
  expect((await call("symbol_calls", { symbol: "Circle.area" })).calls[1].callSites).toHaveLength(1);
  expect(await of("Base.constructor")).toEqual(["constructor circle.ts:3"]);
  expect(await of("Circle")).toEqual(["sizes main.ts:7"]);
  expect(await of("Circle.area", "outgoing")).toEqual(["abs circle.ts:4", "square circle.ts:4", "wide circle.ts:4"]);
  expect(await of("total", "outgoing")).toEqual(["map main.ts:5", "area main.ts:5", "twice main.ts:5"]);

  const { item } = await call("prepare_call_hierarchy", { symbol: "total.twice" });
  expect((await call("get_call_hierarchy_outgoing_calls", { item })).calls).toMatchObject([
    {
      to: { name: "square", file: "src/circle.ts", nodeId: "function:src/circle.ts:square" },
      callSites: [{ line: 4, character: 31, preview: "const twice = (n: number) => sq(n);" }],
    },
  ]);
  for (const symbol of ["LIMIT", "Shape"]) expect((await rejectionOf(of(symbol))).name).toBe("E_NOT_CALLABLE");
  expect((await rejectionOf(of("square", "up"))).name).toBe("E_INVALID_DIRECTION");
});

test("a constructor is also run by heirs that have none", async () => {
  const { call } = openSession({
    "a.ts":
      "class A { constructor() {} }\nclass B extends A {}\nclass C extends B { constructor() { super(); } }\nnew B();\nnew C();\n",
  });
  expect(callers(await call("symbol_calls", { symbol: "A.constructor" }))).toEqual([
    "constructor a.ts:3",
    "a.ts a.ts:4",
  ]);
});

test("a broken config is a warning, and a missing server fails only its own language", async () => {
  const { call } = openSession({
    "mortise.config.json": '{ "servers": { "python": { "command": ["no-such-language-server"] } } }',
    "tsconfig.json": '{ "compilerOptions": ',
    "a.ts": "export const a: string = 1;",
    "a.py": "a = 1",
  });
  expect(await call("get_diagnostics")).toMatchObject({
    total: 1,
    warnings: [expect.stringContaining("Python was not checked"), expect.stringContaining("tsconfig.json:1")],
  });
  expect((await rejectionOf(call("get_diagnostics", { path: "a.py" }))).name).toBe("E_NO_LANGUAGE_SERVER");
});

test("diagnostics are those of each file's own project", async () => {
  const { call } = openSession({
    ...TS_PROJECT,
    "src/bad.ts": 'export const n: number = "one";\nconst unused = 1;\n',
    "src/loose.js": "export const n = (1).nothing;\n",
    "src/checked.js": "// @ts-check\nexport const n = (1).nothing;\n",
    "other/tsconfig.json": "{}",
    "other/broken.ts": "export const = ;\n",
    "README.md": "# Title\n",
  });
  const files = async (args) => [...new Set((await call("get_diagnostics", args)).diagnostics.map(({ file }) => file))];
  expect(await files()).toEqual(["other/broken.ts", "src/bad.ts", "src/checked.js"]);
  expect(await files({ path: "other" })).toEqual(["other/broken.ts"]);
  const range = { start: { line: 1, character: 13 }, end: { line: 1, character: 14 } };
  expect((await call("get_diagnostics", { path: "src/bad.ts", severity: "Hint" })).diagnostics).toMatchObject([
    { range, severity: "Error", code: 2322, source: "ts" },
    { severity: "Hint", code: 6133 },
  ]);
  expect((await rejectionOf(files({ path: "README.md" }))).name).toBe("E_NOT_SUPPORTED");
  expect((await rejectionOf(files({ path: "src/none.ts" }))).name).toBe("E_FILE_NOT_FOUND");
});

test("the editor and system tools", async () => {
  const typing = 'import { Circle, square } from "./circle.js";\nnew Circle().a;\nsqu;\nsquare(1, "a", ';
  const { call } = openSession({ ...SHAPES, "src/typing.ts": typing });
  const at = (line, character) => ({ path: "src/typing.ts", line, character });
  expect((await call("get_completions", { ...at(2, 13), trigger_character: "." })).items).toMatchObject([
    { label: "area", kind: "Method" },
    { label: "id" },
    { label: "wide" },
  ]);
  expect(await call("get_completions", { ...at(3, 3), limit: 1 })).toMatchObject({
    items: [{ label: "square" }],
    isIncomplete: true,
  });
  expect(await call("get_signature_help", at(4, 15))).toMatchObject({
    signatures: [
      {
        label: "square(n: number, ...more: string[]): number",
        parameters: [{ label: "n: number", documentation: "the side" }, { label: "...more: string[]" }],
      },
    ],
    activeParameter: 1,
  });
  expect((await call("get_signature_help", at(4, 7))).activeParameter).toBe(0);
  expect((await call("get_signature_help", at(2, 12))).signatures).toEqual([]);
  expect((await call("notify_file_opened", { path: "src/main.ts" })).notified_servers).toEqual(["typescript"]);
  expect((await call("notify_file_closed", { path: "gone.py" })).notified_servers).toEqual([]);
  const health = await call("health_check", { include_details: true });
  expect(health).toMatchObject({
    status: "healthy",
    lsp_servers: expect.arrayContaining([expect.objectContaining({ language: "typescript", status: "running" })]),
    plugins: expect.arrayContaining([expect.objectContaining({ id: "go" })]),
  });
  expect((await call("system_status")).message).toContain("1 language server ");
});
