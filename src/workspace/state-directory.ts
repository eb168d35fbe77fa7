import path from "node:path";
import { MortiseError } from "./errors.js";
import { type FileSystem, unlessMissing } from "./file-system.js";
import { STATE_DIRECTORY } from "./paths.js";

/** Where a workspace is, and through which file system it is reached. */
export interface Site {
  root: string;
  fs: FileSystem;
}

/** The absolute path of something in `.mortise/`. A checkout may come from anyone, so no part may be a symlink. */
export function statePath({ root, fs }: Site, ...parts: string[]): string {
  let current = root;
  for (const part of [STATE_DIRECTORY, ...parts]) {
    current = path.join(current, part);
    if (unlessMissing(() => fs.lstatSync(current, { throwIfNoEntry: false }))?.isSymbolicLink()) {
      throw new MortiseError(
        "E_OUTSIDE_WORKSPACE",
        `${current} is a symbolic link, and state is never kept through one. Remove it.`,
      );
    }
  }
  return current;
}

/** Creates `.mortise/`, which ignores itself in git, or a folder in it. */
export function ensureStateDirectory(site: Site, ...parts: string[]): string {
  const directory = statePath(site, ...parts);
  site.fs.mkdirSync(directory, { recursive: true });
  const ignoreFile = statePath(site, ".gitignore");
  if (!site.fs.statSync(ignoreFile, { throwIfNoEntry: false })?.size) site.fs.writeFileSync(ignoreFile, "*\n");
  return directory;
}
