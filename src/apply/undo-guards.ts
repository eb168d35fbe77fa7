import { knownGuards, takeGuard } from "../plan/guards.js";
import type { Guard, Plan } from "../plan/schema.js";
import { fromWorkspaceUri } from "../plan/uri.js";
import { isWithin, rebase } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";

/**
 * A plan's guards, taken again on its result: an undo must not strand a new user of the new name, or a new file in a
 * moved folder. Putting bytes back relies on no config, so `checksum` guards have no inverse.
 */
export function undoGuardsOf(plan: Plan, after: Snapshot): Guard[] {
  return knownGuards(plan.guards).flatMap((guard) => {
    if (guard.kind === "checksum") return [];
    return [takeGuard(after, guard.kind === "listing" ? { ...guard, path: pathAfter(plan, guard.path) } : guard)];
  });
}

function pathAfter(plan: Plan, folder: string): string {
  let current = folder;
  for (const change of plan.edits.flatMap(({ documentChanges }) => documentChanges)) {
    if (!("oldUri" in change)) continue;
    const from = fromWorkspaceUri(change.oldUri);
    if (isWithin(current, from)) current = rebase(current, from, fromWorkspaceUri(change.newUri));
  }
  return current;
}
