import nodeFs from "node:fs";
import path from "node:path";
import { type FileSystem, unlessMissing } from "./file-system.js";
import { MAX_LINK_HOPS, relativeToRoot } from "./paths.js";

/** These act on a link itself, and not on what it leads to. */
const KEEPS_LINK = /^(lstat|readlink|rename|rm|rmdir|unlink)(Sync)?$/;
const TAKES_TWO_PATHS = /^(rename|copyFile|cp|link|symlink)(Sync)?$/;

/**
 * Whether a path stays inside `root` at every step, as the kernel would walk it. Nothing outside is looked at, so the
 * answer does not tell what exists there. `root` must be a real path.
 */
export function staysInside(root: string, file: string, followLink = true): boolean {
  const isBelowRoot = file.startsWith(root + path.sep);
  if (!path.isAbsolute(file)) return false;
  let current = isBelowRoot ? root : path.resolve(path.parse(file).root);
  const pending = partsOf(file.slice(isBelowRoot ? root.length : path.parse(file).root.length));
  let hops = 0;
  for (let part = pending.shift(); part !== undefined; part = pending.shift()) {
    current = path.join(current, part);
    if (relativeToRoot(current, root) !== undefined) continue;
    if (relativeToRoot(root, current) === undefined) return false;
    if (pending.length === 0 && !followLink) break;
    if (!unlessMissing(() => nodeFs.lstatSync(current, { throwIfNoEntry: false }))?.isSymbolicLink()) continue;
    if (++hops > MAX_LINK_HOPS) return false;
    const target = nodeFs.readlinkSync(current);
    const start = path.parse(target).root;
    current = path.resolve(path.dirname(current), start);
    pending.unshift(...partsOf(target.slice(start.length)));
  }
  return relativeToRoot(root, current) !== undefined;
}

function partsOf(file: string): string[] {
  return file.split(path.sep === "/" ? "/" : /[\\/]/).filter((part) => part !== "");
}

/** Node's `fs`, in which nothing exists outside `root`. */
export function confinedFileSystem(root: string): FileSystem {
  return { ...confine(root, nodeFs), promises: confine(root, nodeFs.promises) };
}

function confine<Functions extends object>(root: string, functions: Functions): Functions {
  const guard = (name: string, original: (...args: unknown[]) => unknown) => {
    const followLink = !KEEPS_LINK.test(name);
    const pathCount = TAKES_TWO_PATHS.test(name) ? 2 : 1;
    return (...args: unknown[]): unknown => {
      // A number is a descriptor, which came from a guarded open.
      const isOutside = (each: unknown): boolean =>
        typeof each !== "number" && !staysInside(root, String(each), followLink);
      const outside = args.slice(0, pathCount).find(isOutside);
      if (outside === undefined) return original(...args);
      if (name === "existsSync") return false;
      if ((args[1] as { throwIfNoEntry?: boolean } | undefined)?.throwIfNoEntry === false) return undefined;
      throw Object.assign(new Error(`ENOENT: no such file or directory, '${String(outside)}'`), { code: "ENOENT" });
    };
  };
  const entries = Object.entries(functions).map(([name, value]) => [
    name,
    typeof value === "function" && /^[a-z]/.test(name) ? guard(name, value) : value,
  ]);
  return Object.fromEntries(entries) as Functions;
}
