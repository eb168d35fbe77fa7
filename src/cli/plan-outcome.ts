import { type Command, Option } from "commander";
import { applyPlan } from "../apply/index.js";
import type { Plan } from "../plan/schema.js";
import { printable } from "../review/printable.js";
import { reviewOf } from "../review/review.js";
import { reviewText } from "../review/terminal.js";
import { UsageError } from "./action.js";
import { applyText, shortId } from "./apply-text.js";
import { nonEmpty } from "./flag-values.js";
import type { Invocation } from "./invocation.js";
import { EXIT } from "./output.js";
import { planJson, writeOutput } from "./plan-files.js";
import { addValidationFlags, type ValidationFlags, validationOf } from "./validation-flags.js";

export interface OutcomeFlags extends ValidationFlags {
  out?: string;
  apply?: boolean;
  force?: boolean;
  failOnChanges?: boolean;
}

/** The flags of every command that makes a plan. */
export function addOutcomeFlags(command: Command): void {
  command
    .optionsGroup("What to do with the plan:")
    .option("-o, --out <file>", "save it", nonEmpty)
    .option("--fail-on-changes", "exit with status 3 if it would change anything")
    .option("--apply", "apply it, without asking")
    // --apply never asks, but a script may pass --yes to every command.
    .addOption(new Option("-y, --yes").hideHelp());
  addValidationFlags(command);
}

export function checkOutcomeFlags(flags: OutcomeFlags): void {
  if (validationOf(flags) && !flags.apply) {
    throw new UsageError('A validation runs only with --apply. To run one and restore the tree, use "mortise check".');
  }
  if (flags.out === "-") throw new UsageError("--out takes a file. To print the plan, use --json.");
}

/** Shows, saves and applies a new plan, as the flags ask. `json` is what `--json` prints unless it is applied. */
export async function conclude(
  invocation: Invocation,
  plan: Plan,
  flags: OutcomeFlags,
  json: object = plan,
): Promise<number> {
  const { output } = invocation;
  const { status } = plan.verification;
  const hasChanges = plan.summary.affected_files > 0;
  if (!output.json) {
    const fresh = { state: "fresh" as const, breaches: [] };
    // A gate's log is all that its reader has.
    const isFull = flags.failOnChanges;
    output.text(
      await invocation.run(async ({ snapshot }) =>
        reviewText(reviewOf(snapshot, plan, fresh), output.colors, { isFull }),
      ),
    );
  }
  if (flags.out) writeOutput(flags.out, planJson(plan));

  if (flags.apply) {
    const options = { force: flags.force, validation: validationOf(flags) };
    const result = await invocation.run((context) => applyPlan(context, plan, options));
    output.result(result, (colors) => `\n${applyText(result, "apply", colors)}`);
  } else {
    output.result(json, () => (hasChanges ? `\n${nextStep(plan, flags.out)}` : ""));
    if (status === "failed") return EXIT.failed;
  }
  return flags.failOnChanges && hasChanges ? EXIT.gate : EXIT.done;
}

function nextStep({ plan_id, verification: { status } }: Plan, file: string | undefined): string {
  const id = shortId(plan_id);
  const saved = file === undefined ? "" : `Saved the plan as ${printable(file)}. `;
  if (status === "failed")
    return `${saved}The plan failed its checks. Mend it with a further step: --base-plan-id ${id}`;
  return `${saved}No source file has changed. Apply it with: mortise apply ${id}${status === "skipped" ? " --force" : ""}`;
}
