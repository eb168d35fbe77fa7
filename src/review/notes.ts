// Gives each error, gap and warning its place in a text that a reader can see: the one before the plan, or its result.

import { documentChangesOf, pathAfter, pathsOf } from "../plan/document-changes.js";
import type { DocumentChange, Plan, PlanWarning, TextEdit } from "../plan/schema.js";
import { isWithin } from "../workspace/paths.js";
import { gapsOf, otherWarningsOf } from "./doubts.js";
import type { DiffLine } from "./hunks.js";

export interface Note extends PlanWarning {
  level: "error" | "gap" | "warning";
  /** Which text its path and line count in. */
  side: "before" | "after";
}

interface Place {
  path: string;
  line: number;
  /** An edit took the line away, and this is where it was. */
  isLost?: boolean;
}

export function notesOf(plan: Plan): Note[] {
  const errors = plan.verification.new_errors.map((error): Note => {
    const isOfStep = error.check === "preconditions" || error.after_edits !== undefined;
    return { ...error, level: "error", ...(isOfStep ? placeOf(plan, error) : { side: "after" }) };
  });
  return [
    ...errors,
    ...gapsOf(plan).map((gap): Note => ({ ...gap, level: "gap", side: "after" })),
    ...otherWarningsOf(plan).map((warning): Note => ({ ...warning, level: "warning", ...placeOf(plan, warning) })),
  ];
}

/** A plan lists only the first of its errors. */
export function totalErrorsOf({ verification: { total_new_errors, new_errors } }: Plan): number {
  return typeof total_new_errors === "number" ? total_new_errors : new_errors.length;
}

export function isAbout(note: Note, line: DiffLine): boolean {
  return line[note.side] === note.line && line.sign !== (note.side === "before" ? "+" : "-");
}

/** A step speaks of the text that it started from, which in a chain is neither of the two. */
function placeOf(plan: Plan, note: PlanWarning): Pick<Note, "side" | "path" | "line"> {
  const { path, line, in_result } = note;
  if (in_result) return { side: "after", path: in_result.path, line: in_result.line };
  const start = path === undefined ? 0 : editsBefore(plan, path, note);
  if (path === undefined || start === 0) return { side: "before" };

  const place = { path, line: line ?? 1 };
  const after = documentChangesOf(plan.edits.slice(start)).reduce(
    (at, change) => carry(at, change, false),
    place as Place,
  );
  const before = documentChangesOf(plan.edits.slice(0, start)).reduceRight(
    (at, change) => carry(at, change, true),
    place as Place,
  );
  const [side, found] = after.isLost && !before.isLost ? (["before", before] as const) : (["after", after] as const);
  return { side, path: found.path, ...(line !== undefined && { line: found.line }) };
}

/** How many edits had run when a note was made. Where it does not say, as many as it takes for its path to exist. */
function editsBefore({ edits, file_checksums }: Plan, path: string, { after_edits }: PlanWarning): number {
  if (typeof after_edits === "number") return after_edits;
  if (file_checksums[path]) return 0;
  const brings = (change: DocumentChange): boolean =>
    "kind" in change && change.kind !== "delete" && isWithin(path, pathsOf(change).at(-1) ?? "");
  return edits.findIndex(({ documentChanges }) => documentChanges.some(brings)) + 1;
}

function carry(place: Place, change: DocumentChange, isBackwards: boolean): Place {
  if ("oldUri" in change) {
    const rename = isBackwards ? { ...change, oldUri: change.newUri, newUri: change.oldUri } : change;
    return { ...place, path: pathAfter(place.path, rename) };
  }
  if (!isWithin(place.path, pathsOf(change)[0] ?? "")) return place;
  return "edits" in change ? shift(place, change.edits, isBackwards) : { ...place, isLost: true };
}

function shift(place: Place, edits: readonly TextEdit[], isBackwards: boolean): Place {
  const breaksIn = (text: string): number => text.split("\n").length - 1;
  const line = place.line - 1;
  let gained = 0;
  for (const { range, oldText, newText } of edits.toSorted((a, b) => a.range.start.line - b.range.start.line)) {
    const [from, to] = isBackwards ? [newText, oldText] : [oldText, newText];
    const first = range.start.line - (isBackwards ? gained : 0);
    const isFromLineStart = range.start.character === 0;
    if (first > line || (first === line && !isFromLineStart)) break;
    if (line < first + breaksIn(from)) {
      const kept = Math.min(line - first, breaksIn(to));
      return { ...place, line: first + gained + kept + 1, isLost: true };
    }
    gained += breaksIn(to) - breaksIn(from);
  }
  return { ...place, line: place.line + gained };
}
