// Suggestions whose `refactor_call` is an extraction. Each is tried out before it is offered.

import type { Context } from "../../languages/api/language.js";
import { capabilityFor } from "../../languages/api/lookup.js";
import { holds } from "../../model/code-facts.js";
import type { Span } from "../../workspace/text-file.js";
import { count } from "../../workspace/wording.js";
import { type MeasuredFile, type MeasuredFunction, sum } from "../measures/functions.js";
import { advice, CONFIDENCE, type Suggestion } from "./finding.js";
import { measureWith, type Study } from "./study.js";
import { firstThatPasses, type Trial } from "./trial.js";

const CANDIDATES_TRIED = 6;
const LONGEST_RUN = 60;
const FEWEST_LINES = 3;
/** Moving nearly all of a function only moves the finding. Each part must pass, or be at most this share of it. */
const LARGEST_SHARE = 0.75;
const THRESHOLDS = {
  cognitive: "cognitive_complexity",
  cyclomatic: "cyclomatic_complexity",
  sloc: "function_length",
} as const;

export type Goal = keyof typeof THRESHOLDS;

/** Extracts the statements that split a function most evenly, by the measure that is too high. */
export async function suggestSplit(study: Study, measured: MeasuredFunction, goal: Goal): Promise<Suggestion[]> {
  const { path, qualifiedName } = measured;
  const { context } = study;
  const reader = await capabilityFor(context.workspace, path, "facts");
  const file = measureWith(reader, context, path);
  const largest = Math.max(study.thresholds[THRESHOLDS[goal]], measured[goal] * LARGEST_SHARE);
  const candidates = rankRuns(file, measured, reader.blocks(context, path), goal, largest);
  const namesakes = (all: readonly MeasuredFunction[]): MeasuredFunction[] =>
    all.filter((each) => each.qualifiedName === qualifiedName);
  const measureAfter = (after: Context): MeasuredFunction =>
    namesakes(measureWith(reader, after, path).functions)[namesakes(file.functions).indexOf(measured)] ?? measured;
  const name = freshName(study, path, partNameOf(measured, study.document(path).text));
  const trial = await firstThatPasses(
    study,
    mostDifferent(candidates).map((span) => ({ kind: "function", selection: { path, ...span }, name })),
    (after) => measureAfter(after)[goal] < measured[goal],
  );
  if (!trial) return adviseSplit(study, file, measured, goal);
  const then = measureAfter(trial.after);
  const { start, end } = trial.request.selection;
  const [first, last] = [start, end].map((offset) => study.document(path).lineAt(offset));
  const description = `Extract lines ${first} to ${last} into a function. ${name} is a placeholder.`;
  const impact = `Cognitive complexity ${measured.cognitive} to ${then.cognitive}, cyclomatic ${measured.cyclomatic} to ${then.cyclomatic}, length ${measured.sloc} to ${then.sloc} lines`;
  return [suggestionFrom(study, trial, description, impact)];
}

function adviseSplit(study: Study, file: MeasuredFile, measured: MeasuredFunction, goal: Goal): Promise<Suggestion[]> {
  const lineAt = (offset: number): number => study.document(file.path).lineAt(offset);
  const closure = file.functions.find((each) => holds(measured.body, each.start) && each.sloc * 2 > measured.sloc);
  const [costliest] = measured.branches.toSorted((a, b) => b.cognitive - a.cognitive);
  let hint = costliest ? ` The costliest branch is at line ${lineAt(costliest.offset)}.` : "";
  if (goal === "sloc" && closure) hint = ` Most of it is the closure at line ${lineAt(closure.start)}.`;
  const impact = `An even split leaves two functions of about ${Math.ceil(measured.sloc / 2)} lines`;
  return advice("split_function", `Split ${measured.qualifiedName} by hand.${hint}`, impact)();
}

