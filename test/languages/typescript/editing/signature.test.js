import { expect, test } from "vitest";
import { openSession, outputOf } from "../../../support/cases.js";
import { openVerdicts, passesWith } from "../../../support/verdicts.js";
import { rejectionOf, TS_PROJECT } from "../../../support/workspace.js";

const path = "src/main.ts";
const open = (text, others = {}) => openSession({ ...TS_PROJECT, [path]: text, ...others });
const F = "export function f(a: number, b?: number) {\n  return a;\n}\n";
const add = (fields) => ({ add: [{ name: "c", ...fields }] });
const [REQUIRED, OPTIONAL] = [add({ value: "7" }), add({ default: "0" })];
const OBJECT = { to_object: { name: "Pair", parameters: ["a", "b"] } };

test("a test's expectations follow, and a mock that may read the arguments is a gap", async () => {
  const { plan } = openVerdicts({
    ...TS_PROJECT,
    [path]: `declare const vi: any, expect: any;
export function f(a: number, b: number) {}
expect(f).not.toHaveBeenNthCalledWith(1, 2, 3);
vi.mocked(f).mockClear();
export function g(a: number, b: number) {}
vi.mocked(g).mockImplementation((a: number) => a);
export interface Port { send(a: number, b: number): void }
export const port: Port = { send: vi.fn() };
`,
  });
  const change = (symbol, args) => plan("signature_plan", { path, symbol, ...args });
  const order = ["b", "a"];
  expect(await change("f", { order, ...REQUIRED })).toEqual(passesWith("CalledWith(1, 3, 2, 7)"));
  expect((await change("f", add({ type: "number", value: "Math.PI" }))).verdict).toBe(`partial ${path}:3`);
  expect((await change("g", { order })).verdict).toBe(`partial ${path}:6`);
  expect((await change("Port.send", { order })).verdict).toBe(`partial ${path}:8`);
  expect((await change("Port.send", OPTIONAL)).verdict).toBe("passed");
});

test("a library that takes any object may call its methods", async () => {
  const { plan } = openVerdicts({
    ...TS_PROJECT,
    "node_modules/host/package.json": '{ "types": "index.d.ts" }',
    "node_modules/host/index.d.ts": "export function define(make: () => object): void;\n",
    "src/rpc.d.ts": 'declare module "rpc" {\n  export function serve(api: any): void;\n}\n',
    [path]: `import { define } from "host";
import { serve } from "rpc";
define(() => ({ start(a: number) {} }));
const api = { stop(a: number) {} };
serve(api);
`,
  });
  const verdictOf = async (symbol) => (await plan("signature_plan", { path, symbol, ...REQUIRED })).verdict;
  expect([await verdictOf("start"), await verdictOf("api.stop")]).toEqual([`partial ${path}:3`, `partial ${path}:5`]);
});

test("an unused new parameter names its remedy, and a chained edit that uses it passes", async () => {
  const config = TS_PROJECT["tsconfig.json"].replace('"strict"', '"noUnusedParameters":true,"strict"');
  const { call } = open("export function f(a: number) {\n  return a;\n}\nf(1);\n", { "tsconfig.json": config });
  const { plan_id, verification } = await call("signature_plan", { path, symbol: "f", ...REQUIRED });
  expect(verification).toMatchObject({
    status: "failed",
    new_errors: [{ message: expect.stringContaining("or name it _c.") }],
  });
  const edits = [{ path, old_text: "return a;", new_text: "return a + c;" }];
  expect((await call("text_edit_plan", { edits, base_plan_id: plan_id })).verification.status).toBe("passed");
});

