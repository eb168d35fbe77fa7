import { describe, expect, it } from "vitest";
import { openAnalysis } from "./support.js";

describe("tests", () => {
  it.each([
    [
      "a.test.ts",
      'it("checks", () => { expect(f()).toBe(1); });\nit("testRuns", () => { f(); });\nit.skip("testOff", () => { f(); });\n',
    ],
    [
      "test_a.py",
      "def test_checks():\n    assert f() == 1\ndef testRuns():\n    f()\n@pytest.mark.skip(reason='x')\ndef testOff():\n    f()\n",
    ],
    [
      "a_test.go",
      'package a\nfunc TestChecks(t *testing.T) { if f() { t.Fatal("no") } }\nfunc TestRuns(t *testing.T) { f() }\nfunc TestOff(t *testing.T) { t.Skip() }\n',
    ],
    [
      "lib.rs",
      "#[cfg(test)]\nmod tests {\n#[test]\nfn checks() { assert_eq!(f(), 1); }\n#[test]\nfn testRuns() { f(); }\n#[test]\n#[ignore]\nfn testOff() { f(); }\n}\n",
    ],
    [
      "ATest.java",
      "class ATest { @Test void checks() { assertEquals(1, f()); } @Test void testRuns() { f(); } @Test @Disabled void testOff() { f(); } }",
    ],
    [
      "ATests.cs",
      'class ATests { [Fact] void Checks() { Assert.Equal(1, F()); } [Fact] void TestRuns() { F(); } [Fact(Skip = "x")] void TestOff() { F(); } }',
    ],
    [
      "ATests.swift",
      "func testChecks() { XCTAssertEqual(f(), 1) }\nfunc testRuns() { f() }\n@Test(.disabled()) func testOff() { #expect(f()) }\n",
    ],
  ])("finds the test that asserts nothing, and the skipped one, in %s", async (path, text) => {
    const { list, analyze } = openAnalysis({ [path]: text });
    const found = [...(await list("tests", "assertions")), ...(await list("tests", "quality"))];
    expect(found.map((each) => each.toLowerCase())).toEqual(["no_assertions testruns", "skipped_test testoff"]);
    expect((await analyze("tests", "organization")).findings).toMatchObject([{ metrics: { test_count: 3 } }]);
  });

  it("finds focused, empty, repeated and pointless tests, and trusts a helper that asserts", async () => {
    const { list } = openAnalysis({
      "test/helper.js": "export function check(a) { assert.ok(a); }\n",
      "test/none.test.js": "export {};\n",
      "test/a.test.js": `describe.only("cart", () => { it("adds", () => check(f())); });
describe("shop", () => {
  it("adds", () => { expect(true).toBe(true); });
  it.each([1])("adds", (a) => { expect(1).toBe(a); });
  test("waits", () => { /* later */ });
});
`,
    });
    expect(await list("tests", "quality")).toEqual(["empty_test waits", "focused_test adds"]);
    expect(await list("tests", "assertions")).toEqual(["constant_assertion adds", "no_assertions waits"]);
    expect(await list("tests", "organization")).toEqual([
      "duplicate_test_name adds",
      "no_tests test/none.test.js",
      "test_file test/a.test.js",
    ]);
  });

  const files = {
    "src/a.js":
      "export function used(a) {\n  if (a)\n    return helper();\n}\nfunction helper() {\n  return 1;\n}\nexport function lonely() {\n  return 2;\n}\n",
    "test/a.test.js": 'import { lonely, used } from "../src/a.js";\nit("works", () => expect(used()).toBe(1));\n',
  };

  it("falls back on static reach, and says so", async () => {
    const { findings, summary, warnings } = await openAnalysis(files).analyze("tests", "coverage");
    expect(findings).toMatchObject([{ location: { symbol: "lonely" }, metrics: { coverage_source: "static_reach" } }]);
    expect(summary.metrics).toEqual({ coverage_source: "static_reach", coverage_percent: 66.7 });
    expect(warnings).toEqual([expect.stringContaining("static reach")]);
  });

  it.each([
    ["src/a.js", "\n"],
    ["/elsewhere/checkout/src/a.js", "\n"],
    ["C:\\work\\src\\a.js", "\r\n"],
  ])("reads an ignored lcov file that names %s", async (source, lineEnd) => {
    const lcov = [
      "TN:",
      `SF:${source}`,
      "DA:1,1",
      "DA:2,1",
      "DA:3,0",
      "DA:5,1",
      "DA:6,0",
      "DA:8,1",
      "DA:9,4",
      "DA:x",
      "end_of_record",
    ];
    const { analyze, list } = openAnalysis({
      ...files,
      ".gitignore": "coverage\n",
      "coverage/lcov.info": lcov.join(lineEnd),
    });
    expect(await list("tests", "coverage")).toEqual(["partly_tested used", "untested helper"]);
    expect((await analyze("tests", "coverage")).summary.metrics).toMatchObject({
      coverage_source: "lcov",
      coverage_percent: 71.4,
    });
  });
});
