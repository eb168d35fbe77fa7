import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { JsonFile } from "../../../src/languages/shared/manifests/json.js";
import { TomlFile } from "../../../src/languages/shared/manifests/toml.js";
import { ceilingOf, newestRelease } from "../../../src/languages/shared/manifests/versions.js";

function edited(Kind, text, change) {
  const file = new Kind("manifest", { text, lineEnd: text.includes("\r") ? "\r\n" : "\n" });
  change(file);
  return file.text;
}

describe("TOML", () => {
  const TRICKY = `note = """\n[deps]\na = "1" # no table"""\nwhen = 1979-05-27 07:32:00Z\n'odd.key' = '#'\n`;

  test.each([
    ['[deps] # ours\na = "1" # one\n\n[more]\n', '[deps] # ours\na = "1" # one\nb = "2"\n\n[more]\n'],
    ['deps = { a = "1" }', 'deps = { a = "1", b = "2" }'],
    ['deps.a = "1"\r\n', 'deps.a = "1"\r\ndeps.b = "2"\r\n'],
    ['[deps.a]\nversion = "1"', '[deps.a]\nversion = "1"\n\n[deps]\nb = "2"'],
    [TRICKY, `${TRICKY}\n[deps]\nb = "2"\n`],
  ])("a key joins %j", (before, after) => {
    expect(edited(TomlFile, before, (file) => file.set(["deps", "b"], "2"))).toBe(after);
    expect(parse(after).deps.b).toBe("2");
  });

  test.each([
    ['[deps]\na.version = "1"\nb = "2" # stays\na.optional = true\n', '[deps]\nb = "2" # stays\n'],
    ['deps = { b = "2", "a" = { features = ["x"] } }', 'deps = { b = "2" }'],
    ['[deps.a]\nversion = "1"\n\n# Next.\n[more]\n', "# Next.\n[more]\n"],
  ])("a key leaves %j", (before, after) => {
    expect(edited(TomlFile, before, (file) => file.remove(["deps", "a"]))).toBe(after);
  });

  test.each([
    ["m = []", 'm = ["b"]'],
    ['m = [\n  "a" # one\n]', 'm = [\n  "a", # one\n  "b"\n]'],
    ['m = [\r\n\t"a",\r\n]', 'm = [\r\n\t"a",\r\n\t"b",\r\n]'],
  ])("an item joins %j", (before, after) => {
    expect(edited(TomlFile, before, (file) => file.addItems(["m"], ["b"]))).toBe(after);
  });

  test("a file that does not parse is named, with the line", () => {
    expect(() => edited(TomlFile, "a = 1\nb = \n", (file) => file.get("a"))).toThrow(/manifest:2 cannot be read/);
  });
});

test.each([
  ['{"deps": {"a": "1"}}', '{"deps": {"a": "1", "b": "2"}}'],
  ['{\n\t"deps": {}\n}', '{\n\t"deps": {\n\t\t"b": "2"\n\t}\n}'],
  ['{\r\n  "a": 1 // one\r\n}', '{\r\n  "a": 1, // one\r\n  "deps": {\r\n    "b": "2"\r\n  }\r\n}'],
])("a key joins the JSON %j", (before, after) => {
  expect(edited(JsonFile, before, (file) => file.set(["deps", "b"], "2"))).toBe(after);
});

test.each([
  ["0.9.0", "minor", "0.9.10"],
  ["1.0.0", "patch", "1.0.2"],
  ["1.0.0", "minor", "1.10.0"],
  ["1.0.0", "major", "2.0.0"],
])("from %s a %s update reaches %s", (current, type, expected) => {
  const versions = ["0.9.10", "0.9.2", "0.10.0", "1.0.2", "1.10.0", "1.9.0", "2.0.0-rc.1", "2.0.0", "3.0.0b1"];
  expect(newestRelease(versions, ceilingOf(current, type))).toBe(expected);
});