test.each([
  [
    "adds after an optional parameter",
    `${F}f(1);\nf.call(null, 1, 2);\nf.apply(null, [1]);\n`,
    REQUIRED,
    ["(a: number, b: number | undefined, c: number)", "f(1, undefined, 7)", "call(null, 1, 2, 7)", "[1, undefined, 7]"],
  ],
  [
    "wraps a callback that would get an index, and only that",
    "export const f = (a: number) => a;\n[1].map(f);\nPromise.resolve(1).then(f);\n",
    OPTIONAL,
    ["(a: number, c = 0)", "map((a) => f(a))", "then(f)"],
  ],
  [
    "adds to overloads and their tags",
    "/**\n * @param a One.\n * @returns It.\n */\nexport function f(a: 1): 1;\nexport function f(a: 2): 2;\nexport function f(a: number) {\n  return a;\n}\n",
    OPTIONAL,
    [" * @param a One.\n * @param c\n * @returns", "f(a: 1, c?: number): 1", "f(a: number, c = 0)"],
  ],
  [
    "adds to constructions of every form",
    "export class f {\n  constructor() {}\n}\nclass G extends f {\n  constructor() {\n    super();\n  }\n}\nnew f;\nnew G();\n",
    REQUIRED,
    ["constructor(c: number) {}", "super(7)", "new f(7);\nnew G();"],
  ],
  [
    "keeps a tall list and its comments",
    "export function f(\n  a: 1, // one\n  b: 2, // two\n) {\n  return b;\n}\nf(\n  1,\n  2,\n);\n",
    { ...REQUIRED, remove: ["a"] },
    ["(\n  b: 2, // two\n  c: number,\n)", "f(\n  2,\n  7,\n)"],
  ],
  [
    "removes what is only passed on, with its tag, and runs what acts",
    "/**\n * @param b Two,\n * long.\n * @param a One.\n */\nexport function f(b: unknown, a: number): number {\n  return a && f(b, a - 1);\n}\nf(console.log(), 1);\n",
    { remove: ["b"] },
    ["/**\n * @param a One.\n */", "f(a - 1)", "console.log();\nf(1);"],
  ],
  ["removes the only one", "export const f = (\n  a: 1,\n) => 0;\nf(1);\n", { remove: ["a"] }, ["f = () => 0;\nf();"]],
  ["removes a rest", "export function f(a: 1, ...r: 2[]) {}\nf(1, 2, 2);\n", { remove: ["r"] }, ["f(a: 1) {}\nf(1);"]],
  [
    "gathers generic and optional parameters",
    "/** @param a One. */\nexport function f<T extends object>(n: 1, a: T, b = 2) {\n  return [a, b];\n}\nconst a = {};\nf(1, a);\nf(1, [], 3);\n",
    OBJECT,
    [
      "export interface Pair<T extends object> {\n  a: T;\n  b?: number;\n}\n\n/** @param pair @param pair.a One. */",
      "(n: 1, { a, b = 2 }: Pair<T>)",
      "f(1, { a });\nf(1, { a: [], b: 3 });",
    ],
  ],
])("%s", async (_, text, args, expected) => {
  const after = (await open(text).refactor("signature_plan", { path, symbol: "f", ...args }))[path];
  for (const each of expected) expect(after).toContain(each);
});

test("names are imported where new code needs them, and imports that lose their use go", async () => {
  const files = {
    "src/units.ts": 'export type Unit = "g" | "kg";\nexport const GRAM: Unit = "g";\nexport const OLD = 1;\n',
    "src/scale.ts":
      'import type { Unit } from "./units.js";\n\nexport interface Scale {\n  weigh(load: number, old: number, as?: Unit): string;\n}\n',
    "src/beam.ts":
      'import type { Scale } from "./scale.js";\n\nexport class Beam implements Scale {\n  weigh(mass: number, _old: number, as = "kg"): string {\n    return mass + as;\n  }\n}\n',
  };
  const main =
    'import { Beam } from "./beam.js";\nimport { OLD } from "./units.js";\n\nconsole.log(new Beam().weigh(2, OLD));\n';
  const after = await open(main, files).refactor("signature_plan", {
    path: "src/scale.ts",
    symbol: "Scale.weigh",
    add: [{ name: "unit", type: "Unit", value: "GRAM", before: "load" }],
    remove: ["old"],
    to_object: { name: "Load", parameters: ["load", "as"], destination: "src/load.ts" },
  });
  expect(after[path]).toContain(
    'import { GRAM } from "./units.js";\n\nconsole.log(new Beam().weigh(GRAM, { load: 2 }));',
  );
  expect(after["src/load.ts"]).toBe(
    'import type { Unit } from "./units.js";\n\nexport interface Load {\n  load: number;\n  as?: Unit;\n}\n',
  );
  expect(after["src/beam.ts"]).toContain('weigh(unit: Unit, { load: mass, as = "kg" }: Load)');
  expect(outputOf(after)).toBe("2kg");
});

