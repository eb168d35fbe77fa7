import { type Command, Option } from "commander";
import { type AnalysisRequest, type AnalysisResult, analyze } from "../../analysis/findings/analyze.js";
import {
  CATEGORIES,
  type Category,
  FINDING_SEVERITIES,
  type FindingSeverity,
  isAtLeast,
  KINDS,
} from "../../analysis/findings/catalog.js";
import { safeCallsOf } from "../../analysis/findings/safe-calls.js";
import { dotOf, mermaidOf } from "../../analysis/formats/graph.js";
import { sarifOf } from "../../analysis/formats/sarif.js";
import type { Context } from "../../languages/api/language.js";
import { printable } from "../../review/printable.js";
import { type AnalyzeArguments, analysisRequest, analyzeTool } from "../../tools/analysis/analyze.js";
import { parseArguments } from "../../tools/session/normalize.js";
import { VERSION } from "../../tools/version.js";
import { count } from "../../workspace/wording.js";
import { asUsage, perform, UsageError } from "../action.js";
import { nonEmpty } from "../flag-values.js";
import type { Invocation } from "../invocation.js";
import { EXIT } from "../output.js";
import { entryAt } from "../subject.js";
import { addToolFlags } from "../tool-flags.js";
import { findingsText } from "./analyze-text.js";

const USAGE = "[category] [kind] [path]";
const FORMATS = ["table", "json", "sarif", "mermaid", "dot"] as const;
const DRAWINGS = { mermaid: mermaidOf, dot: dotOf };

const HELP = `
Categories, and their kinds:
${CATEGORIES.map((category) => `  ${category.padEnd(14)} ${KINDS[category].join(", ")}`).join("\n")}

Examples:
  mortise analyze quality complexity src
  mortise analyze dead_code --out clean-up.json
  mortise analyze dependencies --format mermaid
  mortise analyze quality --changed-since origin/main --fail-on medium --format sarif`;

interface Flags {
  format: (typeof FORMATS)[number];
  failOn?: FindingSeverity;
  changedSince?: string;
  out?: string;
}

export function defineAnalyze(command: Command): void {
  command
    .description("Lists findings, worst first. The category is quality, unless you name another or one of its kinds.")
    .usage(`${USAGE} [options]`)
    .argument("[words...]")
    .addOption(new Option("--format <name>", "how to print the findings").choices(FORMATS).default("table"))
    .addOption(
      new Option("--fail-on <severity>", "exit with 3 if any is at least this severe").choices(FINDING_SEVERITIES),
    )
    .option("--changed-since <ref>", "list only what is new or worse since that git commit", nonEmpty)
    .option("-o, --out <file>", "save the safe suggestions as one plan", nonEmpty)
    .addHelpText("after", HELP);
  const readFlags = addToolFlags(command, analyzeTool);
  command.action((words: string[], flags: Flags) =>
    perform(
      command,
      async (invocation) => {
        const given = argumentsOf(invocation, words, readFlags(), flags);
        const args = asUsage(() => parseArguments({ tool: analyzeTool }, given).args) as AnalyzeArguments;
        // Only a table is read a page at a time.
        if (given.limit === undefined && !["table", "json"].includes(flags.format))
          args.limit = Number.POSITIVE_INFINITY;
        return invocation.run((context) => report(invocation, context, args, flags));
      },
      { json: flags.format === "json" },
    ),
  );
}

function argumentsOf(
  invocation: Invocation,
  words: readonly string[],
  named: Record<string, unknown>,
  { format, out }: Flags,
): Record<string, unknown> {
  const rest = [...words];
  const take = <Name extends string>(names: readonly Name[]): Name | undefined => {
    const name = names.find((each) => each === rest[0]?.replaceAll("-", "_"));
    if (name) rest.shift();
    return name;
  };
  const isDrawing = format in DRAWINGS;
  // `analyze examples` means the folder, where there is one.
  const maybeKind = rest[0] && !entryAt(invocation, invocation.path(rest[0])) ? rest[0] : undefined;
  const category =
    named.category === undefined
      ? (take(CATEGORIES) ?? (isDrawing ? "dependencies" : categoryOfKind(named.kind ?? maybeKind)))
      : String(named.category).replaceAll("-", "_");
  const kinds = KINDS[CATEGORIES.find((each) => each === category) ?? "quality"];
  const kind = named.kind ?? take(kinds) ?? (isDrawing ? "graph" : undefined);
  const [path = named.path, ...extra] = rest;
  if (extra.length > 0 || (rest.length > 0 && named.path !== undefined))
    throw new UsageError(
      `${rest[0]} is no category, nor a kind of ${category}, and there can be only one path. Usage: mortise analyze ${USAGE}`,
    );
  if (isDrawing && (category !== "dependencies" || (kind !== "graph" && kind !== "circular")))
    throw new UsageError(`--format ${format} draws "dependencies graph" or "dependencies circular".`);
  if (out === "-") throw new UsageError("--out takes a file.");
  return { ...named, category, kind, path: typeof path === "string" ? invocation.path(path) : undefined };
}

