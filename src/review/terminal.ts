import type picocolors from "picocolors";
import type { CheckStatus, Plan } from "../plan/schema.js";
import { count, listSome } from "../workspace/wording.js";
import { gapsOf, remediesOf } from "./doubts.js";
import type { FileDiff } from "./file-diffs.js";
import type { Group } from "./groups.js";
import { nextStepOf, showCommand } from "./next-step.js";
import { notesOf, totalErrorsOf } from "./notes.js";
import { printable } from "./printable.js";
import {
  authoredPlacesOf,
  describeAuthorship,
  describeChecks,
  describeFile,
  describePlace,
  describeStanding,
  describeTotals,
  describeVerdict,
  labelsOf,
  type Review,
} from "./review.js";
import { bodyLines, type HunkStyle, headerLines, PLAIN } from "./unified.js";
import { segmenterOf } from "./words.js";

export type Colors = ReturnType<typeof picocolors.createColors>;

const MAX_NAME_COLUMN = 70;
const FIRST_WARNINGS = 20;
const FIRST_AUTHORED = 10;

interface TextOptions {
  /** How many gaps, and how many warnings. */
  maxNotes?: number;
  /** Folds nothing. */
  isFull?: boolean | undefined;
}

/** The description, the verification, the warnings and a line for each file. */
export function summaryText(review: Review, colors: Colors, maxNotes = FIRST_WARNINGS): string {
  const { plan } = review;
  const standing = describeStanding(review);
  const sections = [
    [colors.bold(printable(plan.description)), colors.dim(`Plan ${plan.plan_id}`)],
    standing ? [colors.yellow(printable(standing))] : [],
    [...verificationLines(plan, colors, maxNotes, review.state), ...authoredLines(review, colors)],
    warningLines(plan, colors, maxNotes),
    statLines(review, colors),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n");
}

/** The summary, then the diff, with what needs a reader first. */
export function reviewText(review: Review, colors: Colors, { maxNotes, isFull = false }: TextOptions = {}): string {
  const { groups } = review;
  const shown = groups.flatMap((group) => {
    const heading = groupHeading(group, colors);
    if (group.isFolded && !isFull)
      return `${heading}\n${colors.dim(printable(`Folded. See them with: ${showCommand(review, "--full")}`))}`;
    return [...(groups.length > 1 ? [heading] : []), ...diffTexts(group.files, colors, !isFull)];
  });
  return [summaryText(review, colors, maxNotes), ...shown].join("\n\n");
}

export function nextStepText(review: Review, colors: Colors): string {
  const { sentence, command } = nextStepOf(review);
  return command ? `${sentence}\n  ${colors.bold(printable(command))}` : sentence;
}

export function diffTexts(files: readonly FileDiff[], colors: Colors, foldsMoves: boolean): string[] {
  const style = { ...(colors.isColorSupported ? coloredStyle(colors) : PLAIN), foldsMoves };
  return files.map((file) =>
    [...[...headerLines(file)].map((line) => colors.bold(line)), ...bodyLines(file, style)].join("\n"),
  );
}

export function groupHeading({ title, hint, files }: Group, colors: Colors): string {
  const heading = `${colors.bold(`== ${title}`)} ${colors.dim(`(${describeTotals(files)})`)}`;
  return hint ? `${heading}\n${printable(hint)}` : heading;
}

export function verificationLines(
  plan: Plan,
  colors: Colors,
  limit = FIRST_WARNINGS,
  state: Review["state"] = "fresh",
): string[] {
  const paints: Record<CheckStatus, Colors["red"]> = {
    passed: colors.green,
    failed: colors.red,
    partial: colors.yellow,
    skipped: colors.yellow,
  };
  const { status } = plan.verification;
  const verdict = describeVerdict({ plan, state });
  const errors = notesOf(plan).filter(({ level }) => level === "error");
  const gaps = gapsOf(plan);
  const authorship = describeAuthorship(plan);
  const unlisted = totalErrorsOf(plan) - errors.length;
  return [
    `${state === "stale" ? verdict : verdict.replace(status, paints[status](colors.bold(status)))} ${colors.dim(`(${describeChecks(plan)})`)}`,
    ...errors.map((error) => noteLine(colors.red("error"), error, colors)),
    ...(unlisted > 0 ? [`  and ${count(unlisted, "more error")}`] : []),
    ...gaps.slice(0, limit).map((gap) => noteLine(colors.yellow("gap"), gap, colors)),
    ...(gaps.length > limit ? [`  and ${count(gaps.length - limit, "more gap")}, which "mortise show" lists`] : []),
    ...remediesOf(gaps).map((remedy) => `  ${printable(remedy)}`),
    ...(authorship ? [`  ${authorship}`] : []),
  ];
}

/** Where all is authored, the list of files says as much. */
function authoredLines(review: Review, colors: Colors): string[] {
  if (review.files.every(({ changedLines }) => changedLines.every(({ origin }) => origin === "authored"))) return [];
  const places = authoredPlacesOf(review).map((place) => colors.cyan(printable(describePlace(place))));
  return places.length > 0 ? [`  ${colors.yellow("authored")} ${listSome(places, FIRST_AUTHORED)}`] : [];
}

export function warningLines(plan: Plan, colors: Colors, limit = FIRST_WARNINGS): string[] {
  const warnings = notesOf(plan).filter(({ level }) => level === "warning");
  if (warnings.length === 0) return [];
  const each = warnings.slice(0, limit).map((warning) => noteLine(colors.yellow("warning"), warning, colors));
  const rest = warnings.length > limit ? [`  and ${warnings.length - limit} more, which "mortise show" lists`] : [];
  return [count(warnings.length, "warning"), ...each, ...rest];
}

export function noteLine(label: string, note: Plan["warnings"][number], colors: Colors): string {
  const place = printable(describePlace(note));
  const message = note.message.split(/\r?\n/).map(printable).join("\n      ");
  return `  ${label} ${place && `${colors.cyan(place)} `}${message} ${colors.dim(`[${printable(note.code)}]`)}`;
}

function statLines(review: Review, colors: Colors): string[] {
  const { files } = review;
  if (files.length === 0) return [];
  const names = files.map((file) => printable(describeFile(file)));
  const width = names.reduce((widest, { length }) => (length > MAX_NAME_COLUMN ? widest : Math.max(widest, length)), 0);
  const lines = files.map((file, index) => {
    const { added, removed } = file;
    const amounts = [added > 0 && colors.green(`+${added}`), removed > 0 && colors.red(`-${removed}`)].filter(Boolean);
    const [kind = "", origin] = labelsOf(file, review);
    const label = origin ? `  ${(origin === "authored" ? colors.yellow : colors.dim)(origin)}` : "";
    return `  ${kind.padEnd(7)}  ${names[index]?.padEnd(width)}  ${amounts.join(" ")}${label}`.trimEnd();
  });
  return [...lines, colors.dim(`  ${describeTotals(files)}`)];
}

/** Moved lines have the colours that git gives them. */
function coloredStyle(colors: Colors): Omit<HunkStyle, "foldsMoves"> {
  const paints = { " ": String, "-": colors.red, "+": colors.green };
  const movedPaints = { " ": String, "-": colors.magenta, "+": colors.cyan };
  return {
    header: colors.cyan,
    remark: (text, needsReader) => (needsReader ? colors.yellow(text) : colors.dim(text)),
    linesOf(hunk) {
      const segmentsOf = segmenterOf(hunk);
      return (line) => {
        const words = segmentsOf(line).map(({ text, changed }) =>
          changed ? colors.inverse(printable(text)) : printable(text),
        );
        return (line.moved && !line.moved.isChanged ? movedPaints : paints)[line.sign](line.sign + words.join(""));
      };
    },
  };
}
