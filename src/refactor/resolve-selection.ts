import { MortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { FileSpan, Position, Range } from "../workspace/text-file.js";
import { count, listSome } from "../workspace/wording.js";

export interface SelectionArguments {
  path?: string | undefined;
  range?: Range | undefined;
  text?: string | undefined;
  line?: number | undefined;
}

/** The offset of a position that a caller gave. A character past the end of its line means that end. */
export function offsetAt(snapshot: Snapshot, path: string, { line, character }: Position): number {
  const document = snapshot.document(path);
  if (line < 1 || line > document.lineCount) {
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `${path} has ${count(document.lineCount, "line")}, so it has no line ${line}. Lines count from 1.`,
      { path, line },
    );
  }
  return document.lspOffset({ line: line - 1, character });
}

/** Given both, `text` says what to select, and `range` which of its repeats. With `anyRepeat` the first will do. */
export function resolveSelection(
  snapshot: Snapshot,
  { path: given, range, text, line }: SelectionArguments,
  anyRepeat = false,
): FileSpan {
  if (given === undefined || (range === undefined && !text)) {
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      "No code was selected. Give path, and either text (an exact snippet) or range.",
    );
  }
  const path = snapshot.resolveFile(given);
  if (!range) return findSnippet(snapshot, path, text ?? "", line, anyRepeat);
  if (text) {
    const document = snapshot.document(path);
    const start = document.lspOffset({ line: range.start.line - 1, character: range.start.character });
    if (document.text.startsWith(text, start)) return { path, start, end: start + text.length };
    return findSnippet(snapshot, path, text, range.start.line);
  }
  const start = offsetAt(snapshot, path, range.start);
  const end = offsetAt(snapshot, path, range.end);
  if (end < start) throw new MortiseError("E_INVALID_ARGUMENT", "The range ends before it starts. Swap start and end.");
  return { path, start, end };
}

/** The one place where a snippet stands. Its line ends match any in the file, and `line` picks among repeats. */
export function findSnippet(
  snapshot: Snapshot,
  path: string,
  snippet: string,
  line?: number,
  anyRepeat = false,
): FileSpan {
  const document = snapshot.document(path);
  const matches = findAll(document.text, snippet).map((span) => ({ path, ...span }));
  const lineOf = (offset: number): number => document.lineAt(offset);
  const startingThere = matches.filter(({ start }) => lineOf(start) === line);
  const spanningIt = matches.filter(
    ({ start, end }) => line !== undefined && lineOf(start) <= line && line <= lineOf(end),
  );
  const [match, ...others] = [startingThere, spanningIt].find((tier) => tier.length > 0) ?? matches;
  const shown = JSON.stringify(snippet.length > 60 ? `${snippet.slice(0, 60)}…` : snippet);
  if (!match) {
    throw new MortiseError(
      "E_NOT_FOUND",
      `${path} does not hold the text ${shown}. It must match exactly, white space included.`,
      { path },
    );
  }
  if (others.length === 0) return match;
  const cutsWord = (offset: number): boolean =>
    /^[\p{ID_Continue}$]{2}$/u.test(document.text.slice(Math.max(0, offset - 1), offset + 1));
  if (anyRepeat) return [match, ...others].find(({ start, end }) => !cutsWord(start) && !cutsWord(end)) ?? match;
  const lines = [match, ...others].map(({ start }) => lineOf(start));
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    `${path} holds ${shown} ${lines.length} times, at lines ${listSome(lines.map(String), 10)}. Pick one with line, or give more of the text.`,
    { path, lines: lines.slice(0, 100) },
  );
}

/** Every place where a snippet stands, whatever its line ends. */
export function findAll(text: string, snippet: string): { start: number; end: number }[] {
  const [first = "", ...rest] = snippet.split(/\r\n|\n/);
  const spans: { start: number; end: number }[] = [];
  for (let start = text.indexOf(first); start !== -1 && start < text.length; start = text.indexOf(first, start + 1)) {
    if (first === "" && text[start - 1] === "\r") continue;
    let end = start + first.length;
    const isWhole = rest.every((part) => {
      const lineEnd = ["\r\n", "\n", "\r"].find((each) => text.startsWith(each + part, end));
      end += (lineEnd?.length ?? 0) + part.length;
      return lineEnd !== undefined;
    });
    if (isWhole) spans.push({ start, end });
  }
  return spans;
}
