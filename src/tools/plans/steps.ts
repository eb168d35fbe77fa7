import type { Context } from "../../languages/api/language.js";
import type { Plan } from "../../plan/schema.js";
import { makePlan, type PlanOptions, type StepRequest } from "../../refactor/pipeline.js";
import { type ErrorName, MortiseError } from "../../workspace/errors.js";
import { findTool } from "../registry.js";
import { parseArguments } from "../session/normalize.js";

export const MAX_STEPS = 1000;

/** A step from a stored plan or a recipe, which may come from anyone. */
export interface ForeignStep {
  tool: string;
  args?: unknown;
  /** The line of a recipe that it starts on. */
  line?: number;
}

/** Plans steps as one plan. Only tools that can plan without acting are accepted, and an error names its step. */
export async function planSteps(
  context: Context,
  steps: readonly ForeignStep[],
  { refusal, ...options }: PlanOptions & { refusal: ErrorName },
): Promise<Plan> {
  const requests: StepRequest[] = [];
  for (const [index, step] of steps.entries()) {
    const explain = (error: MortiseError): MortiseError => inStep(error, step, index + 1);
    try {
      requests.push({ ...(await toRequest(step, refusal)), explain });
    } catch (error) {
      throw error instanceof MortiseError ? explain(error) : error;
    }
  }
  return makePlan(context, requests, options);
}

/** Plans a plan's steps again, verified, on the tree as it is now. */
export async function replan(context: Context, plan: Plan): Promise<Plan> {
  if (plan.steps.length === 0) {
    throw new MortiseError("E_INVALID_PLAN", `Plan ${plan.plan_id} records no steps, so it cannot be planned again.`);
  }
  return planSteps(context, plan.steps, { verify: true, refusal: "E_INVALID_PLAN" });
}

export async function toRequest(step: ForeignStep, refusal: ErrorName): Promise<StepRequest> {
  const callable = await findTool(step.tool).catch((error: unknown) => {
    throw error instanceof MortiseError ? new MortiseError(refusal, error.message, error.details) : error;
  });
  const { tool } = callable;
  if (!tool.toStep) {
    throw new MortiseError(refusal, `${tool.name} cannot be a step: steps are only ever planned. Use a *_plan tool.`);
  }
  const { args } = parseArguments(callable, step.args);
  if (args.base_plan_id !== undefined || args.verify === false || args.dry_run === true) {
    const reason = "each step builds on the one before, and they are verified together";
    throw new MortiseError(refusal, `A step takes none of base_plan_id, verify and dry_run: ${reason}. Leave it out.`);
  }
  return tool.toStep(args);
}

function inStep(error: MortiseError, { tool, line }: ForeignStep, number: number): MortiseError {
  const place = line === undefined ? tool : `${tool}, line ${line}`;
  const details = { ...error.details, step: number, ...(line !== undefined && { step_line: line }) };
  return new MortiseError(error.name, `Step ${number} (${place}): ${error.message}`, details, { cause: error });
}
