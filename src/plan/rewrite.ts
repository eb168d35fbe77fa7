import { diffArrays } from "diff";
import type { ChangeSet } from "./change-set.js";
import type { Splice } from "./replay.js";

const MAX_CHANGED_WORDS = 4000;

/** Gives a text file exactly this text, by edits to only what differs. */
export function rewriteFile(changes: ChangeSet, path: string, newText: string): void {
  for (const { text, ...span } of splicesOf(changes.snapshot.text(path), newText))
    changes.replaceVerbatim({ path, ...span }, text);
}

/** Word by word, so that an error which was already there keeps its place and is not taken for a new one. */
function splicesOf(before: string, after: string): Splice[] {
  const changes = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_CHANGED_WORDS });
  if (!changes) return [{ start: 0, end: before.length, text: after }];
  const splices: Splice[] = [];
  let offset = 0;
  for (const { added, removed, value } of changes) {
    const text = value.join("");
    const end = added ? offset : offset + text.length;
    if (added || removed) {
      const earlier = splices.at(-1)?.end === offset ? splices.pop() : undefined;
      splices.push({ start: earlier?.start ?? offset, end, text: (earlier?.text ?? "") + (added ? text : "") });
    }
    offset = end;
  }
  return splices;
}

/** Names, runs of blanks, line ends and single marks. Joined, they are the text again. */
export function wordsOf(text: string): string[] {
  return text.match(/[\p{ID_Continue}$]+|[ \t]+|\r\n|./gsu) ?? [];
}
