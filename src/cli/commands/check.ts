import { type Command, Option } from "commander";
import type { Plan } from "../../plan/schema.js";
import { gapsOf, otherWarningsOf } from "../../review/doubts.js";
import { inlineText, markdownOf } from "../../review/markdown.js";
import { printable } from "../../review/printable.js";
import { reviewOf } from "../../review/review.js";
import { verificationLines, warningLines } from "../../review/terminal.js";
import { type CheckOptions, type CheckReport, checkPlan } from "../../tools/plans/check.js";
import { errorBody } from "../../tools/session/error-body.js";
import { perform } from "../action.js";
import { validationText } from "../apply-text.js";
import { nonEmpty } from "../flag-values.js";
import { addToJobSummary, annotations, failureAnnotations, failureMarkdown } from "../github.js";
import type { Invocation } from "../invocation.js";
import { type Colors, EXIT } from "../output.js";
import { PLAN_ARGUMENT, readPlan, sourceOf } from "../plan-files.js";
import { addValidationFlags, type ValidationFlags, validationOf } from "../validation-flags.js";

interface CheckFlags extends ValidationFlags, Omit<CheckOptions, "validation"> {
  format?: "text" | "github";
}

type Checked = CheckReport & { plan: Plan };

export function defineCheck(command: Command): void {
  command
    .description(
      "Checks that a plan is intact and fresh, and that its steps give the same edits and verify here. A validation runs on the changed tree, which is then restored.",
    )
    .argument("<plan>", PLAN_ARGUMENT);
  addValidationFlags(command)
    .option("--applied", "ask instead whether the tree is the plan's result")
    .option("--expect-id <id>", "refuse any plan but the one with this whole id", nonEmpty)
    .addOption(new Option("--require-verified", "refuse a plan that is only partly verified here").conflicts("applied"))
    .addOption(
      new Option("-f, --format <name>", "github adds annotations and a job summary").choices(["text", "github"]),
    )
    .addHelpText("after", '\nExample:\n  mortise check plan.json --validate "npm test" --format github')
    .action((given: string, flags: CheckFlags) =>
      perform(command, async (invocation) => {
        const check = async (): Promise<Checked> => {
          const plan = await readPlan(invocation, given);
          const options = { ...flags, validation: validationOf(flags) };
          return { plan, ...(await invocation.run((context) => checkPlan(context, plan, options))) };
        };
        const checked = await (flags.format === "github" ? reportedToGithub(invocation, given, check) : check());
        invocation.output.result(resultOf(checked), (colors) => checkText(checked, colors));
        return EXIT.done;
      }),
    );
}

function resultOf({ plan, replanned, validation, kept_files }: Checked): object {
  const { description, verification, warnings } = replanned ?? plan;
  const findings = replanned && { verification, warnings };
  return {
    success: true,
    plan_id: plan.plan_id,
    description,
    applied: !replanned,
    ...findings,
    validation,
    kept_files,
  };
}

/** What a plan says of itself is not repeated: the description and the findings are those made here. */
function checkText({ plan, replanned, validation }: Checked, colors: Colors): string {
  const passed = colors.bold(colors.green("Check passed:"));
  const lines = replanned
    ? [
        `${passed} ${printable(replanned.description)}`,
        `Plan ${plan.plan_id} is intact and fresh, and its steps give the same edits here.`,
        ...verificationLines(replanned, colors),
        ...warningLines(replanned, colors),
      ]
    : [`${passed} the tree is the result of plan ${plan.plan_id}.`];
  return [...lines, ...(validation ? [validationText(validation, colors)] : [])].join("\n");
}

async function reportedToGithub(
  invocation: Invocation,
  given: string,
  check: () => Promise<Checked>,
): Promise<Checked> {
  const { output, root } = invocation;
  // The runner reads commands from both streams, so stdout can stay pure JSON.
  const emit = (lines: string[]): void => (output.json ? output.note(lines.join("\n")) : output.text(lines.join("\n")));
  const checked = await check().catch((thrown: unknown) => {
    emit(failureAnnotations(errorBody(thrown), root));
    addToJobSummary(failureMarkdown(errorBody(thrown)));
    throw thrown;
  });
  const { plan, replanned, validation } = checked;
  const doubts = replanned ? [...gapsOf(replanned), ...otherWarningsOf(replanned)] : [];
  emit([
    ...annotations("notice", [{ code: "Mortise", message: `Plan ${plan.plan_id} passed its check.` }], root),
    ...annotations("warning", doubts, root),
  ]);
  const shown = { ...(replanned ?? plan), plan_id: plan.plan_id };
  const source = sourceOf(invocation, given);
  const review = await invocation.run(async ({ snapshot }) => markdownOf({ ...reviewOf(snapshot, shown), source }));
  const validated = validation
    ? `Validation passed: <code>${inlineText(validation.commands.join("; "))}</code>\n\n`
    : "";
  addToJobSummary(`## Mortise check passed\n\n${validated}${review}`);
  return checked;
}
