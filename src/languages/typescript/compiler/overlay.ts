import { createFileSystemLayer } from "typescript/fs";
import type { FileContent } from "../../../workspace/file-content.js";
import { isWithin, rebase } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { isComponentFile, VirtualContent } from "../components/virtual-files.js";
import { isCompilerInput } from "../syntax/file-types.js";
import type { FileNames } from "./file-names.js";

export type Overlay = ReturnType<typeof createFileSystemLayer>;

/** The compiler reads every 8-bit file as UTF-8, which would shift its offsets from ours. Virtual code is on no disk. */
export function needsOverlay(content: FileContent | undefined): boolean {
  return content instanceof VirtualContent || content?.decoded?.encoding.charset === "latin1";
}

/** Gives the compiler the snapshot's text of `files`, and hides those that are gone. */
export function overlayOf(snapshot: Snapshot, names: FileNames, files: Iterable<string>): Overlay {
  const texts = new Map<string, string>();
  const removedPaths: string[] = [];
  const symlinks: Record<string, { target: string; host: boolean }> = {};
  const put = (file: string, source: string): void => {
    if (!snapshot.isFile(source)) removedPaths.push(names.absolute(file));
    else {
      const isRead = isCompilerInput(file) || isComponentFile(file);
      const text = (isRead && snapshot.tryDocument(source)?.text) || "";
      texts.set(names.absolute(file), text);
    }
  };

  for (const file of files) {
    put(file, file);
    // The compiler takes a path through a symlink for a file of its own.
    for (const [link, target] of snapshot.disk.listing.links)
      if (isWithin(file, target)) put(rebase(file, target, link), file);
  }
  for (const [from, to] of snapshot.layer.carried) {
    removedPaths.push(names.absolute(from));
    if (to !== null && snapshot.isFile(to)) put(to, to);
    else if (to !== null) symlinks[names.absolute(to)] = { target: names.absolute(from), host: true };
  }
  return createFileSystemLayer([...texts], { removedPaths, symlinks });
}
