import type { Plan } from "../plan/schema.js";
import { MortiseError } from "../workspace/errors.js";
import type { Task } from "../workspace/task.js";
import type { Workspace } from "../workspace/workspace.js";
import type {
  ApplyContext,
  ApplyOptions,
  ApplyResult,
  HistoryEntry,
  RecoveryResult,
  TrialOptions,
  UndoOptions,
} from "./types.js";

export type * from "./types.js";

const unsupported = (): MortiseError => new MortiseError("E_NOT_SUPPORTED", "This build cannot write plans yet.");

export async function applyPlan(
  _context: ApplyContext,
  _plan: Plan,
  _options: ApplyOptions = {},
): Promise<ApplyResult> {
  throw unsupported();
}

/** Applies, validates and always restores. A failed validation is `E_VALIDATION_FAILED`. */
export async function tryPlan(_context: ApplyContext, _plan: Plan, _options: TrialOptions = {}): Promise<ApplyResult> {
  throw unsupported();
}

export async function undoPlan(_context: ApplyContext, _options: UndoOptions = {}): Promise<ApplyResult> {
  throw unsupported();
}

export async function recover(workspace: Workspace, _options: { force?: boolean } = {}): Promise<RecoveryResult> {
  return { root: workspace.root, recovered: false, restored_files: [] };
}

/** Run before taking a call's snapshot. Waits for a live commit, and rolls back a dead one. */
export async function recoverIfInterrupted(workspace: Workspace, _task?: Task): Promise<RecoveryResult> {
  return recover(workspace);
}

/** Newest first. */
export function listHistory(_workspace: Workspace): HistoryEntry[] {
  return [];
}
