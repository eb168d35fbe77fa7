import { MortiseError, messageOf, systemErrorCode } from "../workspace/errors.js";
import { Task } from "../workspace/task.js";
import type { Workspace } from "../workspace/workspace.js";
import { type Journal, newJournalId } from "./journal.js";
import { clearScratch, JournalFolder } from "./journal-folder.js";
import { Keeper } from "./keeper.js";
import { isInsideValidation, type LockOptions, withLock } from "./lock.js";
import { assertNoConflicts, Rollback, type RollbackOptions, type RollbackReport } from "./rollback.js";
import type { ApplyContext, RecoveryResult } from "./types.js";

/** Rolls back an interrupted commit. `force` also breaks another host's lock, and sets an unusable journal aside. */
export async function recover(workspace: Workspace, options: LockOptions = {}): Promise<RecoveryResult> {
  return withLock({ workspace, task: new Task() }, options, () => recoverLocked(workspace, options));
}

/**
 * Run before taking a call's snapshot. It waits for a live commit and rolls back a dead one; where there is neither
 * it writes nothing. A validation command is meant to see its commit's files, so its own calls go ahead.
 */
export async function recoverIfInterrupted(workspace: Workspace, task = new Task()): Promise<RecoveryResult> {
  if (!new JournalFolder(workspace).exists || isInsideValidation(workspace)) return nothingToRecover(workspace);
  return withLock({ workspace, task }, {}, () => recoverLocked(workspace, {}));
}

/**
 * Runs work that writes: alone, and on a tree that holds no half-done commit. The work must take back what it has
 * written before it lets a system error out.
 */
export async function exclusively<T>(context: ApplyContext, work: (claim: string) => Promise<T>): Promise<T> {
  return withLock(context, {}, async (claim) => {
    await recoverLocked(context.workspace, {});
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
  workspace: Workspace,
  journal: Journal,
  options: RollbackOptions,
): Promise<RollbackReport> {
  const attempt = async (): Promise<RollbackReport> =>
    new JournalFolder(workspace).exists
      ? new Rollback(workspace, journal, options).run()
      : { restored: [], setAside: [], conflicts: [] };
  try {
    return await attempt().catch(attempt);
  } catch (error) {
    throw new MortiseError(
      "E_APPLY_FAILED",
      `Plan ${journal.plan_id} could not be rolled back: ${messageOf(error)}. The originals are safe in .mortise/journal. Remove the cause, then run "mortise recover".`,
      { plan_id: journal.plan_id, rolled_back: false },
      { cause: error },
    );
  }
}

async function recoverLocked(workspace: Workspace, { force }: LockOptions): Promise<RecoveryResult> {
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
  const report = await rollBack(workspace, journal, { strangers: "leave" });
  assertNoConflicts(journal, report);
  return { root: workspace.root, recovered: true, plan_id: journal.plan_id, restored_files: report.restored };
}

function nothingToRecover({ root }: Workspace): RecoveryResult {
  return { root, recovered: false, restored_files: [] };
}
