import { expect, test } from "vitest";
import { parseRecipe } from "../../src/tools/plans/recipe.js";

const YAML = "# Tidy up\nsteps:\n  - tool: a\n    args: {x: 1}\n\n  - tool: b\n";
const JSONC = '// Tidy up\n{"steps": [\n  {"tool": "a",\n   "args": {"x": 1,},},\n  /* next */\n  {"tool": "b"},\n]}';
const STEPS = [
  { tool: "a", args: { x: 1 }, line: 3 },
  { tool: "b", line: 6 },
];
const SAVED = {
  plainly: (text) => Buffer.from(text),
  "with a BOM and CRLF": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  "with lone CRs": (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "as UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
};

test.each(Object.keys(SAVED))("a recipe saved %s", (how) => {
  expect(parseRecipe(SAVED[how](YAML), "r.yaml")).toEqual(STEPS);
  expect(parseRecipe(SAVED[how](JSONC), "r.json")).toEqual(STEPS);
  expect(parseRecipe(SAVED[how](JSONC), "on stdin")).toEqual(STEPS);
});

test("a bare list, and YAML in flow style", () => {
  expect(parseRecipe(Buffer.from("\n- tool: a"), "r.yml")).toEqual([{ tool: "a", line: 2 }]);
  expect(parseRecipe(Buffer.from("{steps: [{tool: a}]}"), "r.yml")).toEqual([{ tool: "a", line: 1 }]);
});

const bomb = `a0: &a0 [x]\n${Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join("\n")}`;

test.each([
  ["r.yaml", "", /line 1: it is empty/],
  ["r.yaml", "steps: []", /steps/],
  ["r.yaml", "steps:\n  - tool: a\n  - tool: b\n    arg: {}\n", /line 4 \(step 2\).*"arg"/],
  ["r.yaml", "steps:\n  - tool: a\n  - args: {}\n", /line 3 \(step 2\)/],
  ["r.yaml", "steps:\n  - tool: a\n    tool: b\n", /line 3.*unique/],
  ["r.yaml", "format: 2\nsteps: [{tool: a}]", /only format 1/],
  ["r.yaml", bomb, /alias/],
  ["r.json", '{"steps": [\n{"tool": "a"}\n{"tool": "b"}]}', /line 3: comma expected/],
  ["r.json", "\0\0\0\0", /not text/],
])("a broken recipe, case %#", (name, text, message) => {
  expect(() => parseRecipe(Buffer.from(text), name)).toThrow(message);
});
