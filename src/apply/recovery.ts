import { MortiseError, messageOf, systemErrorCode } from "../workspace/errors.js";
import { Task } from "../workspace/task.js";
import { listSome } from "../workspace/wording.js";
import type { Workspace } from "../workspace/workspace.js";
import { committedSince } from "./committed.js";
import { type Journal, newJournalId } from "./journal.js";
import { clearScratch, JournalFolder } from "./journal-folder.js";
import { Keeper } from "./keeper.js";
import { isInsideValidation, type LockOptions, untilUnlocked, withLock } from "./lock.js";
import { assertNoConflicts, Rollback, type RollbackOptions, type RollbackReport } from "./rollback.js";
import type { ApplyContext, RecoveryResult } from "./types.js";

export interface RecoveryOptions extends LockOptions {
  /** Leaves the files as they are, and sets the journal aside. */
  keep?: boolean | undefined;
}

/**
 * Rolls back an interrupted commit. `force` also breaks a lock whose owner cannot be seen, sets an unusable journal
 * aside, and reverts files that git has committed since.
 */
export async function recover(
  workspace: Workspace,
  options: RecoveryOptions = {},
  task = new Task(),
): Promise<RecoveryResult> {
  return withLock({ workspace, task }, options, () => recoverLocked({ workspace, task }, options));
}

/**
 * Run before taking a call's snapshot. It waits for a live commit and rolls back a dead one; where there is neither
 * it writes nothing. A validation command is meant to see its commit's files, so its own calls go ahead.
 */
export async function recoverIfInterrupted(workspace: Workspace, task = new Task()): Promise<RecoveryResult> {
  if (!new JournalFolder(workspace).exists || isInsideValidation(workspace)) return nothingToRecover(workspace);
  return withLock({ workspace, task }, {}, () => recoverAndTell({ workspace, task })).catch((error: unknown) => {
    if (!(error instanceof MortiseError && error.details.committed_files)) throw error;
    // The tree is what its user chose to commit, so it can be read. Only writing needs their decision.
    task.notify(error.message);
    return nothingToRecover(workspace);
  });
}

/** In place of `recoverIfInterrupted`, for a caller that may not write. */
export async function reportIfInterrupted(workspace: Workspace, task: Task): Promise<void> {
  const live = new JournalFolder(workspace);
  if (!live.exists || isInsideValidation(workspace)) return;
  if (!(await untilUnlocked({ workspace, task }))) {
    task.notify("An apply is under way, or was interrupted on another host, so the files may be half changed.");
  } else if (live.exists) {
    task.notify(
      'An apply was interrupted, so the files may be half changed. This server is read-only, and leaves them so: run "mortise recover".',
    );
  }
}

/**
 * Runs work that writes: alone, and on a tree that holds no half-done commit. The work must take back what it has
 * written before it lets a system error out.
 */
export async function exclusively<T>(context: ApplyContext, work: (claim: string) => Promise<T>): Promise<T> {
  return withLock(context, {}, async (claim) => {
    await recoverAndTell(context);
    return work(claim);
  }).catch((error: unknown) => {
    const system_error = systemErrorCode(error);
    if (!system_error) throw error;
    throw new MortiseError(
      "E_APPLY_FAILED",
      `The change could not be written: ${messageOf(error)}. The files are as they were. Remove the cause, and try again.`,
      { rolled_back: true, system_error },
      { cause: error },
    );
  });
}

/** Tries twice, since giving up leaves the tree half changed until the next call. */
export async function rollBack(
  { workspace, task }: ApplyContext,
  journal: Journal,
  options: RollbackOptions,
): Promise<RollbackReport> {
  const attempt = async (): Promise<RollbackReport> =>
    new JournalFolder(workspace).exists
      ? new Rollback(workspace, journal, options).run()
      : { restored: [], setAside: [], conflicts: [], pruned: [] };
  try {
    const report = await attempt().catch(attempt);
    if (report.pruned.length > 0) task.notify(`Removed what an old rollback had kept: ${listSome(report.pruned)}.`);
    return report;
  } catch (error) {
    throw new MortiseError(
      "E_APPLY_FAILED",
      `Plan ${journal.plan_id} could not be rolled back: ${messageOf(error)}. The originals are safe in .mortise/journal. Remove the cause, then run "mortise recover".`,
      { plan_id: journal.plan_id, rolled_back: false },
      { cause: error },
    );
  }
}

/** For a recovery that nobody asked for. */
async function recoverAndTell(context: ApplyContext): Promise<RecoveryResult> {
  const result = await recoverLocked(context, {});
  const { recovered, plan_id, restored_files } = result;
  const effect = restored_files.length > 0 ? `restoring ${listSome(restored_files)}` : "which changed no file";
  if (recovered)
    context.task.notify(`An apply or undo of plan ${plan_id} was interrupted. It was rolled back, ${effect}.`);
  return result;
}

async function recoverLocked(context: ApplyContext, { force, keep }: RecoveryOptions): Promise<RecoveryResult> {
  const { workspace } = context;
  clearScratch(workspace);
  const live = new JournalFolder(workspace);
  if (!live.exists) return nothingToRecover(workspace);
  let journal: Journal;
  try {
    journal = live.read('Check the files by hand, then run "mortise recover --force" to set it aside.');
  } catch (error) {
    if (!force || !(error instanceof MortiseError)) throw error;
    const { kept_at } = await new Keeper(workspace, newJournalId()).keep("journal", live.path);
    return { ...nothingToRecover(workspace), unusable_journal: kept_at };
  }
  if (keep) {
    new Rollback(workspace, journal, { strangers: "leave" }).removeTemporaries();
    const { kept_at } = await new Keeper(workspace, journal.id).keep("journal", live.path);
    return { ...nothingToRecover(workspace), plan_id: journal.plan_id, kept_journal: kept_at };
  }
  if (!force) assertUncommitted(workspace, journal, live);
  const report = await rollBack(context, journal, { strangers: "leave" });
  assertNoConflicts(journal, report);
  return { root: workspace.root, recovered: true, plan_id: journal.plan_id, restored_files: report.restored };
}

function assertUncommitted(workspace: Workspace, journal: Journal, live: JournalFolder): void {
  const committed_files = committedSince(workspace, journal, live.head);
  if (committed_files.length === 0) return;
  throw new MortiseError(
    "E_ROLLBACK_CONFLICT",
    `An apply or undo of plan ${journal.plan_id} was interrupted, and is not rolled back, since git has committed its changes to ${listSome(committed_files)}. Run "mortise recover --keep" to keep the files as they are, or "mortise recover --force" to roll it back.`,
    { plan_id: journal.plan_id, committed_files },
  );
}

function nothingToRecover({ root }: Workspace): RecoveryResult {
  return { root, recovered: false, restored_files: [] };
}
