import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** States of a folder, kept as trees of a private git repository. Undo reaches back too few plans for a bisection. */
export class Checkpoints {
  #root;
  #store = fs.mkdtempSync(path.join(os.tmpdir(), "mortise-sweep-"));

  constructor(root) {
    this.#root = root;
    this.#git("init", "--quiet");
    fs.mkdirSync(path.join(this.#store, "info"), { recursive: true });
    fs.writeFileSync(path.join(this.#store, "info/exclude"), "node_modules\n.mortise\n__pycache__\n");
    fs.writeFileSync(path.join(this.#store, "info/attributes"), "* -text -eol -filter -ident\n");
  }

  /** The same bytes give the same name. */
  save() {
    this.#git("add", "--all");
    return this.#git("write-tree");
  }

  restore(tree) {
    this.#git("add", "--all");
    this.#git("read-tree", "--reset", "-u", tree);
  }

  diff(from, to) {
    return this.#git("diff", "--find-renames", "--unified=1", from, to);
  }

  close() {
    fs.rmSync(this.#store, { recursive: true, force: true });
  }

  #git(...args) {
    const env = { ...process.env, GIT_DIR: this.#store, GIT_WORK_TREE: this.#root };
    return execFileSync("git", args, { cwd: this.#root, env, encoding: "utf8", maxBuffer: 2 ** 28 }).trim();
  }
}
