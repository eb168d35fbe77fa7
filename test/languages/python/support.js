import { expect } from "vitest";
import { openSession, outputOf } from "../../support/cases.js";
import { readTree } from "../../support/workspace.js";

const RUN = "python3 -B main.py";

/**
 * Applies a refactoring without the server's check, so that only the preconditions stand between it and a wrong
 * result, and expects main.py to print what it printed before.
 */
export async function refactored(files, tool, args, { verify = false, run = RUN } = {}) {
  const { root, call } = openSession(files);
  const plan = await call(tool, { ...args, verify });
  if (verify) expect(plan.verification.new_errors).toEqual([]);
  await call("workspace_apply_edit", { plan_id: plan.plan_id, force: !verify });
  const after = readTree(root);
  expect(outputOf(after, run), JSON.stringify(after, null, 1)).toBe(outputOf(files, run));
  return { after, plan };
}

/** A file in which «…» marks the selection, as that file and the arguments that select it. */
export function marked(text) {
  const position = (offset) => {
    const lines = text.slice(0, offset).replace("«", "").split("\n");
    return { line: lines.length, character: lines.at(-1).length };
  };
  const range = { start: position(text.indexOf("«")), end: position(text.indexOf("»")) };
  return { files: { "main.py": text.replace(/[«»]/g, "") }, path: "main.py", range };
}
