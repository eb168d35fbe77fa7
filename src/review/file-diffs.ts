import { checksumOf } from "../plan/checksums.js";
import { documentChangesOf, pathAfter, pathsOf } from "../plan/document-changes.js";
import { type FileChange, fileChangesOf } from "../plan/file-changes.js";
import { findMismatches, stalePlanError } from "../plan/freshness.js";
import { replay } from "../plan/replay.js";
import type { DocumentChange, Plan, TextEdit } from "../plan/schema.js";
import { MortiseError } from "../workspace/errors.js";
import { ancestorsOf } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { compareText } from "../workspace/wording.js";
import { compareLines, type DiffLine, type Hunk, hunksIn, hunksOf, type LineTest, splitLines } from "./hunks.js";
import { unplay } from "./unplay.js";

const NOT_TEXT = "Binary, or too large to show.";
const DETACHED = "This file is not as it was planned on, so only the replaced text is shown.";
const DELETED_AS_NOW = "This file is not as it was planned on. The plan deletes it, and this is its text today.";
const DELETED_UNSEEN = "The whole file is deleted. Its text cannot be shown, since it is neither here nor in the plan.";

export interface Content {
  hunks: Hunk[];
  /** Why the hunks are missing or partial. */
  note?: string;
  /** Whether the hunks hold pieces of lines. */
  isFragment?: boolean;
}

/** What a plan does to one file. The lines are compared on first use, since a digest needs only the first files. */
export class FileDiff {
  readonly change: FileChange;
  readonly #compare: (isWanted?: LineTest) => Content;
  #content: Content | undefined;

  constructor(change: FileChange, compare: (isWanted?: LineTest) => Content) {
    this.change = change;
    this.#compare = compare;
  }

  get path(): string {
    return this.change.path;
  }

  get oldPath(): string {
    return this.change.kind === "moved" ? this.change.from : this.change.path;
  }

  get content(): Content {
    this.#content ??= this.#compare();
    return this.#content;
  }

  /** The content, with some unchanged lines as well. */
  contentWith(isWanted: LineTest): Content {
    return this.#compare(isWanted);
  }

  get changedLines(): DiffLine[] {
    return this.content.hunks.flat().filter(({ sign }) => sign !== " ");
  }

  get added(): number {
    return this.#count("+");
  }

  get removed(): number {
    return this.#count("-");
  }

  #count(wanted: DiffLine["sign"]): number {
    return this.content.hunks.reduce((sum, hunk) => sum + hunk.filter(({ sign }) => sign === wanted).length, 0);
  }
}

/** As much of a plan as can be run on a tree. */
export interface Reading {
  files: FileDiff[];
  /** The state that the usable changes start from. */
  before: Snapshot;
  isUsable(change: DocumentChange): boolean;
}

export function diffsOf(disk: Snapshot, plan: Plan): FileDiff[] {
  return readingOf(disk, plan).files;
}

/**
 * A plan's changes, from the edits that apply would run. A plan can be read on any tree: once it is applied its
 * edits are run backwards, and for a file that has moved on they are shown without context.
 */
export function readingOf(disk: Snapshot, plan: Plan): Reading {
  const changes = documentChangesOf(plan.edits);
  const mismatches = findMismatches(disk, plan.file_checksums);
  if (mismatches.length === 0) return { files: forwards(disk, changes), before: disk, isUsable: () => true };

  const isApplied = findMismatches(disk, plan.result_checksums).length === 0;
  const stale = new Set(mismatches.flatMap(({ path }) => [path, ...ancestorsOf(path)]));
  const deleted = new Set(changes.flatMap((change) => (isDelete(change) ? pathsOf(change) : [])));
  const isUsable = (change: DocumentChange): boolean =>
    !pathsOf(change).some((path) => (isApplied ? deleted : stale).has(path));
  try {
    const usable = changes.filter(isUsable);
    const before = isApplied ? unplay(disk, usable) : disk;
    const rest = changes.filter((change) => !isUsable(change));
    const files = [...(isApplied ? backwards(disk, plan, before) : forwards(disk, usable)), ...detached(disk, rest)];
    return { files: files.sort((a, b) => compareText(a.path, b.path)), before, isUsable };
  } catch (error) {
    // A later step built on a change that was left out, or the edits cannot be run backwards.
    if (error instanceof MortiseError) return { files: detached(disk, changes), before: disk, isUsable: () => false };
    throw error;
  }
}

function isDelete(change: DocumentChange): boolean {
  return "kind" in change && change.kind === "delete";
}

/** What a fresh plan's later edits do to the result of its first `known`. */
export function diffsSince(disk: Snapshot, { edits }: Plan, known: number): FileDiff[] {
  const before = replay(disk, edits.slice(0, known));
  return diffsBetween(before, replay(before, edits.slice(known)), documentChangesOf(edits.slice(known)));
}

