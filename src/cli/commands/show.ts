import { type Command, Option } from "commander";
import picocolors from "picocolors";
import type { Plan } from "../../plan/schema.js";
import { htmlOf } from "../../review/html/page.js";
import { markdownOf } from "../../review/markdown.js";
import { patchOf } from "../../review/patch.js";
import { reviewOf } from "../../review/review.js";
import { reviewText } from "../../review/terminal.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { perform } from "../action.js";
import { nonEmpty } from "../flag-values.js";
import { type Colors, EXIT } from "../output.js";
import { PLAN_ARGUMENT, planJson, readPlan, writeOutput } from "../plan-files.js";

const FORMATS = {
  diff: (disk, plan, colors) => `${reviewText(reviewOf(disk, plan), colors, plan.warnings.length)}\n`,
  patch: patchOf,
  markdown: (disk, plan) => markdownOf(reviewOf(disk, plan)),
  html: (disk, plan) => htmlOf(reviewOf(disk, plan)),
  json: (_disk, plan) => planJson(plan),
} satisfies Record<string, (disk: Snapshot, plan: Plan, colors: Colors) => string | Buffer>;

export function defineShow(command: Command): void {
  command
    .description("Shows a plan: for a terminal, for git apply, as a pull-request comment, as one HTML page or as JSON.")
    .argument("<plan>", PLAN_ARGUMENT)
    .addOption(new Option("-f, --format <name>", "how to show it; diff by default").choices(Object.keys(FORMATS)))
    .option("-o, --out <file>", "write to a file, and not to stdout", nonEmpty)
    .addHelpText("after", "\nExample:\n  mortise show plan.json --format html --out plan.html")
    .action((given: string, { format, out }: { format?: keyof typeof FORMATS; out?: string }) =>
      perform(command, async (invocation) => {
        const { output } = invocation;
        const plan = await readPlan(invocation, given);
        const render = FORMATS[format ?? (output.json ? "json" : "diff")];
        const colors = out ? picocolors.createColors(false) : output.colors;
        const shown = await invocation.run(async ({ snapshot }) => render(snapshot, plan, colors));
        if (out) writeOutput(out, shown);
        else output.raw(shown);
        return EXIT.done;
      }),
    );
}
