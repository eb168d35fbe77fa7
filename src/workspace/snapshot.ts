import path from "node:path";
import type { Disk } from "./disk.js";
import { MortiseError } from "./errors.js";
import type { FileContent } from "./file-content.js";
import { copyLayer, type Layer } from "./layer.js";
import { ancestorsOf, isWithin, type ResolveOptions, rebase, resolvePath } from "./paths.js";
import type { TextFile } from "./text-file.js";

/** One path whose state differs from the disk. */
export interface PathChange {
  path: string;
  /** False where the path is gone. */
  exists: boolean;
  /** The path on disk that its content came from: itself, the source of a move, or nothing for a new file. */
  origin: string | undefined;
  /** Whether it has bytes of its own, and not just those of `origin`. */
  edited: boolean;
}

/** The disk plus an in-memory layer of creates, edits, moves and deletes. Planners read nothing else. */
export class Snapshot {
  readonly disk: Disk;
  readonly layer: Layer;
  #base: Snapshot | undefined;
  #files: string[] | undefined;
  #listed: Set<string> | undefined;
  #directories: Set<string> | undefined;

  constructor(disk: Disk, layer: Layer = copyLayer(), base?: Snapshot) {
    this.disk = disk;
    this.layer = layer;
    this.#base = base;
  }

  get root(): string {
    return this.disk.root;
  }

  /** The same call's view of the disk alone. */
  get base(): Snapshot {
    return this.#base ?? this;
  }

  /** Every file that is not ignored, sorted. */
  files(): readonly string[] {
    const { files } = this.layer;
    if (files.size === 0) return this.disk.listing.files;
    this.#files ??= [
      ...this.disk.listing.files.filter((file) => !files.has(file)),
      ...[...files].flatMap(([file, entry]) => (entry ? [file] : [])),
    ].sort();
    return this.#files;
  }

  filesIn(directory: string): string[] {
    return this.files().filter((file) => isWithin(file, directory));
  }

  isListed(file: string): boolean {
    this.#listed ??= new Set(this.files());
    return this.#listed.has(file);
  }

  /** The path on disk whose file this is or was, undefined for a new or removed one. */
  originOf(file: string): string | undefined {
    const entry = this.layer.files.get(file);
    if (entry !== undefined) return entry?.origin;
    let vacated = false;
    for (const [from, to] of this.layer.carried) {
      if (to !== null && isWithin(file, to)) return rebase(file, to, from);
      vacated ||= isWithin(file, from);
    }
    return vacated ? undefined : file;
  }

  isFile(file: string): boolean {
    return this.sizeOf(file) !== undefined;
  }

  isDirectory(directory: string): boolean {
    if (this.layer.files.size === 0 && this.layer.carried.size === 0) {
      return this.disk.stat(directory)?.isDirectory() ?? false;
    }
    this.#directories ??= new Set([...this.files(), ...this.unlisted()].flatMap((file) => [...ancestorsOf(file)]));
    if (directory === "" || this.#directories.has(directory)) return true;
    // What is left is an unlisted folder, or one that the layer emptied, which apply removes.
    const origin = this.unlisted().some((entry) => isWithin(directory, entry)) ? this.originOf(directory) : undefined;
    return origin !== undefined && (this.disk.stat(origin)?.isDirectory() ?? false);
  }

  /** The entries that are not listed (see Listing), where they are now. */
  unlisted(): string[] {
    return this.disk.listing.unlisted.flatMap((entry) => {
      const moved = this.layer.carried.get(entry);
      return moved === null || this.layer.files.has(moved ?? entry) ? [] : [moved ?? entry];
    });
  }

  /** Undefined where there is no file. */
  sizeOf(file: string): number | undefined {
    const content = this.layer.files.get(file)?.content;
    if (content) return content.bytes.length;
    const origin = this.originOf(file);
    const stats = origin === undefined ? undefined : this.disk.stat(origin);
    return stats?.isFile() ? stats.size : undefined;
  }

  /** Undefined where there is no file. Throws for one over the size limit. */
  read(file: string): FileContent | undefined {
    const content = this.layer.files.get(file)?.content;
    if (content) return content;
    const origin = this.originOf(file);
    return origin === undefined ? undefined : this.disk.read(origin);
  }

  /** For scans, which a missing, binary, oversized or unreadable file must not stop. */
  tryDocument(file: string): TextFile | undefined {
    try {
      return this.read(file)?.document;
    } catch {
      return undefined;
    }
  }

  document(file: string): TextFile {
    const content = this.read(file);
    if (!content) throw this.#notFound(file, file);
    if (!content.document) {
      throw new MortiseError(
        "E_UNSUPPORTED_ENCODING",
        `${file} is not text in UTF-8, Latin-1 or UTF-16 with a BOM. If it is source code, save it as UTF-8.`,
        { path: file },
      );
    }
    return content.document;
  }

  text(file: string): string {
    return this.document(file).text;
  }

  /** Resolves a path that a user gave. It need not exist. */
  resolve(given: string, options?: Pick<ResolveOptions, "followLink">): string {
    return resolvePath(this.root, given, { ...options, fs: this.disk.fs });
  }

  /** Resolves a path that a user gave, which must be a file or a folder. */
  resolveExisting(given: string): string {
    const resolved = this.resolve(given);
    if (!this.isFile(resolved) && !this.isDirectory(resolved)) throw this.#notFound(given, resolved);
    return resolved;
  }

  /** Resolves a path that a user gave, which must be a file. */
  resolveFile(given: string): string {
    const resolved = this.resolveExisting(given);
    if (!this.isFile(resolved)) {
      throw new MortiseError("E_INVALID_ARGUMENT", `${given} is a folder. Give the path of a file.`, { path: given });
    }
    return resolved;
  }

  /** The layer as one state per path, sorted. Carried entries are not among them. */
  changes(): PathChange[] {
    return [...this.layer.files.keys()].sort().map((file) => {
      const entry = this.layer.files.get(file);
      return { path: file, exists: Boolean(entry), origin: entry?.origin, edited: entry?.content !== undefined };
    });
  }

  #notFound(given: string, resolved: string): MortiseError {
    const absolute = path.join(this.root, resolved);
    const twin = this.#inOtherUnicodeForm(resolved);
    const hint = twin
      ? `${twin} exists, and looks the same but is in another Unicode form. Copy that spelling, or complete it in the shell.`
      : "Relative paths start at the workspace root.";
    return new MortiseError("E_FILE_NOT_FOUND", `${given} was not found (resolved to ${absolute}). ${hint}`, {
      path: given,
      resolved: absolute,
      ...(twin && { existing_path: twin }),
    });
  }

  /** A keyboard types é as one code point, and a Mac may have stored it as two. */
  #inOtherUnicodeForm(missing: string): string | undefined {
    const wanted = missing.normalize();
    if (wanted === missing.normalize("NFD")) return undefined;
    const found = [...this.files(), ...this.unlisted()].find((file) => isWithin(file.normalize(), wanted));
    const twin = found?.split("/").slice(0, wanted.split("/").length).join("/");
    return twin === missing ? undefined : twin;
  }
}
