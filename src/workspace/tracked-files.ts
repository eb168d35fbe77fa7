import path from "node:path";
import { type FileSystem, unlessMissing } from "./file-system.js";
import { askGit } from "./git.js";
import { ancestorsOf } from "./paths.js";
import { findRepository } from "./repository.js";

/** What git tracks below a root, to which no ignore rule applies. Without git, nothing is. */
export class TrackedFiles {
  readonly #root: string;
  readonly #fs: FileSystem;
  #known: { stamp: string; paths: ReadonlySet<string> } | undefined;

  constructor(root: string, fs: FileSystem) {
    this.#root = root;
    this.#fs = fs;
  }

  /** The files and submodules, and with a closing slash the folders that hold one. Git is asked again only when its index has changed. */
  paths(): ReadonlySet<string> {
    const repository = findRepository(this.#fs, this.#root);
    const stat = repository && unlessMissing(() => this.#fs.statSync(path.join(repository.gitDirectory, "index")));
    if (!stat) return new Set();
    const stamp = `${stat.ino}:${stat.size}:${stat.mtimeMs}`;
    if (this.#known?.stamp !== stamp) this.#known = { stamp, paths: this.#ask() };
    return this.#known.paths;
  }

  #ask(): Set<string> {
    const paths = new Set<string>();
    for (const file of askGit(this.#root, ["ls-files", "-z"]).split("\0").filter(Boolean)) {
      paths.add(file);
      for (const folder of ancestorsOf(file)) {
        if (paths.has(`${folder}/`)) break;
        paths.add(`${folder}/`);
      }
    }
    return paths;
  }
}
