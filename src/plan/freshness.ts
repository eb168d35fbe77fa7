import { MortiseError } from "../workspace/errors.js";
import { sha256 } from "../workspace/file-content.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { type Checksums, checksumOf } from "./checksums.js";
import { type Breach, describeBreaches, findBreaches, knownGuards, onePerPath } from "./guards.js";
import type { Plan } from "./schema.js";
import { checkPlanPath } from "./uri.js";

const OTHER_LINE_ENDS = "differs only in its line ends";

/** The paths whose state is not the one recorded. */
export function findMismatches(snapshot: Snapshot, checksums: Checksums): Breach[] {
  return Object.entries(checksums).flatMap(([path, expected]) => {
    snapshot.resolve(checkPlanPath(path)); // Refuses a link out of the root before it is read.
    const actual = checksumOf(snapshot, path);
    if (actual === expected) return [];
    if (expected === null) return [{ path, reason: "now exists" }];
    if (actual === null) return [{ path, reason: "is gone" }];
    return [{ path, reason: differsInLineEnds(snapshot, path, expected) ? OTHER_LINE_ENDS : "has changed" }];
  });
}

function differsInLineEnds(snapshot: Snapshot, path: string, expected: string): boolean {
  const text = snapshot.tryDocument(path) && snapshot.read(path)?.bytes.toString("latin1");
  return ["\n", "\r\n"].some((end) => text && sha256(Buffer.from(text.replace(/\r?\n/g, end), "latin1")) === expected);
}

/** Why a plan no longer fits the tree; empty while it is fresh. */
export function findStaleness(snapshot: Snapshot, plan: Plan): Breach[] {
  return onePerPath([
    ...findMismatches(snapshot, plan.file_checksums),
    ...knownGuards(plan.guards).flatMap((guard) => findBreaches(snapshot, guard)),
  ]);
}

export function stalePlanError({ plan_id }: Plan, breaches: readonly Breach[]): MortiseError {
  const remedy = breaches.some(({ reason }) => reason === OTHER_LINE_ENDS)
    ? 'The plan was made on a checkout with other line ends, as git\'s core.autocrlf gives. Run "mortise replan" on it to make it again for this one.'
    : "Plan it again on the tree as it is now.";
  const message = `Plan ${plan_id} is stale: ${describeBreaches(breaches)}. ${remedy}`;
  return new MortiseError("E_STALE_PLAN", message, { plan_id, changed_files: breaches.map(({ path }) => path) });
}
