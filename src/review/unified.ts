import { count } from "../workspace/wording.js";
import { type Block, blocksOf, describeMove, foldsOf, lineEndChangeOf, stretchesOf } from "./blocks.js";
import type { FileDiff } from "./file-diffs.js";
import { type DiffLine, type Hunk, hunkHeader, withoutLineEnd } from "./hunks.js";
import { printable } from "./printable.js";

/** A unified diff for reading, line by line. `patchOf` gives the exact bytes. */
export function* unifiedLines(files: readonly FileDiff[]): Generator<string> {
  for (const file of files) {
    yield* headerLines(file);
    yield* bodyLines(file);
  }
}

export function* headerLines(file: FileDiff): Generator<string> {
  const { change, content } = file;
  const [oldPath, path] = [printable(file.oldPath), printable(file.path)];
  yield `diff --git a/${oldPath} b/${path}`;
  if (change.kind === "moved") yield* [`rename from ${oldPath}`, `rename to ${path}`];
  if (change.kind === "moved" && content.hunks.length === 0) return;
  yield change.kind === "created" ? "--- /dev/null" : `--- a/${oldPath}`;
  yield change.kind === "deleted" ? "+++ /dev/null" : `+++ b/${path}`;
}

/** How the lines of a hunk are written. */
export interface HunkStyle {
  header(text: string): string;
  /** A line that is about the diff, and not part of it. It starts with a backslash, as git's do. */
  remark(text: string, needsReader: boolean): string;
  linesOf(hunk: Hunk): (line: DiffLine) => string;
  /** Whether long stretches that only moved are left out. */
  foldsMoves: boolean;
}

export const PLAIN: HunkStyle = {
  header: (text) => text,
  remark: (text) => text,
  linesOf:
    () =>
    ({ sign, text }) =>
      sign + printable(withoutLineEnd(text)),
  foldsMoves: false,
};

export function* bodyLines({ content, changedLines }: FileDiff, style = PLAIN): Generator<string> {
  const remark = (text: string, needsReader = false): string => style.remark(`\\ ${printable(text)}`, needsReader);
  // Where all of a file's edits are of one kind, its label says so.
  const isMixed = new Set(changedLines.map(({ origin }) => origin)).size > 1;

  function* written(lines: readonly DiffLine[], write: (line: DiffLine) => string): Generator<string> {
    for (const stretch of stretchesOf(lines, (last, line) => last.origin === line.origin)) {
      const { origin = "refactoring" } = stretch[0] ?? {};
      if (isMixed && origin !== "refactoring")
        yield remark(
          `${origin}: the next ${stretch.length === 1 ? "line" : `${stretch.length} lines`}`,
          origin === "authored",
        );
      for (const line of stretch) {
        yield write(line);
        if (!content.isFragment && !line.text.endsWith("\n")) yield "\\ No newline at end of file";
        if (line.sign === "+" && line.moved?.isChanged) yield remark(describeEdit(line, line.moved.twin), true);
      }
    }
  }

  function* blockLines(block: Block, write: (line: DiffLine) => string): Generator<string> {
    const ends = lineEndChangeOf(block);
    if (ends) yield remark(`Line ends change from ${ends.from} to ${ends.to}`);
    if (block.kind !== "moved") return yield* written(block.lines, write);
    const { words, place } = describeMove(block);
    yield remark(`${words} ${place}`);
    for (const { lines, isFolded } of foldsOf(block)) {
      if (isFolded && style.foldsMoves) yield remark(`… ${count(lines.length, "more moved line")}`);
      else yield* written(lines, write);
    }
  }

  if (content.note) yield remark(content.note);
  for (const hunk of content.hunks) {
    yield style.header(hunkHeader(hunk));
    const write = style.linesOf(hunk);
    for (const block of blocksOf(hunk)) yield* blockLines(block, write);
  }
}

function describeEdit(line: DiffLine, earlier: DiffLine): string {
  const was = earlier.text.trim();
  return was === line.text.trim() ? "changed in the white space around it" : `changed from: ${was}`;
}
