import { MortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { listSome } from "../workspace/wording.js";
import { type Checksums, checksumOf } from "./checksums.js";
import { type Breach, findBreaches, knownGuards } from "./guards.js";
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
  const breaches = [
    ...findMismatches(snapshot, plan.file_checksums),
    ...knownGuards(plan.guards).flatMap((guard) => findBreaches(snapshot, guard)),
  ];
  const firstPerPath = new Map(breaches.toReversed().map((breach) => [breach.path, breach]));
  return breaches.filter((breach) => firstPerPath.get(breach.path) === breach);
}

export function stalePlanError(plan: Plan, breaches: readonly Breach[]): MortiseError {
  const reasons = listSome(breaches.map(({ path, reason }) => `${path} ${reason}`));
  return new MortiseError(
    "E_STALE_PLAN",
    `Plan ${plan.plan_id} is stale: ${reasons}. Plan it again on the tree as it is now.`,
    {
      plan_id: plan.plan_id,
      changed_files: breaches.map(({ path }) => path),
    },
  );
}
