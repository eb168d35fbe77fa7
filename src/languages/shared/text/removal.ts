import type { Span } from "../../../workspace/text-file.js";
import { lineStartAt, startsLine } from "./indentation.js";

const REST_OF_LINE = /[ \t]*(\r\n|\n|\r|$)/y;
const BLANK_LINES = /([ \t]*(\r\n|\n|\r))*/y;

/**
 * Widens spans that are to be removed over the white space that would be left dangling: their own lines, and a blank
 * line that would be doubled or end up at the edge of a block. The results are in order and never overlap.
 */
export function tidyRemovals(text: string, spans: readonly Span[]): Span[] {
  const widened = joinNeighbours(text, spans).flatMap((run) => widen(text, run));
  const merged: Span[] = [];
  for (const span of widened.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ start: span.start, end: span.end });
  }
  return merged;
}

/** Whether only white space follows an offset on its line. */
export function endsLine(text: string, offset: number): boolean {
  return endOfMatch(REST_OF_LINE, text, offset) !== undefined;
}

interface Run extends Span {
  /** Blank lines between two of the joined spans. */
  gap?: Span;
}

function joinNeighbours(text: string, spans: readonly Span[]): Run[] {
  const runs: Run[] = [];
  for (const { start, end } of [...spans].sort((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    const between = last ? text.slice(last.end, start) : "";
    const crossesLines = /[\r\n]/.test(between);
    if (!last || between.trim() !== "" || (crossesLines && !(startsLine(text, last.start) && endsLine(text, end)))) {
      runs.push({ start, end });
      continue;
    }
    const gap = { start: endOfMatch(REST_OF_LINE, text, last.end) ?? start, end: lineStartAt(text, start) };
    if (crossesLines && gap.start < gap.end) last.gap ??= gap;
    last.end = Math.max(last.end, end);
  }
  return runs;
}

function widen(text: string, run: Run): Span[] {
  const end = endOfMatch(REST_OF_LINE, text, run.end);
  if (end === undefined || !startsLine(text, run.start)) return [widenInLine(text, run)];
  const start = lineStartAt(text, run.start);
  const lastBefore = skipBack(text, start, /\s/);
  const blanksStart = lastBefore === 0 ? 0 : (endOfMatch(REST_OF_LINE, text, lastBefore) ?? start);
  const blanksEnd = endOfMatch(BLANK_LINES, text, end) ?? end;
  const next = text.slice(blanksEnd, blanksEnd + 200).trimStart()[0];
  const isFirst = lastBefore === 0 || "{([".includes(text.charAt(lastBefore - 1));
  if (next === undefined || "})]".includes(next)) {
    const lacksFinalLineEnd = end === text.length && !/[\r\n]$/.test(text);
    return [{ start: lacksFinalLineEnd ? lastBefore : blanksStart, end: isFirst ? blanksEnd : end }];
  }
  if (blanksStart < start || isFirst) return [{ start, end: blanksEnd }];
  if (!run.gap || blanksEnd > end) return [{ start, end }];
  return [
    { start, end: run.gap.start },
    { start: run.gap.end, end },
  ];
}

function widenInLine(text: string, { start, end }: Span): Span {
  const after = endOfMatch(/[ \t]*/y, text, end) ?? end;
  const isLast = endsLine(text, end) || ")]}>;".includes(text.charAt(after));
  if (isLast && !startsLine(text, start)) return { start: skipBack(text, start, /[ \t]/), end };
  // A comma that hangs on the word before it leaves the space after it to whatever follows.
  return text[start] === "," && !startsLine(text, start) ? { start, end } : { start, end: after };
}

function skipBack(text: string, offset: number, character: RegExp): number {
  let start = offset;
  while (start > 0 && character.test(text.charAt(start - 1))) start--;
  return start;
}

function endOfMatch(sticky: RegExp, text: string, offset: number): number | undefined {
  sticky.lastIndex = offset;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}
