import path from "node:path";
import { type Command, Option } from "commander";
import picocolors from "picocolors";
import { decodePlan } from "../../plan/store.js";
import {
  type Explanation,
  explanationHtml,
  explanationJson,
  explanationMarkdown,
  explanationText,
  hasResidual,
  headline,
  residualGroups,
  residualPatch,
} from "../../review/explanation.js";
import { printable } from "../../review/printable.js";
import { explainChanges } from "../../tools/plans/explain.js";
import { parseRecipe } from "../../tools/plans/recipe.js";
import type { ForeignStep } from "../../tools/plans/steps.js";
import { FileContent } from "../../workspace/file-content.js";
import { relativeToRoot } from "../../workspace/paths.js";
import { perform } from "../action.js";
import { nonEmpty } from "../flag-values.js";
import { addToJobSummary, annotations } from "../github.js";
import type { Invocation } from "../invocation.js";
import { type Colors, EXIT } from "../output.js";
import { findInput, readInput, readPlan, savedPlanLimit, writeOutput } from "../plan-files.js";

const FORMATS = {
  diff: (explanation, colors) => `${explanationText(explanation, colors)}\n`,
  patch: residualPatch,
  markdown: explanationMarkdown,
  html: explanationHtml,
  json: (explanation) => `${JSON.stringify(explanationJson(explanation))}\n`,
  github: (explanation) => `${githubLines(explanation).join("\n")}\n`,
} satisfies Record<string, (explanation: Explanation, colors: Colors) => string | Buffer>;

interface ReviewFlags {
  base: string;
  format?: keyof typeof FORMATS;
  out?: string;
  failOnChanges?: boolean;
}

export function defineReview(command: Command): void {
  command
    .description(
      "Proves which changes since a commit are refactorings, by planning them again there, and shows only the rest.",
    )
    .argument("[plans...]", "plan ids, plan files or recipes, in order; by default the applies in the history")
    .option("--base <ref>", "the commit or branch to compare the working tree with", nonEmpty, "HEAD")
    .addOption(new Option("-f, --format <name>", "how to show it; diff by default").choices(Object.keys(FORMATS)))
    .option("-o, --out <file>", "write to a file, and not to stdout", nonEmpty)
    .option("--fail-on-changes", "exit with status 3 if anything is left to read")
    .addHelpText(
      "after",
      "\nExamples:\n  mortise review\n  mortise review refactor.yaml --base origin/main --format github",
    )
    .action((given: string[], { base, format, out, failOnChanges }: ReviewFlags) =>
      perform(command, async (invocation) => {
        const { output, root } = invocation;
        const steps: ForeignStep[] = [];
        for (const each of given) steps.push(...(await stepsIn(invocation, each)));
        const except = given.flatMap(
          (each) => relativeToRoot(root, findInput(invocation, each) ?? path.dirname(root)) ?? [],
        );
        const colors = out ? picocolors.createColors(false) : output.colors;
        return invocation.run(async (context) => {
          const explanation = await explainChanges(context, {
            base,
            steps: given.length > 0 ? steps : undefined,
            except,
          });
          if (format === "github") addToJobSummary(explanationMarkdown(explanation));
          const shown = FORMATS[format ?? (output.json ? "json" : "diff")](explanation, colors);
          if (out) writeOutput(out, shown);
          else output.raw(shown);
          return failOnChanges && hasResidual(explanation) ? EXIT.gate : EXIT.done;
        });
      }),
    );
}

async function stepsIn(invocation: Invocation, given: string): Promise<readonly ForeignStep[]> {
  if (given !== "-" && !findInput(invocation, given)) return (await readPlan(invocation, given)).steps;
  const bytes = await readInput(invocation, given, await savedPlanLimit(invocation));
  const isPlan = /"plan_id"\s*:/.test(new FileContent(bytes).document?.text ?? "");
  return isPlan ? decodePlan(bytes, given).steps : parseRecipe(bytes, given);
}

function githubLines(explanation: Explanation): string[] {
  const { gaps, real } = explanation;
  const toRead = residualGroups(explanation).flatMap(({ kind, files }) =>
    files.map(({ path: file, change, changedLines: [first] }) => ({
      code: "Mortise",
      message:
        kind === "missed"
          ? "A refactoring changes this file, and the branch does not."
          : "This file has changes that no refactoring explains.",
      path: file,
      ...(first && change.kind !== "deleted" && { line: first.after }),
    })),
  );
  return [
    printable(headline(explanation)),
    ...annotations("warning", gaps, real.root),
    ...annotations("notice", toRead, real.root),
  ];
}
