import type { Stats } from "node:fs";
import path from "node:path";
import { checksumOf } from "../plan/checksums.js";
import { ancestorsOf } from "../workspace/paths.js";
import type { Workspace } from "../workspace/workspace.js";
import { entryAt } from "./durable.js";

/** The tree as a journal may act on it: each look is fresh, and no symlink is followed, so no path leads elsewhere. */
export class TreeView {
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  absolute(entry: string): string {
    return path.join(this.#workspace.root, entry);
  }

  /** The topmost path above an entry that is taken by something other than a real folder. */
  obstacleAbove(entry: string): string | undefined {
    for (const ancestor of [...ancestorsOf(entry)].reverse().slice(1)) {
      const stats = entryAt(this.#workspace.fs, this.absolute(ancestor));
      if (!stats?.isDirectory()) return stats && ancestor;
    }
    return undefined;
  }

  stats(entry: string): Stats | undefined {
    const stats = entryAt(this.#workspace.fs, this.absolute(entry));
    return stats && this.obstacleAbove(entry) === undefined ? stats : undefined;
  }

  /** What keeps an entry from being put at this path. */
  obstacleAt(entry: string): string | undefined {
    return this.obstacleAbove(entry) ?? (entryAt(this.#workspace.fs, this.absolute(entry)) && entry);
  }

  /** `null` where there is no regular file. */
  checksum(file: string): string | null {
    return this.stats(file)?.isFile() ? checksumOf(this.#workspace.snapshot(), file) : null;
  }
}
