import { findStaleness, stalePlanError } from "../plan/freshness.js";
import type { GuardRequest } from "../plan/guards.js";
import { knownGuards } from "../plan/guards.js";
import { replay } from "../plan/replay.js";
import type { NewError, Plan, PlanStep, PlanType, PlanWarning, WorkspaceEdit } from "../plan/schema.js";
import type { Snapshot } from "../workspace/snapshot.js";

/** The steps planned so far, which sealing turns into one Plan. */
export interface Chain {
  /** The state after the last step. */
  snapshot: Snapshot;
  type: PlanType;
  actions: string[];
  steps: PlanStep[];
  edits: WorkspaceEdit[];
  guards: GuardRequest[];
  warnings: PlanWarning[];
  /** Broken preconditions and bindings that were forced. No later step mends them. */
  forced: NewError[];
  /** What a step could not look at. */
  unchecked: string[];
  metadata: Record<string, unknown>;
}

export function emptyChain(snapshot: Snapshot): Chain {
  return {
    snapshot,
    type: "EditPlan",
    actions: [],
    steps: [],
    edits: [],
    guards: [],
    warnings: [],
    forced: [],
    unchecked: [],
    metadata: {},
  };
}

/** Takes up a sealed plan, so that more steps can follow it. Its type errors are found again with the whole. */
export function chainFrom(disk: Snapshot, plan: Plan): Chain {
  const breaches = findStaleness(disk, plan);
  if (breaches.length > 0) throw stalePlanError(plan, breaches);
  const { verification, metadata } = plan;
  const skipped =
    verification.checks.bindings === "skipped" ? ["An earlier step was planned without checking its bindings."] : [];
  return {
    snapshot: replay(disk, plan.edits),
    type: plan.plan_type,
    actions: Array.isArray(metadata.actions) ? metadata.actions.map(String) : [plan.description],
    steps: [...plan.steps],
    edits: [...plan.edits],
    guards: knownGuards(plan.guards),
    warnings: [...plan.warnings],
    forced: verification.new_errors.filter(isForced),
    unchecked: [...(verification.unchecked ?? []), ...skipped],
    metadata,
  };
}

/** Whether an error is a refusal that the caller overruled, which no later step mends. */
export function isForced({ check }: NewError): boolean {
  return check === "preconditions" || check === "bindings";
}
