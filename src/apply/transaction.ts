import type { Stats } from "node:fs";
import path from "node:path";
import { checksumOf } from "../plan/checksums.js";
import { stalePlanError } from "../plan/freshness.js";
import type { Plan } from "../plan/schema.js";
import { stampOf } from "../workspace/disk.js";
import { MortiseError } from "../workspace/errors.js";
import type { FileContent } from "../workspace/file-content.js";
import { ancestorsOf, baseName, joinPaths, parentOf } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Site } from "../workspace/state-directory.js";
import { listSome } from "../workspace/wording.js";
import { inconsistentPlan } from "./admission.js";
import { entryAt, isWritable, type Permissions, permissionsOf } from "./durable.js";
import { type Arrival, layOutFolders } from "./folder-layout.js";
import { checkJournalPaths, type Journal, type JournalMove, newJournalId } from "./journal.js";
import { Vacancies } from "./vacancies.js";

const MAX_ORIGINAL_BYTES = 1024 ** 3;

/** A commit that is ready to run: its journal, and what only the way forward needs. All keys are real paths. */
export interface Transaction {
  journal: Journal;
  contents: Map<string, Buffer>;
  /** Where each rewritten or moved file was before. */
  origins: Map<string, string>;
  /** What a new file or folder inherits from the one that it replaces. */
  permissions: Map<string, Permissions>;
  /** How each file looked when it was read, to notice an editor that saves during the commit. */
  stamps: Map<string, string>;
}

export interface TransactionOptions {
  force: boolean;
  /** A validation may reformat or remove what was moved, so the journal then holds the bytes of that too. */
  copyMovedText: boolean;
}

/** Reduces what a plan makes of the tree to operations on real paths, and refuses those that are not safe. */
export function prepareTransaction(after: Snapshot, plan: Plan, options: TransactionOptions): Transaction {
  return new TransactionBuilder(after, plan, options).build();
}

class TransactionBuilder {
  readonly #after: Snapshot;
  readonly #plan: Plan;
  readonly #options: TransactionOptions;
  readonly #site: Site;
  readonly #transaction: Transaction;
  readonly #journal: Journal;
  readonly #moves = new Map<string, JournalMove>();
  readonly #arrivals: Arrival[] = [];
  readonly #realFolders = new Map([["", ""]]);
  /** Unlisted folders that are taken apart, since the plan touches something inside them. */
  readonly #opened = new Map<string, string | null>();

