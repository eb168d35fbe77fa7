import { MortiseError } from "../../../workspace/errors.js";
import { baseName, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { NewPackage } from "../../api/package-system.js";

/** Anything else that a caller gives for a new package is its folder. */
export function isPackageName(target: string): boolean {
  return /^(@[^\\/]+\/)?[^\\/]+$/.test(target);
}

/**
 * Reads a name or a folder. A package that is only named goes beside the one in `origin`, or into `usualFolder`
 * where that one is the `root` of its workspace.
 */
export function placeOfPackage(
  snapshot: Snapshot,
  target: string,
  origin: string,
  root: string,
  usualFolder: string,
): NewPackage {
  const isName = isPackageName(target);
  const beside = origin === root ? joinPaths(root, usualFolder) : parentOf(origin);
  const folder = snapshot.resolve(isName ? joinPaths(beside, baseName(target)) : target);
  if (snapshot.isFile(folder) || snapshot.filesIn(folder).length > 0) {
    const message = `${folder || "The root"} already exists. Give another name or folder for the new package.`;
    throw new MortiseError("E_ALREADY_EXISTS", message, { path: folder });
  }
  return { name: isName ? target : baseName(folder), folder };
}

/** `stem` and an extension, with underscores between them where that is taken. */
export function freePath(snapshot: Snapshot, stem: string, extension: string): string {
  const isTaken = snapshot.isFile(stem + extension) || snapshot.isDirectory(stem);
  return isTaken ? freePath(snapshot, `${stem}_`, extension) : stem + extension;
}
