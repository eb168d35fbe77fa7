import { z } from "zod";
import type { Plan } from "../../plan/schema.js";
import { loadPlan } from "../../plan/store.js";
import { safetyArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";
import { MAX_STEPS, planSteps } from "./steps.js";

export const recipePlan = defineTool({
  name: "recipe_plan",
  title: "Plan several steps",
  description: "Plans several *_plan calls as one plan, each on the result of the one before.",
  toolset: "core",
  effect: "plan",
  returnsPlan: true,
  input: z.strictObject({
    steps: z
      .array(z.strictObject({ tool: z.string(), args: z.record(z.string(), z.unknown()).optional() }))
      .min(1)
      .max(MAX_STEPS),
    ...safetyArguments,
    base_plan_id: z.string().min(1).optional(),
  }),
  async run({ steps, verify, force, base_plan_id }, context): Promise<Plan> {
    const base = base_plan_id === undefined ? undefined : loadPlan(context.workspace, base_plan_id);
    const given = force ? steps.map(({ tool, args }) => ({ tool, args: { ...args, force } })) : steps;
    return planSteps(context, given, { verify, base, refusal: "E_INVALID_ARGUMENT" });
  },
});
