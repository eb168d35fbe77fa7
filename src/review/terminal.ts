import type picocolors from "picocolors";
import type { CheckStatus, Plan } from "../plan/schema.js";
import { count } from "../workspace/wording.js";
import { describeAuthorship, gapsOf, otherWarningsOf, remediesOf } from "./doubts.js";
import type { FileDiff } from "./file-diffs.js";
import { printable } from "./printable.js";
import {
  describeChange,
  describeChecks,
  describeFile,
  describePlace,
  describeStanding,
  describeTotals,
  type Review,
} from "./review.js";
import { bodyLines, type HunkStyle, headerLines, PLAIN } from "./unified.js";
import { segmentsOf } from "./words.js";

export type Colors = ReturnType<typeof picocolors.createColors>;

const MAX_NAME_COLUMN = 70;
const FIRST_WARNINGS = 20;

/** The description, a line for each file, the verification and the warnings. */
export function summaryText(review: Review, colors: Colors, maxWarnings = FIRST_WARNINGS): string {
  const { plan } = review;
  const standing = describeStanding(review);
  const sections = [
    [colors.bold(printable(plan.description)), colors.dim(`Plan ${plan.plan_id}`)],
    standing ? [colors.yellow(printable(standing))] : [],
    statLines(review, colors),
    verificationLines(plan, colors, maxWarnings),
    warningLines(plan, colors, maxWarnings),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n");
}

/** The summary, then the diff. */
export function reviewText(review: Review, colors: Colors, maxWarnings = FIRST_WARNINGS): string {
  return [summaryText(review, colors, maxWarnings), ...diffTexts(review.files, colors)].join("\n\n");
}

export function diffTexts(files: readonly FileDiff[], colors: Colors): string[] {
  const style = colors.isColorSupported ? coloredStyle(colors) : PLAIN;
  return files.map((file) =>
    [...[...headerLines(file)].map((line) => colors.bold(line)), ...bodyLines(file, style)].join("\n"),
  );
}

function statusText(status: CheckStatus, colors: Colors): string {
  const paint = { passed: colors.green, failed: colors.red, partial: colors.yellow, skipped: colors.yellow }[status];
  return paint(colors.bold(status));
}

export function verificationLines(plan: Plan, colors: Colors, limit = FIRST_WARNINGS): string[] {
  const { status, new_errors, total_new_errors } = plan.verification;
  const gaps = gapsOf(plan);
  const authorship = describeAuthorship(plan);
  const unlisted = typeof total_new_errors === "number" ? total_new_errors - new_errors.length : 0;
  return [
    `Verification ${statusText(status, colors)} ${colors.dim(`(${describeChecks(plan)})`)}`,
    ...(authorship ? [`  ${colors.dim(authorship)}`] : []),
    ...new_errors.map((error) => noteLine(colors.red("error"), error, colors)),
    ...(unlisted > 0 ? [`  and ${count(unlisted, "more error")}`] : []),
    ...gaps.slice(0, limit).map((gap) => noteLine(colors.yellow("gap"), gap, colors)),
    ...(gaps.length > limit ? [`  and ${count(gaps.length - limit, "more gap")}, which "mortise show" lists`] : []),
    ...remediesOf(gaps).map((remedy) => `  ${printable(remedy)}`),
  ];
}

export function warningLines(plan: Plan, colors: Colors, limit = FIRST_WARNINGS): string[] {
  const warnings = otherWarningsOf(plan);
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
    return `  ${describeChange(file, review).padEnd(7)}  ${names[index]?.padEnd(width)}  ${amounts.join(" ")}`.trimEnd();
  });
  return [...lines, colors.dim(`  ${describeTotals(files)}`)];
}

function coloredStyle(colors: Colors): HunkStyle {
  const paints = { " ": String, "-": colors.red, "+": colors.green };
  return {
    header: colors.cyan,
    lines: (hunk) =>
      segmentsOf(hunk).map((segments, index) => {
        const sign = hunk[index]?.sign ?? " ";
        const words = segments.map(({ text, changed }) =>
          changed ? colors.inverse(printable(text)) : printable(text),
        );
        return paints[sign](sign + words.join(""));
      }),
  };
}
