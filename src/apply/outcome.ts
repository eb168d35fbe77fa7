import { checksumOf } from "../plan/checksums.js";
import { documentChangesOf, pathAfter, pathsOf } from "../plan/document-changes.js";
import { findMismatches, stalePlanError } from "../plan/freshness.js";
import { findBreaches, knownGuards, onePerPath } from "../plan/guards.js";
import { replay } from "../plan/replay.js";
import type { Plan } from "../plan/schema.js";
import { fromWorkspaceUri } from "../plan/uri.js";
import { MortiseError } from "../workspace/errors.js";
import { isWithin } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { inconsistentPlan } from "./admission.js";

/** What a plan makes of today's tree. */
export interface Outcome {
  after: Snapshot;
  /** The files that have changed since planning and are edited all the same. */
  drifted: string[];
}

/** Undefined where the tree is the plan's result already. Throws where the plan is stale, or lies about its result. */
export function outcomeOf(before: Snapshot, plan: Plan, validateChecksums: boolean): Outcome | undefined {
  const mismatches = findMismatches(before, plan.file_checksums);
  if (mismatches.length > 0 && findMismatches(before, plan.result_checksums).length === 0) return undefined;

  const mismatched = new Set(mismatches.map(({ path }) => path));
  const breaches = [
    ...(validateChecksums ? mismatches : mismatches.filter(({ path }) => !canEditDrifted(before, plan, path))),
    ...knownGuards(plan.guards)
      .flatMap((guard) => findBreaches(before, guard))
      .filter(({ path }) => !mismatched.has(path)),
  ];
  if (breaches.length > 0) throw stalePlanError(plan, onePerPath(breaches));

  // Replaying reads what the edits name, so a link out of the root is refused first.
  for (const path of documentChangesOf(plan.edits).flatMap(pathsOf))
    if (!Object.hasOwn(plan.file_checksums, path)) before.resolve(path);
  const after = replayOrStale(before, plan);
  checkResult(after, plan, mismatched);
  return { after, drifted: [...mismatched] };
}

/** Only an edit that replaces text can tell whether it is still in the right place. Replaying checks that text. */
function canEditDrifted(before: Snapshot, plan: Plan, file: string): boolean {
  const now = checksumOf(before, file);
  if (plan.file_checksums[file] === null || now === null || now === plan.result_checksums[file]) return false;
  let current = file;
  for (const change of documentChangesOf(plan.edits)) {
    if ("textDocument" in change) {
      const inserts = change.edits.some(({ oldText }) => oldText === "");
      if (inserts && fromWorkspaceUri(change.textDocument.uri) === current) return false;
    } else if (change.kind === "delete" && isWithin(current, fromWorkspaceUri(change.uri))) {
      return false;
    }
    current = pathAfter(current, change);
  }
  return true;
}

function replayOrStale(before: Snapshot, plan: Plan): Snapshot {
  try {
    return replay(before, plan.edits);
  } catch (error) {
    if (!(error instanceof MortiseError) || !["E_FILE_NOT_FOUND", "E_ALREADY_EXISTS"].includes(error.name)) throw error;
    const reason = error.name === "E_FILE_NOT_FOUND" ? "is gone" : "now exists";
    throw stalePlanError(plan, [{ path: String(error.details.path), reason }]);
  }
}

function checkResult(after: Snapshot, plan: Plan, drifted: ReadonlySet<string>): void {
  const uncovered = after.changes().find(({ path }) => !Object.hasOwn(plan.file_checksums, path));
  if (uncovered) throw inconsistentPlan(plan, `it changes ${uncovered.path}, which file_checksums leaves out`);
  for (const [path, expected] of Object.entries(plan.result_checksums)) {
    if (!drifted.has(after.originOf(path) ?? "") && checksumOf(after, path) !== expected) {
      throw inconsistentPlan(plan, `its edits do not give the result that it records for ${path}`);
    }
  }
}
