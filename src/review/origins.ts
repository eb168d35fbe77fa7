// Says of each changed line what kind of edit changed it. A plan's edits are run one by one and each line is followed,
// so authored text stays authored when a later refactoring moves it or renames something in it.

import { documentChangesOf, pathAfter, pathsOf } from "../plan/document-changes.js";
import { replay } from "../plan/replay.js";
import type { DocumentChange, Plan } from "../plan/schema.js";
import { blocksOf, sidesOf } from "./blocks.js";
import { diffsBetween, type FileDiff, type Reading } from "./file-diffs.js";
import type { DiffLine, Origin } from "./hunks.js";
import { markMoves } from "./moves.js";

/** What needs a reader most comes first. */
const ORIGINS = ["authored", "refactoring", "mention"] as const;
const AUTHORING_TOOLS = ["text_edit_plan", "replace_method_plan"];

/** A line of some state of a file. */
interface Trace {
  origin?: Origin | undefined;
  /** The lines of the first state that it stands for, as keys. */
  sources: string[];
}

/** One for each of the plan's `edits`. */
export function originsOfEdits({ edits, steps, verification }: Plan): Origin[] {
  const isAuthoring = ({ tool }: Plan["steps"][number]): boolean =>
    AUTHORING_TOOLS.includes(tool) || !tool.endsWith("_plan");
  return edits.map((_, index) => {
    // A plan from before gaps were listed does not say which edits are authored, so its steps must tell.
    const candidates = steps.length === edits.length ? steps.slice(index, index + 1) : steps;
    if (verification.gaps ? verification.authored_edits?.includes(index) : candidates.some(isAuthoring))
      return "authored";
    return verification.mention_edits?.includes(index) ? "mention" : "refactoring";
  });
}

/** Where a path is once the plan's edits have run, from the one at `index` on. */
export function finalPaths({ edits }: Plan, index: number): (path: string) => string {
  const renames = documentChangesOf(edits.slice(index)).filter((change) => "oldUri" in change);
  return (path) => renames.reduce(pathAfter, path);
}

/** Marks each changed line's origin and move, and gives each file the origin that most needs a reader. */
export function markLines(plan: Plan, reading: Reading): Map<FileDiff, Origin> {
  const origins = originsOfEdits(plan);
  const touched = new Map<string, Set<Origin>>();
  for (const [index, { documentChanges }] of plan.edits.entries()) {
    const finalPath = finalPaths(plan, index + 1);
    for (const path of documentChanges.flatMap(pathsOf).map(finalPath))
      touched.set(path, (touched.get(path) ?? new Set<Origin>()).add(origins[index] ?? "authored"));
  }
  // Only authored text is followed from file to file.
  const isTraced = (path: string): boolean => origins.includes("authored") || (touched.get(path)?.size ?? 0) > 1;
  const isMixed = new Set(origins).size > 1;
  const originOf = isMixed && [...touched.keys()].some(isTraced) ? trace(plan, reading, isTraced) : undefined;

  const editsOf = ({ path }: FileDiff): Origin[] => [...(touched.get(path) ?? (isMixed ? [] : origins))];
  for (const file of reading.files) {
    // The diff may pick another of two equal lines than the trace did.
    for (const line of file.changedLines)
      line.origin = (!file.content.isFragment && originOf?.(file, line)) || firstOf(editsOf(file));
  }
  markMoves(reading.files);
  return new Map(
    reading.files.map((file) => {
      const lines = file.changedLines;
      // A line that was edited after it had moved is read where it arrived.
      for (const line of editsOf(file).includes("authored") ? [] : lines)
        if (line.sign === "-" && line.moved?.twin.origin === "authored") line.origin = "refactoring";
      return [file, firstOf([...editsOf(file), ...lines.map(({ origin }) => origin)])];
    }),
  );
}

function firstOf(origins: readonly (Origin | undefined)[]): Origin {
  return ORIGINS.find((origin) => origins.includes(origin)) ?? "refactoring";
}

function trace(
  plan: Plan,
  reading: Reading,
  isTraced: (path: string) => boolean,
): (file: FileDiff, line: DiffLine) => Origin | undefined {
  const files = new Map<string, Trace[]>();
  const removedBy = new Map<string, Origin>();
  let state = reading.before;
  for (const [index, origin] of originsOfEdits(plan).entries()) {
    const documentChanges: DocumentChange[] = plan.edits[index]?.documentChanges.filter(reading.isUsable) ?? [];
    const [next, finalPath] = [replay(state, [{ documentChanges }]), finalPaths(plan, index + 1)];
    const diffs = diffsBetween(state, next, documentChanges).filter(({ path }) => isTraced(finalPath(path)));
    state = next;

    const traces = new Map<DiffLine, Trace>();
    const linesOf = new Map(diffs.map((diff) => [diff, diff.contentWith(() => true).hunks.flat()]));
    for (const [{ oldPath }, lines] of linesOf) {
      for (const line of lines) {
        const known = files.get(oldPath)?.[line.before - 1] ?? { sources: [keyOf(oldPath, line)] };
        traces.set(line, line.sign === "+" ? { origin, sources: [] } : known);
        if (line.sign === "-")
          for (const key of known.sources) removedBy.set(key, firstOf([removedBy.get(key), origin]));
      }
    }
    if (origin !== "authored") handDown(diffs, traces);
    for (const { oldPath } of diffs) files.delete(oldPath);
    for (const [{ path, change }, lines] of linesOf) {
      if (change.kind !== "deleted")
        files.set(
          path,
          lines.flatMap((line) => (line.sign !== "-" && traces.get(line)) || []),
        );
    }
  }
  return (file, line) =>
    line.sign === "-" ? removedBy.get(keyOf(file.oldPath, line)) : files.get(file.path)?.[line.after - 1]?.origin;
}

function keyOf(path: string, { before }: DiffLine): string {
  return `${before}:${path}`;
}

/** Passes what is known of each removed line to the lines that stand for it. */
function handDown(diffs: readonly FileDiff[], traces: ReadonlyMap<DiffLine, Trace>): void {
  markMoves(diffs);
  const blocks = diffs.flatMap(({ content }) => content.hunks.flatMap(blocksOf));
  const written = blocks.flatMap(({ kind, lines }) => (kind === "replaced" ? sidesOf(lines).added : []));
  for (const { lines } of blocks) {
    const { removed, added } = sidesOf(lines);
    for (const [index, line] of removed.entries()) {
      const { origin, sources = [] } = traces.get(line) ?? {};
      const inPlace = added.length === removed.length ? added.slice(index, index + 1) : added;
      const heirs = line.moved ? [line.moved.twin] : inPlace;
      // Authored text that vanishes, as an inlined value does, may be in anything that the edit writes.
      const isLost = heirs.length === 0 && origin === "authored" && line.text.trim() !== "";
      for (const heir of (isLost ? written : heirs).flatMap((each) => traces.get(each) ?? [])) {
        if (origin) heir.origin = firstOf([heir.origin, origin]);
        if (heirs.length === 1) heir.sources.push(...sources);
      }
    }
  }
}
