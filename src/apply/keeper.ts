import path from "node:path";
import { ancestorsOf, STATE_DIRECTORY } from "../workspace/paths.js";
import { ensureStateDirectory, statePath } from "../workspace/state-directory.js";
import type { Workspace } from "../workspace/workspace.js";
import { entryAt, flushFolders, removeTreeIfAllowed, renameFlushed, writeFlushed } from "./durable.js";

const DIRECTORY = "kept";
const ROLLBACKS_KEPT = 20;
/** Ends each sentence that says where something was kept. */
export const KEPT_FOR = `until ${ROLLBACKS_KEPT} later rollbacks have kept files`;

/** A version of a path that a rollback could not leave in the tree, and where it is now. */
export interface KeptFile {
  path: string;
  kept_at: string;
  /** The restored file onto which its edit was carried over. */
  merged_into?: string;
}

/** Puts aside, under `.mortise/kept/<id>/`, whatever one rollback would otherwise lose. */
export class Keeper {
  /** The folders of earlier rollbacks that had to make room. */
  readonly pruned: string[] = [];
  readonly #workspace: Workspace;
  readonly #id: string;

  constructor(workspace: Workspace, id: string) {
    this.#workspace = workspace;
    this.#id = id;
  }

  /** `source` is an absolute path to move, or bytes to write. */
  async keep(entry: string, source: string | Buffer): Promise<KeptFile> {
    const { fs, root } = this.#workspace;
    const wanted = `${STATE_DIRECTORY}/${DIRECTORY}/${this.#id}/${entry}`;
    ensureStateDirectory(this.#workspace, ...wanted.split("/").slice(1, -1));
    this.#prune();
    await flushFolders(
      fs,
      [...ancestorsOf(wanted)].map((folder) => path.join(root, folder)),
    );

    // An earlier, interrupted run of this rollback may have kept something under the name.
    let kept_at = wanted;
    for (let copy = 2; entryAt(fs, path.join(root, kept_at)); copy++) kept_at = `${wanted}.${copy}`;
    const file = path.join(root, kept_at);
    if (typeof source === "string") {
      await renameFlushed(fs, source, file);
    } else {
      await writeFlushed(fs, [{ file, bytes: source, permissions: { mode: 0o600 } }]);
      await flushFolders(fs, [path.dirname(file)]);
    }
    return { path: entry, kept_at };
  }

  #prune(): void {
    const { fs } = this.#workspace;
    const directory = statePath(this.#workspace, DIRECTORY);
    const others = fs.readdirSync(directory).filter((name) => name !== this.#id);
    for (const name of others.sort().slice(0, -(ROLLBACKS_KEPT - 1))) {
      removeTreeIfAllowed(fs, path.join(directory, name));
      this.pruned.push(`${STATE_DIRECTORY}/${DIRECTORY}/${name}`);
    }
  }
}
