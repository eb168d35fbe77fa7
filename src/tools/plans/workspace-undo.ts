import { z } from "zod";
import { undoPlan } from "../../apply/index.js";
import { idleVerify, safetyArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";

export const workspaceUndo = defineTool({
  name: "workspace_undo",
  title: "Undo an apply",
  description: "Restores every byte that an apply changed. Refuses if those files have changed since.",
  toolset: "core",
  effect: "write",
  input: z.strictObject({
    plan_id: z.string().min(1).optional().describe("Default: the latest apply."),
    dry_run: z.boolean().default(false),
    verify: idleVerify,
    force: safetyArguments.force.describe("Even if other files now use the new name."),
  }),
  async run(args, context) {
    return undoPlan(context, { planId: args.plan_id, dryRun: args.dry_run, force: args.force });
  },
});
