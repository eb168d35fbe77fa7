import fs from "node:fs";
import path from "node:path";
import { baseName, STATE_DIRECTORY } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";

const LARGEST_COPY_BYTES = 1024 * 1024;

/**
 * Writes a snapshot out as a folder, for a server that resolves modules and reads manifests on disk only.
 * Ignored entries, such as a virtual environment, and large files are linked instead of copied.
 */
export function writeMirror(snapshot: Snapshot, directory: string): void {
  fs.rmSync(directory, { recursive: true, force: true });
  fs.mkdirSync(directory, { recursive: true });
  const prepare = (file: string): string => {
    const destination = path.join(directory, file);
    fs.mkdirSync(path.dirname(destination), { recursive: true });
    return destination;
  };
  const originOf = (file: string): string => path.join(snapshot.root, snapshot.originOf(file) ?? file);

  for (const file of snapshot.files()) {
    const edited = snapshot.layer.files.get(file)?.content;
    const size = snapshot.sizeOf(file);
    if (edited) fs.writeFileSync(prepare(file), edited.bytes);
    else if (size === undefined) continue;
    else if (size > LARGEST_COPY_BYTES) fs.symlinkSync(originOf(file), prepare(file));
    else fs.copyFileSync(originOf(file), prepare(file), fs.constants.COPYFILE_FICLONE);
  }
  for (const entry of snapshot.unlisted()) {
    if ([".git", STATE_DIRECTORY].includes(baseName(entry)) || fs.existsSync(path.join(directory, entry))) continue;
    const inside = snapshot.disk.listing.links.get(entry);
    fs.symlinkSync(inside === undefined ? originOf(entry) : path.join(directory, inside), prepare(entry), "junction");
  }
}
