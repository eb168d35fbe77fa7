import type { PlanWarning } from "../../plan/schema.js";
import { parentOf } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { compareText } from "../../workspace/wording.js";
import { gapsOf, otherWarningsOf } from "../doubts.js";
import type { Content, FileDiff } from "../file-diffs.js";
import { type DiffLine, hunksOf } from "../hunks.js";
import { describeFile, type Review } from "../review.js";

export interface Note extends PlanWarning {
  level: "error" | "gap" | "warning";
  /** Which text its line counts in: a warning is about the code as it is, and an error or gap about the result. */
  side: "before" | "after";
}

/** One file of the page: one that the plan changes, or one that it only has something to say about. */
export interface Section {
  path: string;
  title: string;
  /** What happens to it, in a word. */
  change: string;
  diff: FileDiff | undefined;
  content: Content;
  notes: Note[];
}

export function notesOf({ plan }: Review): Note[] {
  const errors = plan.verification.new_errors.map((error): Note => {
    return { ...error, level: "error", side: error.check === "preconditions" ? "before" : "after" };
  });
  return [
    ...errors,
    ...gapsOf(plan).map((gap): Note => ({ ...gap, level: "gap", side: "after" })),
    ...otherWarningsOf(plan).map((warning): Note => ({ ...warning, level: "warning", side: "before" })),
  ];
}

export function isAbout(note: Note, line: DiffLine): boolean {
  return line[note.side] === note.line && line.sign !== (note.side === "before" ? "+" : "-");
}

export function sectionsOf(
  disk: Snapshot,
  files: readonly FileDiff[],
  notes: readonly Note[],
  label: (file: FileDiff) => string,
): Section[] {
  const byPath = new Map<string, Note[]>();
  for (const note of notes)
    if (note.path !== undefined) byPath.set(note.path, [...(byPath.get(note.path) ?? []), note]);
  const take = (path: string): Note[] => {
    const taken = byPath.get(path) ?? [];
    byPath.delete(path);
    return taken;
  };
  const noted =
    (own: readonly Note[]) =>
    (line: DiffLine): boolean =>
      own.some((note) => isAbout(note, line));

  const changed = files.map((diff): Section => {
    const own = [...take(diff.path), ...take(diff.oldPath)];
    const content = own.length > 0 ? diff.contentWith(noted(own)) : diff.content;
    return {
      path: diff.path,
      title: describeFile(diff),
      change: label(diff),
      diff,
      content,
      notes: own,
    };
  });
  const untouched = [...byPath].map(([path, own]): Section => {
    // A plan may come from anyone, so only files that the workspace lists are quoted.
    const text = (disk.isListed(path) && disk.tryDocument(path)?.text) || "";
    return {
      path,
      title: path,
      change: "unchanged",
      diff: undefined,
      content: { hunks: hunksOf(text, text, noted(own)) },
      notes: own,
    };
  });
  const byFolder = (a: Section, b: Section): number =>
    Number(a.change === "mention") - Number(b.change === "mention") ||
    compareText(parentOf(a.path), parentOf(b.path)) ||
    compareText(a.path, b.path);
  return [...changed.sort(byFolder), ...untouched.sort(byFolder)];
}
