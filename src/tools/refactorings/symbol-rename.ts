import { z } from "zod";
import { describeTarget } from "../../analysis/navigation/places.js";
import { resolveTarget } from "../../refactor/resolve-target.js";
import { targetArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";
import { planAndApply, writeArguments } from "../definition/plan-and-apply.js";
import { listEdits } from "../definition/touched-files.js";
import { renamePlan } from "./rename-plan.js";

export const symbolRename = defineTool({
  name: "symbol_rename",
  title: "Rename a symbol",
  description: "Plans, verifies and applies a rename in one call. workspace_undo reverses it.",
  toolset: "direct",
  effect: "write",
  input: z.strictObject({
    ...targetArguments,
    newName: z.string(),
    keep_exported_name: renamePlan.input.shape.keep_exported_name,
    apply: z.boolean().default(true).describe("False only plans."),
    ...writeArguments,
  }),
  async run(args, context) {
    const { newName, apply: _apply, dry_run: _dryRun, ...shared } = args;
    const symbol = describeTarget(await resolveTarget(context, args));
    const step = renamePlan.toStep(renamePlan.input.parse({ ...shared, new_name: newName }));
    const { plan, result } = await planAndApply(context, [step], args);
    const edits = listEdits(plan, context.workspace.root);
    const files_modified = edits.changes.map(({ file }) => file);
    return { ...result, symbol, newName, symbols_renamed: edits.totalEdits, files_modified, ...edits };
  },
});
