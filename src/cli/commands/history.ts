import type { Command } from "commander";
import { listHistory, type RecoveryOptions, type RecoveryResult, recover, undoPlan } from "../../apply/index.js";
import { printable } from "../../review/printable.js";
import type { PlanListing } from "../../tools/plans/plan-show.js";
import { count } from "../../workspace/wording.js";
import { perform } from "../action.js";
import { applyText, shortId } from "../apply-text.js";
import { nonEmpty } from "../flag-values.js";
import { type Colors, EXIT } from "../output.js";

export function definePlans(command: Command): void {
  command.description("Lists the stored plans, newest first.").action(() =>
    perform(command, async (invocation) => {
      const listing = await invocation.call<PlanListing>("plan_show", {});
      invocation.output.result(listing, (colors) => {
        const lines = listing.plans.map(({ plan_id, saved_at, status, description }) =>
          entryLine(plan_id, saved_at, `${status.padEnd(7)}  ${description}`, colors),
        );
        return lines.join("\n") || "No plans are stored.";
      });
      return EXIT.done;
    }),
  );
}

export function defineHistory(command: Command): void {
  command.description("Lists the applies that can be undone, newest first.").action(() =>
    perform(command, async (invocation) => {
      const history = await invocation.run(async ({ workspace }) => listHistory(workspace));
      invocation.output.result({ history, total: history.length }, (colors) => {
        const lines = history.map(({ plan_id, applied_at, description }) =>
          entryLine(plan_id, applied_at, description, colors),
        );
        return lines.join("\n") || "There is no apply to undo.";
      });
      return EXIT.done;
    }),
  );
}

export function defineUndo(command: Command): void {
  command
    .description("Restores every byte that an apply changed. Refuses if those files have changed since.")
    .argument("[plan]", "a plan id or the start of one (default: the latest apply)", nonEmpty)
    .option("--dry-run", "make every check, and write nothing")
    .option("--force", "undo although other files now use the new name or folder")
    .action((planId: string | undefined, { dryRun, force }: { dryRun?: boolean; force?: boolean }) =>
      perform(command, async (invocation) => {
        const result = await invocation.run((context) => undoPlan(context, { planId, dryRun, force }));
        invocation.output.result(result, (colors) => applyText(result, "undo", colors));
        return EXIT.done;
      }),
    );
}

export function defineRecover(command: Command): void {
  command
    .description("Rolls back an apply that was interrupted. Every other command does this first by itself.")
    .option("--force", "break another host's lock, set aside a damaged journal, and revert files committed since")
    .option("--keep", "keep the files as they are, and set the journal aside")
    .action(({ force, keep }: RecoveryOptions) =>
      perform(command, async (invocation) => {
        const result = await invocation.run(({ workspace, task }) => recover(workspace, { force, keep }, task), {
          recover: false,
        });
        invocation.output.result(result, () => recoveryText(result));
        return EXIT.done;
      }),
    );
}

function recoveryText(result: RecoveryResult): string {
  const { recovered, plan_id = "", restored_files, unusable_journal, kept_journal } = result;
  if (kept_journal) return `The files stay as they are. The journal was set aside as ${printable(kept_journal)}.`;
  if (unusable_journal) return `The journal could not be used, and was set aside as ${printable(unusable_journal)}.`;
  if (!recovered) return "No apply was interrupted.";
  const headline = `Rolled back plan ${printable(shortId(plan_id))}, restoring ${count(restored_files.length, "file")}.`;
  return [headline, ...restored_files.map((file) => `  ${printable(file)}`)].join("\n");
}

function entryLine(id: string, time: string, text: string, colors: Colors): string {
  // This locale writes local time as 2026-12-25 14:03:00.
  const when = new Date(time).toLocaleString("sv-SE");
  return `${colors.yellow(printable(shortId(id)))}  ${colors.dim(when)}  ${printable(text)}`;
}
