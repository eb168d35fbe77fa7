import type { Dirent, Stats } from "node:fs";
import { stampOf } from "../../../workspace/disk.js";
import type { FileSystem } from "../../../workspace/file-system.js";

/** For each group of folders. Each costs a system call on every warm call. */
const MAX_FOLDERS = 1000;
/** A file system's clock lags behind the real one. */
const CLOCK_LAG_MS = 20;
/** A write within this long of a read may leave the same time stamp. */
const STAMP_RESOLUTION_MS = 2000;
const NEVER_ENTERED = /^(node_modules|\.git|\.mortise|\.pnpm|\.bin|\.cache|\.vite.*|__pycache__)$/;
/** What marks a virtual environment or a cache. */
const FOREIGN_MARKERS = ["pyvenv.cfg", "CACHEDIR.TAG"];

interface Look {
  /** Undefined where the folder may have changed since without a new stamp. */
  stamp: string | undefined;
  entries: Dirent[];
}

/** Finds the files that have appeared in folders which the workspace does not list. A cold call pays nothing for it. */
export class FolderWatch {
  readonly #fs: FileSystem;
  #since = Date.now() - CLOCK_LAG_MS;
  #looks = new Map<string, Look>();

  constructor(fs: FileSystem) {
    this.#fs = fs;
  }

  /** The files that are new since the last look, in each group of folders and below them, nearest first. */
  newFiles(groups: readonly (readonly string[])[]): string[] {
    const started = Date.now();
    const looks = new Map<string, Look>();
    const found: string[] = [];
    for (const group of groups) {
      // By folder, whether it is new itself.
      const queue = new Map(group.map((folder) => [folder, false]));
      const limit = looks.size + MAX_FOLDERS;
      for (const [folder, isNewFolder] of queue) {
        if (looks.size >= limit) break;
        const stats = looks.has(folder) ? undefined : this.#stat(folder);
        if (!stats?.isDirectory()) continue;
        const known = this.#looks.get(folder);
        const look = known?.stamp === stampOf(stats) ? known : this.#read(folder, stats);
        looks.set(folder, look);
        const isNew = isNewFolder ? () => true : this.#newnessIn(folder, stats, look);
        for (const entry of look.entries) {
          const file = `${folder}/${entry.name}`;
          if (entry.isDirectory()) {
            if (!NEVER_ENTERED.test(entry.name)) queue.set(file, isNew(entry.name));
          } else if (isNew(entry.name)) found.push(file);
        }
      }
    }
    this.#looks = looks;
    this.#since = started - CLOCK_LAG_MS;
    return found;
  }

  /** By the names that the folder had, or by the clock where it is seen for the first time. */
  #newnessIn(folder: string, stats: Stats, look: Look): (name: string) => boolean {
    const known = this.#looks.get(folder);
    if (known === look || (!known && stats.ctimeMs < this.#since)) return () => false;
    if (!known) return (name) => (this.#stat(`${folder}/${name}`)?.ctimeMs ?? 0) >= this.#since;
    const names = new Set(known.entries.map(({ name }) => name));
    return (name) => !names.has(name);
  }

  #read(folder: string, stats: Stats): Look {
    const stamp = Date.now() - stats.ctimeMs > STAMP_RESOLUTION_MS ? stampOf(stats) : undefined;
    const entries = unlessUnreadable(() => this.#fs.readdirSync(folder, { withFileTypes: true })) ?? [];
    return { stamp, entries: entries.some(({ name }) => FOREIGN_MARKERS.includes(name)) ? [] : entries };
  }

  #stat(file: string): Stats | undefined {
    return unlessUnreadable(() => this.#fs.statSync(file, { throwIfNoEntry: false }));
  }
}

/** The compiler cannot read it either. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
