import { expect, test } from "vitest";
import { loadConfig } from "../../src/workspace/config.js";
import { makeTree } from "../support/workspace.js";

test.each([
  ['{ "ignroe": [] }', 'unknown key "ignroe" (did you mean ignore?)'],
  ['{ "limits": { "undo_histroy": 1 } }', 'limits: unknown key "undo_histroy" (did you mean undo_history?)'],
  ['{ "validations": { "test": {} } }', "validations.test.command: is required"],
  ['{\n"ignore": [\n}', "line 3"],
])("the config %j is refused with its cause", (text, cause) => {
  expect(() => loadConfig(makeTree({ "mortise.config.json": text }))).toThrow(cause);
});
