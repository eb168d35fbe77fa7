import { diffArrays } from "diff";

const CONTEXT_LINES = 3;
/** Myers' algorithm is quadratic in this. Past it the diff is still right, but may not be the shortest. */
const MAX_EDIT_DISTANCE = 2000;

export interface DiffLine {
  sign: " " | "-" | "+";
  /** With its line end, where it has one. */
  text: string;
  /** The line's number before and after. An added line has the number of the next old one, and the reverse. */
  before: number;
  after: number;
  /** What kind of edit changed it. Set by `markLines`. */
  origin?: Origin;
  /** Set by `markMoves`. */
  moved?: Move;
}

/** A refactoring's edit is checked to keep behaviour, an authored one only to build, and a mention is not code. */
export type Origin = "refactoring" | "authored" | "mention";

/** The other end of a moved line. */
export interface Move {
  /** The same at both ends. */
  id: number;
  path: string;
  twin: DiffLine;
  /** Whether the two differ in more than the indentation of their whole block. */
  isChanged: boolean;
}

export type Hunk = DiffLine[];

export type LineTest = (line: DiffLine) => boolean;

interface Run {
  sign: DiffLine["sign"];
  lines: string[];
}

/** Splits at LF alone, as git does, and keeps the line ends. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function withoutLineEnd(text: string): string {
  return text.replace(/\r?\n$/, "");
}

export function hunksOf(before: string, after: string, isWanted?: LineTest): Hunk[] {
  return hunksIn(compareLines(before, after), isWanted);
}

/** Every line of both texts, changed or not. */
export function compareLines(before: string, after: string): DiffLine[] {
  return numbered(runsOf(splitLines(before), splitLines(after)));
}

/** Its number in the text that holds it. */
export function numberOf({ sign, before, after }: DiffLine): number {
  return sign === "-" ? before : after;
}

/** `isWanted` picks unchanged lines to show as well. */
export function hunksIn(lines: readonly DiffLine[], isWanted?: LineTest): Hunk[] {
  const spans: { start: number; end: number }[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.sign === " " && !isWanted?.(line)) continue;
    const last = spans.at(-1);
    if (last && index - CONTEXT_LINES <= last.end) last.end = index + 1 + CONTEXT_LINES;
    else spans.push({ start: Math.max(0, index - CONTEXT_LINES), end: index + 1 + CONTEXT_LINES });
  }
  return spans.map(({ start, end }) => lines.slice(start, end));
}

export function hunkHeader(hunk: Hunk): string {
  const side = (start: number, skipped: string): string => {
    const length = hunk.filter(({ sign }) => sign !== skipped).length;
    return length === 1 ? `${start}` : `${length === 0 ? start - 1 : start},${length}`;
  };
  return `@@ -${side(hunk[0]?.before ?? 1, "+")} +${side(hunk[0]?.after ?? 1, "-")} @@`;
}

function runsOf(before: string[], after: string[]): Run[] {
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDIT_DISTANCE });
  if (changes) return changes.map(({ added, removed, value }) => ({ sign: signOf(added, removed), lines: value }));
  if (before.length !== after.length) return replacement(before, after);
  return before.flatMap((line, index) => replacement([line], after.slice(index, index + 1)));
}

function signOf(added: boolean, removed: boolean): DiffLine["sign"] {
  if (added) return "+";
  return removed ? "-" : " ";
}

/** One block replaced, between the lines that both sides start and end with. */
function replacement(before: string[], after: string[]): Run[] {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head += 1;
  let tail = 0;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  return [
    { sign: " ", lines: before.slice(0, head) },
    { sign: "-", lines: before.slice(head, before.length - tail) },
    { sign: "+", lines: after.slice(head, after.length - tail) },
    { sign: " ", lines: before.slice(before.length - tail) },
  ];
}

function numbered(runs: readonly Run[]): DiffLine[] {
  let [before, after] = [1, 1];
  return runs.flatMap(({ sign, lines }) =>
    lines.map((text) => {
      const line = { sign, text, before, after };
      if (sign !== "+") before += 1;
      if (sign !== "-") after += 1;
      return line;
    }),
  );
}
