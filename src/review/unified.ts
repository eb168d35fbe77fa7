import type { FileDiff } from "./file-diffs.js";
import { type Hunk, hunkHeader, withoutLineEnd } from "./hunks.js";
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
  /** One string for each line. */
  lines(hunk: Hunk): string[];
}

export const PLAIN: HunkStyle = {
  header: (text) => text,
  lines: (hunk) => hunk.map(({ sign, text }) => sign + printable(withoutLineEnd(text))),
};

export function* bodyLines({ content }: FileDiff, style = PLAIN): Generator<string> {
  if (content.note) yield `\\ ${content.note}`;
  for (const hunk of content.hunks) {
    yield style.header(hunkHeader(hunk));
    for (const [index, line] of style.lines(hunk).entries()) {
      yield line;
      if (!content.isFragment && !hunk[index]?.text.endsWith("\n")) yield "\\ No newline at end of file";
    }
  }
}
