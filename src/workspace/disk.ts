import type { Stats } from "node:fs";
import path from "node:path";
import { MortiseError } from "./errors.js";
import { FileContent } from "./file-content.js";
import { type FileSystem, unlessMissing } from "./file-system.js";
import type { Listing, TreeLister } from "./listing.js";
import { baseName, parentOf } from "./paths.js";

/** A write within this long of a read may leave the same time stamp, so such a read is not trusted later. */
const STAMP_RESOLUTION_MS = 2000;

export interface CachedRead {
  stamp: string;
  trusted: boolean;
  content: FileContent;
}

/** What outlives a call. */
export interface DiskSource {
  root: string;
  fs: FileSystem;
  lister: TreeLister;
  cache: Map<string, CachedRead>;
  maxFileBytes: number;
}

export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "absent";
}

/** The disk as one call sees it. Each path is looked at once, and an unchanged file keeps its FileContent. */
export class Disk {
  readonly #source: DiskSource;
  #stats = new Map<string, Stats | undefined>();
  readonly #contents = new Map<string, FileContent>();
  readonly #names = new Map<string, Set<string>>();
  #listing: Listing | undefined;
  #ignoresCase: boolean | undefined;
  #translation: ((file: string) => FileContent | undefined) | undefined;

  constructor(source: DiskSource) {
    this.#source = source;
  }

  get root(): string {
    return this.#source.root;
  }

  get fs(): FileSystem {
    return this.#source.fs;
  }

  get maxFileBytes(): number {
    return this.#source.maxFileBytes;
  }

  get listing(): Listing {
    if (!this.#listing) {
      this.#listing = this.#source.lister.list();
      const listed = new Set(this.#listing.files);
      for (const file of this.#source.cache.keys()) if (!listed.has(file)) this.#source.cache.delete(file);
    }
    return this.#listing;
  }

  /** The same disk, on which `translate` says what each file holds. */
  translated(translate: (file: string, content: FileContent) => FileContent): Disk {
    const disk = new Disk(this.#source);
    disk.#stats = this.#stats;
    disk.#listing = this.listing;
    disk.#translation = (file) => {
      const content = this.read(file);
      return content && translate(file, content);
    };
    return disk;
  }

  /** Follows symlinks. Names match exactly on every disk, so that a plan means the same on all of them. */
  stat(file: string): Stats | undefined {
    if (!this.#stats.has(file)) {
      const stats = unlessMissing(() => this.fs.statSync(path.join(this.root, file), { throwIfNoEntry: false }));
      this.#stats.set(file, stats && this.#isSpelledAsOnDisk(file) ? stats : undefined);
    }
    return this.#stats.get(file);
  }

  /** Whether a path is taken by something that is neither a file nor a folder, such as a dangling link or a pipe. */
  isSpecial(file: string): boolean {
    const absolute = path.join(this.root, file);
    const stats =
      unlessMissing(() => this.fs.statSync(absolute, { throwIfNoEntry: false })) ??
      unlessMissing(() => this.fs.lstatSync(absolute, { throwIfNoEntry: false }));
    return stats !== undefined && !stats.isFile() && !stats.isDirectory();
  }

  /** Undefined where there is no regular file. */
  read(file: string): FileContent | undefined {
    if (this.#translation) return this.#translation(file);
    const known = this.#contents.get(file);
    if (known) return known;
    const stats = this.stat(file);
    if (!stats?.isFile()) return undefined;
    if (stats.size > this.maxFileBytes) {
      throw new MortiseError(
        "E_LIMIT_EXCEEDED",
        `${file} has ${stats.size} bytes, over the limit of ${this.maxFileBytes}. Raise limits.max_file_bytes in the config.`,
        { path: file, size: stats.size, limit: this.maxFileBytes },
      );
    }
    const content = this.#readThroughCache(file, stats);
    if (content) this.#contents.set(file, content);
    return content;
  }

  #isSpelledAsOnDisk(file: string): boolean {
    if (file === "" || file.startsWith("..")) return true;
    const parent = parentOf(file);
    const name = baseName(file);
    if (this.#ignoresCase === undefined && name.toLowerCase() !== name.toUpperCase()) {
      const respelled = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
      this.#ignoresCase = this.fs.existsSync(path.join(this.root, parent, respelled));
    }
    if (!this.#ignoresCase) return true;
    let names = this.#names.get(parent);
    if (!names) {
      names = new Set(this.fs.readdirSync(path.join(this.root, parent)).map((each) => each.normalize()));
      this.#names.set(parent, names);
    }
    return names.has(name.normalize()) && this.stat(parent) !== undefined;
  }

  #readThroughCache(file: string, stats: Stats): FileContent | undefined {
    const stamp = stampOf(stats);
    const cached = this.#source.cache.get(file);
    if (cached?.trusted && cached.stamp === stamp) return cached.content;

    const trusted = Date.now() - Math.max(stats.mtimeMs, stats.ctimeMs) > STAMP_RESOLUTION_MS;
    const bytes = unlessMissing(() => this.fs.readFileSync(path.join(this.root, file)));
    if (!bytes) return undefined;
    const content = cached?.content.bytes.equals(bytes) ? cached.content : new FileContent(bytes);
    this.#source.cache.set(file, { stamp, trusted, content });
    return content;
  }
}
