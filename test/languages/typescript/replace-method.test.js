import { describe, expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { readTree, rejectionOf, TS_PROJECT } from "../../support/workspace.js";

const DECORATOR = "declare function d(...a: unknown[]): any;\n";

/** A row is: what it shows, the file, the symbol, the replacement, the file afterwards. */
function eachReplacement(mode, rows) {
  test.each(rows)("%s", async (_title, before, symbol, replacement, after) => {
    const path = /exports|prototype/.test(before) ? "a.cjs" : "a.ts";
    const { refactor } = openSession({ ...TS_PROJECT, [path]: before });
    expect((await refactor("replace_method_plan", { path, symbol, replacement, mode }))[path]).toBe(after);
  });
}

describe("replace-node", () =>
  eachReplacement("replace-node", [
    [
      "keeps doc and export",
      "/** Old. */\nexport function f() {}\n",
      "f",
      "function f(a = 1) {}",
      "/** Old. */\nexport function f(a = 1) {}\n",
    ],
    [
      "doubles nothing",
      "// Note\n/** Old. */\nexport function f() {}\n",
      "f",
      "/** New. */\nexport async function f() {}",
      "// Note\n/** New. */\nexport async function f() {}\n",
    ],
    [
      "puts export after a new doc",
      "export default function f() {}\n",
      "f",
      "/** New. */\nfunction f() { f; }",
      "/** New. */\nexport default function f() { f; }\n",
    ],
    [
      "exports the function and not its helper",
      "/** F. */\nexport function f() {}\n",
      "f",
      "function g() {}\n\nfunction f() { g(); }",
      "function g() {}\n\n/** F. */\nexport function f() { g(); }\n",
    ],
    [
      "keeps decorators",
      `${DECORATOR}class A {\n  /** M. */\n  @d\n  m() {}\n}`,
      "A.m",
      "m() {\n    1;\n}",
      `${DECORATOR}class A {\n  /** M. */\n  @d\n  m() {\n    1;\n  }\n}`,
    ],
    [
      "takes new decorators",
      `${DECORATOR}class A {\n  @d m() {}\n}`,
      "A.m",
      "@d()\nm() {}",
      `${DECORATOR}class A {\n  @d()\n  m() {}\n}`,
    ],
    [
      "fits text cut from a file",
      "class A {\n  m() {}\n}",
      "m",
      "m() {\n      1;\n    }",
      "class A {\n  m() {\n    1;\n  }\n}",
    ],
    [
      "leaves templates alone",
      "class A {\n\tm() {}\n}",
      "m",
      "m() {\n  return `a\n  b\nc`;\n}",
      "class A {\n\tm() {\n\t\treturn `a\n  b\nc`;\n\t}\n}",
    ],
    [
      "keeps CRLF and a BOM",
      "\ufeffclass A {\r\n  m() {}\r\n}",
      "m",
      "m() {\n  1;\n}",
      "\ufeffclass A {\r\n  m() {\r\n    1;\r\n  }\r\n}",
    ],
    [
      "a constructor",
      "class A {\n  private constructor() {}\n}",
      "A.constructor",
      "constructor(readonly a = 1) {}",
      "class A {\n  constructor(readonly a = 1) {}\n}",
    ],
    [
      "a getter",
      "class A { get v() { return 1; } }",
      "v",
      "get v() { return 2; }",
      "class A { get v() { return 2; } }",
    ],
    [
      "the implementation of overloads",
      "export function f(a: 1): 1;\nexport function f(a: any) {return a}\n",
      "f",
      "function f(b: any) {return b}",
      "export function f(a: 1): 1;\nexport function f(b: any) {return b}\n",
    ],
    [
      "overloads with overloads",
      "/** F. */\nexport function f(a: 1): 1;\nexport function f(a: any) {return a}\n",
      "f",
      "function f(b: 2): 2;\nfunction f(b: any) {return b}",
      "/** F. */\nexport function f(b: 2): 2;\nexport function f(b: any) {return b}\n",
    ],
    ["a default export's value", "export default () => 1;\n", "default", "() => 2", "export default () => 2;\n"],
    [
      "a default export",
      "export default () => 1;\n",
      "default",
      "export default () => 2;",
      "export default () => 2;\n",
    ],
    [
      "an arrow with a statement",
      "export const f = () => 1;\n",
      "f",
      "const f = () => 2",
      "export const f = () => 2;\n",
    ],
    [
      "an arrow with a value",
      "export const f: () => number = () => 1;\n",
      "f",
      "() => 2;",
      "export const f: () => number = () => 2;\n",
    ],
    ["an arrow with a function", "export const f = () => 1;\n", "f", "function f() {}", "export function f() {}\n"],
    [
      "an arrow with a nameless function",
      "export const f = () => 1;\n",
      "f",
      "function () {}",
      "export const f = function () {};\n",
    ],
    [
      "one of two variables",
      "export const f = () => 1, c = 2;\n",
      "f",
      "export const f = () => 3;",
      "export const f = () => 3, c = 2;\n",
    ],
    [
      "both of two variables",
      "export const f = () => 1, c = 2;\n",
      "f",
      "const f = () => 3, c = 4;",
      "export const f = () => 3, c = 4;\n",
    ],
    [
      "a class field",
      "class A {\n  f = () => 1;\n}",
      "f",
      "f = (): number => 2",
      "class A {\n  f = (): number => 2;\n}",
    ],
    [
      "an object's method",
      "const o = {\n  m() {},\n  n: 1,\n};",
      "o.m",
      "m() { 1; },",
      "const o = {\n  m() { 1; },\n  n: 1,\n};",
    ],
    ["an object's arrow", "const o = { m: () => 1, n: 1 };", "o.m", "m: () => 2", "const o = { m: () => 2, n: 1 };"],
    [
      "a CommonJS export",
      "exports.f = function () {};\n",
      "f",
      "function f() { return 1; }",
      "exports.f = function f() { return 1; };\n",
    ],
    [
      "a function beside its type",
      "export type F = 1;\nexport const F = () => 1;\n",
      "F",
      "() => 2",
      "export type F = 1;\nexport const F = () => 2;\n",
    ],
  ]));

describe("replace-body", () =>
  eachReplacement("replace-body", [
    ["with braces", "function f() {\n  1;\n}", "f", "{\n  2;\n  3;\n}", "function f() {\n  2;\n  3;\n}"],
    ["with none", "function f() {\n  1;\n}", "f", "", "function f() {}"],
    ["a comment cannot swallow the brace", "function f() { 1; }", "f", "2; // two", "function f() {\n  2; // two\n}"],
    [
      "a chain keeps its hang",
      "function f() {\n  1;\n}",
      "f",
      "return [1]\n  .map(String);",
      "function f() {\n  return [1]\n    .map(String);\n}",
    ],
    ["an expression", "const f = () => 1, g = 2;", "f", "2 + 3;", "const f = () => 2 + 3, g = 2;"],
    ["an object", "const f = () => 1;", "f", "{ a: 1 }", "const f = () => ({ a: 1 });"],
    [
      "statements for an expression",
      "const f = () =>\n  1;",
      "f",
      "const a = 1;\nreturn a;",
      "const f = () => {\n  const a = 1;\n  return a;\n};",
    ],
    ["a block for an expression", "const f = () => 1;", "f", "{ return 2; }", "const f = () => {\n  return 2;\n};"],
    [
      "a prototype's method",
      "function A() {}\nA.prototype.m = function () { return 1; };",
      "A.m",
      "return 2;",
      "function A() {}\nA.prototype.m = function () { return 2; };",
    ],
  ]));

test.each([
  ["A", "replace-node", "class A {}", "E_SYMBOL_NOT_METHOD"],
  ["A.m", "replace-body", "return;", "E_BODY_EXTRACTION_FAILED"],
  ["A.v", "replace-body", "return;", "E_AMBIGUOUS_SYMBOL"],
  ["f", "replace-node", "", "E_INVALID_ARGUMENT"],
  ["f", "replace-node", "return 1;", "E_INVALID_ARGUMENT"],
  ["f", "replace-body", "function f() {}", "E_INVALID_ARGUMENT"],
  ["f", "replace-body", "} function g() {", "E_UNSAFE_REFACTORING"],
  ["f", "replace-body", "return (;", "E_VERIFICATION_FAILED"],
  ["f", "replace-node", "function f( {", "E_VERIFICATION_FAILED"],
])("refuses %s, %s, %j", async (symbol, mode, replacement, name) => {
  const source = "abstract class A { abstract m(): void; get v() { return 1; } set v(_) {} }\nfunction f() {}\n";
  const { root, call } = openSession({ ...TS_PROJECT, "a.ts": source });
  const error = await rejectionOf(call("code_replace_method", { path: "a.ts", symbol, mode, replacement }));
  expect(error.name).toBe(name);
  expect(readTree(root)["a.ts"]).toBe(source);
});

test("a body that changes an inferred type is checked against files that only see it indirectly", async () => {
  const { call } = openSession({
    ...TS_PROJECT,
    "a.ts": "export function f() { return 1; }",
    "b.ts": 'import { f } from "./a.js";\nexport const v = f();',
    "c.ts": 'import { v } from "./b.js";\nv.toFixed();',
  });
  const plan = await call("replace_method_plan", { symbol: "f", mode: "replace-body", replacement: 'return "";' });
  expect(plan.verification.new_errors).toMatchObject([{ path: "c.ts", line: 2 }]);
});

test("code_replace_method applies, and says what it replaced", async () => {
  const { root, call } = openSession({ ...TS_PROJECT, "a.ts": "/** F. */\nexport function f() {\n  1;\n}\n" });
  expect(await call("code_replace_method", { symbol: "f", replacement: "function f() {}" })).toMatchObject({
    applied: true,
    mode: "replace-node",
    symbol: { name: "f", kind: "Function" },
    totalEdits: 1,
    changes: [
      {
        file: "a.ts",
        range: { start: { line: 2, character: 0 }, end: { line: 4, character: 1 } },
        newText: "export function f() {}",
        linesReplaced: 3,
      },
    ],
  });
  expect(readTree(root)["a.ts"]).toBe("/** F. */\nexport function f() {}\n");
});
