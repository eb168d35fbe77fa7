import { expect, test } from "vitest";
import { openSession } from "../support/cases.js";
import { TS_PROJECT } from "../support/workspace.js";

const BROKEN = 'import "./b.js";\nimport { x } from "absent";\nconst a: string = 1;\nexport const b = x;\n';

async function newErrorsOf(edits) {
  const { call } = openSession({ ...TS_PROJECT, "a.ts": BROKEN, "b.ts": "export {};\n" });
  const { verification } = await call("text_edit_plan", { edits: edits.map((edit) => ({ path: "a.ts", ...edit })) });
  return verification.new_errors.map(({ path, line, code }) => `${path}:${line} ${code}`);
}

test.each([
  ["an old error that is pushed down", [{ old_text: "const a", new_text: "\n\nconst a" }], []],
  ["an old error under a new name", [{ old_text: "const a:", new_text: "const z:" }], []],
  [
    "an old error moved to another file",
    [
      { old_text: "const a: string = 1;\n", new_text: "" },
      { path: "b.ts", old_text: "export {};", new_text: "export const a: string = 1;" },
    ],
    [],
  ],
  [
    "a second import of a missing package",
    [
      { old_text: "b = x", new_text: "b = [x]" },
      { path: "c.ts", new_text: 'export { x } from "absent";\n' },
    ],
    [],
  ],
  [
    "a second error just like the old one",
    [{ old_text: "const a", new_text: "const c: string = 2;\nconst a" }],
    ["a.ts:3 TS2322"],
  ],
  [
    "an import of another missing package",
    [{ path: "c.ts", new_text: 'export { x } from "other";\n' }],
    ["c.ts:1 TS2307"],
  ],
  ["a parse error", [{ path: "b.ts", old_text: "{};", new_text: "{ ;" }], expect.arrayContaining(["b.ts:1 TS1003"])],
])("%s", async (_, edits, expected) => {
  expect(await newErrorsOf(edits)).toEqual(expected);
});

test("a second use of a global without typings is a new error", async () => {
  const { call } = openSession({ ...TS_PROJECT, "a.ts": "process.exit();\n" });
  const { verification } = await call("text_edit_plan", {
    edits: [{ path: "a.ts", old_text: ";", new_text: "; process.cwd();" }],
  });
  expect(verification).toMatchObject({ status: "failed", new_errors: [{ code: "TS2591" }] });
});

test("an old error that inlining copies is not new, and makes the plan partial", async () => {
  const source =
    "function stop(): void {\n  process.exit();\n}\nexport const a = () => { stop(); };\nexport const b = () => { stop(); };\n";
  const { call } = openSession({ ...TS_PROJECT, "a.ts": source });
  const { verification } = await call("inline_plan", { path: "a.ts", symbol: "stop" });
  expect(verification).toMatchObject({ status: "partial", new_errors: [] });
});

test("an edit to a JSON file is checked in the sources that import it", async () => {
  const { call } = openSession({
    "tsconfig.json": '{ "compilerOptions": { "module": "preserve", "resolveJsonModule": true, "types": [] } }',
    "data.json": '{ "port": 1 }',
    "a.ts": 'import data from "./data.json";\nexport const port = data.port;\n',
  });
  const { verification } = await call("text_edit_plan", {
    edits: [{ path: "data.json", old_text: "port", new_text: "host" }],
  });
  expect(verification).toMatchObject({ status: "failed", new_errors: [{ path: "a.ts", code: "TS2339" }] });
});
