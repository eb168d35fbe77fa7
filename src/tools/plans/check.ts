import { assertExpectedId } from "../../apply/admission.js";
import {
  type ApplyResult,
  describeEdits,
  tryPlan,
  type ValidationRequest,
  type ValidationResult,
} from "../../apply/index.js";
import { findMismatches, findStaleness, stalePlanError } from "../../plan/freshness.js";
import type { Plan } from "../../plan/schema.js";
import { differenceOf } from "../../review/difference.js";
import { describePlace, standingOf } from "../../review/review.js";
import { MortiseError } from "../../workspace/errors.js";
import { listSome } from "../../workspace/wording.js";
import type { ToolContext } from "../definition/define.js";
import { replan } from "./steps.js";

export interface CheckOptions {
  /** Asks only whether the tree is the plan's result. */
  applied?: boolean | undefined;
  /** Runs on the changed tree, which is then restored. */
  validation?: ValidationRequest | undefined;
  expectId?: string | undefined;
  /** Refuses a `partial` verification. */
  requireVerified?: boolean | undefined;
}

export interface CheckReport {
  /** The plan as it was made again here. With `applied` nothing is planned, so there is none. */
  replanned: Plan | undefined;
  validation: ValidationResult | undefined;
  kept_files: ApplyResult["kept_files"];
}

/** Believes nothing that a plan says of itself: its steps must give its edits here, and pass the checks here. */
export async function checkPlan(context: ToolContext, plan: Plan, options: CheckOptions = {}): Promise<CheckReport> {
  const { applied, validation, expectId, requireVerified } = options;
  assertExpectedId(plan, expectId);
  if (applied) assertApplied(context, plan);
  const replanned = applied ? undefined : await reproduce(context, plan);
  if (replanned) assertVerified(replanned, requireVerified);
  const trial = validation && (await tryPlan(context, replanned ?? plan, { validation, force: applied }));
  if (trial?.kept_files) context.task.notify(describeEdits(trial.kept_files));
  return { replanned, validation: trial?.validation, kept_files: trial?.kept_files };
}

function assertApplied({ snapshot }: ToolContext, { plan_id, result_checksums }: Plan): void {
  const changed_files = findMismatches(snapshot, result_checksums).map(({ path }) => path);
  if (changed_files.length === 0) return;
  const message = `The tree is not the result of plan ${plan_id}: it differs in ${listSome(changed_files)}. Apply the plan, or review those files.`;
  throw new MortiseError("E_STALE_PLAN", message, { plan_id, changed_files });
}

async function reproduce(context: ToolContext, plan: Plan): Promise<Plan> {
  const breaches = findStaleness(context.snapshot, plan);
  if (breaches.length > 0 && standingOf(context.snapshot, plan).state === "applied") {
    const message = `Plan ${plan.plan_id} is already applied here. Check it with --applied, or on the tree from before.`;
    throw new MortiseError("E_STALE_PLAN", message, {
      ...stalePlanError(plan, breaches).details,
      already_applied: true,
    });
  }
  if (breaches.length > 0) throw stalePlanError(plan, breaches);
  const replanned = await replan(context, plan);
  const difference = differenceOf(plan, replanned);
  if (difference.same_edits) return replanned;
  const changed_files = [...difference.files_changed, ...difference.files_added, ...difference.files_dropped];
  const where = changed_files.length > 0 ? `, in ${listSome(changed_files)}` : "";
  // Only plans from before gaps were searched for lack the list of them.
  const cause =
    plan.verification.gaps === undefined
      ? "An earlier version of Mortise made it, and today's follows more uses, such as those in templates and docs."
      : "It was altered, or made with another version, config or tree.";
  throw new MortiseError(
    "E_INVALID_PLAN",
    `The steps of plan ${plan.plan_id} give other edits here than it holds${where}. ${cause} See "mortise replan".`,
    { plan_id: plan.plan_id, changed_files, difference },
  );
}

function assertVerified({ verification }: Plan, isRequired = false): void {
  const { status, new_errors, unchecked = [] } = verification;
  if (status === "passed" || (status === "partial" && !isRequired)) return;
  const reasons = [...new_errors.map((error) => `${describePlace(error)} ${error.message}`.trim()), ...unchecked];
  const message = `The plan's verification is ${status} here: ${listSome(reasons, 3)}`;
  throw new MortiseError("E_VERIFICATION_FAILED", message, { status, new_errors, unchecked });
}
