import { createInterface } from "node:readline";
import type { Command } from "commander";
import { type ApplyOptions, applyPlan } from "../../apply/index.js";
import type { Plan } from "../../plan/schema.js";
import { MortiseError } from "../../workspace/errors.js";
import { perform } from "../action.js";
import { applyText } from "../apply-text.js";
import { nonEmpty } from "../flag-values.js";
import type { Invocation } from "../invocation.js";
import { colorsFor, EXIT } from "../output.js";
import { PLAN_ARGUMENT, readPlan } from "../plan-files.js";
import { addValidationFlags, type ValidationFlags, validationOf } from "../validation-flags.js";

interface ApplyFlags extends ValidationFlags, Omit<ApplyOptions, "validation" | "allowCommands"> {
  yes?: boolean;
}

export function defineApply(command: Command): void {
  command
    .description("Writes a plan, all of it or none. On a terminal it shows the summary and asks first.")
    .argument("<plan>", PLAN_ARGUMENT);
  addValidationFlags(command)
    .option("--dry-run", "make every check, and write nothing")
    .option("-y, --yes", "do not ask")
    .option("--expect-id <id>", "refuse any plan but the one with this whole id", nonEmpty)
    .option("--require-verified", "refuse a plan that was only partly verified")
    .option("--force", "accept a plan that failed or skipped its verification")
    .option("--no-validate-checksums", "edit a changed file, if each replaced text is still in place")
    .option("--no-rollback-on-error", "keep the change when the validation fails")
    .addHelpText("after", '\nExample:\n  mortise apply plan.json --validate "npm test"')
    .action((given: string, flags: ApplyFlags) =>
      perform(command, async (invocation) => {
        const plan = await readPlan(invocation, given);
        const options = { ...flags, validation: validationOf(flags) };
        const asks = process.stdin.isTTY && process.stderr.isTTY && given !== "-" && !flags.yes && !flags.dryRun;
        if (asks) await confirm(invocation, plan, options);
        const result = await invocation.run((context) => applyPlan(context, plan, options));
        invocation.output.result(result, (colors) => applyText(result, "apply", colors));
        return EXIT.done;
      }),
    );
}

/** No lock is held while a person thinks. The apply that follows checks everything again. */
async function confirm(invocation: Invocation, plan: Plan, options: ApplyOptions): Promise<void> {
  const rehearsal = await invocation.run((context) => applyPlan(context, plan, { ...options, dryRun: true }));
  if (rehearsal.already_applied || rehearsal.applied_files.length === 0) return;
  const [{ reviewOf }, { summaryText }] = await Promise.all([
    import("../../review/review.js"),
    import("../../review/terminal.js"),
  ]);
  const colors = colorsFor(process.stderr);
  invocation.output.note(await invocation.run(async ({ snapshot }) => summaryText(reviewOf(snapshot, plan), colors)));
  const answer = await ask("\nApply this plan? [y/N] ", invocation.task.signal);
  if (!/^\s*y(es)?\s*$/i.test(answer)) throw new MortiseError("E_CANCELLED", "Not applied. Nothing was changed.");
}

/** Ctrl-C and Ctrl-D give an empty answer. */
async function ask(question: string, signal: AbortSignal | undefined): Promise<string> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin, terminal: false, ...(signal && { signal }) });
  const answer = await new Promise<string>((resolve) => lines.once("line", resolve).once("close", () => resolve("")));
  lines.close();
  return answer;
}
