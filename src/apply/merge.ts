/** A comparison that takes longer is given up, and counts as a conflict. */
const MAX_EDIT_LENGTH = 5000;

/** Lines of the base, from `start` up to `end`, and what one side has in their place. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** A three-way merge by lines, in any encoding. Undefined where the sides change the same or adjacent lines, as in git. */
export async function merge(base: Buffer, ours: Buffer, theirs: Buffer): Promise<Buffer | undefined> {
  if (ours.equals(base) || ours.equals(theirs)) return theirs;
  const lines = linesOf(base);
  const [left, right] = [await hunksOf(lines, linesOf(ours)), await hunksOf(lines, linesOf(theirs))];
  if (!left || !right) return undefined;
  const parts: string[][] = [];
  let done = -1;
  for (const hunk of [...left, ...right].sort((a, b) => a.start - b.start)) {
    if (hunk.start <= done) return undefined;
    parts.push(lines.slice(Math.max(done, 0), hunk.start), hunk.lines);
    done = hunk.end;
  }
  return Buffer.from([...parts, lines.slice(Math.max(done, 0))].flat().join(""), "latin1");
}

function linesOf(bytes: Buffer): string[] {
  return bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}

async function hunksOf(base: string[], side: string[]): Promise<Hunk[] | undefined> {
  const { diffArrays } = await import("diff");
  const changes = diffArrays(base, side, { maxEditLength: MAX_EDIT_LENGTH });
  if (!changes) return undefined;
  const hunks: Hunk[] = [];
  let line = 0;
  for (const { added, removed, value } of changes) {
    const end = added ? line : line + value.length;
    if (added || removed) {
      const last = hunks.at(-1)?.end === line ? hunks.pop() : undefined;
      hunks.push({ start: last?.start ?? line, end, lines: [...(last?.lines ?? []), ...(added ? value : [])] });
    }
    line = end;
  }
  return hunks;
}
