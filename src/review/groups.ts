// Puts a plan's files in the order in which a person should read them, and says which of them can be folded.

import { pathsOf } from "../plan/document-changes.js";
import type { Plan } from "../plan/schema.js";
import { isWithin, parentOf } from "../workspace/paths.js";
import { compareText, count } from "../workspace/wording.js";
import type { FileDiff } from "./file-diffs.js";
import type { Origin } from "./hunks.js";
import type { Note } from "./notes.js";
import { finalPaths } from "./origins.js";

/** Fewer lines are quicker to read than to unfold. */
const MIN_FOLDED_LINES = 50;
const EDITS_NAMED = 3;
const MAX_NAMED_LENGTH = 60;

export const GROUP_TITLES = {
  doubtful: "Errors and gaps",
  authored: "Authored edits",
  declaration: "The declaration",
  mechanical: "Mechanical edits",
  mention: "Mentions in docs and tooling",
};

export interface Group {
  kind: string;
  title: string;
  /** What its files have in common, as a sentence. */
  hint?: string | undefined;
  files: FileDiff[];
  /** Whether a reader can do without its diffs, and they are long enough to be in the way. */
  isFolded: boolean;
}

export function groupsOf(plan: Plan, origins: ReadonlyMap<FileDiff, Origin>, notes: readonly Note[]): Group[] {
  const doubted = new Set(notes.flatMap(({ level, path }) => (level === "warning" ? [] : path)));
  const targets = targetsOf(plan);
  const kindOf = ({ path, oldPath, change }: FileDiff, origin: Origin): keyof typeof GROUP_TITLES => {
    if (doubted.has(path) || doubted.has(oldPath)) return "doubtful";
    if (origin !== "refactoring") return origin;
    const isAimedAt =
      change.kind === "moved" ? targets.some((target) => isWithin(path, target)) : targets.includes(path);
    return isAimedAt || change.kind === "created" || change.kind === "deleted" ? "declaration" : "mechanical";
  };
  const kinds = [...origins].map(([file, origin]) => ({ file, kind: kindOf(file, origin) }));
  const rest = kinds.filter(({ kind }) => isRest(kind)).flatMap(({ file }) => file.content.hunks.flat());
  const isFolded =
    plan.verification.status !== "skipped" &&
    rest.length >= MIN_FOLDED_LINES &&
    kinds.some(({ kind }) => !isRest(kind));

  return Object.entries(GROUP_TITLES).flatMap(([kind, title]) => {
    const files = kinds.flatMap((each) => (each.kind === kind ? each.file : [])).sort(byFolder);
    const hint = isRest(kind) ? describeEdits(plan, files) : undefined;
    return files.length > 0 ? { kind, title, hint, files, isFolded: isFolded && isRest(kind) } : [];
  });
}

export function isRest(kind: string): boolean {
  return kind === "mechanical" || kind === "mention";
}

export function byFolder(a: { path: string }, b: { path: string }): number {
  return compareText(parentOf(a.path), parentOf(b.path)) || compareText(a.path, b.path);
}

/** The files and folders that the refactorings are aimed at, by their final paths. */
function targetsOf(plan: Plan): string[] {
  const { declared_in } = plan.metadata;
  const named = plan.steps.flatMap(({ args }) => [args.path, args.destination]);
  const paths = [...(Array.isArray(declared_in) ? declared_in : []), ...named].filter(
    (path) => typeof path === "string",
  );
  return [...new Set([...paths, ...paths.map(finalPaths(plan, 0))])];
}

/** Such as "total → sum 212 times, and 3 other edits.", so that a reader knows what is folded. */
function describeEdits(plan: Plan, files: readonly FileDiff[]): string | undefined {
  const paths = new Set(files.map(({ path }) => path));
  const tally = new Map<string, number>();
  let others = 0;
  for (const index of plan.edits.keys()) {
    const finalPath = finalPaths(plan, index);
    for (const change of plan.edits[index]?.documentChanges ?? []) {
      if (!("edits" in change) || !paths.has(finalPath(pathsOf(change)[0] ?? ""))) continue;
      for (const { oldText, newText } of change.edits) {
        const name = `${oldText} → ${newText}`;
        if (/^\S+ → \S+$/.test(name) && name.length <= MAX_NAMED_LENGTH) tally.set(name, (tally.get(name) ?? 0) + 1);
        else others += 1;
      }
    }
  }
  if (tally.size === 0) return undefined;
  const commonest = [...tally].sort((a, b) => b[1] - a[1]);
  for (const [, times] of commonest.splice(EDITS_NAMED)) others += times;
  const named = commonest.map(([name, times]) => `${name} ${times === 1 ? "once" : `${times} times`}`);
  return `${[...named, ...(others > 0 ? [`and ${count(others, "other edit")}`] : [])].join(", ")}.`;
}
