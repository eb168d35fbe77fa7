import { afterAll, describe, expect, test } from "vitest";
import { createWorkspace } from "../../../../src/languages/registry.js";
import { fitSnippet } from "../../../../src/languages/shared/text/indentation.js";
import { parseText } from "../../../../src/languages/typescript/compiler/parse.js";
import { copyIndented, reindentCode } from "../../../../src/languages/typescript/rewrite/indentation.js";
import { styleOf } from "../../../../src/languages/typescript/rewrite/style.js";
import { spanOf, walk } from "../../../../src/languages/typescript/syntax/nodes.js";
import { removeNodes } from "../../../../src/languages/typescript/syntax/removal.js";
import { plainText } from "../../../../src/plan/change-set.js";

const context = { workspace: createWorkspace(import.meta.dirname) };
afterAll(() => context.workspace.close());
const parse = (text) => parseText(context, "a.ts", text);

/** Removes whatever declares or imports a name that starts with x. */
function withoutX(text) {
  const nodes = [];
  walk(parse(text), (node) => {
    if (node.name?.text?.startsWith("x") || node.moduleSpecifier?.text === "x") nodes.push(node);
  });
  const edits = [];
  const replace = (span, newText = "") => edits.push({ ...span, newText });
  const insert = ({ offset }, newText) => replace({ start: offset, end: offset }, newText);
  removeNodes({ replace, remove: replace, insert }, "a.ts", nodes);
  return edits
    .sort((a, b) => b.start - a.start)
    .reduce((now, { start, end, newText }) => now.slice(0, start) + newText + now.slice(end), text);
}

describe.each(["\n", "\r\n"])("removal with %j", (lineEnd) => {
  test.each([
    ["a();\n\n/** X. */\nfunction x() {} // why\n\nb();\n", "a();\n\nb();\n"],
    ["a(); // about a\nconst x = 1;\n// about b\nb();\n", "a(); // about a\n// about b\nb();\n"],
    ["// Copyright\n// Us\nconst x = 1;\nb();\n", "// Copyright\n// Us\nb();\n"],
    ["#!/bin/node\n// Does it.\nimport 'x';\nb();\n", "#!/bin/node\n// Does it.\nb();\n"],
    ["a();\n\n// Section\n\nconst x = 1;\n\nb();\n", "a();\n\n// Section\n\nb();\n"],
    ["a();\n// Ours\nimport 'x';\nimport 'y';\n", "a();\n// Ours\nimport 'y';\n"],
    ["a();\nconst x1 = 1;\n\nconst x2 = 1;\nb();\n", "a();\n\nb();\n"],
    ["a();\n\nconst x = 1;", "a();"],
    ["class A {\n  x1 = 1;\n\n  a = 1;\n\n  x2() {}\n}\n", "class A {\n  a = 1;\n}\n"],
    ["a(); const x = 1; b();", "a(); b();"],
    ["import { x1, a, x2, b, x3, x4 } from 'm';", "import { a, b } from 'm';"],
    ["f({\n  a, // A\n  x // X\n});", "f({\n  a // A\n});"],
    ["f({\n  a,\n  // X\n  x,\n});", "f({\n  a,\n});"],
    ["const x1 = 1,\n  a = 2,\n  x2 = 3;\n", "const a = 2;\n"],
    ["const x1 = 1, x2 = 2;\nb();", "b();"],
    ["function f(x1, a, x2) {}", "function f(a) {}"],
    ["a()\nconst x = 1\n;[b] = c\n", "a()\n;[b] = c\n"],
    ["a()\nfunction x() {}\n[b] = c\n", "a()\n;[b] = c\n"],
    ["if (a) var x = 1;\nb();", "if (a) {}\nb();"],
  ])("%j", (before, after) => {
    expect(withoutX(before.replaceAll("\n", lineEnd))).toBe(after.replaceAll("\n", lineEnd));
  });
});

test("moved code is shifted and stays traced, but its templates do not change", () => {
  const text = "{\n  f(`a\n  b${\n  c}`,\n\n    d);\n}";
  const sourceFile = parse(text);
  const span = spanOf(sourceFile.statements[0].statements[0]);
  const pieces = copyIndented(sourceFile, "a.ts", span, "");
  expect(plainText(pieces)).toBe("f(`a\n  b${\nc}`,\n\n  d);");
  for (const piece of pieces.filter((each) => each.origin))
    expect(text.startsWith(piece.text, piece.origin.offset)).toBe(true);
  expect(plainText(reindentCode(context, "a.ts", pieces, { from: "", to: "  " }))).toBe(
    text.slice(span.start, span.end),
  );
});

test("a snippet takes the file's indent unit", () => {
  const snippet = "\n    if (a) {\n        b();\n    }\n";
  expect(fitSnippet(snippet, { indent: "\t", unit: "\t" })).toBe("if (a) {\n\t\tb();\n\t}");
});

test("a file's style is what it mostly does, else what the next file does", () => {
  const styled = parse("/**\n * A.\n */\nif (a) {\n    b('c')\n}\n");
  expect(styleOf(parse("f();"), styled)).toEqual({ indentUnit: "    ", quote: "'", semicolon: ";" });
  expect(styleOf(styled).semicolon).toBe("");
});