export async function suggestConstant(
  study: Study,
  holder: MeasuredFunction,
  number: Span,
  repeats: number,
): Promise<Suggestion[]> {
  const { path } = holder;
  const value = study.textOf(path, number);
  const words = (holder.name ?? "value").replace(/(?<=\p{Ll})(?=\p{Lu})/gu, "_");
  const name = freshName(
    study,
    path,
    `${words}_${value}`
      .replace(/[^\p{L}\p{N}]+/gu, "_")
      .replace(/^[_\d]+|_$/g, "")
      .toUpperCase() || "VALUE",
  );
  const request = { kind: "constant", selection: { path, ...number }, name } as const;
  const impact = `Names 1 of ${count(repeats, "use")} of ${value} in this file`;
  const trial = await firstThatPasses(study, [request]);
  if (!trial) return advice("extract_constant", `Give ${value} a name.`, impact)();
  return [suggestionFrom(study, trial, `Give ${value} a name. ${name} is a placeholder.`, impact)];
}

function suggestionFrom(study: Study, { request }: Trial, description: string, impact: string): Suggestion {
  const { kind, selection, name } = request;
  const { path } = selection;
  return {
    action: `extract_${kind}`,
    description,
    estimated_impact: impact,
    safety: "requires_review",
    confidence: CONFIDENCE.proven,
    reversible: true,
    refactor_call: {
      command: "extract_plan",
      arguments: { kind, path, range: study.document(path).range(selection), name },
    },
  };
}

/** The stretches of statements that split it into parts no larger than `largest`, the most even first. */
function rankRuns(
  file: MeasuredFile,
  measured: MeasuredFunction,
  blocks: readonly Span[][],
  goal: Goal,
  largest: number,
): Span[] {
  const weigh = (span: Span): { removed: number; moved: number } => {
    const inside = measured.branches.filter(({ offset }) => holds(span, offset));
    const { sloc } = file.lines.count(span);
    if (goal !== "cognitive")
      return goal === "sloc"
        ? { removed: sloc - 1, moved: sloc + 2 }
        : { removed: inside.length, moved: inside.length + 1 };
    const depth = inside[0]?.depth ?? 0;
    return {
      removed: sum(inside, ({ cognitive }) => cognitive),
      moved: sum(inside, ({ cognitive }) => (cognitive > 1 ? cognitive - depth : cognitive)),
    };
  };
  const total = goal === "cyclomatic" ? measured.branches.length + 1 : measured[goal];
  const isOwn = ([first]: readonly Span[]): boolean =>
    first !== undefined &&
    holds(measured.body, first.start) &&
    !file.functions.some((each) => each.start > measured.start && holds(each.body, first.start));
  return blocks
    .filter(isOwn)
    .flatMap((statements) => runsOf(statements, (run) => file.lines.count(run).sloc > 0))
    .filter((span) => file.lines.count(span).sloc >= FEWEST_LINES)
    .map((span) => ({ span, ...weigh(span) }))
    .map(({ span, removed, moved }) => ({ span, worst: Math.max(total - removed, moved) }))
    .filter(({ worst }) => worst < total && worst <= largest)
    .sort((a, b) => a.worst - b.worst || a.span.end - a.span.start - (b.span.end - b.span.start))
    .map(({ span }) => span);
}

/** Each stretch of neighbouring statements. A docstring is none. */
function runsOf(all: readonly Span[], isCode: (statement: Span) => boolean): Span[] {
  const statements = all.filter(isCode);
  return statements.flatMap(({ start }, index) =>
    statements.slice(index, index + LONGEST_RUN).map(({ end }) => ({ start, end })),
  );
}

/** What stands in the way of one stretch, such as a `return`, is likely in those around it too. */
function mostDifferent(ranked: readonly Span[]): Span[] {
  const chosen: Span[] = [];
  for (const span of ranked) {
    if (chosen.length < CANDIDATES_TRIED && !chosen.some(({ start, end }) => span.start <= start && end <= span.end))
      chosen.push(span);
  }
  return chosen;
}

/** In snake case or camel case, as most names in the file are. */
function partNameOf({ name = "", kind }: MeasuredFunction, text: string): string {
  const base =
    kind !== "Constructor" && /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name.replace(/^_+|_+$/g, "") : "extracted";
  const uses = (joint: RegExp): number => text.match(joint)?.length ?? 0;
  return uses(/[a-z]_[a-z]/g) > uses(/\b[a-z]+[A-Z]/g) ? `${base}_part` : `${base}Part`;
}

function freshName(study: Study, path: string, base: string): string {
  const { text } = study.document(path);
  let name = base;
  for (let number = 2; text.includes(name); number++) name = `${base}_${number}`;
  return name;
}
