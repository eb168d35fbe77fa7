import path from "node:path";
import { MortiseError } from "../workspace/errors.js";
import { ancestorsOf, parentOf } from "../workspace/paths.js";
import { listSome } from "../workspace/wording.js";
import type { Workspace } from "../workspace/workspace.js";
import {
  ensureFolder,
  entryAt,
  flushFolders,
  type NewFile,
  permissionsOf,
  removeFile,
  removeFolderIfEmpty,
  rename,
  replaceAll,
  writeFlushed,
} from "./durable.js";
import { isStructural, type Journal, type JournalMove, temporaryFor, touchedFolders } from "./journal.js";
import { JournalFolder } from "./journal-folder.js";
import { KEPT_FOR, Keeper, type KeptFile } from "./keeper.js";
import { TreeView } from "./tree-view.js";

export interface RollbackOptions {
  /**
   * What to do with a file that holds neither the old bytes nor the new. After a crash it is somebody's edit, and
   * stays; after a validation it is set aside, and then carried over where it merges.
   */
  strangers: "leave" | "set-aside";
  /** Rewrites that are known not to have started. */
  untouched?: ReadonlySet<string> | undefined;
}

export interface RollbackReport {
  restored: string[];
  /** The differing versions that were replaced. */
  setAside: KeptFile[];
  /** The paths that were left as found, with their originals where they had any. */
  conflicts: { path: string; kept_at?: string }[];
  /** What earlier rollbacks had kept, and is now removed. */
  pruned: string[];
}

/** The way back, from any point of a commit or of an earlier rollback. It decides by what it finds on disk. */
export class Rollback {
  readonly #workspace: Workspace;
  readonly #journal: Journal;
  readonly #options: RollbackOptions;
  readonly #live: JournalFolder;
  readonly #tree: TreeView;
  readonly #keeper: Keeper;
  readonly #report: RollbackReport = { restored: [], setAside: [], conflicts: [], pruned: [] };
  readonly #staged: (NewFile & { target: string })[] = [];

  constructor(workspace: Workspace, journal: Journal, options: RollbackOptions) {
    this.#workspace = workspace;
    this.#journal = journal;
    this.#options = options;
    this.#live = new JournalFolder(workspace);
    this.#tree = new TreeView(workspace);
    this.#keeper = new Keeper(workspace, journal.id);
  }

  async run(): Promise<RollbackReport> {
    await this.stage();
    return this.finish();
  }

