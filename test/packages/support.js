import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { loadPlan } from "../../src/plan/store.js";
import { checkPlan } from "../../src/tools/plans/check.js";
import { Session } from "../../src/tools/session/session.js";
import { openSession } from "../support/cases.js";
import { readTree, rejectionOf } from "../support/workspace.js";

const IN_CI = ["npm", "cargo", "go", "pip"];

/** A `describe` that needs a program. Without it the tests are skipped, or fail in CI if it should be there. */
export function describeWithProgram(program, title, define) {
  if (spawnSync("sh", ["-c", 'command -v "$0"', program]).status === 0)
    return describe(title, { timeout: 300_000 }, define);
  const message = `${title} needs ${program}`;
  return process.env.CI === "true" && IN_CI.includes(program)
    ? test(title, () => expect.fail(message))
    : describe.skip(message, define);
}

/** Does not block, so that a registry in this process can answer. */
export async function run(cwd, program, ...args) {
  const { stdout } = await promisify(execFile)(program, args, { cwd }).catch((error) =>
    expect.fail(`${error.message}\n${error.stdout}`),
  );
  return stdout.trim();
}

/** Applies a tool, and undoes it. The undo restores every byte; with `check`, the plan's steps then give it again. */
export async function applyAndUndo(files, tool, args, { check = false } = {}) {
  const { root, call } = openSession(files);
  const before = readTree(root, "latin1");
  const result = await call(tool, args);
  const after = readTree(root);
  await call("workspace_undo");
  expect(readTree(root, "latin1")).toEqual(before);
  if (check) {
    const session = new Session({ root });
    await session
      .run({}, (context) => checkPlan(context, loadPlan(context.workspace, result.plan_id)))
      .finally(() => session.close());
  }
  return { result, after };
}

export async function refusalOf(files, tool, args) {
  const { root, call } = openSession(files);
  const before = readTree(root, "latin1");
  const error = await rejectionOf(call(tool, args));
  expect(readTree(root, "latin1")).toEqual(before);
  return error;
}
