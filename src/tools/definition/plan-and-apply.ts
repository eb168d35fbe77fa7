import { z } from "zod";
import { type ApplyResult, applyPlan } from "../../apply/index.js";
import type { Plan, PlanWarning } from "../../plan/schema.js";
import { makePlan, type StepRequest } from "../../refactor/pipeline.js";
import { safetyArguments } from "./arguments.js";
import type { ToolContext } from "./define.js";

/** For every tool that plans and applies in one call. */
export const writeArguments = { dry_run: z.boolean().default(false), ...safetyArguments };

export interface WriteOptions extends z.output<z.ZodObject<typeof writeArguments>> {
  /** False only plans. */
  apply?: boolean;
  /** For raw writes: new errors become warnings that do not stop the write. */
  despiteErrors?: boolean;
}

/** The fields that every such tool returns. */
export interface WriteResult extends Pick<Plan, "plan_id" | "description" | "verification"> {
  success: true;
  root: string;
  applied: boolean;
  dry_run: boolean;
  warnings: PlanWarning[];
  validation?: ApplyResult["validation"];
}

/** Plans some steps and hands the plan to apply, so that a direct write is checked and undone like any other. */
export async function planAndApply(
  context: ToolContext,
  steps: readonly StepRequest[],
  { dry_run, verify, force, apply = true, despiteErrors = false }: WriteOptions,
): Promise<{ plan: Plan; result: WriteResult }> {
  const plan = await makePlan(context, steps, { verify });
  const options = { dryRun: dry_run, force: force || despiteErrors, allowCommands: context.policy.allowCommands };
  const outcome = apply ? await applyPlan(context, plan, options) : undefined;
  const tolerated = despiteErrors ? plan.verification.new_errors : [];
  const result: WriteResult = {
    success: true,
    root: context.workspace.root,
    plan_id: plan.plan_id,
    description: plan.description,
    applied: apply && !dry_run,
    dry_run,
    verification: plan.verification,
    warnings: [...tolerated.map((error) => ({ ...error, code: "new_error" })), ...plan.warnings],
    ...(outcome?.validation && { validation: outcome.validation }),
  };
  return { plan, result };
}
