import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../workspace/file-system.js";
import { isWithin, relativeToRoot } from "../../workspace/paths.js";

interface Checkout {
  top: string;
  /** The git folder that all worktrees of the repository share. */
  repository: string;
}

/** Whether `other` lies in `home`, or in the same folder of another git worktree. Both are real paths. */
export function isInsideOrWorktreeOf(home: string, other: string): boolean {
  if (relativeToRoot(home, other) !== undefined) return true;
  const [ours, theirs] = [checkoutAround(home), checkoutAround(other)];
  if (!ours || ours.repository !== theirs?.repository) return false;
  return isWithin(relativeToRoot(theirs.top, other) ?? "", relativeToRoot(ours.top, home) ?? "");
}

function checkoutAround(directory: string): Checkout | undefined {
  const marker = path.join(directory, ".git");
  const stats = unlessMissing(() => fs.lstatSync(marker));
  if (stats?.isDirectory()) return { top: directory, repository: marker };
  if (!stats) return directory === path.dirname(directory) ? undefined : checkoutAround(path.dirname(directory));

  // Any folder can claim a repository in its .git file, so the repository must point back at it.
  const own = followPointer(marker);
  if (own === undefined || followPointer(path.join(own, "gitdir")) !== marker) return undefined;
  const repository = followPointer(path.join(own, "commondir"));
  const isRegistered = repository !== undefined && path.dirname(own) === path.join(repository, "worktrees");
  return isRegistered ? { top: directory, repository } : undefined;
}

/** Git's pointer files hold one path, which may be relative to the file. */
function followPointer(file: string): string | undefined {
  if (!unlessMissing(() => fs.statSync(file))?.isFile()) return undefined;
  const target = fs.readFileSync(file, "utf8").replace(/^gitdir:/, "");
  return unlessMissing(() => fs.realpathSync(path.resolve(path.dirname(file), target.trim())));
}
