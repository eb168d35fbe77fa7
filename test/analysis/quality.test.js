import { describe, expect, it } from "vitest";
import { TS_PROJECT } from "../support/workspace.js";
import { openAnalysis, TANGLED } from "./support.js";

const WIDE = "export function wide(a, b, c, d, e, f) { return [a, b, c, d, e, f]; }\n";
const LONG = `export function long(list: number[]): void {\n${"  list.push(list.length);\n".repeat(60)}}\n`;

describe("analyze", () => {
  it("gives the documented result", async () => {
    const { analyze } = openAnalysis({ ...TS_PROJECT, "src/a.ts": TANGLED, "src/b.ts": "export const b = () => 1;\n" });
    const result = await analyze("quality", "complexity", { include_suggestions: false });
    expect(result.findings).toEqual([
      {
        id: expect.stringMatching(/^complexity-[0-9a-f]{12}$/),
        kind: "complexity",
        severity: "medium",
        location: {
          file_path: "src/a.ts",
          range: { start: { line: 1, character: 0 }, end: { line: 13, character: 1 } },
          symbol: "tangled",
          symbol_kind: "Function",
        },
        metrics: {
          cyclomatic_complexity: 7,
          cognitive_complexity: 13,
          nesting_depth: 4,
          parameter_count: 2,
          function_length: 13,
        },
        message: "tangled has cognitive complexity 13 (over 10).",
        suggestions: [],
      },
    ]);
    expect(result.summary).toMatchObject({
      total_findings: 1,
      returned_findings: 1,
      has_more: false,
      by_severity: { high: 0, medium: 1, low: 0 },
      files_analyzed: 2,
      symbols_analyzed: 2,
    });
    expect(result.metadata).toMatchObject({
      category: "quality",
      kind: "complexity",
      scope: "workspace",
      language: "typescript",
      thresholds: { cognitive_complexity: 10 },
    });
  });

  it("takes scopes, thresholds, severities, pages and aliases", async () => {
    const { call, list, analyze } = openAnalysis({ "src/a.ts": TANGLED + WIDE, "lib/b.js": WIDE });
    expect(await list("quality", "complexity", { path: "lib" })).toEqual(["complexity wide"]);
    expect(await list("quality", "complexity", { symbol: "tangled" })).toEqual(["complexity tangled"]);
    expect(
      await list("quality", "complexity", { thresholds: { cognitive_complexity: 13, parameterCount: 6 } }),
    ).toEqual([]);
    expect(
      await list("quality", "complexity", { thresholds: { cognitive_complexity: 5 }, severity_filter: "high" }),
    ).toEqual(["complexity tangled"]);
    const page = await analyze("quality", "complexity", { limit: 1, offset: 1, include_suggestions: false });
    expect(page.summary).toMatchObject({ total_findings: 3, returned_findings: 1, has_more: true });
    const nested = await call("analyze.quality", {
      kind: "complexity",
      scope: { type: "file", path: "lib/b.js" },
      options: { thresholds: { parameter_count: 2 } },
    });
    expect(nested.findings).toMatchObject([{ severity: "high" }]);
  });

  it("keeps a finding's id when lines move", async () => {
    const idOf = async (text) => (await openAnalysis({ "a.js": text }).analyze("quality", "complexity")).findings[0].id;
    expect(await idOf(`\n\n${WIDE}`)).toBe(await idOf(WIDE));
  });

  it.each([
    [{ kind: "circular" }, "E_INVALID_ARGUMENT", /circular is a kind of dependencies/],
    [{ thresholds: { cognitive: 3 } }, "E_INVALID_ARGUMENT", /Did you mean cognitive_complexity/],
    [{ scope: "file" }, "E_INVALID_ARGUMENT", /needs a path/],
    [{ path: "gone.ts" }, "E_FILE_NOT_FOUND", /gone\.ts/],
    [{ symbol: "tangle" }, "E_SYMBOL_NOT_FOUND", /tangled/],
    [{ path: "native/a.cpp" }, "E_NOT_SUPPORTED", /It works for TypeScript, Python/],
    [{ path: "native" }, "E_NOT_SUPPORTED", /It works for/],
  ])("refuses %j", async (args, name, message) => {
    const { call } = openAnalysis({ "a.ts": TANGLED, "native/a.cpp": "int main() {}\n" });
    await expect(call("analyze_quality", args)).rejects.toMatchObject({
      name,
      message: expect.stringMatching(message),
    });
  });

  it("says what it left out", async () => {
    const { analyze } = openAnalysis({
      "a.js": WIDE,
      "b.js": Buffer.from([0, 1, 0, 0, 2]),
      "c.cpp": "int main() {}\n",
    });
    const { warnings, findings } = await analyze("quality", "complexity");
    expect(findings).toHaveLength(1);
    expect(warnings).toEqual([
      expect.stringMatching(/files were left out/),
      expect.stringMatching(/could not be read: b\.js/),
    ]);
  });
});

