import { documentChangesOf, pathAfter } from "../plan/document-changes.js";
import { knownGuards, takeGuard } from "../plan/guards.js";
import type { Guard, Plan } from "../plan/schema.js";
import type { Snapshot } from "../workspace/snapshot.js";

/**
 * A plan's guards, taken again on its result: an undo must not strand a new user of the new name, or a new file in a
 * moved folder. Putting bytes back relies on no config, so `checksum` guards have no inverse.
 */
export function undoGuardsOf(plan: Plan, after: Snapshot): Guard[] {
  return knownGuards(plan.guards).flatMap((guard) => {
    if (guard.kind === "checksum") return [];
    if (guard.kind === "mentions") return [takeGuard(after, guard)];
    return [takeGuard(after, { ...guard, path: documentChangesOf(plan.edits).reduce(pathAfter, guard.path) })];
  });
}