  /** Writes the original bytes beside their files. This is the part that needs disk space. */
  async stage(): Promise<void> {
    const { fs } = this.#workspace;
    // A killed process may have left the journal's state visible but not yet flushed.
    await flushFolders(fs, [this.#live.path, path.dirname(this.#live.path)]);
    this.removeTemporaries();
    for (const [index, { path: file, before, after, mode }] of this.#journal.rewrites.entries()) {
      if (this.#options.untouched?.has(file)) continue;
      const now = this.#tree.checksum(file);
      if (now === before) continue;
      const bytes = this.#journal.originals.get(before) as Buffer;
      if (now !== after && (this.#options.strangers === "leave" || !(await this.#makeRoom(file)))) {
        this.#report.conflicts.push(await this.#keeper.keep(file, bytes));
        continue;
      }
      const stats = this.#tree.stats(file);
      const temporary = this.#tree.absolute(temporaryFor(this.#journal, file, index));
      this.#staged.push({ target: file, file: temporary, bytes, permissions: stats ? permissionsOf(stats) : { mode } });
    }
    await writeFlushed(fs, this.#staged);
  }

  async finish(): Promise<RollbackReport> {
    const folders = touchedFolders(this.#journal);
    await replaceAll(this.#workspace.fs, this.#staged, ({ target, file }) => {
      this.#report.restored.push(target);
      return [file, this.#tree.absolute(target)];
    });
    if (isStructural(this.#journal)) {
      if (this.#live.isPlacing) {
        await this.#takeBackArrivals();
        await this.#live.flushWith(folders);
        await this.#live.setPlacing(false);
      }
      await this.#returnDepartures();
    }
    await this.#live.flushWith(folders);
    await this.#live.discard();
    this.#report.restored = [...new Set(this.#report.restored)].sort();
    this.#report.pruned = this.#keeper.pruned;
    return this.#report;
  }

  removeTemporaries(): void {
    for (const [index, { path: file }] of [...this.#journal.rewrites, ...this.#journal.creations].entries()) {
      const temporary = temporaryFor(this.#journal, file, index);
      if (this.#tree.stats(temporary)) removeFile(this.#workspace.fs, this.#tree.absolute(temporary));
    }
  }

  async #takeBackArrivals(): Promise<void> {
    const { fs } = this.#workspace;
    for (const { path: file, after } of this.#journal.creations) {
      if (!this.#tree.stats(file)) continue;
      if (this.#tree.checksum(file) === after) removeFile(fs, this.#tree.absolute(file));
      else if (!(await this.#setAside(file))) {
        this.#report.conflicts.push({ path: file });
        continue;
      }
      this.#report.restored.push(file);
    }
    for (const [index, move] of this.#journal.moves.entries()) {
      const slot = this.#live.slot(index);
      if (!entryAt(fs, slot)) await this.#takeBack(move, slot);
    }
    for (const folder of this.#journal.created_folders.toReversed()) {
      if (this.#tree.stats(folder)?.isDirectory()) removeFolderIfEmpty(fs, this.#tree.absolute(folder));
    }
  }

  /** A moved file that somebody has edited goes back with the edit, unless that is to be set aside. */
  async #takeBack({ from, to, checksum, mode }: JournalMove, slot: string): Promise<void> {
    const { fs } = this.#workspace;
    const bytes = checksum === null ? undefined : this.#journal.originals.get(checksum);
    if (to !== null && bytes && this.#tree.stats(to) && this.#tree.checksum(to) !== checksum) await this.#setAside(to);
    if (to !== null && this.#tree.stats(to)) {
      rename(fs, this.#tree.absolute(to), slot);
    } else if (bytes) {
      const file = `${slot}.tmp`;
      removeFile(fs, file);
      await writeFlushed(fs, [{ file, bytes, permissions: { mode } }]);
      rename(fs, file, slot);
    } else {
      this.#report.conflicts.push({ path: to ?? from });
    }
  }

  async #returnDepartures(): Promise<void> {
    const { fs } = this.#workspace;
    for (const { path: folder, ...permissions } of this.#journal.removed_folders) {
      const isFolder = this.#tree.stats(folder)?.isDirectory() || (await this.#makeRoom(folder));
      if (isFolder) ensureFolder(fs, this.#tree.absolute(folder), permissions);
    }
    if (this.#journal.removed_folders.length > 0) await this.#live.flushWith(touchedFolders(this.#journal));
    for (const [index, { from }] of this.#journal.moves.entries()) {
      const slot = this.#live.slot(index);
      if (!entryAt(fs, slot)) continue;
      if (await this.#makeRoom(from)) {
        rename(fs, slot, this.#tree.absolute(from));
        this.#report.restored.push(from);
      } else {
        this.#report.conflicts.push(await this.#keeper.keep(from, slot));
      }
    }
  }

  /** Answers whether the path is now free, in a real folder. */
  async #makeRoom(entry: string): Promise<boolean> {
    const obstacle = this.#tree.obstacleAt(entry);
    if (obstacle !== undefined && !(await this.#setAside(obstacle))) return false;
    if (!this.#tree.stats(parentOf(entry))) {
      this.#workspace.fs.mkdirSync(this.#tree.absolute(parentOf(entry)), { recursive: true });
      await this.#live.flushWith([...ancestorsOf(entry)]);
    }
    return true;
  }

  async #setAside(entry: string): Promise<boolean> {
    if (this.#options.strangers === "leave") return false;
    this.#report.setAside.push(await this.#keeper.keep(entry, this.#tree.absolute(entry)));
    return true;
  }
}

export function describeKept(files: RollbackReport["conflicts"]): string {
  return listSome(files.map(({ path: file, kept_at }) => (kept_at ? `${file} (kept as ${kept_at})` : file)));
}

export function assertNoConflicts({ plan_id }: Journal, { conflicts, restored }: RollbackReport): void {
  if (conflicts.length === 0) return;
  throw new MortiseError(
    "E_ROLLBACK_CONFLICT",
    `Plan ${plan_id} was rolled back, except where something else had changed a file since. Those are left as they are, with their originals set aside: ${describeKept(conflicts)}. Merge them by hand: the originals stay ${KEPT_FOR}.`,
    { plan_id, conflicts, restored_files: restored },
  );
}
