import { dirname } from "node:path";
import { type Breach, describeBreaches, findBreaches, knownGuards, onePerPath } from "../plan/guards.js";
import { MortiseError } from "../workspace/errors.js";
import { joinPaths } from "../workspace/paths.js";
import { listSome } from "../workspace/wording.js";
import type { Workspace } from "../workspace/workspace.js";
import { entryAt, flushFolders, isWritable, rename } from "./durable.js";
import { type ApplyRecord, pastApplies } from "./history.js";
import { type Journal, touchedFolders } from "./journal.js";
import { JournalFolder } from "./journal-folder.js";
import { exclusively, recoverIfInterrupted, rollBack } from "./recovery.js";
import { assertNoConflicts, Rollback, type RollbackReport } from "./rollback.js";
import { TreeView } from "./tree-view.js";
import type { ApplyContext, ApplyResult, ChangedFiles, UndoOptions } from "./types.js";
import { Vacancies } from "./vacancies.js";

const DAMAGE_REMEDY = "That apply cannot be undone by this version. Restore its files from version control.";

/** Takes an apply back. Its journal becomes live again and is rolled back, so a crash completes the undo. */
export async function undoPlan(
  context: ApplyContext,
  { planId, dryRun = false, force = false }: UndoOptions = {},
): Promise<ApplyResult> {
  const { workspace, task } = context;
  const undo = async (): Promise<ApplyResult> => {
    const { folder, record } = findApply(workspace, planId);
    const journal = folder.read(DAMAGE_REMEDY);
    assertIntact(workspace, folder, journal);
    const warnings = checkLaterChanges(workspace, journal, record, force);
    assertWritable(workspace, journal);
    await task.checkpoint();
    if (!dryRun) await revert(context, folder, journal);
    return {
      success: true,
      root: workspace.root,
      plan_id: record.plan_id,
      description: `Undoes: ${record.description}`,
      dry_run: dryRun,
      already_applied: false,
      ...inverted(record.files),
      warnings,
    };
  };
  if (!dryRun) return exclusively(context, undo);
  await recoverIfInterrupted(workspace, task);
  return undo();
}

function findApply(workspace: Workspace, planId: string | undefined): { folder: JournalFolder; record: ApplyRecord } {
  const matches = new Map<string, { folder: JournalFolder; record: ApplyRecord }>();
  for (const { folder, record } of pastApplies(workspace)) {
    if (planId === undefined) {
      if (record) return { folder, record };
      throw new MortiseError("E_INVALID_PLAN", `The record in ${folder.path} cannot be read. ${DAMAGE_REMEDY}`);
    }
    if (record?.plan_id.startsWith(planId) && !matches.has(record.plan_id))
      matches.set(record.plan_id, { folder, record });
  }
  if (matches.size > 1) {
    const candidates = [...matches.keys()];
    const message = `${planId} starts several applied plans' ids: ${listSome(candidates)}. Give more of it.`;
    throw new MortiseError("E_INVALID_ARGUMENT", message, { candidates });
  }
  const [match] = matches.values();
  if (match) return match;
  const problem = planId === undefined ? "There is no apply to undo" : `No apply of plan ${planId} can be undone`;
  throw new MortiseError(
    "E_PLAN_NOT_FOUND",
    `${problem} in ${workspace.root}. "mortise history" lists those that can.`,
    {
      plan_id: planId,
    },
  );
}

function assertIntact(workspace: Workspace, folder: JournalFolder, journal: Journal): void {
  const lost = journal.moves.find(
    ({ to, checksum }, index) =>
      to === null && !journal.originals.has(checksum ?? "") && !entryAt(workspace.fs, folder.slot(index)),
  );
  if (lost) throw new MortiseError("E_INVALID_PLAN", `${folder.path} has lost ${lost.from}. ${DAMAGE_REMEDY}`);
}

