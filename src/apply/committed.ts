import { askGit } from "../workspace/git.js";
import { findRepository } from "../workspace/repository.js";
import type { Site } from "../workspace/state-directory.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Journal } from "./journal.js";
import { TreeView } from "./tree-view.js";

/** Git's current commit; empty before the first, and undefined outside a repository. */
export function headOf({ fs, root }: Site): string | undefined {
  return findRepository(fs, root) && askGit(root, ["rev-parse", "--verify", "--quiet", "HEAD"]).trim();
}

/** The paths that a rollback would change, and that git has committed since it was at `head`. */
export function committedSince(workspace: Workspace, journal: Journal, head: string | undefined): string[] {
  const now = head === undefined ? undefined : headOf(workspace);
  if (!now || now === head) return [];
  const [name = "", ...rest] = head ? ["diff-tree", "--relative", "--no-renames", head] : ["ls-tree"];
  const changed = new Set(askGit(workspace.root, [name, "-r", "-z", "--name-only", ...rest, now]).split("\0"));
  const tree = new TreeView(workspace);
  const { rewrites, creations, moves } = journal;
  const results = [
    ...rewrites,
    ...creations,
    ...moves.flatMap(({ from, to, checksum }) => [
      { path: from, after: null },
      ...(to === null ? [] : [{ path: to, after: tree.checksum(to) ?? checksum }]),
    ]),
  ];
  const paths = results.filter(({ path, after }) => changed.has(path) && tree.checksum(path) === after);
  return [...new Set(paths.map(({ path }) => path))].sort();
}
