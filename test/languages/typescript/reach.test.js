import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { randomFrom } from "../../support/random-programs.js";
import { TS_PROJECT, writeTree } from "../../support/workspace.js";

const TSCONFIG = JSON.stringify({ compilerOptions: { strict: true, module: "nodenext", lib: ["es5"], types: [] } });

/** The ways in which a module passes on `get`, a function that gives a number, under the same name. `@` is the source. */
const RELAYS = [
  'export { get } from "@";',
  'export * from "@";',
  'import { get as inner } from "@";\nexport const get = inner;',
  'import { get as inner } from "@";\nexport function get() { return inner(); }',
  'import { get as inner } from "@";\nexport function get(): number { return inner(); }',
  'import { get as inner } from "@";\nconst local = () => inner();\nexport { local as get };',
  'import * as all from "@";\nexport const { get } = all;',
  'import { get as inner } from "@";\ntype Got = ReturnType<typeof inner>;\nexport declare function get(): Got;',
  'export declare const get: typeof import("@").get;',
  'import { get as inner } from "@";\nclass Box { n; constructor() { this.n = inner(); } }\nexport const get = () => new Box().n;',
  'import { get as inner } from "@";\nclass Box { private n = inner(); }\nexport const get = () => new Box()["n"];',
  'import { get as inner } from "@";\ntype Either = string | number;\nconst n: Either = inner();\nconst m = n;\nexport const get = () => m;',
  'import { get as inner } from "@";\nfunction box() {}\nbox.n = inner();\nexport const get = () => box.n;',
  'import { get as inner } from "@";\nexport const get: () => number = () => inner();',
];

/** The module at the bottom, and edits of it: most make `get` give a string, and some change nothing outside. */
const SOURCES = [
  ["export function get() { return 1; }", ["1", '"1"'], ["1", "2"], ["export ", ""], ["get()", "get(n: 1)"]],
  ["export function get(): number { return 1; }", ["number { return 1", 'string { return "1"'], ["1", "2"]],
  ["function one() { return 1; }\nexport const get = () => one();", ["1", '"1"'], ["1", "2"]],
  ["type N = number;\nexport declare function get(): N;", ["number", "string"], ["type N", "// N\ntype N"]],
  ["class A { n; constructor() { this.n = 1; } }\nexport const get = () => new A().n;", ["1", '"1"']],
  ["function make() { class A { n = 1; } return new A(); }\nexport const get = () => make().n;", ["1", '"1"']],
  ["let n: string | number;\nn = 1;\nconst m = n;\nexport const get = () => m;", ["n = 1", 'n = "1"']],
  ["export const get = () => parseInt('1');", ["export", "const parseInt = (s: string) => s;\nexport"]],
  [
    "export function get(): number;\nexport function get(): any {}",
    ["export", "export function get(): string;\nexport"],
  ],
];

function randomProject({ pick, below }) {
  const [source, ...edits] = pick(SOURCES);
  const files = { ...TS_PROJECT, "tsconfig.json": TSCONFIG, "m0.ts": `${source}\n` };
  for (let index = 0; index < 7; index++) {
    if (index > 0) files[`m${index}.ts`] = `${pick(RELAYS).replaceAll("@", `./m${below(index)}.js`)}\n`;
    files[`use${index}.ts`] = `import { get } from "./m${index}.js";\nexport const n: number = get();\n`;
  }
  return { files, edited: `${source.replace(...pick(edits))}\n` };
}

const placesOf = ({ verification }) => verification.new_errors.map(({ path, line, code }) => `${path}:${line} ${code}`);

test("checking what a change reaches finds the errors that checking every file does", async () => {
  const { root, call } = openSession({});
  let [failed, spared] = [0, 0];
  for (let seed = 0; seed < Number(process.env.PROPERTY_PROGRAMS ?? 40); seed++) {
    const { files, edited } = randomProject(randomFrom(seed));
    writeTree(root, files);
    const edit = { path: "m0.ts", old_text: files["m0.ts"], new_text: edited };
    const plan = await call("text_edit_plan", { edits: [edit] });
    // A change of the config reaches every file.
    const whole = await call("text_edit_plan", {
      edits: [edit, { path: "tsconfig.json", old_text: "true", new_text: " true" }],
    });
    expect(whole.verification.files_checked).toBe(15);
    expect(placesOf(plan), `seed ${seed}`).toEqual(placesOf(whole));
    failed += plan.verification.status === "failed";
    spared += plan.verification.files_checked < 14;
  }
  expect(Math.min(failed, spared)).toBeGreaterThan(10);
});

describe("the files that are checked", () => {
  const FILES = {
    ...TS_PROJECT,
    "lib.ts": [
      "type Spare = string;",
      "export function typed(): number { return 1; }",
      "export function inferred() { return 2; }",
      "export class Text { static isBlank(text: string) { return !text; } }",
      "",
    ].join("\n"),
    "barrel.ts": 'export * from "./lib.js";\n',
    "a.ts": 'import { inferred } from "./barrel.js";\nexport function a(): string { return String(inferred()); }\n',
    "b.ts": 'import { Text, typed } from "./lib.js";\nexport const b = () => Text.isBlank("") && typed();\n',
    "main.ts": 'import { a } from "./a.js";\nimport { b } from "./b.js";\nconsole.log(a(), b());\n',
  };
  const edit = (old_text, new_text) => ["text_edit_plan", { edits: [{ path: "lib.ts", old_text, new_text }] }];
  const rename = (symbol, new_name) => ["rename_plan", { path: "lib.ts", symbol, new_name }];

  test.each([
    ["a comment", [edit("export class", "// Strings.\nexport class")], 1],
    ["an unused type deleted", [["delete_plan", { kind: "symbol", path: "lib.ts", symbol: "Spare" }]], 1],
    ["a body behind a written type", [edit("return 1", "return 3")], 1],
    ["a body whose inferred type stays", [edit("return 2", "return 3")], 1],
    ["a new export, which a barrel passes on", [edit("type Spare", "export type Spare")], 2],
    ["a new type, as far as a written one", [edit("return 2", 'return "2"')], 3],
    ["a static method renamed", [rename("Text.isBlank", "isEmpty")], 2],
    ["two renames, each with its own reach", [rename("typed", "one"), rename("inferred", "two")], 3],
    ["a new global", [edit("type Spare", "declare global { var g: 1 }\ntype Spare")], 5],
  ])("%s", async (_, steps, count) => {
    const { call } = openSession(FILES);
    let plan;
    for (const [tool, args] of steps) plan = await call(tool, { ...args, base_plan_id: plan?.plan_id });
    expect(plan.verification).toMatchObject({ status: "passed", files_checked: count });
  });

  test("a later step keeps the errors of an earlier one, in files that neither touches", async () => {
    const { call } = openSession(FILES);
    const first = await call(...edit("export function inferred", "function inferred"));
    const [tool, args] = rename("typed", "one");
    expect(placesOf(first)).toEqual(["a.ts:1 TS2305"]);
    expect(placesOf(await call(tool, { ...args, base_plan_id: first.plan_id }))).toEqual(placesOf(first));
  });

  test("a static method is followed by shape once its class is handed on", async () => {
    const { root, refactor } = openSession({
      ...FILES,
      "alias.ts": 'import { Text } from "./lib.js";\nexport const tools = Text;\n',
      "far.ts":
        'import { tools } from "./alias.js";\nexport const shaped: { isBlank?(text: string): boolean } = tools;\n',
    });
    await refactor(...rename("Text.isBlank", "isEmpty"));
    expect(fs.readFileSync(`${root}/far.ts`, "utf8")).toContain("isEmpty?(");
  });
});
