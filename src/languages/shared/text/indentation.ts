import { type NewText, plainText, type TracedText } from "../../../plan/change-set.js";
import type { Span } from "../../../workspace/text-file.js";

export type Pieces = (string | TracedText)[];

export interface Reindentation {
  /** The indentation that the text was written for. */
  from: string;
  to: string;
  /** Where a line's leading white space is content, as in a multi-line string. Offsets into the text. */
  verbatim?: readonly Span[];
  /** Converts the deeper levels too. */
  units?: { from: string; to: string } | undefined;
}

export interface Fitting {
  indent: string;
  /** The file's indent unit. */
  unit: string;
  verbatim?: readonly Span[];
  /** The snippet's own indentation, where the syntax tells it. Default: that of its least indented line. */
  from?: string | undefined;
}

interface Line extends Span {
  indent: string;
  isBlank: boolean;
}

export function lineStartAt(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
  return start;
}

/** The leading white space of the line around an offset. */
export function indentAt(text: string, offset: number): string {
  const start = lineStartAt(text, offset);
  let end = start;
  while (text[end] === " " || text[end] === "\t") end++;
  return text.slice(start, end);
}

/** Whether only white space is before an offset on its line. */
export function startsLine(text: string, offset: number): boolean {
  return lineStartAt(text, offset) + indentAt(text, offset).length >= offset;
}

/** The commonest step by which a line is deeper than the one before. Undefined where nothing is indented. */
export function indentUnitOf(text: string, verbatim: readonly Span[] = []): string | undefined {
  const votes = new Map<string, number>();
  let previous: string | undefined;
  for (const { indent } of linesOf(text, verbatim).filter((line) => isCode(text, line))) {
    if (previous !== undefined && indent.length > previous.length && indent.startsWith(previous)) {
      const step = indent[previous.length] === "\t" ? "\t" : indent.slice(previous.length);
      votes.set(step, (votes.get(step) ?? 0) + 1);
    }
    previous = indent;
  }
  return [...votes].sort(([a, forA], [b, forB]) => forB - forA || a.length - b.length)[0]?.[0];
}

/** Shifts every line but the first, which goes wherever the text is put. Traced text stays traced. */
export function reindent(newText: NewText, { from, to, verbatim = [], units }: Reindentation): Pieces {
  const text = plainText(newText);
  const pieces: Pieces = [];
  let copied = 0;
  for (const { start, end, indent, isBlank } of linesOf(text, verbatim)) {
    if (start === 0) continue;
    const deeper = indent.slice(from.length);
    // The last line may be blank only because more text will follow it.
    const fitted = isBlank && end < text.length ? "" : to + (units ? convert(deeper, units) : deeper);
    if (fitted === indent) continue;
    pieces.push(...sliceText(newText, copied, start), fitted);
    copied = start + indent.length;
  }
  return [...pieces, ...sliceText(newText, copied, text.length)];
}

/** A snippet that a user wrote, trimmed and indented for a place. Its first line gets no indentation. */
export function fitSnippet(snippet: string, { indent, unit, verbatim = [], from }: Fitting): string {
  const indents = linesOf(snippet, verbatim).flatMap((line) => (isCode(snippet, line) ? [line.indent] : []));
  const least = indents.reduce((a, b) => (b.length < a.length ? b : a), indents[0] ?? "");
  const depths = indents.map((each) => each.slice((from ?? least).length)).filter(Boolean);
  const step = depths.reduce((a, b) => (b.length < a.length ? b : a), depths[0] ?? "");
  // Text that is aligned with spaces has no unit to convert.
  const isRegular = /^(\t| {2,4})$/.test(step) && depths.every((each) => each.replaceAll(step, "") === "");
  const units = isRegular ? { from: step, to: unit } : undefined;
  return plainText(reindent(snippet, { from: from ?? least, to: indent, verbatim, units })).trim();
}

/** A part of a text, by offsets into the characters that it spells. */
export function sliceText(newText: NewText, start: number, end: number): Pieces {
  const pieces: Pieces = [];
  let at = 0;
  for (const piece of [newText].flat()) {
    const whole = typeof piece === "string" ? piece : piece.text;
    const skipped = Math.max(0, start - at);
    const text = whole.slice(skipped, Math.max(0, end - at));
    at += whole.length;
    if (text === "") continue;
    if (typeof piece === "string") pieces.push(text);
    else pieces.push({ text, origin: { path: piece.origin.path, offset: piece.origin.offset + skipped } });
  }
  return pieces;
}

/** The stars of a block comment are aligned, not indented. */
function isCode(text: string, { start, indent, isBlank }: Line): boolean {
  return !isBlank && !/^\*(\s|\/|$)/.test(text.slice(start + indent.length, start + indent.length + 2));
}

function convert(indent: string, units: { from: string; to: string }): string {
  let levels = 0;
  while (indent.startsWith(units.from, levels * units.from.length)) levels++;
  return units.to.repeat(levels) + indent.slice(levels * units.from.length);
}

/** The lines that do not start inside a verbatim span. */
function linesOf(text: string, verbatim: readonly Span[]): Line[] {
  const lines: Line[] = [];
  for (const { 0: line, 1: indent = "", 2: rest, index: start } of text.matchAll(
    /(?<=^|\n|\r(?!\n))([ \t]*)([^\r\n]*)/g,
  )) {
    if (verbatim.some((span) => span.start < start && start < span.end)) continue;
    lines.push({ start, end: start + line.length, indent, isBlank: rest === "" });
  }
  return lines;
}
