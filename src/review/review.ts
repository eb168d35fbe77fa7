import { findMismatches, findStaleness } from "../plan/freshness.js";
import type { Breach } from "../plan/guards.js";
import { describeBreaches } from "../plan/guards.js";
import type { Plan } from "../plan/schema.js";
import { MortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { count } from "../workspace/wording.js";
import { type FileDiff, readingOf } from "./file-diffs.js";
import { type Group, groupsOf } from "./groups.js";
import { numberOf, type Origin } from "./hunks.js";
import { type Note, notesOf } from "./notes.js";
import { markLines, originsOfEdits } from "./origins.js";

/** How a plan stands to the tree that it is read on. */
export interface Standing {
  state: "fresh" | "applied" | "stale";
  /** Why it is stale. */
  breaches: Breach[];
}

/** All that a renderer needs. */
export interface Review extends Standing {
  plan: Plan;
  disk: Snapshot;
  /** In the order of `groups`. */
  files: FileDiff[];
  groups: Group[];
  /** Of each file's edits, the kind that most needs a reader. */
  origins: ReadonlyMap<FileDiff, Origin>;
  notes: Note[];
  /** The file that the plan was read from, for commands to name. */
  source?: string | undefined;
}

export function standingOf(disk: Snapshot, plan: Plan): Standing {
  const breaches = breachesOf(disk, plan);
  if (breaches.length === 0) return { state: "fresh", breaches };
  const isApplied = plan.edits.length > 0 && findMismatches(disk, plan.result_checksums).length === 0;
  return isApplied ? { state: "applied", breaches: [] } : { state: "stale", breaches };
}

/** A plan that was just made needs no second look at its guards, so its standing can be given. */
export function reviewOf(disk: Snapshot, plan: Plan, standing = standingOf(disk, plan)): Review {
  const reading = readingOf(disk, plan);
  const origins = markLines(plan, reading);
  const notes = notesOf(plan);
  const groups = groupsOf(plan, origins, notes);
  return { plan, disk, ...standing, files: groups.flatMap(({ files }) => files), groups, origins, notes };
}

/** A stale plan's checks were made on files that are no longer there. */
export function describeVerdict({ plan, state }: Pick<Review, "plan" | "state">): string {
  return `Verification ${plan.verification.status}${state === "stale" ? " when it was planned" : ""}`;
}

/** What `passed` claims less of, where the caller wrote some of the new text. */
export function describeAuthorship(plan: Plan): string | undefined {
  if (!originsOfEdits(plan).includes("authored")) return undefined;
  return "It holds authored edits: those are checked to build, and not to keep behaviour.";
}

/** Each file with authored edits, at the first of them. */
export function authoredPlacesOf({ files, origins }: Review): { file: FileDiff; path: string; line?: number }[] {
  return files.flatMap((file) => {
    if (origins.get(file) !== "authored") return [];
    const lines = file.changedLines.filter(({ origin }) => origin === "authored");
    const first = lines.find(({ sign }) => sign === "+") ?? lines[0];
    return { file, path: file.path, ...(first && { line: numberOf(first) }) };
  });
}

/** Undefined for a fresh plan. */
export function describeStanding({ state, breaches }: Standing): string | undefined {
  if (state === "fresh") return undefined;
  if (state === "applied") return "This plan is already applied.";
  return `This plan is stale: ${describeBreaches(breaches)}.`;
}

/** Such as "syntax passed, types passed, bindings passed; 3 files checked". */
export function describeChecks({ verification: { checks, files_checked, files_proven } }: Plan): string {
  const each = (["syntax", "types", "bindings"] as const).map((name) => `${name} ${checks[name]}`);
  const proven = files_proven ? `, ${files_proven} by proof without the type checker` : "";
  return `${each.join(", ")}; ${count(files_checked, "file")} checked${proven}`;
}

/** Such as "3 files, +7 -7". */
export function describeTotals(files: readonly FileDiff[]): string {
  const sum = (side: "added" | "removed"): number => files.reduce((total, file) => total + file[side], 0);
  return `${count(files.length, "file")}, +${sum("added")} -${sum("removed")}`;
}

/** What happens to a file, and whose doing it is where that is not a refactoring's. */
export function labelsOf(file: FileDiff, { origins }: Review): string[] {
  const origin = origins.get(file) ?? "refactoring";
  return origin === "refactoring" ? [file.change.kind] : [file.change.kind, origin];
}

/** A move shows both of its paths. */
export function describeFile({ path, oldPath }: FileDiff): string {
  return oldPath === path ? path : `${oldPath} → ${path}`;
}

/** "src/a.ts:4", or as much of it as is known. */
export function describePlace({ path, line }: { path?: string | undefined; line?: number | undefined }): string {
  return [path, path && line].filter(Boolean).join(":");
}

/** A plan with a guard from a newer version cannot be applied, but must still be readable. */
function breachesOf(disk: Snapshot, plan: Plan): Breach[] {
  try {
    return findStaleness(disk, plan);
  } catch (error) {
    if (!(error instanceof MortiseError) || error.name !== "E_INVALID_PLAN") throw error;
    return [{ path: "a guard", reason: "cannot be checked by this version" }];
  }
}
