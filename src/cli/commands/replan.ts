import type { Command } from "commander";
import { differenceOf, type PlanDifference } from "../../review/difference.js";
import { printable } from "../../review/printable.js";
import { replan } from "../../tools/plans/steps.js";
import { listSome } from "../../workspace/wording.js";
import { perform } from "../action.js";
import { shortId } from "../apply-text.js";
import { PLAN_ARGUMENT, readPlan } from "../plan-files.js";
import { addOutcomeFlags, checkOutcomeFlags, conclude, type OutcomeFlags } from "../plan-outcome.js";

const FILES_LISTED = 20;

export function defineReplan(command: Command): void {
  command
    .description("Plans a plan's steps again on the tree as it is now, and shows how the new plan differs.")
    .argument("<plan>", PLAN_ARGUMENT)
    .addHelpText("after", "\nExample:\n  mortise replan plan.json --out plan.json");
  addOutcomeFlags(command);
  command.action((given: string, flags: OutcomeFlags) =>
    perform(command, async (invocation) => {
      checkOutcomeFlags(flags);
      const old = await readPlan(invocation, given);
      const plan = await invocation.run((context) => replan(context, old));
      const difference = differenceOf(old, plan);
      if (!invocation.output.json) invocation.output.text(`${differenceText(old.plan_id, difference)}\n\n`);
      return conclude(invocation, plan, flags, {
        plan_id: plan.plan_id,
        replanned_from: old.plan_id,
        difference,
        plan,
      });
    }),
  );
}

function differenceText(oldId: string, difference: PlanDifference): string {
  const { same_edits, files_added, files_dropped, files_changed, total_edits, verification } = difference;
  const files = (label: string, paths: string[]): string | false =>
    paths.length > 0 && `${label}: ${printable(listSome(paths, FILES_LISTED))}`;
  const edits = [
    files("now also touches", files_added),
    files("no longer touches", files_dropped),
    files("has other edits in", files_changed),
    total_edits.before !== total_edits.after && `edits: ${total_edits.before} before, ${total_edits.after} now`,
  ].filter(Boolean);
  const lines = [
    edits.length === 0 && (same_edits ? "the same edits" : "the same replacements, in files that have changed"),
    ...edits,
    verification.before !== verification.after &&
      `verification: ${verification.before} before, ${verification.after} now`,
  ];
  return [`Compared with plan ${shortId(oldId)}:`, ...lines.filter(Boolean).map((line) => `  ${line}`)].join("\n");
}
