import { openSession } from "../../support/cases.js";
import { readTree } from "../../support/workspace.js";

/** The tree after a refactoring that needs no language server. The scenarios check the results with real ones. */
export async function edited(files, tool, args) {
  const { root, call } = openSession(files);
  const plan = await call(tool, { ...args, verify: false });
  await call("workspace_apply_edit", { plan_id: plan.plan_id, force: true });
  return { files: readTree(root), plan };
}