/** `force` may leave later work stranded, and is then warned of it. It never overwrites any. */
function checkLaterChanges(workspace: Workspace, journal: Journal, record: ApplyRecord, force: boolean): string[] {
  const snapshot = workspace.snapshot();
  const overwritten = [...findChangedResults(workspace, journal), ...findOccupants(workspace, journal)];
  const stranded = knownGuards(record.guards).flatMap((guard) => findBreaches(snapshot, guard));
  const breaches = onePerPath([...overwritten, ...stranded]);
  if (breaches.length === 0) return [];
  const reasons = describeBreaches(breaches);
  if (force && overwritten.length === 0) return [`These may rely on what was undone: ${reasons}.`];
  const otherwise = overwritten.length === 0 ? "undo with force to leave them as they are" : "plan the reverse change";
  throw new MortiseError(
    "E_STALE_PLAN",
    `Plan ${record.plan_id} cannot be undone: ${reasons}. Take those later changes back first, or ${otherwise}.`,
    { plan_id: record.plan_id, changed_files: breaches.map(({ path }) => path) },
  );
}

/** An undo cannot be taken back once files have begun to return, so what would stop it is looked for first. */
function assertWritable(workspace: Workspace, journal: Journal): void {
  const tree = new TreeView(workspace);
  const locked = touchedFolders(journal).find(
    (folder) => tree.stats(folder)?.isDirectory() && !isWritable(workspace.fs, tree.absolute(folder)),
  );
  if (locked === undefined) return;
  throw new MortiseError(
    "E_PERMISSION_DENIED",
    `The folder ${locked || "."} is read-only. Make it writable, and undo again.`,
    { path: locked },
  );
}

/** What the commit left at each path; a null checksum for what it did not read. */
function resultsOf({ rewrites, creations, moves }: Journal): { path: string; after: string | null }[] {
  const moved = moves.flatMap(({ to, checksum }) => (to === null ? [] : [{ path: to, after: checksum }]));
  return [...rewrites, ...creations, ...moved];
}

function findChangedResults(workspace: Workspace, journal: Journal): Breach[] {
  const tree = new TreeView(workspace);
  return resultsOf(journal).flatMap(({ path, after }) => {
    if (after === null ? tree.stats(path) : tree.checksum(path) === after) return [];
    return [{ path, reason: tree.stats(path) ? "has changed" : "is gone" }];
  });
}

/** What now stands where a moved or deleted entry must return. */
function findOccupants(workspace: Workspace, journal: Journal): Breach[] {
  const tree = new TreeView(workspace);
  const vacancies = new Vacancies(
    workspace,
    resultsOf({ ...journal, rewrites: [] }).map(({ path }) => path),
  );
  for (const folder of journal.created_folders.toReversed()) {
    if (!tree.stats(folder)?.isDirectory()) continue;
    const names = workspace.fs.readdirSync(tree.absolute(folder));
    if (names.every((name) => vacancies.leaves(joinPaths(folder, name)))) vacancies.add(folder);
  }
  return journal.moves.flatMap(({ from }) => {
    const obstacle = tree.obstacleAt(from);
    return obstacle === undefined || vacancies.leaves(obstacle) ? [] : [{ path: obstacle, reason: "now exists" }];
  });
}

async function revert(context: ApplyContext, folder: JournalFolder, journal: Journal): Promise<void> {
  const { workspace } = context;
  const live = new JournalFolder(workspace);
  const options = { strangers: "leave" } as const;
  const rollback = new Rollback(workspace, journal, options);
  const startAgain = (): Promise<RollbackReport> => rollBack(context, journal, options);
  const withdraw = (): boolean => {
    try {
      rollback.removeTemporaries();
      rename(workspace.fs, live.path, folder.path);
      return true;
    } catch {
      return false;
    }
  };

  folder.noteHead();
  rename(workspace.fs, folder.path, live.path);
  try {
    await flushFolders(workspace.fs, [dirname(folder.path)]);
    await rollback.stage();
  } catch (error) {
    // No file has been replaced yet, so a full disk can still leave the apply as it is.
    if (withdraw()) throw error;
    return assertNoConflicts(journal, await startAgain());
  }
  assertNoConflicts(journal, await rollback.finish().catch(startAgain));
}

function inverted({ applied_files, created_files, deleted_files, moved_files }: ChangedFiles): ChangedFiles {
  const sources = new Map(moved_files.map(({ from, to }) => [to, from]));
  const replaced = deleted_files.filter((file) => sources.has(file));
  return {
    applied_files: [...new Set([...applied_files.map((file) => sources.get(file) ?? file), ...replaced])].sort(),
    created_files: deleted_files,
    deleted_files: created_files,
    moved_files: moved_files.map(({ from, to }) => ({ from: to, to: from })),
  };
}
