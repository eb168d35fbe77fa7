// Ordinary code that looks like a fault at first sight, beside the nearest code that is one.
import { describe, expect, it } from "vitest";
import { TS_PROJECT } from "../support/workspace.js";
import { openAnalysis, TANGLED } from "./support.js";

describe("unused parameters", () => {
  it("spares those that a callback must accept, however it is handed over", async () => {
    const { list } = openAnalysis({
      "main.ts": `const typed: Handler = (a, res) => res.end();
function handed(b, res) { res.end(); }
const held = (c, res, late) => res.end();
function called(spare, res) { res.end(); }
serve(typed, handed, held, { visit(d, res) { res.end(); } }, called(1, 2));
export { called };
`,
    });
    expect(await list("dead_code", "parameters")).toEqual(["unused_parameter late", "unused_parameter spare"]);
  });

  it.each([
    ["a.py", "def handed(ctx, v):\n    return v\ndef called(spare):\n    return 1\noption(handed, called(1))\n"],
    [
      "a.go",
      "package a\nfunc (r R) handed(w W) int { return 1 }\nfunc called(spare int) int { return 1 }\nfunc f() { add(r.handed, called(1)) }\n",
    ],
  ])("spares those of a function that %s uses as a value", async (path, text) => {
    expect(await openAnalysis({ [path]: text }).list("dead_code", "parameters")).toEqual(["unused_parameter spare"]);
  });
});

describe("tests", () => {
  it("are not calls that only share a name with them", async () => {
    const { list } = openAnalysis({
      "layout.ts": 'fit(image, box);\nfit("cover", box);\ntest(pattern, (text) => text);\n',
      "a.spec.ts":
        'test("pays", () => { test.skip(isMobile, "no room"); expect(pay()).toBe(1); });\nfit("runs", run);\n',
    });
    expect(await list("tests", "quality")).toEqual(["focused_test runs"]);
    expect(await list("tests", "assertions")).toEqual([]);
  });

  it("may expect a literal of a request", async () => {
    const { list } = openAnalysis({ "a.test.js": 'it("answers", () => request(app).get("/").expect(200));\n' });
    expect(await list("tests", "assertions")).toEqual([]);
  });

  it("are skipped and focused by the options of node:test", async () => {
    const text =
      'test("a", { skip: true }, () => f());\ntest("b", { only: true }, f);\ntest("c", { skip: isCi }, f);\n';
    expect(await openAnalysis({ "a.test.js": text }).list("tests", "quality")).toEqual([
      "focused_test b",
      "skipped_test a",
    ]);
  });
});

it("reads a documented parameter past nested types, later braces and `arguments`", async () => {
  const { list } = openAnalysis({
    "a.js": `/**
 * Opens the page.
 * @param {string} url See {@link parse} for its form.
 * @param {{ retry: { most: number } }} options
 */
export function open(url, options) {}
/** @param {string} type */
export function accepts() { return check(arguments); }
/** @param {string} gone */
export function stale() {}
`,
  });
  expect(await list("documentation", "quality")).toEqual(["stale_doc stale"]);
});

describe("quality", () => {
  it("takes 1e6 for a magic number, and 1.0f for a plain one", async () => {
    const { analyze } = openAnalysis({ "A.java": "class A { double f(double a) { return a * 1e6 + 1.0f + 2L; } }" });
    const { findings } = await analyze("quality", "smells", { include_suggestions: false });
    expect(findings.map(({ metrics }) => metrics.value)).toEqual(["1e6"]);
  });

  it("lists a healthy file only where maintainability alone is asked for", async () => {
    const { list } = openAnalysis({ "a.ts": "export function f() {}\n", "b.ts": TANGLED });
    expect(await list("quality")).toEqual(["complexity tangled", "maintainability b.ts"]);
    expect(await list("quality", "maintainability")).toEqual(["maintainability a.ts", "maintainability b.ts"]);
  });

  it("does not offer to move all of a long function into another", async () => {
    const body = "    console.log(a);\n".repeat(60);
    const text = `export function outer(a: number) {\n  return () => {\n${body}  };\n}\n`;
    const { findings } = await openAnalysis({ ...TS_PROJECT, "src/a.ts": text }).analyze("quality", "complexity");
    const [outer, closure] = findings.map(({ suggestions }) => suggestions[0]);
    expect(outer.description).toBe("Split outer by hand. Most of it is the closure at line 2.");
    expect(closure.refactor_call.command).toBe("extract_plan");
  });
});