  constructor(after: Snapshot, plan: Plan, options: TransactionOptions) {
    this.#after = after;
    this.#plan = plan;
    this.#options = options;
    this.#site = { root: after.root, fs: after.disk.fs };
    this.#journal = {
      id: newJournalId(),
      plan_id: plan.plan_id,
      rewrites: [],
      moves: [],
      creations: [],
      removed_folders: [],
      created_folders: [],
      originals: new Map(),
    };
    this.#transaction = {
      journal: this.#journal,
      contents: new Map(),
      origins: new Map(),
      permissions: new Map(),
      stamps: new Map(),
    };
  }

  build(): Transaction {
    const { base } = this.#after;
    const changes = this.#after.changes();
    const structural = changes.filter(({ path: file, origin }) => origin !== file);
    const origins = structural.flatMap(({ origin }) => origin ?? []);
    const leaving = new Vacancies(this.#site, [...origins, ...this.#after.layer.carried.keys()]);
    for (const origin of origins) this.#leave(origin);
    for (const { path: file } of structural) {
      if (!base.isFile(file)) continue;
      this.#leave(file);
      leaving.add(file);
    }
    for (const { path: file, origin, exists, edited } of changes) {
      const content = edited ? this.#after.read(file) : undefined;
      if (origin !== file && exists) this.#arrive(this.#destination(file, leaving), origin, content);
      else if (content) this.#rewrite(file, content);
    }
    this.#carryAll(leaving);
    this.#journal.moves = [...this.#moves.values()];
    this.#layOut();
    this.#check();
    return this.#transaction;
  }

  #entry(file: string): Stats {
    const stats = entryAt(this.#site.fs, path.join(this.#site.root, file));
    if (!stats) throw stalePlanError(this.#plan, [{ path: file, reason: "is gone" }]);
    return stats;
  }

  /** Follows links in the folders above an entry, but not the entry itself. */
  #real(file: string): string {
    const folder = parentOf(file);
    const real = this.#realFolders.get(folder) ?? this.#after.resolve(path.join(this.#site.root, folder));
    this.#realFolders.set(folder, real);
    return joinPaths(real, baseName(file));
  }

  /** A link that leaves the tree will not be there to follow. */
  #destination(file: string, leaving: Vacancies): string {
    return leaving.leaves(parentOf(file)) ? file : this.#real(file);
  }

  #leave(file: string): void {
    const from = this.#real(file);
    if (this.#moves.has(from)) return;
    const stats = this.#entry(from);
    const { base } = this.#after;
    const checksum = stats.isFile() ? checksumOf(base, file) : null;
    this.#moves.set(from, { from, to: null, checksum, mode: stats.mode & 0o777 });
    if (checksum === null) return;
    this.#transaction.stamps.set(from, stampOf(base.disk.stat(file)));
    const original = this.#options.copyMovedText && base.tryDocument(file) ? base.read(file) : undefined;
    if (original) this.#journal.originals.set(checksum, original.bytes);
  }

  #arrive(to: string, origin: string | undefined, content: FileContent | undefined): void {
    const move = origin === undefined ? undefined : this.#moves.get(this.#real(origin));
    this.#arrivals.push({ path: to, from: move?.from });
    if (move) this.#transaction.origins.set(to, move.from);
    if (content) {
      if (move) this.#transaction.permissions.set(to, permissionsOf(this.#editable(move.from)));
      this.#transaction.contents.set(to, content.bytes);
      this.#journal.creations.push({ path: to, after: content.checksum });
    } else if (move) {
      move.to = to;
    }
  }

  #rewrite(file: string, content: FileContent): void {
    const original = this.#after.base.read(file);
    if (!original || original.checksum === content.checksum) return;
    const real = this.#entry(file).isSymbolicLink() ? this.#after.resolve(file) : this.#real(file);
    const { contents, permissions, stamps } = this.#transaction;
    if (contents.get(real)?.equals(content.bytes)) return;
    if (contents.has(real) || this.#moves.has(real)) {
      throw inconsistentPlan(this.#plan, `it changes ${real} in two ways, once through a symbolic link`);
    }
    const stats = this.#editable(real);
    contents.set(real, content.bytes);
    this.#transaction.origins.set(real, real);
    permissions.set(real, permissionsOf(stats));
    stamps.set(real, stampOf(this.#after.disk.stat(file)));
    this.#journal.originals.set(original.checksum, original.bytes);
    this.#journal.rewrites.push({
      path: real,
      before: original.checksum,
      after: content.checksum,
      mode: stats.mode & 0o777,
    });
  }

  #editable(file: string): Stats {
    const { fs, root } = this.#site;
    const stats = this.#entry(file);
    const refuse = (problem: string): MortiseError =>
      new MortiseError("E_PERMISSION_DENIED", `${file} ${problem}`, { path: file });
    if (stats.isSymbolicLink())
      throw refuse("is a symbolic link that is both moved and edited. Edit its target instead.");
    if (stats.nlink > 1)
      throw refuse("is hard-linked, and its other names would keep the old text. Replace it with a copy.");
    if ((stats.mode & 0o222) === 0 || !isWritable(fs, path.join(root, file))) {
      throw refuse("is read-only. Make it writable, and apply again.");
    }
    return stats;
  }

  #carryAll(leaving: Vacancies): void {
    const { fs, root } = this.#site;
    const { carried } = this.#after.layer;
    if (carried.size === 0) return;
    const rewritten = new Set(this.#journal.rewrites.map((rewrite) => rewrite.path));
    const carriedTo = [...carried.values()].filter((to) => to !== null);
    const touched = [...this.#moves.keys(), ...rewritten, ...this.#arrivals.map((each) => each.path), ...carriedTo];
    const entered = new Set(touched.flatMap((entry) => [...ancestorsOf(entry)]));
    const lost: string[] = [];
    const carry = (from: string, to: string | null): void => {
      if (this.#moves.has(from) || rewritten.has(from)) return;
      const stats = this.#entry(from);
      const names = stats.isDirectory() ? fs.readdirSync(path.join(root, from)) : undefined;
      if ((names?.length && entered.has(from)) || (names && to !== null && entered.has(to))) {
        this.#opened.set(from, to);
        for (const name of names) carry(`${from}/${name}`, to === null ? null : `${to}/${name}`);
        return;
      }
      this.#moves.set(from, { from, to, checksum: null, mode: stats.mode & 0o777 });
      if (to !== null) this.#arrivals.push({ path: to, from });
      else if (names?.length !== 0) lost.push(from);
    };
    for (const [from, to] of carried) carry(from, to === null ? null : this.#destination(to, leaving));
    if (lost.length === 0 || this.#options.force) return;
    throw new MortiseError(
      "E_UNSAFE_REFACTORING",
      `The plan would also delete ignored files or links that it does not list: ${listSome(lost)}. Move them away, or apply it with force.`,
      { ignored_files: lost },
    );
  }

  #layOut(): void {
    const departures = [...this.#moves.keys()];
    const layout = layOutFolders(this.#site, { departures, opened: this.#opened, arrivals: this.#arrivals });
    if (layout.occupied.length > 0) {
      throw stalePlanError(
        this.#plan,
        layout.occupied.map((entry) => ({ path: entry, reason: "now exists" })),
      );
    }
    this.#journal.removed_folders = layout.removed.map((folder) => ({
      path: folder,
      ...permissionsOf(this.#entry(folder)),
    }));
    for (const { path: folder, from } of layout.created) {
      this.#journal.created_folders.push(folder);
      if (from !== undefined) this.#transaction.permissions.set(folder, permissionsOf(this.#entry(from)));
    }
  }

  #check(): void {
    checkJournalPaths(this.#journal);
    const size = [...this.#journal.originals.values()].reduce((sum, bytes) => sum + bytes.length, 0);
    if (size <= MAX_ORIGINAL_BYTES) return;
    throw new MortiseError(
      "E_LIMIT_EXCEEDED",
      `The plan replaces ${size} bytes, over the limit of ${MAX_ORIGINAL_BYTES} for one commit. Split it.`,
      { size, limit: MAX_ORIGINAL_BYTES },
    );
  }
}
