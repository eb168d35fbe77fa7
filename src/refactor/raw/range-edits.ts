import type { ChangeSet } from "../../plan/change-set.js";
import { inTextOrder, type Splice } from "../../plan/replay.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Position, Range, TextFile } from "../../workspace/text-file.js";

/** An edit that another tool worked out. Lines count from 0. */
export interface RangeEdit {
  range: Range;
  newText: string;
  /** What the tool saw at the range. */
  oldText?: string | undefined;
}

const QUOTED_LENGTH = 80;

/** All ranges refer to the text before any of the edits. Nothing is clamped: a range that is off means a stale edit. */
export function draftRangeEdits(changes: ChangeSet, path: string, edits: readonly RangeEdit[]): void {
  const document = changes.snapshot.document(path);
  let done = 0;
  for (const { start, end, text } of inTextOrder(edits.map((edit) => toSplice(path, document, edit)))) {
    if (start < done) {
      const line = document.lineAt(start);
      const message = `Two edits overlap at ${path}:${line}. Merge them into one.`;
      throw new MortiseError("E_INVALID_ARGUMENT", message, { path, line });
    }
    // Text that has a CR in it was written with line ends in mind, as is the first text of an empty file.
    if (text.includes("\r") || document.text === "") changes.replaceVerbatim({ path, start, end }, text);
    else changes.replace({ path, start, end }, text);
    done = end;
  }
}

function toSplice(path: string, document: TextFile, { range, newText, oldText }: RangeEdit): Splice {
  const line = range.start.line + 1;
  // Editors end a range at the start of the line after the last, also where the file has no final newline.
  const isToEnd = range.end.line === document.lineCount && range.end.character === 0;
  const start = offsetOf(path, document, range.start);
  const end = isToEnd ? document.text.length : offsetOf(path, document, range.end);
  if (end < start) {
    const message = `The edit at ${path}:${line} ends before it starts. Swap its two positions.`;
    throw new MortiseError("E_INVALID_ARGUMENT", message, { path, line });
  }
  const found = document.text.slice(start, end);
  const plain = (text: string): string => text.replace(/\r\n?/g, "\n");
  if (oldText !== undefined && plain(oldText) !== plain(found)) {
    const [expected, actual] = [oldText, found].map((text) => JSON.stringify(text.slice(0, QUOTED_LENGTH)));
    throw new MortiseError(
      "E_STALE_PLAN",
      `The edit at ${path}:${line} expects the original text ${expected}, but the file has ${actual}. Read the file again, and check how lines and columns count.`,
      { path, line, changed_files: [path] },
    );
  }
  return { start, end, text: newText };
}

function offsetOf(path: string, document: TextFile, position: Position): number {
  const offset = document.lspExactOffset(position);
  if (offset !== undefined) return offset;
  const line = position.line + 1;
  const bound =
    line > document.lineCount
      ? `the file ends at line ${document.lineCount}`
      : `that line ends at character ${document.lineText(line).length}`;
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    `An edit at ${path}:${line}, character ${position.character}, is out of bounds: ${bound}. Read the file again.`,
    { path, line },
  );
}
