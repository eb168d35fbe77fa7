import { describe, expect, test } from "vitest";
import { parseFile } from "../../../src/languages/typescript/compiler/parse.js";
import { resolvedReferencesOf } from "../../../src/languages/typescript/modules/resolution.js";
import { specifierFor } from "../../../src/languages/typescript/modules/specifiers.js";
import { ImportEditor } from "../../../src/languages/typescript/rewrite/import-editor.js";
import { Draft } from "../../../src/plan/draft.js";
import { replay } from "../../../src/plan/replay.js";
import { openWorkspace, TS_PROJECT } from "../../support/workspace.js";

test("finds every kind of reference, and what it leads to", () => {
  const context = openWorkspace({
    ...TS_PROJECT,
    "a.ts": "export const a = 1;",
    "é.css": "",
    "main.js": `// é
/// <reference path="a.ts" />
import "./é.css?inline";
export * from "./a.js";
/** @import { A } from "./a.js" */
/** @type {import("./a.js").A} */
const x = await import(\`./a.js\`);
vi.mock("./a");
require("zod");
new URL("./a.js", import.meta.url);
const text = "import('./a.js')";
`,
  }).context();
  const found = resolvedReferencesOf(context, ["main.js"]);
  expect(found.map(({ kind, targets, isTypeOnly }) => `${kind} ${targets} ${isTypeOnly}`)).toEqual([
    "directive a.ts true",
    "import é.css false",
    "export a.ts false",
    "import a.ts true",
    "import-type a.ts true",
    "dynamic-import a.ts false",
    "mock a.ts false",
    "require  false",
    "url a.ts false",
  ]);
  for (const { start, end, specifier } of found)
    expect(context.snapshot.text("main.js").slice(start, end)).toBe(specifier);
});

test.each([
  ['import "./b.js";', "./lib/index.js"],
  ['import "./b";', "./lib"],
  ['import "@/b";', "@/lib"],
  ['import "./b.ts";', "./lib/index.ts"],
])("a new specifier imitates %s", (example, expected) => {
  const context = openWorkspace({
    "tsconfig.json": '{ "compilerOptions": { "module": "preserve", "paths": { "@/*": ["./src/*"] } } }',
    "src/a.ts": example,
    "src/b.ts": "export {};",
  }).context();
  expect(specifierFor(context, "src/a.ts", "src/lib/index.ts")).toBe(expected);
});

describe("the import editor", () => {
  const name = (local, specifier = "m", isTypeOnly = false) => ({ specifier, imported: local, local, isTypeOnly });
  test.each([
    ["keeps a list sorted", 'import { a, c } from "m";', [], [name("b"), name("d")], 'import { a, b, c, d } from "m";'],
    ["swaps the only name", 'import { a } from "m";', ["a"], [name("b")], 'import { b } from "m";'],
    [
      "keeps comments in a tall list",
      'import {\n\ta, // first\n\tb // second\n} from "m";',
      ["a"],
      [name("c")],
      'import {\n\tb, // second\n\tc\n} from "m";',
    ],
    ["drops a default", 'import d, { a } from "m";', ["d"], [], 'import { a } from "m";'],
    ["drops the braces", 'import d, { a, b } from "m";', ["a", "b"], [], 'import d from "m";'],
    ["marks a type", 'import { a } from "m";', [], [name("T", "m", true)], 'import { a, type T } from "m";'],
    [
      "imitates quotes, padding and semicolons",
      "import {a} from 'm'\r\nuse(a)\r\n",
      [],
      [name("T", "n", true)],
      "import {a} from 'm'\r\nimport type {T} from 'n'\r\nuse(a)\r\n",
    ],
    [
      "goes below the header",
      '#!/bin/node\n"use client";\n\n/** Doc. */\nexport const x = 1;\n',
      [],
      [name("a")],
      '#!/bin/node\n"use client";\n\nimport { a } from "m";\n\n/** Doc. */\nexport const x = 1;\n',
    ],
    ["keeps a file a module", 'import { a } from "m";\nconst x = 1;\n', ["a"], [], "export {};\nconst x = 1;\n"],
    [
      "uses require in CommonJS",
      'const { a, b } = require("m");\n',
      ["b"],
      [name("c", "n")],
      'const { a } = require("m");\nconst { c } = require("n");\n',
    ],
  ])("%s", (_title, text, removed, added, expected) => {
    const path = text.includes("require") ? "a.js" : "a.ts";
    const context = openWorkspace({ [path]: text }).context();
    const draft = new Draft(context.snapshot);
    const editor = new ImportEditor({ ...context, draft }, path, parseFile(context, path));
    for (const binding of editor.bindings) if (removed.includes(binding.local)) editor.remove(binding);
    for (const each of added) editor.add(each);
    editor.commit();
    expect(replay(context.snapshot, [draft.changes.toWorkspaceEdit()]).text(path)).toBe(expected);
  });
});
