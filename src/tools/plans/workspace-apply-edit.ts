import { z } from "zod";
import { applyPlan } from "../../apply/index.js";
import { parsePlan } from "../../plan/identity.js";
import { checkPlanSize } from "../../plan/limits.js";
import type { Plan } from "../../plan/schema.js";
import { loadPlan } from "../../plan/store.js";
import { MAX_TIMEOUT_SECONDS } from "../../workspace/config.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Workspace } from "../../workspace/workspace.js";
import { idleVerify, safetyArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";

export const workspaceApplyEdit = defineTool({
  name: "workspace_apply_edit",
  title: "Apply a plan",
  description:
    "Writes a plan, all of it or none. Refuses a stale, failed or unverified one. Rolls back if the validation fails. workspace_undo reverses it.",
  toolset: "core",
  effect: "write",
  input: z.strictObject({
    plan_id: z.string().min(1).optional(),
    plan: z.record(z.string(), z.unknown()).optional().describe("A whole plan or its digest, in place of plan_id."),
    dry_run: z.boolean().default(false),
    validate_checksums: z.boolean().default(true),
    rollback_on_error: z.boolean().default(true),
    validation: z
      .strictObject({
        command: z.string().min(1).optional(),
        name: z.string().min(1).optional(),
        timeout_seconds: z.number().positive().max(MAX_TIMEOUT_SECONDS).optional(),
      })
      .optional()
      .describe("A shell command, or the name of one in the config, to run on the result. Time-out: 60 s."),
    verify: idleVerify,
    force: safetyArguments.force,
  }),
  async run(args, context) {
    return applyPlan(context, choosePlan(context.workspace, args.plan_id, args.plan), {
      dryRun: args.dry_run,
      validateChecksums: args.validate_checksums,
      rollbackOnError: args.rollback_on_error,
      validation: args.validation,
      force: args.force,
      allowCommands: context.policy.allowCommands,
    });
  },
});

function choosePlan(workspace: Workspace, id: string | undefined, given: Record<string, unknown> | undefined): Plan {
  if (given === undefined) {
    if (id !== undefined) return loadPlan(workspace, id);
    throw new MortiseError("E_INVALID_ARGUMENT", "No plan was named. Give plan_id, or the plan itself as plan.");
  }
  checkPlanSize(Buffer.byteLength(JSON.stringify(given)), workspace.config.limits.max_plan_bytes);
  const digestId = "edits" in given ? undefined : given.plan_id;
  const plan = typeof digestId === "string" ? loadPlan(workspace, digestId) : parsePlan(given);
  if (id !== undefined && !plan.plan_id.startsWith(id)) {
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `plan_id is ${id}, but plan is ${plan.plan_id}. Give only one of them.`,
    );
  }
  return plan;
}
