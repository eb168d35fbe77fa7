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
import { type DiffLine, type Hunk, hunksOf, type LineTest, splitLines } from "./hunks.js";
import { unplay } from "./unplay.js";

const NOT_TEXT = "Binary, or too large to show.";
const DETACHED = "This file is not as it was planned on, so only the replaced text is shown.";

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

/**
 * A plan's changes, from the edits that apply would run. A plan can be read on any tree: once it is applied its
 * edits are run backwards, and for a file that has moved on they are shown without context.
 */
export function diffsOf(disk: Snapshot, plan: Plan): FileDiff[] {
  const changes = documentChangesOf(plan.edits);
  const mismatches = findMismatches(disk, plan.file_checksums);
  if (mismatches.length === 0) return forwards(disk, changes);

  const isApplied = findMismatches(disk, plan.result_checksums).length === 0;
  const stale = new Set(mismatches.flatMap(({ path }) => [path, ...ancestorsOf(path)]));
  const isUsable = (change: DocumentChange): boolean =>
    isApplied ? !("kind" in change && change.kind === "delete") : !pathsOf(change).some((path) => stale.has(path));
  try {
    const usable = isApplied
      ? backwards(disk, plan, changes.filter(isUsable))
      : forwards(disk, changes.filter(isUsable));
    const rest = detached(changes.filter((change) => !isUsable(change)));
    return [...usable, ...rest].sort((a, b) => compareText(a.path, b.path));
  } catch (error) {
    // A later step built on a change that was left out, or the edits cannot be run backwards.
    if (error instanceof MortiseError) return detached(changes);
    throw error;
  }
}

/** What a fresh plan's later edits do to the result of its first `known`. */
export function diffsSince(disk: Snapshot, { edits }: Plan, known: number): FileDiff[] {
  const before = replay(disk, edits.slice(0, known));
  const later = documentChangesOf(edits.slice(known));
  const after = replay(before, [{ documentChanges: later }]);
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

function backwards(disk: Snapshot, plan: Plan, changes: DocumentChange[]): FileDiff[] {
  const before = unplay(disk, changes);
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
  return new FileDiff(change, (isWanted) => {
    if (change.kind === "moved" && !change.edited && !isWanted) return { hunks: [] };
    const oldPath = change.kind === "moved" ? change.from : change.path;
    const oldText = change.kind === "created" ? "" : before.tryDocument(oldPath)?.text;
    const newText = change.kind === "deleted" ? "" : after.tryDocument(change.path)?.text;
    if (oldText === undefined || newText === undefined) return { hunks: [], note: NOT_TEXT };
    const note = oldText === newText && change.kind === "edited" && ifEqual;
    return { hunks: hunksOf(oldText, newText, isWanted), ...(note && { note }) };
  });
}

function detached(changes: readonly DocumentChange[]): FileDiff[] {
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
    return new FileDiff(change, () => ({ hunks: edits.map(fragmentOf), isFragment: true, ...note }));
  });
}

function fragmentOf({ range, oldText, newText }: TextEdit): Hunk {
  const first = range.start.line + 1;
  return [
    ...splitLines(oldText).map((text, index): DiffLine => ({ sign: "-", text, before: first + index, after: first })),
    ...splitLines(newText).map((text, index): DiffLine => ({ sign: "+", text, before: first, after: first + index })),
  ];
}