describe("quality", () => {
  it("finds smells, and reports nothing twice", async () => {
    const methods = Array.from({ length: 21 }, (_, index) => `  m${index}() {}\n`).join("");
    const { list } = openAnalysis({ "a.ts": LONG + WIDE, "b.ts": `export class Big {\n${methods}}\n` });
    expect(await list("quality", "smells")).toEqual(["god_class Big", "long_method long"]);
    expect(await list("quality")).toEqual([
      "god_class Big",
      "long_method long",
      "maintainability a.ts",
      "sparse_comments long",
      "too_many_parameters wide",
    ]);
  });

  it("offers a runnable plan for too many parameters", async () => {
    const { analyze, planAll } = openAnalysis({ "a.ts": WIDE });
    expect(await planAll(await analyze("quality", "readability"))).toEqual([
      { command: "signature_plan", arguments: { path: "a.ts", symbol: "wide", to_object: { name: "WideOptions" } } },
    ]);
  });

  it.each([
    ["a.ts", "const DAY = 24 * 60;\nfunction f(a, b = 30) { const named = -7; return a * 42 + 1.0 + named; }"],
    ["a.py", "DAY = 24 * 60\ndef f(a, b=30):\n    named = -7\n    return g(a * 42 + 1.0, size=8)\n"],
    ["a.go", "package a\nconst Day = 24 * 60\nfunc f(a int) int {\n\tnamed := -7\n\treturn a*42 + 1 + named\n}\n"],
    ["a.rs", "const DAY: u32 = 24 * 60;\nfn f(a: i32) -> i32 { let named = -7; a * 42 + 1i32 + t.3 }"],
    ["A.java", "class A { static final int DAY = 24 * 60; long f(int a) { int named = -7; return a * 42 + 1L; } }"],
    ["A.cs", "class A { const int Day = 24 * 60; float F(int a, int b = 30) { var named = -7; return a * 42 + 1f; } }"],
    ["a.swift", "let day = 24 * 60\nfunc f(a: Int, b: Int = 30) -> Int {\n let named = -7\n return a * 42 + 1\n}\n"],
  ])("finds only the unnamed number in %s", async (path, text) => {
    const { findings } = await openAnalysis({ [path]: text }).analyze("quality", "smells", {
      include_suggestions: false,
    });
    expect(findings.map(({ metrics }) => metrics.value)).toEqual(["42"]);
  });

  it("rates a file by the share of its lines in troubled functions", async () => {
    const { findings } = await openAnalysis({ "a.ts": `${TANGLED}${"export const a = 1;\n".repeat(7)}` }).analyze(
      "quality",
      "maintainability",
    );
    expect(findings).toMatchObject([
      { severity: "medium", metrics: { maintainability: 35, functions_over_threshold: 1 } },
    ]);
  });

  it("finds deep nesting and long conditions", async () => {
    const text = "function f() { if (a) if (b) if (c) if (d) if (a && b || c && d || e) g(); }";
    expect(await openAnalysis({ "a.js": text }).list("quality", "readability")).toEqual([
      "complex_condition f",
      "deep_nesting f",
    ]);
  });

  it("suggests an extraction whose stated impact is what applying it gives", async () => {
    const { analyze, refactor, call } = openAnalysis({ ...TS_PROJECT, "src/a.ts": TANGLED });
    const [suggestion] = (await analyze("quality", "complexity")).findings[0].suggestions;
    expect(suggestion).toMatchObject({
      action: "extract_function",
      safety: "requires_review",
      confidence: 1,
      reversible: true,
    });
    await refactor(suggestion.refactor_call.command, suggestion.refactor_call.arguments);
    const { cognitive } = (await call("analyze_complexity", { path: "src/a.ts" })).functions.find(
      ({ name }) => name === "tangled",
    );
    expect(suggestion.estimated_impact).toContain(`Cognitive complexity 13 to ${cognitive},`);
    expect((await analyze("quality", "complexity")).findings).toEqual([]);
  });

  it("suggests calls that pass for a long function and for each magic number", async () => {
    const numbers = "export const late = (ms: number) => ms > 5000 || ms < -5000 || ms === 1.5e3;\n";
    const { analyze, planAll } = openAnalysis({ ...TS_PROJECT, "src/a.ts": LONG + numbers });
    expect(await planAll(await analyze("quality", "smells"))).toHaveLength(4);
  });
});

describe("the reports toolset", () => {
  const files = {
    "a.ts": `${TANGLED}${LONG}export class Cart { add(a, b, c, d, e, f, g, h) { return a ? 42 : b; } clear() {} }\n`,
  };

  it("suggests refactorings, the most urgent first", async () => {
    const { suggestions, complexity_report } = await openAnalysis(files).call("suggest_refactoring", {
      file_path: "a.ts",
    });
    expect(suggestions.map(({ kind, priority, function_name }) => `${priority} ${kind} ${function_name}`)).toEqual([
      "high consolidate_parameters add",
      "medium extract long",
      "low improve_documentation long",
      "low replace_magic_number add",
    ]);
    expect(complexity_report).toMatchObject({
      total_functions: 4,
      max_cognitive_complexity: 13,
      average_complexity: 2.75,
      total_issues: 4,
    });
  });

  it("pages the functions, with totals over all of them", async () => {
    const report = await openAnalysis(files).call("analyze_complexity", { limit: 1, offset: 1 });
    expect(report).toMatchObject({ functions: [{ name: "long" }], total_functions: 4, total: 4, has_more: true });
  });

  it("ranks functions and classes", async () => {
    const report = await openAnalysis(files).call("find_complexity_hotspots", { limit: 2, metric: "cyclomatic" });
    expect(report.top_functions).toMatchObject([
      { name: "tangled", file_path: "a.ts", line: 1, complexity: 7, cognitive_complexity: 13, rating: "complex" },
      { name: "add" },
    ]);
    expect(report.top_classes).toMatchObject([
      { name: "Cart", function_count: 2, total_complexity: 3, total_cognitive_complexity: 1, rating: "simple" },
    ]);
  });
});
