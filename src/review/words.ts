import { diffArrays } from "diff";
import { wordsOf } from "../plan/rewrite.js";
import { blocksOf, sidesOf, stretchesOf } from "./blocks.js";
import { type DiffLine, type Hunk, withoutLineEnd } from "./hunks.js";

/** Past these, the two sides have too little in common for highlights to help. */
const MAX_CHANGED_WORDS = 100;
/** One long line may hold a renamed name many times. */
const MAX_CHANGED_WORDS_IN_LINE = 1000;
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

/** Splits a line of the hunk, or the twin of one, into the words that changed and those that stayed. */
export function segmenterOf(hunk: Hunk): (line: DiffLine) => Segment[] {
  const compared = new Map(replacementsOf(hunk).flatMap(compareWords));
  return (line) => compared.get(line) ?? [{ text: withoutLineEnd(line.text), changed: false }];
}

/** As many lines out as in are compared one by one. Otherwise lines were split or joined, so the block is one. */
function replacementsOf(hunk: Hunk): Replacement[] {
  return blocksOf(hunk).flatMap(({ kind, lines }) => {
    if (kind === "moved")
      return lines.flatMap((line) => (line.moved?.isChanged ? sidesOf([line, line.moved.twin]) : []));
    const { removed, added } = sidesOf(lines);
    if (removed.length === added.length) {
      return removed.map((line, index) => ({ removed: [line], added: added.slice(index, index + 1) }));
    }
    return removed.length > 0 && added.length > 0 ? [{ removed, added }] : [];
  });
}

/** An operator is one word, so that `>` for `>=` is highlighted on both sides. */
function tokensOf(text: string): string[] {
  const isOperator = (word: string): boolean => /^[-+*<>=!&|?]$/.test(word);
  return stretchesOf(wordsOf(text), (last, word) => isOperator(last) && isOperator(word)).map((words) =>
    words.join(""),
  );
}

function compareWords(replacement: Replacement): [DiffLine, Segment[]][] {
  const textOf = (lines: DiffLine[]): string => lines.map(({ text }) => withoutLineEnd(text)).join("\n");
  const [before, after] = [textOf(replacement.removed), textOf(replacement.added)];
  const isOneLine = replacement.removed.length + replacement.added.length === 2;
  const maxEditLength = isOneLine ? MAX_CHANGED_WORDS_IN_LINE : MAX_CHANGED_WORDS;
  const changes = diffArrays(tokensOf(before), tokensOf(after), { maxEditLength }) ?? [];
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
