// Finds the removed lines that come back elsewhere. A move starts from a line that is the same at both ends, and
// grows up and down through equal and similar lines, so that an edit inside moved code stands out.

import { wordsOf } from "../plan/rewrite.js";
import { blocksOf, sidesOf } from "./blocks.js";
import type { FileDiff } from "./file-diffs.js";
import { type DiffLine, withoutLineEnd } from "./hunks.js";

/** In letters and digits: what a line needs to start a move, and what the whole move needs, as in git. */
const MIN_SEED_SIZE = 8;
const MIN_MOVE_SIZE = 20;
const MIN_SIMILARITY = 0.6;
const MIN_SEED_SIMILARITY = 0.75;
const MAX_CANDIDATES = 20;
/** Looking for a similar line, and not an equal one, compares each with each. */
const MAX_COMPARISONS = 20_000;
/** How many lines to skip at the old and the new end, to get past lines that were added or removed on the way. */
const SKIPS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [0, 2],
  [2, 0],
  [1, 2],
  [2, 1],
  [2, 2],
  [0, 3],
  [3, 0],
] as const;

/** A line among its neighbours in the old or the new text. */
interface End {
  line: DiffLine;
  path: string;
  side: readonly End[];
  index: number;
  /** The lines that it is replaced with in place, or that it replaces. */
  opposite: readonly DiffLine[];
  /** The one of those that stands beside it. */
  beside: DiffLine | undefined;
}

type Pair = readonly [from: End, to: End];

export function markMoves(files: readonly FileDiff[]): void {
  const removed = files.flatMap((file) => endsOf(file, "-")).filter(canSeed);
  const added = files.flatMap((file) => endsOf(file, "+")).filter(canSeed);
  const byText = new Map<string, End[]>();
  for (const end of removed) {
    const equal = byText.get(end.line.text.trim());
    if (equal) equal.push(end);
    else byText.set(end.line.text.trim(), [end]);
  }

  let lastId = 0;
  const tryMove = (to: End, candidates: readonly End[]): void => {
    if (to.line.moved || candidates.length === 0 || isEditedInPlace(to)) return;
    const [longest = []] = candidates
      .filter(({ line }) => !line.moved && !to.opposite.includes(line))
      .slice(0, MAX_CANDIDATES)
      .filter((from) => !isEditedInPlace(from))
      .map((from) => [...grow([from, to], -1).reverse(), [from, to] as const, ...grow([from, to], 1)])
      .sort((a, b) => b.length - a.length);
    if (sizeOf(longest.map(([, { line }]) => line.text).join("")) < MIN_MOVE_SIZE) return;
    // Two lone lines that are merely alike, as imports are, say little.
    const isGuess = longest.length === 1 && longest[0]?.[0].line.text.trim() !== to.line.text.trim();
    if (isGuess && to.line.origin !== "authored") return;
    mark(longest, lastId);
    lastId += longest.length;
  };
  for (const to of added) tryMove(to, byText.get(to.line.text.trim()) ?? []);

  // Short code that a person edited may have no line left that is the same.
  const edited = added.filter(({ line }) => !line.moved && (line.origin ?? "authored") === "authored");
  const left = removed.filter(({ line }) => !line.moved);
  if (edited.length * left.length > MAX_COMPARISONS) return;
  for (const to of edited.filter((end) => !isEditedInPlace(end))) {
    tryMove(
      to,
      left.filter(({ line }) => similarity(line, to.line) >= MIN_SEED_SIMILARITY),
    );
  }
}

function endsOf(file: FileDiff, sign: "-" | "+"): End[] {
  if (file.content.isFragment) return [];
  const path = sign === "-" ? file.oldPath : file.path;
  return file.content.hunks.flatMap((hunk) => {
    const side: End[] = [];
    for (const { kind, lines } of blocksOf(hunk)) {
      const { removed, added } = sidesOf(lines);
      const [own, opposite] = sign === "-" ? [removed, added] : [added, removed];
      for (const [at, line] of (kind === "context" ? lines : own).entries())
        side.push({ line, path, side, index: side.length, opposite, beside: opposite[at] });
    }
    return side;
  });
}