test("JavaScript gets its types in tags, and its names by require", async () => {
  const { refactor } = openSession({
    "lib.js":
      "const LIMIT = 3;\n/**\n * @param {number} a\n * @param {number} [b]\n */\nfunction f(a, b) {\n  return a + (b ?? 0);\n}\nmodule.exports = { f };\n",
    "main.js": 'const { f } = require("./lib.js");\nconsole.log(f(1, 2));\n',
  });
  const after = await refactor("signature_plan", {
    path: "lib.js",
    symbol: "f",
    ...OBJECT,
    ...add({ type: "number", value: "LIMIT" }),
  });
  expect(after["lib.js"]).toContain(
    " * @param {object} pair\n * @param {number} pair.a\n * @param {number} [pair.b]\n * @param {number} c\n",
  );
  expect(after["main.js"]).toBe('const { f, LIMIT } = require("./lib.js");\nconsole.log(f({ a: 1, b: 2 }, LIMIT));\n');
  expect(outputOf(after, "node main.js")).toBe("3");
});

test("an untyped call is a gap only if it would have to change, and a value that acts is authored", async () => {
  const { call } = open("export class A {\n  f() {}\n}\nnew A().f();\n", {
    "src/b.ts": "export const g = (x: any) => x.f();\n",
  });
  const verificationOf = async (args) => (await call("signature_plan", { path, symbol: "A.f", ...args })).verification;
  expect(await verificationOf(OPTIONAL)).toMatchObject({ status: "passed", checks: { bindings: "passed" } });
  expect(await verificationOf(add({ type: "number", value: "Date.now()" }))).toMatchObject({
    gaps: [{ code: "untyped_use", path: "src/b.ts" }],
    authored_edits: [0],
  });
});

test.each([
  ["uses a", F, { remove: ["a"] }],
  ["has to run", `${F}while (f(1, Math.random()) > 1);\n`, { remove: ["b"] }],
  ["uses the property a", "export class f {\n  constructor(public a: 1) {}\n}\nnew f(1).a;\n", { remove: ["a"] }],
  ["handed on", `${F}export const all = [f];\n`, OPTIONAL],
  ["parameters counted", `${F}f.length;\n`, REQUIRED],
  ["by position", "export function f() {\n  return arguments;\n}\n", REQUIRED],
  ["c is taken", "const c = 1;\nexport const f = () => c;\n", REQUIRED],
  ["no module exports it", `${F}f(1);\n`, add({ type: "number", value: "nowhere" })],
  ["not yet initialized", `${F}f(1);\nconst late = 1;\n`, add({ type: "number", value: "late" })],
  ["not one expression", F, add({ value: "1, 2" })],
  ["Give it a type", F, add({ value: "[]" })],
  ["a value or a default", F, add({})],
  ["no parameter z to remove", F, { remove: ["z"] }],
  ["Give add, remove", F, {}],
])("refuses: %s", async (reason, text, args) => {
  expect((await rejectionOf(open(text).call("signature_plan", { path, symbol: "f", ...args }))).message).toContain(
    reason,
  );
});
