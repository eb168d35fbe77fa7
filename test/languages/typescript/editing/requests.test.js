import { describe, expect, test } from "vitest";
import { openSession } from "../../../support/cases.js";
import { TS_PROJECT } from "../../../support/workspace.js";

const path = "src/main.ts";
const open = (text, others = {}) => openSession({ ...TS_PROJECT, [path]: text, ...others });
const after = async (text, tool, args) => (await open(text).refactor(tool, { path, ...args }))[path];

describe("inline_all", () => {
  const text = "const tax = 2;\nconsole.log(tax, tax);\n";

  test.each([
    [{ symbol: "tax" }, "console.log(2, 2);\n"],
    [{ symbol: "tax", inline_all: false }, "const tax = 2;\nconsole.log(2, 2);\n"],
    [{ line: 2, character: 17 }, "const tax = 2;\nconsole.log(tax, 2);\n"],
    [{ line: 2, character: 17, inline_all: true }, "console.log(2, 2);\n"],
  ])("%j", async (args, expected) => {
    expect(await after(text, "inline_plan", args)).toBe(expected);
  });
});

describe("a file keeps its own conventions", () => {
  const saved = (text) => `\uFEFF${text.replaceAll("  ", "\t").replaceAll(";", "").replaceAll("\n", "\r\n").trimEnd()}`;

  test.each([
    [
      "inline_plan",
      { symbol: "say" },
      "function say(n: number) {\n  const text = String(n);\n  console.log(text);\n}\nif (Date.now()) say(1);\n",
      "if (Date.now()) {\n  const text = String(1);\n  console.log(text);\n}\n",
    ],
    [
      "transform_plan",
      { kind: "to_async", line: 2 },
      "export function f(p: Promise<number>) {\n  return p.catch(() => 0);\n}\n",
      "export async function f(p: Promise<number>) {\n  try {\n    return await p;\n  } catch {\n    return 0;\n  }\n}\n",
    ],
    [
      "reorder_plan",
      { kind: "parameters", symbol: "f", order: ["b", "a"] },
      "export function f(\n  a: 1, // one\n  b: 2\n) {}\n",
      "export function f(\n  b: 2,\n  a: 1 // one\n) {}\n",
    ],
  ])("%s with a BOM, CRLF, tabs, and neither semicolons nor a final line end", async (tool, args, from, to) => {
    const lead = "console.log(0);\n";
    const line = args.line && { line: args.line + 1 };
    expect(await after(saved(lead + from), tool, { ...args, ...line })).toBe(saved(lead + to));
  });
});

test.each([
  ["inline_plan", { kind: "function", symbol: "n" }, "E_NOT_CALLABLE", /not a function/],
  ["inline_plan", { kind: "variable", symbol: "f" }, "E_INVALID_ARGUMENT", /kind "function"/],
  ["inline_plan", { symbol: "f.a" }, "E_UNSAFE_REFACTORING", /a is not a variable/],
  ["inline_plan", { symbol: "self" }, "E_UNSAFE_REFACTORING", /refers to itself/],
  ["reorder_plan", { kind: "parameters", symbol: "f" }, "E_INVALID_ARGUMENT", /No order/],
  ["reorder_plan", { kind: "parameters", symbol: "f", order: ["b"] }, "E_INVALID_ARGUMENT", /are a, b, rest/],
  ["reorder_plan", { kind: "parameters", symbol: "f", order: ["a", "a"] }, "E_INVALID_ARGUMENT", /exactly once/],
  ["reorder_plan", { kind: "parameters", symbol: "f", order: ["rest", "a", "b"] }, "E_INVALID_ARGUMENT", /stay last/],
  ["reorder_plan", { kind: "parameters", symbol: "n", order: ["a"] }, "E_NOT_CALLABLE", /no parameters/],
  ["transform_plan", { kind: "loop_to_iterator", line: 1 }, "E_NOT_FOUND", /no loop at src\/main.ts:1/],
  ["transform_plan", { kind: "to_async", symbol: "n" }, "E_NOT_CALLABLE", /no function/],
])("%s %j says what is wrong", async (tool, args, name, message) => {
  const { call } = open(
    "const n = 1;\nfunction f(a: 1, b: 2, ...rest: 3[]) {}\nconst self: { get(): unknown } = { get: () => self };\n",
  );
  await expect(call(tool, { path, ...args })).rejects.toMatchObject({ name, message: expect.stringMatching(message) });
});

test("force turns a broken precondition into a failed plan", async () => {
  const { call } = open("let n = 1;\nconst old = n;\nn++;\nconsole.log(old);\n");
  const plan = await call("inline_plan", { path, symbol: "old", force: true });
  expect(plan.verification).toMatchObject({ status: "failed", new_errors: [{ check: "preconditions", line: 3 }] });
});

test("imports that are sorted already give an empty plan", async () => {
  const { call } = open('import { a } from "./a.js";\nconsole.log(a);\n', { "src/a.ts": "export const a = 1;\n" });
  const plan = await call("reorder_plan", { kind: "imports", path });
  expect(plan.summary.affected_files).toBe(0);
  expect(plan.description).toMatch(/no imports to sort/);
});

test("the three tools chain", async () => {
  const { call, refactor } = open(
    "const minus = (a: number, b: number) => a - b;\nlet sum = 0;\nfor (const n of [1, 2]) sum += minus(n, 1);\nconsole.log(sum);\n",
  );
  const first = await call("reorder_plan", { kind: "parameters", path, symbol: "minus", order: ["b", "a"] });
  const second = await call("transform_plan", { kind: "loop_to_iterator", path, line: 3, base_plan_id: first.plan_id });
  const tree = await refactor("inline_plan", { path, symbol: "minus", base_plan_id: second.plan_id });
  expect(tree[path]).toBe("const sum = [1, 2].reduce((sum, n) => sum + (n - 1), 0);\nconsole.log(sum);\n");
});