function canSeed({ line }: End): boolean {
  return line.sign !== " " && sizeOf(line.text) >= MIN_SEED_SIZE;
}

function isEditedInPlace({ line, beside }: End): boolean {
  return beside !== undefined && similarity(line, beside) >= MIN_SEED_SIMILARITY;
}

/** The pairs that follow a seed in one direction. */
function grow(seed: Pair, direction: 1 | -1): Pair[] {
  const pairs: Pair[] = [];
  for (let pair = nextPair(seed, direction); pair; pair = nextPair(pair, direction)) pairs.push(pair);
  while (pairs.at(-1)?.[0].line.text.trim() === "") pairs.pop();
  return pairs;
}

function nextPair([from, to]: Pair, direction: 1 | -1): Pair | undefined {
  const pairAt = (oldSkip: number, newSkip: number): Pair | undefined => {
    const [a, b] = [from.side[from.index + direction * (oldSkip + 1)], to.side[to.index + direction * (newSkip + 1)]];
    return a && b && isFree(a) && isFree(b) && (a.line.sign !== " " || b.line.sign !== " ") ? [a, b] : undefined;
  };
  const isEqual = (pair: Pair | undefined): boolean =>
    pair?.[0].line.text.trim() === pair?.[1].line.text.trim() && pair !== undefined;
  const next = pairAt(0, 0);
  if (!next || isEqual(next)) return next;
  if (next.some(({ line }) => line.sign === " ")) return undefined;
  const past = SKIPS.map(([oldSkip, newSkip]) => pairAt(oldSkip, newSkip)).find(
    (pair) => pair && isEqual(pair) && canSeed(pair[0]),
  );
  const isShifted = past?.[0] === next[0] || past?.[1] === next[1];
  if (!isShifted && similarity(next[0].line, next[1].line) >= MIN_SIMILARITY) return next;
  return past;
}

function isFree({ line }: End): boolean {
  return line.sign === " " ? sizeOf(line.text) === 0 : !line.moved;
}

/** A block may be indented anew as a whole. A line that shifts by itself has changed, as Python shows. */
function mark(pairs: readonly Pair[], lastId: number): void {
  const shiftOf = ([from, to]: Pair): number => to.line.text.search(/\S/) - from.line.text.search(/\S/);
  const shifts = pairs.filter(([from]) => from.line.text.trim() !== "").map(shiftOf);
  const usual = shifts.toSorted((a, b) => a - b)[shifts.length >> 1];
  for (const [index, pair] of pairs.entries()) {
    const [from, to] = pair;
    const [before, after] = pair.map(({ line }) => withoutLineEnd(line.text).trimStart());
    const isChanged = before !== after || (before !== "" && shiftOf(pair) !== usual);
    const id = lastId + index + 1;
    if (from.line.sign !== " ") from.line.moved = { id, path: to.path, twin: to.line, isChanged };
    if (to.line.sign !== " ") to.line.moved = { id, path: from.path, twin: from.line, isChanged };
  }
}

function sizeOf(text: string): number {
  return text.replace(/[^\p{L}\p{N}]/gu, "").length;
}

/** The share of their characters that lie in words which both have. */
function similarity(a: DiffLine, b: DiffLine): number {
  const unmatched = new Map<string, number>();
  let [shared, total] = [0, 0];
  for (const [line, amount] of [
    [a, 1],
    [b, -1],
  ] as const) {
    for (const word of wordsOf(line.text)) {
      if (word.trim() === "") continue;
      const left = unmatched.get(word) ?? 0;
      if (left * amount < 0) shared += 2 * word.length;
      total += word.length;
      unmatched.set(word, left + amount);
    }
  }
  return total === 0 ? 0 : shared / total;
}