/** `later` are the changes that lead from one state to the other. */
export function diffsBetween(before: Snapshot, after: Snapshot, later: readonly DocumentChange[]): FileDiff[] {
  const differs = (path: string): boolean => before.layer.files.get(path) !== after.layer.files.get(path);
  const paths = [...new Set([...before.layer.files.keys(), ...after.layer.files.keys()])].filter(differs).sort();
  const changes = paths
    .filter((path) => before.isFile(path))
    .flatMap((from): FileChange[] => {
      const path = later.reduce(pathAfter, from);
      if (!after.isFile(path)) return [{ kind: "deleted", path: from }];
      const edited = checksumOf(before, from) !== checksumOf(after, path);
      if (path !== from) return [{ kind: "moved", path, from, edited }];
      return edited ? [{ kind: "edited", path }] : [];
    });
  const arrived = new Set(changes.map(({ path }) => path));
  const created = paths.filter((path) => after.isFile(path) && !before.isFile(path) && !arrived.has(path));
  return [...changes, ...created.map((path): FileChange => ({ kind: "created", path }))].map((change) =>
    compared(change, before, after),
  );
}

function forwards(disk: Snapshot, documentChanges: DocumentChange[]): FileDiff[] {
  const after = replay(disk, [{ documentChanges }]);
  return fileChangesOf(after).map((change) => compared(change, disk, after));
}

function backwards(disk: Snapshot, plan: Plan, before: Snapshot): FileDiff[] {
  const wrong = findMismatches(before, plan.file_checksums).filter(({ path }) => before.isFile(path));
  if (wrong.length > 0) throw stalePlanError(plan, wrong);
  const opposites = { edited: "edited", created: "deleted", deleted: "created" } as const;
  return fileChangesOf(before).map((undo) => {
    const change: FileChange =
      undo.kind === "moved" ? { ...undo, path: undo.from, from: undo.path } : { ...undo, kind: opposites[undo.kind] };
    return compared(change, before, disk);
  });
}

/** `ifEqual` is what to say of a file whose text is the same on both sides. */
export function compared(change: FileChange, before: Snapshot, after: Snapshot, ifEqual?: string): FileDiff {
  // Compared once, so that what is marked on a line shows in every choice of hunks.
  let lines: DiffLine[] | undefined;
  return new FileDiff(change, (isWanted) => {
    if (change.kind === "moved" && !change.edited && !isWanted) return { hunks: [] };
    const oldPath = change.kind === "moved" ? change.from : change.path;
    const oldText = change.kind === "created" ? "" : before.tryDocument(oldPath)?.text;
    const newText = change.kind === "deleted" ? "" : after.tryDocument(change.path)?.text;
    if (oldText === undefined || newText === undefined) return { hunks: [], note: NOT_TEXT };
    const note = oldText === newText && change.kind === "edited" && ifEqual;
    lines ??= compareLines(oldText, newText);
    return { hunks: hunksIn(lines, isWanted), ...(note && { note }) };
  });
}

function detached(disk: Snapshot, changes: readonly DocumentChange[]): FileDiff[] {
  const files = new Map<string, { change: FileChange; edits: TextEdit[] }>();
  for (const change of changes) {
    const [path = "", destination = ""] = pathsOf(change);
    const known = files.get(path) ?? { change: { kind: "edited", path }, edits: [] };
    if ("textDocument" in change) {
      files.set(path, { ...known, edits: known.edits.concat(change.edits) });
    } else if (change.kind === "rename") {
      const { edits } = known;
      files.delete(path);
      files.set(destination, { change: { kind: "moved", path: destination, from: path, edited: false }, edits });
    } else {
      files.set(path, { change: { kind: change.kind === "create" ? "created" : "deleted", path }, edits: [] });
    }
  }
  return [...files.values()].map(({ change, edits }) => {
    const note = edits.length > 0 && change.kind !== "created" ? { note: DETACHED } : {};
    const content =
      change.kind === "deleted"
        ? deletedContent(disk, change.path)
        : { hunks: edits.map(fragmentOf), isFragment: true, ...note };
    return new FileDiff(change, () => content);
  });
}

function deletedContent(disk: Snapshot, path: string): Content {
  // A plan may come from anyone, so only files that the workspace lists are quoted.
  const text = disk.isListed(path) ? disk.tryDocument(path)?.text : undefined;
  return text === undefined ? { hunks: [], note: DELETED_UNSEEN } : { hunks: hunksOf(text, ""), note: DELETED_AS_NOW };
}

function fragmentOf({ range, oldText, newText }: TextEdit): Hunk {
  const first = range.start.line + 1;
  return [
    ...splitLines(oldText).map((text, index): DiffLine => ({ sign: "-", text, before: first + index, after: first })),
    ...splitLines(newText).map((text, index): DiffLine => ({ sign: "+", text, before: first, after: first + index })),
  ];
}
