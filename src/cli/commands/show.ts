import { type Command, Option } from "commander";
import picocolors from "picocolors";
import type { Plan } from "../../plan/schema.js";
import { htmlOf } from "../../review/html/page.js";
import { markdownOf } from "../../review/markdown.js";
import { patchOf } from "../../review/patch.js";
import { type Review, reviewOf } from "../../review/review.js";
import { nextStepText, reviewText } from "../../review/terminal.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { perform } from "../action.js";
import { nonEmpty } from "../flag-values.js";
import { type Colors, EXIT } from "../output.js";
import { PLAN_ARGUMENT, planJson, readPlan, sourceOf, writeOutput } from "../plan-files.js";

interface Showing {
  disk: Snapshot;
  plan: Plan;
  /** The file that the plan was read from. */
  source: string | undefined;
  colors: Colors;
  isFull: boolean | undefined;
}

const reviewFor = ({ disk, plan, source }: Showing): Review => ({ ...reviewOf(disk, plan), source });

const FORMATS = {
  diff(showing) {
    const { colors, isFull } = showing;
    const review = reviewFor(showing);
    const text = reviewText(review, colors, { maxNotes: Number.POSITIVE_INFINITY, isFull });
    return `${text}\n\n${nextStepText(review, colors)}\n`;
  },
  patch: ({ disk, plan }) => patchOf(disk, plan),
  markdown: (showing) => markdownOf(reviewFor(showing)),
  html: (showing) => htmlOf(reviewFor(showing)),
  json: ({ plan }) => planJson(plan),
} satisfies Record<string, (showing: Showing) => string | Buffer>;

interface ShowFlags {
  format?: keyof typeof FORMATS;
  out?: string;
  full?: boolean;
}

export function defineShow(command: Command): void {
  command
    .description("Shows a plan: for a terminal, for git apply, as a pull-request comment, as one HTML page or as JSON.")
    .argument("<plan>", PLAN_ARGUMENT)
    .addOption(new Option("-f, --format <name>", "how to show it; diff by default").choices(Object.keys(FORMATS)))
    .option("-o, --out <file>", "write to a file, and not to stdout", nonEmpty)
    .option("--full", "in a diff, fold neither mechanical edits nor moved lines")
    .addHelpText("after", "\nExample:\n  mortise show plan.json --format html --out plan.html")
    .action((given: string, { format, out, full }: ShowFlags) =>
      perform(command, async (invocation) => {
        const { output } = invocation;
        const plan = await readPlan(invocation, given);
        const render = FORMATS[format ?? (output.json ? "json" : "diff")];
        const colors = out ? picocolors.createColors(false) : output.colors;
        const source = sourceOf(invocation, given);
        const shown = await invocation.run(async ({ snapshot: disk }) =>
          render({ disk, plan, source, colors, isFull: full }),
        );
        if (out) writeOutput(out, shown);
        else output.raw(shown);
        return EXIT.done;
      }),
    );
}