/** `analyze circular` needs no category, since only one has that kind. */
function categoryOfKind(word: unknown): Category {
  const [only = "quality", other] = CATEGORIES.filter((each) => KINDS[each].some((kind) => kind === word));
  if (other) throw new UsageError(`${word} is a kind of ${only} and of ${other}. Name the category first.`);
  return only;
}

async function report(invocation: Invocation, context: Context, args: AnalyzeArguments, flags: Flags): Promise<number> {
  const { failOn, changedSince, out } = flags;
  const request = await analysisRequest(context, args).catch((error: unknown) =>
    asUsage(() => {
      throw error;
    }),
  );
  if (changedSince !== undefined)
    request.baseline = (await import("../../analysis/findings/baseline.js")).baselineAt(context, changedSince);
  const result = await analyze(context, {
    ...request,
    includeSuggestions: request.includeSuggestions && !(flags.format in DRAWINGS),
  });
  print(invocation, result, flags);

  if (out !== undefined) {
    const isWhole = !result.summary.has_more && request.offset === 0 && request.includeSuggestions;
    const whole = { ...request, limit: Number.POSITIVE_INFINITY, offset: 0, includeSuggestions: true };
    if (!(await savePlan(invocation, context, isWhole ? result : await analyze(context, whole), out)))
      return EXIT.failed;
  }
  return failOn !== undefined && (await reaches(context, request, result, failOn)) ? EXIT.gate : EXIT.done;
}

function print(invocation: Invocation, result: AnalysisResult, { format }: Flags): void {
  const { output, root } = invocation;
  if (format === "sarif") output.result(sarifOf(result, root, VERSION));
  else if (format === "mermaid" || format === "dot") output.text(DRAWINGS[format](result.findings));
  else output.result(result, (colors) => findingsText(result, invocation, colors));
  if (output.json) return;
  for (const warning of result.warnings ?? []) output.note(printable(`warning: ${warning}`));
  if (result.summary.has_more)
    output.note(`This is one page of ${result.summary.total_findings}. Use --limit and --offset for the rest.`);
}

/** The worst finding decides, whatever --severity-filter and --offset hid. */
async function reaches(
  context: Context,
  request: AnalysisRequest,
  shown: AnalysisResult,
  least: FindingSeverity,
): Promise<boolean> {
  const mayHide = request.offset > 0 || !isAtLeast(least, request.leastSeverity);
  const [worst] = (
    mayHide
      ? await analyze(context, { ...request, offset: 0, limit: 1, leastSeverity: "low", includeSuggestions: false })
      : shown
  ).findings;
  return worst !== undefined && !worst.informational && isAtLeast(worst.severity, least);
}

/** Gives false for a plan that failed its checks. */
async function savePlan(
  { output }: Invocation,
  context: Context,
  { findings }: AnalysisResult,
  file: string,
): Promise<boolean> {
  const steps = safeCallsOf(findings).map((call) => ({ tool: call.command, args: call.arguments }));
  if (steps.length === 0) {
    output.note(`No suggestion is marked safe, so ${printable(file)} was not written.`);
    return true;
  }
  const [{ planSteps }, { planJson, writeOutput }] = await Promise.all([
    import("../../tools/plans/steps.js"),
    import("../plan-files.js"),
  ]);
  const plan = await planSteps(context, steps, { verify: true, refusal: "E_INTERNAL" });
  writeOutput(file, planJson(plan));
  const { status } = plan.verification;
  output.note(
    `Saved ${count(steps.length, "safe step")} in ${count(plan.summary.affected_files, "file")} as ${printable(file)} (verification: ${status}). Review it with: mortise show ${printable(file)}`,
  );
  return status !== "failed";
}
