import { documentChangesOf, pathsOf } from "../plan/document-changes.js";
import { knownGuards } from "../plan/guards.js";
import { parsePlan } from "../plan/identity.js";
import { checkFileCount } from "../plan/limits.js";
import type { Plan } from "../plan/schema.js";
import type { Limits } from "../workspace/config.js";
import { MortiseError } from "../workspace/errors.js";
import { listSome } from "../workspace/wording.js";
import { checkEditable } from "./journal.js";
import type { TrialOptions } from "./types.js";

/** Makes the checks that need no look at the tree. Returns what the caller should be warned of. */
export function admit(plan: Plan, options: TrialOptions, limits: Limits): string[] {
  parsePlan(plan);
  assertExpectedId(plan, options.expectId);
  checkPaths(plan, limits.max_plan_files);
  knownGuards(plan.guards);
  return checkVerification(plan, options);
}

export function assertExpectedId({ plan_id }: Plan, expectId: string | undefined): void {
  if (expectId === undefined || expectId === plan_id) return;
  throw new MortiseError(
    "E_INVALID_PLAN",
    `This is plan ${plan_id}, but ${expectId} was expected. Use the plan that was approved, giving its whole id.`,
    { plan_id, expected_id: expectId },
  );
}

export function inconsistentPlan(plan: Plan, reason: string): MortiseError {
  return new MortiseError("E_INVALID_PLAN", `Plan ${plan.plan_id} contradicts itself: ${reason}. Plan again.`, {
    plan_id: plan.plan_id,
  });
}

function checkPaths(plan: Plan, limit: number): void {
  const files = Object.keys(plan.file_checksums);
  checkFileCount(files.length, limit);
  for (const file of new Set([
    ...files,
    ...Object.keys(plan.result_checksums),
    ...documentChangesOf(plan.edits).flatMap(pathsOf),
  ])) {
    checkEditable(file);
    if (Object.hasOwn(plan.file_checksums, file) !== Object.hasOwn(plan.result_checksums, file)) {
      throw inconsistentPlan(plan, `${file} is in only one of file_checksums and result_checksums`);
    }
  }
}

function checkVerification({ plan_id, verification }: Plan, { force, requireVerified }: TrialOptions): string[] {
  const { status, new_errors, unchecked = [] } = verification;
  if (status === "passed") return [];
  const errors = new_errors.map(({ path, line, message }) => (path ? `${path}:${line ?? 1} ${message}` : message));
  const problem = {
    failed: `failed verification (${listSome(errors, 3)})`,
    skipped: "was not verified",
    partial: `was only partly verified (${listSome(unchecked)})`,
  }[status];
  if (!requireVerified && (force || status === "partial")) return [`The plan ${problem}.`];
  const remedy = requireVerified
    ? "Only a fully verified plan may be applied here."
    : `${status === "failed" ? "Mend the cause" : "Plan again with verify"}, or apply it with force.`;
  throw new MortiseError("E_VERIFICATION_FAILED", `Plan ${plan_id} ${problem}. ${remedy}`, { plan_id, verification });
}
