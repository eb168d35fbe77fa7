import { findMismatches, findStaleness } from "../plan/freshness.js";
import type { Breach } from "../plan/guards.js";
import { describeBreaches } from "../plan/guards.js";
import type { Plan } from "../plan/schema.js";
import { MortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { count } from "../workspace/wording.js";
import { mentionFilesOf } from "./doubts.js";
import { diffsOf, type FileDiff } from "./file-diffs.js";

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
  /** Those of `mentionFiles` come last. */
  files: FileDiff[];
  /** Where only docs, comments and tooling are respelled. */
  mentionFiles: ReadonlySet<string>;
}

export function standingOf(disk: Snapshot, plan: Plan): Standing {
  const breaches = breachesOf(disk, plan);
  if (breaches.length === 0) return { state: "fresh", breaches };
  const isApplied = plan.edits.length > 0 && findMismatches(disk, plan.result_checksums).length === 0;
  return isApplied ? { state: "applied", breaches: [] } : { state: "stale", breaches };
}

/** A plan that was just made needs no second look at its guards, so its standing can be given. */
export function reviewOf(disk: Snapshot, plan: Plan, standing = standingOf(disk, plan)): Review {
  const mentionFiles = mentionFilesOf(plan);
  const files = diffsOf(disk, plan).sort((a, b) => Number(mentionFiles.has(a.path)) - Number(mentionFiles.has(b.path)));
  return { plan, disk, ...standing, files, mentionFiles };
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

/** What happens to a file, in a word. */
export function describeChange({ change, path }: FileDiff, { mentionFiles }: Review): string {
  return change.kind === "edited" && mentionFiles.has(path) ? "mention" : change.kind;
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
