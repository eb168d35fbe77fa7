import { expect, test } from "vitest";
import { openSession } from "../../../support/cases.js";
import { TS_PROJECT } from "../../../support/workspace.js";

const BEFORE = `export function f(list: number[]): string {
  if (list.length > 0) {
    // 😀 Only the first.
    if (list[0] < 0) return "é";
    console.log(list.map((n) => n * 60));
  }
  return "";
}
`;
const STEPS = [
  { kind: "function", name: "check", text: '\n    // 😀 Only the first.\n    if (list[0] < 0) return "é"' },
  { kind: "variable", name: "seconds", text: "n * 60" },
  { kind: "constant", name: "MINUTE", text: "60" },
];
const AFTER = `const MINUTE = 60;

export function f(list: number[]): string {
  if (list.length > 0) {
    const result = check(list);
    if (result !== undefined) return result;
    console.log(list.map((n) => {
      const seconds = n * MINUTE;
      return seconds;
    }));
  }
  return "";
}

function check(list: number[]): string | undefined {
  // 😀 Only the first.
  if (list[0] < 0) return "é";
  return undefined;
}
`;

test.each([
  ["LF", (text) => text],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a BOM", (text) => `\uFEFF${text}`],
  ["tabs", (text) => text.replaceAll("  ", "\t")],
  ["no final newline", (text) => text.trimEnd()],
])("a file with %s keeps its form", async (title, inForm) => {
  const { refactor } = openSession({ ...TS_PROJECT, "a.ts": inForm(BEFORE) });
  let tree;
  for (const step of STEPS)
    tree = await refactor("extract_plan", {
      path: "a.ts",
      ...step,
      ...(title === "tabs" && { text: inForm(step.text) }),
    });
  expect(tree["a.ts"]).toBe(inForm(AFTER));
});

test("a forced extraction is drafted, and marked failed", async () => {
  const { call } = openSession({ ...TS_PROJECT, "a.ts": "export const f = (g: () => number) => g() || g() + 1;\n" });
  const plan = await call("extract_plan", { kind: "variable", path: "a.ts", text: "g() + 1", name: "b", force: true });
  expect(plan).toMatchObject({ verification: { status: "failed" }, summary: { affected_files: 1 } });
});
