import { spawnSync } from "node:child_process";
import path from "node:path";
import { type FileSystem, unlessMissing } from "./file-system.js";
import { ancestorsOf } from "./paths.js";

/** What git tracks below a root, to which no ignore rule applies. Without git, nothing is. */
export class TrackedFiles {
  readonly #root: string;
  readonly #fs: FileSystem;
  #known: { stamp: string; paths: ReadonlySet<string> } | undefined;

  constructor(root: string, fs: FileSystem) {
    this.#root = root;
    this.#fs = fs;
  }

  /** The files, and the folders that hold one. Git is asked again only when its index has changed. */
  paths(): ReadonlySet<string> {
    const index = this.#findIndex();
    const stat = index === undefined ? undefined : unlessMissing(() => this.#fs.statSync(index));
    if (!stat) return new Set();
    const stamp = `${stat.ino}:${stat.size}:${stat.mtimeMs}`;
    if (this.#known?.stamp !== stamp) this.#known = { stamp, paths: this.#ask() };
    return this.#known.paths;
  }

  #findIndex(): string | undefined {
    for (let directory = this.#root; ; directory = path.dirname(directory)) {
      const marker = path.join(directory, ".git");
      if (this.#fs.existsSync(marker)) {
        if (!this.#fs.statSync(marker).isFile()) return path.join(marker, "index");
        return path.resolve(directory, this.#fs.readFileSync(marker, "utf8").replace("gitdir:", "").trim(), "index");
      }
      if (directory === path.dirname(directory)) return undefined;
    }
  }

  #ask(): Set<string> {
    // A repository's config may name a program as its file monitor, and none of the project's code is run.
    const { stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", "ls-files", "-z"], {
      cwd: this.#root,
      encoding: "utf8",
      maxBuffer: Number.POSITIVE_INFINITY,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const paths = new Set<string>();
    for (const file of (stdout ?? "").split("\0").filter(Boolean)) {
      paths.add(file);
      for (const folder of ancestorsOf(file)) {
        if (paths.has(folder)) break;
        paths.add(folder);
      }
    }
    return paths;
  }
}
