import type { Draft } from "../plan/draft.js";
import { findStaleness, stalePlanError } from "../plan/freshness.js";
import { GAP_KINDS } from "../plan/gap.js";
import type { GuardRequest } from "../plan/guards.js";
import { knownGuards } from "../plan/guards.js";
import { replay } from "../plan/replay.js";
import type { NewError, Plan, PlanGap, PlanStep, PlanType, WorkspaceEdit } from "../plan/schema.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Doubts } from "./doubts.js";

/** The steps planned so far, which sealing turns into one Plan. */
export interface Chain extends Doubts {
  /** The state after the last step. */
  snapshot: Snapshot;
  type: PlanType;
  actions: string[];
  steps: PlanStep[];
  edits: WorkspaceEdit[];
  /** The places in `edits` of those that the caller wrote. */
  authoredEdits: number[];
  /** Likewise, of those that only respell docs, comments and tooling. */
  mentionEdits: number[];
  /** The files of `snapshot` that declare what the steps are aimed at. */
  declaredIn: string[];
  guards: GuardRequest[];
  /** Broken preconditions and bindings that were forced. No later step mends them. */
  forced: NewError[];
  /** The files of `snapshot` that may have gained an error besides the touched ones, as `Draft.affected`. */
  affected: Set<string> | "dependents";
  /** Whether a binding check really compared something. */
  comparedBindings: boolean;
  metadata: Record<string, unknown>;
}

export function emptyChain(snapshot: Snapshot): Chain {
  return {
    snapshot,
    type: "EditPlan",
    actions: [],
    steps: [],
    edits: [],
    authoredEdits: [],
    mentionEdits: [],
    declaredIn: [],
    guards: [],
    warnings: [],
    forced: [],
    gaps: [],
    affected: new Set(),
    comparedBindings: false,
    metadata: {},
  };
}

/** Takes up a sealed plan, so that more steps can follow it. Its type errors are found again with the whole. */
export function chainFrom(disk: Snapshot, plan: Plan): Chain {
  const breaches = findStaleness(disk, plan);
  if (breaches.length > 0) throw stalePlanError(plan, breaches);
  const { verification, metadata } = plan;
  return {
    snapshot: replay(disk, plan.edits),
    type: plan.plan_type,
    actions: Array.isArray(metadata.actions) ? metadata.actions.map(String) : [plan.description],
    steps: [...plan.steps],
    edits: [...plan.edits],
    authoredEdits: [...(verification.authored_edits ?? [])],
    mentionEdits: [...(verification.mention_edits ?? [])],
    declaredIn: Array.isArray(metadata.declared_in) ? metadata.declared_in.map(String) : [],
    guards: knownGuards(plan.guards),
    warnings: [...plan.warnings],
    forced: verification.new_errors.filter(isForced),
    gaps: gapsToKeep(plan),
    affected: affectedBefore(plan),
    comparedBindings: verification.checks.bindings === "passed",
    metadata,
  };
}

/** A fresh plan's verdict stands, so only the files in which it found something need another look. */
function affectedBefore({ verification }: Plan): Chain["affected"] {
  const { status, gaps, new_errors: errors, total_new_errors: total } = verification;
  const isWhole = status !== "skipped" && total === undefined && gaps?.every(({ code }) => code !== "analysis_bound");
  if (!isWhole) return "dependents";
  const found = [
    ...errors.filter((error) => !isForced(error)),
    ...(gaps ?? []).filter(({ check }) => check === "types"),
  ];
  // An ignored file is found only from the files that it imports.
  if (gaps?.some(({ code }) => code === "ignored_source")) return "dependents";
  return new Set(found.flatMap(({ path }) => path ?? []));
}

/** Adds a step's reach. Where one step reaches all dependents, those of every touched file are checked. */
export function extendReach(chain: Chain, { affected, changes }: Draft): void {
  if (chain.affected === "dependents" || affected === "dependents") chain.affected = "dependents";
  else {
    // An edited file counts, since a later step may give it back its first text.
    const paths = [...chain.affected, ...affected, ...changes.editedFiles()];
    chain.affected = new Set(paths.flatMap((path) => changes.pathAfter(path) ?? []));
  }
}

/** Those of syntax and types are found again with the whole. */
function gapsToKeep({ verification, result_checksums }: Plan): PlanGap[] {
  const { status, gaps, unchecked = [] } = verification;
  if (gaps && status !== "skipped") return gaps.filter(({ check }) => check === "bindings");
  // A plan from before gaps were listed has only their sentences.
  const messages = status === "skipped" ? ["An earlier step was planned without checking its bindings."] : unchecked;
  const code = "unverified_step";
  const [path = "."] = Object.keys(result_checksums);
  return messages.map((message) => ({
    code,
    message,
    path,
    line: 1,
    remedy: GAP_KINDS[code].remedy,
    check: "bindings",
  }));
}

/** Whether an error is a refusal that the caller overruled, which no later step mends. */
export function isForced({ check }: NewError): boolean {
  return check === "preconditions" || check === "bindings";
}
