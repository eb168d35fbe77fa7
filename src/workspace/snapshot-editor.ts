import { MortiseError } from "./errors.js";
import type { FileContent } from "./file-content.js";
import { copyLayer, type Layer, type LayerFile } from "./layer.js";
import { ancestorsOf, baseName, isWithin, rebase } from "./paths.js";
import { assertNameable } from "./platform.js";
import { Snapshot } from "./snapshot.js";
import { assertHoldsNoSubmodule } from "./submodules.js";

/** What ext4, APFS and NTFS can all hold. */
const MAX_NAME_BYTES = 255;

/** Derives a Snapshot from another, one file operation at a time. Each sees those before it. */
export class SnapshotEditor {
  readonly #from: Snapshot;
  readonly #layer: Layer;

  constructor(from: Snapshot) {
    this.#from = from;
    this.#layer = copyLayer(from.layer);
  }

  /** The state so far. It shares the layer, so it is valid only until the next operation. */
  get current(): Snapshot {
    return new Snapshot(this.#from.disk, this.#layer, this.#from.base);
  }

  write(file: string, content: FileContent): void {
    const { current } = this;
    this.#layer.files.set(file, { origin: current.isFile(file) ? current.originOf(file) : undefined, content });
  }

  create(file: string, content: FileContent): void {
    this.#assertVacant(file);
    this.#layer.files.set(file, { content });
  }

  /** Moves a file, or a folder with all that is in it. */
  move(from: string, to: string): void {
    if (isWithin(to, from)) {
      throw new MortiseError(
        "E_INVALID_ARGUMENT",
        `${from || "The root"} cannot move into itself. Choose another destination.`,
      );
    }
    this.#assertVacant(to);
    this.#relocate(from, to);
  }

  /** Removes a file, or a folder with all that is in it. */
  remove(target: string): void {
    this.#relocate(target, null);
  }

  #relocate(from: string, to: string | null): void {
    const { current } = this;
    const isFile = current.isFile(from);
    if (!isFile && !current.isDirectory(from)) {
      throw new MortiseError("E_FILE_NOT_FOUND", `${from} was not found, so it cannot be moved or deleted.`, {
        path: from,
      });
    }
    if (!isFile) assertHoldsNoSubmodule(current.disk, from, to === null ? "delete" : "move");
    this.#assertSeparable(from, isFile);
    const files = isFile ? [from] : current.filesIn(from);
    const entries = files.map((file): [string, LayerFile] => [
      file,
      this.#layer.files.get(file) ?? { origin: current.originOf(file) },
    ]);
    if (!isFile) this.#carry(from, to);
    for (const [file, entry] of entries) {
      if (this.#from.base.isFile(file)) this.#layer.files.set(file, null);
      else this.#layer.files.delete(file);
      if (to !== null) this.#place(rebase(file, from, to), entry);
    }
  }

  /** An unlisted folder travels whole, so a part of it cannot go its own way. */
  #assertSeparable(target: string, isFile: boolean): void {
    const { current } = this;
    if (isFile && (this.#layer.files.has(target) || current.originOf(target) === target)) return;
    const holder = current.unlisted().find((entry) => isWithin(target, entry) && (isFile || entry !== target));
    if (holder === undefined) return;
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      `${target} is part of ${holder}, which is ignored and only moves or goes as a whole. Name ${holder}, or stop ignoring it.`,
      { path: target },
    );
  }

  #place(file: string, entry: LayerFile): void {
    if (entry.origin === file && !entry.content) this.#layer.files.delete(file);
    else this.#layer.files.set(file, entry);
  }

  #carry(from: string, to: string | null): void {
    const { carried, files } = this.#layer;
    for (const entry of this.#from.disk.listing.unlisted) {
      const now = carried.has(entry) ? carried.get(entry) : entry;
      if (typeof now !== "string" || !isWithin(now, from) || files.has(now)) continue;
      const next = to === null ? null : rebase(now, from, to);
      if (next === entry) carried.delete(entry);
      else carried.set(entry, next);
    }
  }

  #assertVacant(file: string): void {
    const { current } = this;
    const { disk } = current;
    assertNameable(file);
    if (Buffer.byteLength(baseName(file)) > MAX_NAME_BYTES) {
      throw new MortiseError(
        "E_INVALID_NAME",
        `The name of ${file} has over ${MAX_NAME_BYTES} bytes. Choose a shorter one.`,
      );
    }
    const mayBeDirectory = disk.stat(file)?.isDirectory() || this.#holdsFilesUnder(file);
    const taken =
      current.isFile(file) ||
      (mayBeDirectory && current.isDirectory(file)) ||
      (current.originOf(file) === file && disk.isSpecial(file));
    const blocker = taken ? file : [...ancestorsOf(file)].find((ancestor) => current.isFile(ancestor));
    if (blocker !== undefined) {
      throw new MortiseError(
        "E_ALREADY_EXISTS",
        `${blocker} already exists. Choose another path, or delete it first.`,
        {
          path: blocker,
        },
      );
    }
  }

  #holdsFilesUnder(directory: string): boolean {
    for (const [file, entry] of this.#layer.files) if (entry && isWithin(file, directory)) return true;
    return false;
  }
}
