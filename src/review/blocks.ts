// Cuts a hunk into the pieces that every view draws: unchanged lines, replaced lines and moved lines.

import { count } from "../workspace/wording.js";
import { type DiffLine, type Hunk, type LineTest, numberOf } from "./hunks.js";

/** The lines of one move may lie this far apart at its other end. */
const MAX_MOVE_STRIDE = 8;
const LINES_KEPT_AROUND = 2;
const MIN_FOLDED_LINES = 6;

export interface Block {
  kind: "context" | "replaced" | "moved";
  /** Removed lines come before added ones. A moved block has only one of the two. */
  lines: DiffLine[];
}

/** Each side keeps its order. */
export function blocksOf(hunk: Hunk): Block[] {
  const runs = stretchesOf(hunk, (last, line) => (line.sign === "+" ? last.sign !== " " : last.sign === line.sign));
  return runs.flatMap((lines): Block[] =>
    lines[0]?.sign === " " ? [{ kind: "context", lines }] : splitAtMoves(lines),
  );
}

export function sidesOf(lines: readonly DiffLine[]): { removed: DiffLine[]; added: DiffLine[] } {
  return { removed: lines.filter(({ sign }) => sign === "-"), added: lines.filter(({ sign }) => sign === "+") };
}

/** Cuts a list wherever an item does not belong with the one before. */
export function stretchesOf<T>(items: readonly T[], belongs: (last: T, item: T) => boolean): T[][] {
  const stretches: T[][] = [];
  for (const item of items) {
    const last = stretches.at(-1)?.at(-1);
    if (last !== undefined && belongs(last, item)) stretches.at(-1)?.push(item);
    else stretches.push([item]);
  }
  return stretches;
}

/** Such as "12 lines moved here, 1 of them changed, from" and "src/a.ts:4". */
export function describeMove({ lines }: Block): { words: string; place: string } {
  const [first] = lines;
  const changed = lines.filter(({ moved }) => moved?.isChanged).length;
  const isIndented = lines.some(
    ({ text, moved }) => !moved?.isChanged && text.search(/\S/) !== moved?.twin.text.search(/\S/),
  );
  const states = [
    ...(isIndented ? ["indented anew"] : []),
    ...(changed > 0 ? [changed === lines.length ? "changed" : `${changed} of them changed`] : []),
  ];
  const state = states.join(", ") || "unchanged";
  const [verb, direction] = first?.sign === "+" ? ["moved here", "from"] : ["moved away", "to"];
  const { path = "", twin } = first?.moved ?? {};
  const line = first?.sign === "+" ? twin?.before : twin?.after;
  return { words: `${count(lines.length, "line")} ${verb}, ${state}, ${direction}`, place: `${path}:${line}` };
}

/** A moved block's long stretches in which there is nothing to read are folded. */
export function foldsOf({ lines }: Block, isWanted?: LineTest): { lines: DiffLine[]; isFolded: boolean }[] {
  const isKept = (line: DiffLine): boolean =>
    line === lines[0] || line.moved?.isChanged || line.origin === "authored" || (isWanted?.(line) ?? false);
  const shown = new Set(
    lines.flatMap((line, at) =>
      isKept(line) ? lines.slice(Math.max(0, at - LINES_KEPT_AROUND), at + LINES_KEPT_AROUND + 1) : [],
    ),
  );
  return stretchesOf(lines, (last, line) => shown.has(last) === shown.has(line)).map((stretch) => ({
    lines: stretch,
    isFolded: stretch.length >= MIN_FOLDED_LINES && !stretch.some((line) => shown.has(line)),
  }));
}

/** "CRLF" and "LF", where the lines that replace others end in another way. */
export function lineEndChangeOf({ lines }: Block): { from: string; to: string } | undefined {
  const { removed, added } = sidesOf(lines);
  const endsOf = (side: readonly DiffLine[]): string =>
    [...new Set(side.flatMap((each) => lineEndOf(each) ?? []))].join(" and ");
  const [from, to] = [endsOf(removed), endsOf(added)];
  return from !== "" && to !== "" && from !== to ? { from, to } : undefined;
}

export function lineEndOf({ text }: DiffLine): "CRLF" | "LF" | undefined {
  if (text.endsWith("\r\n")) return "CRLF";
  return text.endsWith("\n") ? "LF" : undefined;
}

function splitAtMoves(lines: readonly DiffLine[]): Block[] {
  const sides = sidesOf(lines);
  const [removed, added] = [stretchesOf(sides.removed, travelTogether), stretchesOf(sides.added, travelTogether)];
  const blocks: Block[] = [];
  while (removed.length + added.length > 0) {
    const moved = [removed, added].find((side) => side[0]?.[0]?.moved)?.shift();
    if (moved) blocks.push({ kind: "moved", lines: moved });
    else blocks.push({ kind: "replaced", lines: [...(removed.shift() ?? []), ...(added.shift() ?? [])] });
  }
  return blocks;
}

function travelTogether({ moved: last }: DiffLine, { moved: next }: DiffLine): boolean {
  if (!last || !next) return last === next;
  return (
    last.path === next.path &&
    Math.abs(numberOf(next.twin) - numberOf(last.twin)) <= MAX_MOVE_STRIDE &&
    next.id > last.id
  );
}
