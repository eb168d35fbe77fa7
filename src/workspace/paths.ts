import nodeFs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { MortiseError } from "./errors.js";
import { type FileSystem, unlessMissing } from "./file-system.js";
import { inDiskCase, isSamePath } from "./platform.js";

// Inside the engine a path is relative to the root and uses "/". The root itself is "".

export const STATE_DIRECTORY = ".mortise";
export const CONFIG_FILE = "mortise.config.json";

/** Folders that are never listed or edited, at any depth. */
export const PROTECTED_DIRECTORIES: ReadonlySet<string> = new Set([".git", "node_modules", STATE_DIRECTORY]);

export function toPosix(native: string): string {
  return path.sep === "/" ? native : native.replaceAll(path.sep, "/");
}

export function parentOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf("/")));
}

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1);
}

export function extensionOf(file: string): string {
  return path.posix.extname(file).toLowerCase();
}

export function withoutExtension(file: string): string {
  return file.slice(0, file.length - extensionOf(file).length);
}

/** The result starts with ".." where it leaves the root. */
export function joinPaths(...parts: string[]): string {
  const joined = path.posix.join(...parts).replace(/\/$/, "");
  return joined === "." ? "" : joined;
}

/** Whether `file` is `directory` or lies below it. */
export function isWithin(file: string, directory: string): boolean {
  return directory === "" || (file.startsWith(directory) && (file[directory.length] ?? "/") === "/");
}

/** The folders above a path, nearest first, ending with the root. */
export function* ancestorsOf(file: string): Generator<string> {
  for (let current = file; current !== ""; ) {
    current = parentOf(current);
    yield current;
  }
}

/** Where `file` ends up when `from`, which is that file or a folder above it, becomes `to`. */
export function rebase(file: string, from: string, to: string): string {
  return joinPaths(to, file.slice(from.length).replace(/^\//, ""));
}

/** Case-insensitive, since some disks are. */
export function isProtected(file: string): boolean {
  return file.split("/").some((part) => PROTECTED_DIRECTORIES.has(part.toLowerCase()));
}

export function assertUnprotected(file: string): void {
  if (!isProtected(file)) return;
  const message = `${file} is in .git, node_modules or .mortise, which are never edited. Choose another path.`;
  throw new MortiseError("E_PERMISSION_DENIED", message, { path: file });
}

/** Undefined for a path outside the root. */
export function relativeToRoot(root: string, absolute: string): string | undefined {
  const relative = toPosix(path.relative(root, absolute));
  return relative === ".." || relative.startsWith("../") || path.isAbsolute(relative) ? undefined : relative;
}

export interface ResolveOptions {
  /** False keeps a final symlink as the path meant, for moving or deleting the link itself. */
  followLink?: boolean;
  fs?: FileSystem;
}

/**
 * The one resolver for paths that users give. It accepts relative and absolute paths, `file://` URIs and
 * backslashes, follows symlinks, and refuses what ends outside the root. The path need not exist.
 */
export function resolvePath(
  root: string,
  given: string,
  { followLink = true, fs = nodeFs }: ResolveOptions = {},
): string {
  const absolute = path.resolve(root, toNativePath(given));
  const real =
    followLink || isSamePath(absolute, root)
      ? realPath(fs, absolute)
      : path.join(realPath(fs, path.dirname(absolute)), path.basename(absolute));
  const relative = relativeToRoot(root, real);
  if (relative === undefined) {
    throw new MortiseError(
      "E_OUTSIDE_WORKSPACE",
      `${given} resolves to ${real}, outside the workspace ${root}. Give a path inside it, or choose another root.`,
      { path: given, resolved: real, root },
    );
  }
  return relative;
}

export function toNativePath(given: string): string {
  if (given.includes("\0") || /\p{Surrogate}/u.test(given)) {
    throw new MortiseError("E_INVALID_ARGUMENT", "A path cannot hold a NUL character or half of a surrogate pair.");
  }
  if (!/^file:\/\//i.test(given)) return given.replaceAll("\\", "/");
  try {
    return fileURLToPath(given);
  } catch {
    throw new MortiseError("E_INVALID_ARGUMENT", `${given} is not a local file URI. Give a path relative to the root.`);
  }
}

export const MAX_LINK_HOPS = 40;

/** Like `realpath`, but the path may end in parts that do not exist yet, or in a dangling link. */
export function realPath(fs: FileSystem, absolute: string, hops = 0): string {
  const real = unlessMissing(() => fs.realpathSync(absolute));
  if (real !== undefined) return inDiskCase(real, fs);
  const parent = path.dirname(absolute);
  if (parent === absolute) return absolute;
  const candidate = path.join(realPath(fs, parent, hops), path.basename(absolute));
  if (!unlessMissing(() => fs.lstatSync(candidate))?.isSymbolicLink()) return candidate;
  if (hops > MAX_LINK_HOPS) {
    throw new MortiseError("E_FILE_NOT_FOUND", `${absolute} is a loop of symbolic links. Give the real path.`);
  }
  return realPath(fs, path.resolve(path.dirname(candidate), fs.readlinkSync(candidate)), hops + 1);
}
