import { randomBytes } from "node:crypto";
import path from "node:path";
import { MortiseError, messageOf, systemErrorCode } from "../workspace/errors.js";
import { STATE_DIRECTORY } from "../workspace/paths.js";
import { type Site, statePath } from "../workspace/state-directory.js";
import { headOf } from "./committed.js";
import { entryAt, flushFolders, removeFile, removeTreeIfAllowed, renameFlushed, writeFlushed } from "./durable.js";
import { decodeJournal, encodeJournal, type Journal } from "./journal.js";

const LIVE = "journal";
const SCRATCH_PREFIX = "scratch-";
const JOURNAL_FILE = "changes";
const HELD = "held";
const PLACING = "placing";
const HEAD = "head";

/**
 * A journal on disk, with the entries that its commit has taken out of the tree. It is live as `.mortise/journal`,
 * and appears, enters the history and disappears by one rename each.
 */
export class JournalFolder {
  readonly path: string;
  readonly #site: Site;
  readonly #parts: readonly string[];
  readonly #held: string;

  /** Without `parts`, the live journal. */
  constructor(site: Site, parts: readonly string[] = [LIVE]) {
    this.#site = site;
    this.#parts = parts;
    this.#held = statePath(site, ...parts, HELD);
    this.path = path.dirname(this.#held);
  }

  get exists(): boolean {
    return entryAt(this.#site.fs, this.path) !== undefined;
  }

  /** Where the nth move's entry waits. */
  slot(index: number): string {
    return path.join(this.#held, String(index));
  }

  /**
   * Set while moved entries may be at their destinations. It tells a slot that is empty because its entry has not
   * left yet from one whose entry has arrived, which the paths alone cannot in a swap.
   */
  get isPlacing(): boolean {
    return entryAt(this.#site.fs, path.join(this.path, PLACING)) !== undefined;
  }

  async setPlacing(isPlacing: boolean): Promise<void> {
    const { fs } = this.#site;
    const marker = path.join(this.path, PLACING);
    if (isPlacing) fs.closeSync(fs.openSync(marker, "wx"));
    else removeFile(fs, marker);
    await flushFolders(fs, [this.path]);
  }

  /** Flushes the slots, and folders of the tree with them. */
  async flushWith(folders: readonly string[]): Promise<void> {
    const { fs, root } = this.#site;
    await flushFolders(fs, [this.#held, ...folders.map((folder) => path.join(root, folder))]);
  }

  async create(journal: Journal): Promise<void> {
    const { fs, root } = this.#site;
    const scratch = newScratch(this.#site);
    fs.mkdirSync(scratch);
    // What is copied or moved here may have been private.
    fs.mkdirSync(path.join(scratch, HELD), { mode: 0o700 });
    const file = path.join(scratch, JOURNAL_FILE);
    await writeFlushed(fs, [{ file, bytes: encodeJournal(journal), permissions: { mode: 0o600 } }]);
    this.noteHead(scratch);
    await flushFolders(fs, [scratch, root]);
    await renameFlushed(fs, scratch, this.path);
  }

  /** Records git's current commit, so that a recovery can tell what has been committed since. */
  noteHead(folder = this.path): void {
    const { fs } = this.#site;
    const head = headOf(this.#site);
    if (head === undefined) return;
    removeFile(fs, path.join(folder, HEAD));
    fs.writeFileSync(path.join(folder, HEAD), `${head}\n`, { flag: "wx" });
  }

  /** Undefined where none was recorded. */
  get head(): string | undefined {
    const { fs } = this.#site;
    const file = path.join(this.path, HEAD);
    return entryAt(fs, file)?.isFile() ? /^([0-9a-f]*)\n$/.exec(fs.readFileSync(file, "utf8"))?.[1] : undefined;
  }

  /** Throws `E_INVALID_PLAN`, or the error of a forbidden path, for a journal that must not be acted on. */
  read(remedy: string): Journal {
    const { fs } = this.#site;
    try {
      const file = path.join(this.path, JOURNAL_FILE);
      if (!entryAt(fs, file)?.isFile()) throw new Error("it is incomplete");
      return decodeJournal(fs.readFileSync(file));
    } catch (error) {
      if (systemErrorCode(error)) throw error;
      const name = [STATE_DIRECTORY, ...this.#parts].join("/");
      const isPath = error instanceof MortiseError;
      const reason = isPath ? `it names the forbidden path ${error.details.path}` : messageOf(error);
      throw new MortiseError(isPath ? error.name : "E_INVALID_PLAN", `${name} cannot be used: ${reason}. ${remedy}`, {
        journal: name,
      });
    }
  }

  async discard(): Promise<void> {
    await renameFlushed(this.#site.fs, this.path, newScratch(this.#site));
    clearScratch(this.#site);
  }
}

/** A scratch folder holds a journal that is not live yet, or not any more. */
function newScratch(site: Site): string {
  return statePath(site, SCRATCH_PREFIX + randomBytes(6).toString("hex"));
}

/** Only for the lock's holder. */
export function clearScratch(site: Site): void {
  const { fs } = site;
  const directory = statePath(site);
  for (const name of fs.readdirSync(directory).filter((each) => each.startsWith(SCRATCH_PREFIX))) {
    removeTreeIfAllowed(fs, path.join(directory, name));
  }
}
