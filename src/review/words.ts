import { diffArrays } from "diff";
import { wordsOf } from "../plan/rewrite.js";
import { type DiffLine, type Hunk, withoutLineEnd } from "./hunks.js";

/** Past these, the two sides have too little in common for highlights to help. */
const MAX_CHANGED_WORDS = 100;
const MAX_TEXT_LENGTH = 5000;
const MIN_KEPT_SHARE = 0.2;

export interface Segment {
  text: string;
  changed: boolean;
}

/** Removed lines, and the added lines that stand for them. */
interface Replacement {
  removed: DiffLine[];
  added: DiffLine[];
}

/** Each line of a hunk without its line end, split into the words that changed and those that stayed. */
export function segmentsOf(hunk: Hunk): Segment[][] {
  const compared = new Map(replacementsOf(hunk).flatMap(compareWords));
  return hunk.map((line) => compared.get(line) ?? [{ text: withoutLineEnd(line.text), changed: false }]);
}

/** As many lines out as in are compared one by one. Otherwise lines were split or joined, so the block is one. */
function replacementsOf(hunk: Hunk): Replacement[] {
  const blocks: Replacement[] = [];
  for (const [index, line] of hunk.entries()) {
    if (line.sign === " ") continue;
    if ((hunk[index - 1]?.sign ?? " ") === " ") blocks.push({ removed: [], added: [] });
    blocks.at(-1)?.[line.sign === "-" ? "removed" : "added"].push(line);
  }
  return blocks.flatMap(({ removed, added }) => {
    if (removed.length === added.length) {
      return removed.map((line, index) => ({ removed: [line], added: added.slice(index, index + 1) }));
    }
    return removed.length > 0 && added.length > 0 ? [{ removed, added }] : [];
  });
}

function compareWords(replacement: Replacement): [DiffLine, Segment[]][] {
  const textOf = (lines: DiffLine[]): string => lines.map(({ text }) => withoutLineEnd(text)).join("\n");
  const [before, after] = [textOf(replacement.removed), textOf(replacement.added)];
  if (Math.max(before.length, after.length) > MAX_TEXT_LENGTH) return [];
  const changes = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_CHANGED_WORDS }) ?? [];
  const kept = changes.flatMap(({ value, added, removed }) => (added || removed ? [] : value));
  const inkOf = (text: string): number => text.replace(/\s/g, "").length;
  if (kept.length === 0 || inkOf(kept.join("")) < Math.min(inkOf(before), inkOf(after)) * MIN_KEPT_SHARE) return [];

  return (["removed", "added"] as const).flatMap((side) => {
    const rows: Segment[][] = [[]];
    for (const change of changes.filter((each) => each[side] || !(each.added || each.removed))) {
      for (const [index, text] of change.value.join("").split("\n").entries()) {
        if (index > 0) rows.push([]);
        if (text !== "") rows.at(-1)?.push({ text, changed: change[side] });
      }
    }
    return replacement[side].map((line, index): [DiffLine, Segment[]] => [line, rows[index] ?? []]);
  });
}
