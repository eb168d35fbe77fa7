import { describe, expect, it } from "vitest";
import { openAnalysis } from "./support.js";

describe("documentation", () => {
  it.each([
    [
      "a.ts",
      "/** Adds up. */\nexport const sum = () => 1;\n// No doc.\nexport function Bare() {}\nfunction hidden() {}\n",
    ],
    [
      "a.js",
      "/** Adds up. */\nexports.sum = () => 1;\nfunction Bare() {}\nfunction hidden() {}\nmodule.exports.Bare = Bare;\n",
    ],
    ["a.py", '@cache\ndef sum():\n    """Adds up."""\n# No doc.\ndef Bare(): pass\ndef _hidden(): pass\n'],
    ["a.go", "package a\n// Sum adds up.\nfunc Sum() {}\n// Far away.\n\nfunc Bare() {}\nfunc hidden() {}\n"],
    ["a.rs", "/// Adds up.\n#[inline]\npub fn sum() {}\n// No doc.\npub fn Bare() {}\npub(crate) fn hidden() {}\n"],
    [
      "A.java",
      "/** Adds up. */\n@Deprecated\npublic class Sum { @Override public String toString() { return null; } void hidden() {} }\n// No doc.\npublic class Bare {}\n",
    ],
    [
      "A.cs",
      "/// <summary>Adds up.</summary>\n[Serializable]\npublic class Sum { void Hidden() {} }\n// No doc.\npublic class Bare {}\n",
    ],
    [
      "a.swift",
      "/// Adds up.\n@inlinable public func sum() {}\n// No doc.\npublic func Bare() {}\nprivate func hidden() {}\n",
    ],
  ])("finds the one public symbol without any in %s", async (path, text) => {
    const { analyze, list } = openAnalysis({ [path]: text });
    expect(await list("documentation")).toEqual(["undocumented Bare"]);
    expect((await analyze("documentation", "coverage")).summary.metrics.coverage_percent).toBe(50);
  });

  it("finds stale, incomplete and empty-worded docs, bad style and missing examples", async () => {
    const { list } = openAnalysis({
      "a.ts": `/** Gets the user. */
export function getUser() {}
/**
 * joins words
 * @param {string} left - One.
 * @param gone Another.
 */
export function join(left, right, glue) {}
/**
 * Cuts text.
 * @example cut("a", 0, 1)
 */
export function cut(text, from, to) {}
`,
      "b.py":
        'def pad(text, width):\n    """Pads text on the left.\n\n    Args:\n        text: What.\n            note: more.\n        size (int): How far.\n    """\n',
    });
    expect(await list("documentation", "quality")).toEqual([
      "incomplete_doc join",
      "incomplete_doc pad",
      "stale_doc join",
      "stale_doc pad",
      "uninformative_doc getUser",
    ]);
    expect(await list("documentation", "style")).toEqual(["doc_style join"]);
    expect(await list("documentation", "examples")).toEqual(["missing_example join"]);
  });

  it("finds markers in comments, and not in strings", async () => {
    const { analyze } = openAnalysis({
      "a.ts": 'const a = "// TODO: no";\r\n/* FIXME(kim): leaks */\r\n',
      "b.py": 'a = "# TODO no"  # TODO: round\n',
    });
    const { findings } = await analyze("documentation", "todos");
    expect(
      findings.map(({ severity, message, metrics, location }) => [
        severity,
        message,
        metrics.owner,
        location.range.start.line,
      ]),
    ).toEqual([
      ["medium", "FIXME: leaks", "kim", 2],
      ["low", "TODO: round", undefined, 1],
    ]);
  });
});
