import { findWord } from "../workspace/mentions.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { FileSpan, Span } from "../workspace/text-file.js";
import type { ChangeSet } from "./change-set.js";

const LONGEST_TEXT = 200;

/** A piece of text that can be followed through later edits. With no `text` it stands for its whole file. */
export type Mark = {
  path: string;
  line: number;
  character?: number | undefined;
  text?: string | undefined;
};

/** What kind of edits a mark is carried through, which decides whether they can mend it. */
export type EditKind = "own" | "refactoring" | "authored";

export function markAt(snapshot: Snapshot, path: string, span?: Span): Mark {
  const document = snapshot.tryDocument(path);
  if (!document || !span) return { path, line: 1 };
  const text = document.text.slice(span.start, Math.min(span.end, span.start + LONGEST_TEXT));
  return { path, ...document.position(span.start), ...(text !== "" && { text }) };
}

/**
 * Where a mark is after some edits, or undefined where they mend it. An author mends it by changing any of its text,
 * and a refactoring only by replacing all of it: renaming `key` leaves `table[key]` as doubtful as it was. The step
 * that raised the doubt, and the formatter, mend nothing.
 */
export function carryMark(mark: Mark, changes: ChangeSet, after: Snapshot, kind: EditKind): Mark | undefined {
  const { text } = mark;
  const path = changes.pathAfter(mark.path);
  const document = changes.snapshot.tryDocument(mark.path);
  const unplaced = kind === "own" ? { path: mark.path, line: mark.line } : undefined;
  if (text === undefined || !document) return path === undefined ? unplaced : { ...mark, path };

  const start = document.lspOffset({ line: mark.line - 1, character: mark.character ?? 0 });
  const span = { path: mark.path, start, end: start + text.length };
  const kept = survivorOf(span, text, changes, after);
  if (kept) return markAt(after, kept.path, kept);
  if (path === undefined) return unplaced;
  const isReplaced = changes.editedSpans(mark.path).some((edit) => edit.start <= start && span.end <= edit.end);
  if (kind === "authored" || (kind === "refactoring" && isReplaced)) return undefined;
  return markAt(after, path, changes.spanAfter(span));
}

/** The same text, where the edits shift it, copy it or write it again. */
function survivorOf(span: FileSpan, text: string, changes: ChangeSet, after: Snapshot): FileSpan | undefined {
  const textOf = (path: string): string => after.tryDocument(path)?.text ?? "";
  const found = (path: string, start: number): FileSpan => ({ path, start, end: start + text.length });
  for (const { path, offset } of changes.placesAfter({ path: span.path, offset: span.start })) {
    const around = Math.max(0, offset - 1);
    const standsWhole = findWord(textOf(path).slice(around, offset + text.length + 1), text).includes(offset - around);
    if (standsWhole) return found(path, offset);
  }
  const path = changes.pathAfter(span.path);
  if (path !== undefined) {
    const { start, end } = changes.spanAfter(span);
    const offset = findWord(textOf(path), text).find((at) => start < at + text.length && at < end);
    if (offset !== undefined) return found(path, offset);
  }
  // A line that is moved by hand is written again, untraced.
  const document = changes.snapshot.document(span.path);
  const line = document.lineText(document.lineAt(span.start)).trim();
  for (const written of changes.writtenSpans()) {
    const at = textOf(written.path).slice(written.start, written.end).indexOf(line);
    const [within] = at === -1 ? [] : findWord(line, text);
    if (within !== undefined) return found(written.path, written.start + at + within);
  }
  return undefined;
}
