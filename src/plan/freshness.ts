import { MortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { type Checksums, checksumOf } from "./checksums.js";
import { type Breach, describeBreaches, findBreaches, knownGuards, onePerPath } from "./guards.js";
import type { Plan } from "./schema.js";
import { checkPlanPath } from "./uri.js";

/** The paths whose state is not the one recorded. */
export function findMismatches(snapshot: Snapshot, checksums: Checksums): Breach[] {
  return Object.entries(checksums).flatMap(([path, expected]) => {
    snapshot.resolve(checkPlanPath(path)); // Refuses a link out of the root before it is read.
    const actual = checksumOf(snapshot, path);
    if (actual === expected) return [];
    if (expected === null) return [{ path, reason: "now exists" }];
    return [{ path, reason: actual === null ? "is gone" : "has changed" }];
  });
}

/** Why a plan no longer fits the tree; empty while it is fresh. */
export function findStaleness(snapshot: Snapshot, plan: Plan): Breach[] {
  return onePerPath([
    ...findMismatches(snapshot, plan.file_checksums),
    ...knownGuards(plan.guards).flatMap((guard) => findBreaches(snapshot, guard)),
  ]);
}

export function stalePlanError({ plan_id }: Plan, breaches: readonly Breach[]): MortiseError {
  const message = `Plan ${plan_id} is stale: ${describeBreaches(breaches)}. Plan it again on the tree as it is now.`;
  return new MortiseError("E_STALE_PLAN", message, { plan_id, changed_files: breaches.map(({ path }) => path) });
}
