import { expect, test } from "vitest";
import { checkLanguages } from "../../src/analysis/language-support.js";
import { openSession } from "../support/cases.js";
import { openWorkspace } from "../support/workspace.js";

async function verify(path, before, after) {
  const { call } = openSession(before === undefined ? {} : { [path]: before });
  return (await call("text_edit_plan", { edits: [{ path, old_text: before, new_text: after }] })).verification;
}

test.each([
  ["a.json", '{\n"a": 1\n}', '{\n"a": 1,,\n}', "JSON", 2],
  ["new.json", undefined, "{", "JSON", 1],
  ["package.json", '{"name": "a"}', '{"name": "a",}', "JSON", 1],
  ["mortise.config.json", "{}", '{"ignroe": []}', "JSON", 1],
  ["ci.yml", "a: 1\n", "a: 1\n---\nb: 1\nb: 2\n", "YAML", 4],
  ["a.toml", "a = 1\r\n", "a = 1\nb = \n", "TOML", 2],
])("an edit that breaks %s fails", async (path, before, after, code, line) => {
  const new_errors = [{ check: "syntax", code, path, line }];
  expect(await verify(path, before, after)).toMatchObject({ status: "failed", new_errors, files_checked: 1 });
});

test.each([
  ["settings.json", "{}", '{ // why\n"a": 1, }'],
  ["broken.json", "{{", "{{ 1"],
  ["stack.yaml", "a: 1\n", "a: !Ref b\nc: &c { d: 1 }\ne: *c\n"],
  ["chart.yaml", undefined, "{{- if .Values.a }}\nb: 1\n{{- end }}\n"],
  ["a.toml", "a = 1\n", "a = 9007199254740993\n"],
])("an edit to %s that breaks nothing passes", async (path, before, after) => {
  expect((await verify(path, before, after)).status).toBe("passed");
});

test("doctor names a manifest that does not parse", async () => {
  const { context } = openWorkspace({ "package.json": '{\n"name": "a",,\n}', "a.ts": "" });
  const [{ notes }] = await checkLanguages(context());
  expect(notes).toEqual([expect.stringContaining("package.json does not parse at line 2")]);
});
