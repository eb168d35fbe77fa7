import path from "node:path";
import { stampOf } from "../workspace/disk.js";
import { MortiseError } from "../workspace/errors.js";
import { ensureStateDirectory } from "../workspace/state-directory.js";
import { ensureFolder, entryAt, removeFolderIfEmpty, rename, replaceAll, writeFlushed } from "./durable.js";
import { isStructural, temporaryFor, touchedFolders } from "./journal.js";
import type { JournalFolder } from "./journal-folder.js";
import type { Transaction } from "./transaction.js";
import type { ApplyContext } from "./types.js";

/** The way forward: writes a transaction into the tree under its journal, which it leaves live. */
export class Commit {
  /** The rewrites that have not been started. What is in those files is not this commit's doing. */
  readonly untouched: Set<string>;
  readonly #context: ApplyContext;
  readonly #transaction: Transaction;
  readonly #live: JournalFolder;

  constructor(context: ApplyContext, transaction: Transaction, live: JournalFolder) {
    this.#context = context;
    this.#transaction = transaction;
    this.#live = live;
    this.untouched = new Set(transaction.journal.rewrites.map((rewrite) => rewrite.path));
  }

  async write(): Promise<void> {
    const { workspace, task } = this.#context;
    const { journal } = this.#transaction;
    await this.#live.create(journal);
    const staged = await this.#stage(journal.rewrites, 0);
    await task.checkpoint();

    await replaceAll(workspace.fs, [...staged], ([file, temporary]) => {
      this.#assertUnchanged(file);
      this.untouched.delete(file);
      return [temporary, this.#absolute(file)];
    });
    if (isStructural(journal)) {
      await this.#takeOut();
      await this.#place();
    }
    await this.#live.flushWith(touchedFolders(journal));
  }

  /** A validation that cleans the checkout, as `git clean -fdx` does, takes the journal with it. */
  async renewJournal(): Promise<void> {
    if (this.#live.exists) return;
    ensureStateDirectory(this.#context.workspace);
    await this.#live.create(this.#transaction.journal);
    await this.#live.setPlacing(true);
  }

  /** Every entry leaves before any arrives, so swaps, chains and case-only renames need no ordering. */
  async #takeOut(): Promise<void> {
    const { fs } = this.#context.workspace;
    const { journal } = this.#transaction;
    for (const [index, { from }] of journal.moves.entries()) {
      this.#assertUnchanged(from);
      rename(fs, this.#absolute(from), this.#live.slot(index));
    }
    for (const folder of journal.removed_folders.toReversed()) removeFolderIfEmpty(fs, this.#absolute(folder.path));
    await this.#live.flushWith(touchedFolders(journal));
    await this.#live.setPlacing(true);
  }

  async #place(): Promise<void> {
    const { fs } = this.#context.workspace;
    const { journal, permissions } = this.#transaction;
    for (const folder of journal.created_folders) ensureFolder(fs, this.#absolute(folder), permissions.get(folder));
    // An entry must not outlast the folder that it is put in.
    if (journal.created_folders.length > 0) await this.#live.flushWith(touchedFolders(journal));
    const waiting = await this.#stage(journal.creations, journal.rewrites.length);
    for (const [index, { to }] of journal.moves.entries()) if (to !== null) waiting.set(to, this.#live.slot(index));
    for (const [entry, source] of waiting) {
      if (entryAt(fs, this.#absolute(entry))) throw this.#racedError(entry);
      rename(fs, source, this.#absolute(entry));
    }
  }

  /** Writes each file's new bytes beside it. Answers where, by file. */
  async #stage(files: readonly { path: string }[], firstIndex: number): Promise<Map<string, string>> {
    const { journal, contents, permissions } = this.#transaction;
    const staged = files.map(({ path: target }, index) => ({
      target,
      file: this.#absolute(temporaryFor(journal, target, firstIndex + index)),
      bytes: contents.get(target) as Buffer,
      permissions: permissions.get(target),
    }));
    await writeFlushed(this.#context.workspace.fs, staged);
    return new Map(staged.map(({ target, file }) => [target, file]));
  }

  #assertUnchanged(file: string): void {
    const stamp = this.#transaction.stamps.get(file);
    if (stamp === undefined) return;
    const stats = entryAt(this.#context.workspace.fs, this.#absolute(file));
    // Moving one name of a hard-linked file changes the ctime of the others.
    const significant = (each: string): string => (stats && stats.nlink > 1 ? each.replace(/:[^:]*$/, "") : each);
    if (significant(stampOf(stats)) !== significant(stamp)) throw this.#racedError(file);
  }

  #racedError(file: string): MortiseError {
    return new MortiseError(
      "E_STALE_PLAN",
      `${file} changed while the plan was being applied, so the apply was taken back. Plan again.`,
      { plan_id: this.#transaction.journal.plan_id, changed_files: [file] },
    );
  }

  #absolute(entry: string): string {
    return path.join(this.#context.workspace.root, entry);
  }
}
