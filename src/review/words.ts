import { diffArrays } from "diff";
import { type DiffLine, type Hunk, withoutLineEnd } from "./hunks.js";

/** Past these, the lines have too little in common for highlights to help. */
const MAX_CHANGED_WORDS = 60;
const MAX_LINE_LENGTH = 5000;
const MIN_KEPT_SHARE = 0.2;

export interface Segment {
  text: string;
  changed: boolean;
}

/** A line before and after, side by side. An unchanged line is on both sides. */
export interface Row {
  left?: DiffLine;
  right?: DiffLine;
}

/** Pairs each run of removed lines with the added lines that follow it, in order. */
export function rowsOf(hunk: Hunk): Row[] {
  const rows: Row[] = [];
  let unpaired = 0;
  for (const line of hunk) {
    const waiting = rows[unpaired];
    if (line.sign === "-") {
      rows.push({ left: line });
    } else if (line.sign === "+" && waiting) {
      waiting.right = line;
      unpaired += 1;
    } else {
      unpaired = rows.push(line.sign === "+" ? { right: line } : { left: line, right: line });
    }
  }
  return rows;
}

/** Each line of a hunk without its line end, split into the words that changed and those that stayed. */
export function segmentsOf(hunk: Hunk): Segment[][] {
  const paired = new Map<DiffLine, Segment[]>();
  for (const { left, right } of rowsOf(hunk)) {
    if (!left || !right || left === right) continue;
    const sides = compareWords(withoutLineEnd(left.text), withoutLineEnd(right.text));
    if (sides) paired.set(left, sides.left).set(right, sides.right);
  }
  return hunk.map((line) => paired.get(line) ?? [{ text: withoutLineEnd(line.text), changed: false }]);
}

function compareWords(before: string, after: string): { left: Segment[]; right: Segment[] } | undefined {
  if (Math.max(before.length, after.length) > MAX_LINE_LENGTH) return undefined;
  const changes = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_CHANGED_WORDS });
  if (!changes) return undefined;
  const side = (skipped: "added" | "removed"): Segment[] =>
    changes
      .filter((change) => !change[skipped])
      .map(({ value, added, removed }) => ({ text: value.join(""), changed: added || removed }));
  const left = side("added");
  const kept = left.reduce((sum, { text, changed }) => sum + (changed ? 0 : text.trim().length), 0);
  const shorter = Math.min(before.trim().length, after.trim().length);
  return kept >= shorter * MIN_KEPT_SHARE ? { left, right: side("removed") } : undefined;
}

/** Names, runs of blanks, line ends and single marks. Joined, they are the text again. */
export function wordsOf(text: string): string[] {
  return text.match(/[\p{ID_Continue}$]+|[ \t]+|\r\n|./gsu) ?? [];
}
