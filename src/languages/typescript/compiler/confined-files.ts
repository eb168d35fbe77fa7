import path from "node:path";
import { createFileSystemWithLib, type FileSystemCallbacks, type FileSystemEntries, serverFS } from "typescript/fs";
import { staysInside } from "../../../workspace/confinement.js";
import { unlessMissing } from "../../../workspace/file-system.js";
import { relativeToRoot } from "../../../workspace/paths.js";
import type { Site } from "../../../workspace/state-directory.js";

/** The disk for the compiler of a confined workspace: the root, the compiler's own libraries, and nothing else. */
export function confinedFiles(site: Site): FileSystemCallbacks {
  const { root } = site;
  const libraries = Object.keys(createFileSystemWithLib([]).symlinks ?? {});
  const isLibrary = (name: string): boolean =>
    libraries.some(
      (folder) =>
        name === folder || (name.startsWith(folder) && /^\/lib[\w.]*\.d\.ts$/.test(name.slice(folder.length))),
    );
  const isVisible = (name: string): boolean => isLibrary(name) || staysInside(root, path.normalize(name));
  const isAboveRoot = (name: string): boolean => relativeToRoot(name, root) !== undefined;
  return {
    directoryExists: (name) => (isVisible(name) ? serverFS.useOS : isAboveRoot(name)),
    fileExists: (name) => (isVisible(name) ? serverFS.useOS : false),
    getAccessibleEntries: (name) => entriesOf(site, name),
    readFile: (name) => (isVisible(name) ? serverFS.useOS : undefined),
    realpath: (name) => (isVisible(name) ? serverFS.useOS : name),
    stat: (name) => (isVisible(name) ? serverFS.useOS : undefined),
    writeFile: serverFS.error,
    removeFile: serverFS.error,
  };
}

/** Listed here, since the compiler's own listing would tell whether a link out of the root leads anywhere. */
function entriesOf({ fs }: Site, directory: string): FileSystemEntries {
  const entries = { files: [] as string[], directories: [] as string[], symlinks: [] as string[] };
  for (const entry of unlessMissing(() => fs.readdirSync(directory, { withFileTypes: true })) ?? []) {
    const kind = entry.isSymbolicLink() ? unlessMissing(() => fs.statSync(path.join(directory, entry.name))) : entry;
    if (!kind?.isFile() && !kind?.isDirectory()) continue;
    (kind.isFile() ? entries.files : entries.directories).push(entry.name);
    if (entry.isSymbolicLink()) entries.symlinks.push(entry.name);
  }
  return entries;
}
