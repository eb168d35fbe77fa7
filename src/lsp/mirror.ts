import fs from "node:fs";
import path from "node:path";
import { ancestorsOf, baseName, joinPaths, parentOf, STATE_DIRECTORY } from "../workspace/paths.js";
import { linkOrCopy } from "../workspace/platform.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { isManifest } from "./project-state.js";
import type { ServerSpec } from "./server-spec.js";

const LARGEST_COPY_BYTES = 1024 * 1024;

/**
 * Writes a snapshot out as a folder, for a server that resolves modules and reads manifests on disk only.
 * Ignored entries, such as a virtual environment, and large files are linked instead of copied.
 */
export function writeMirror(snapshot: Snapshot, directory: string, spec: ServerSpec): void {
  fs.rmSync(directory, { recursive: true, force: true });
  fs.mkdirSync(directory, { recursive: true });
  const prepare = (file: string): string => {
    const destination = path.join(directory, file);
    fs.mkdirSync(path.dirname(destination), { recursive: true });
    return destination;
  };
  const isWritten = (file: string): boolean =>
    file.split("/").some((part) => spec.mirror?.outputs?.test(part) ?? false);
  const originOf = (file: string): string => path.join(snapshot.root, snapshot.originOf(file) ?? file);

  for (const file of snapshot.files()) {
    const edited = snapshot.layer.files.get(file)?.content;
    const size = snapshot.sizeOf(file);
    if (edited) fs.writeFileSync(prepare(file), edited.bytes);
    else if (size === undefined) continue;
    else if (size > LARGEST_COPY_BYTES && !isManifest(spec, file) && !isWritten(file))
      linkOrCopy(originOf(file), prepare(file));
    else fs.copyFileSync(originOf(file), prepare(file), fs.constants.COPYFILE_FICLONE);
  }
  for (const entry of snapshot.unlisted()) {
    if ([".git", STATE_DIRECTORY].includes(baseName(entry)) || fs.existsSync(path.join(directory, entry))) continue;
    if (isWritten(entry)) continue;
    const inside = snapshot.disk.listing.links.get(entry);
    linkOrCopy(inside === undefined ? originOf(entry) : path.join(directory, inside), prepare(entry));
  }
  linkNeighbours(snapshot, directory, spec);
}

/** Where the mirror of a root goes: at the same depth, so that a manifest's `../library` stays inside `scratch`. */
export function mirrorPathIn(scratch: string, root: string): string {
  return path.join(scratch, "mirror", root.replace(":", ""));
}

/** Brings these files of a mirror to their state in the snapshot. */
export function updateMirror(snapshot: Snapshot, directory: string, files: readonly string[]): void {
  for (const file of files) {
    const destination = path.join(directory, file);
    const content = snapshot.read(file);
    // It may be a link to the user's file.
    fs.rmSync(destination, { force: true });
    if (content) {
      fs.mkdirSync(path.dirname(destination), { recursive: true });
      fs.writeFileSync(destination, content.bytes);
      continue;
    }
    // To some languages even an empty folder is a package.
    for (const folder of ancestorsOf(file))
      if (!snapshot.isDirectory(folder)) fs.rmSync(path.join(directory, folder), { recursive: true, force: true });
  }
}

/** Links the folders outside the root that a manifest names by a relative path. */
function linkNeighbours(snapshot: Snapshot, directory: string, spec: ServerSpec): void {
  for (const manifest of snapshot.files().filter((file) => isManifest(spec, file))) {
    for (const [relative] of snapshot.tryDocument(manifest)?.text.matchAll(/\.\.[/\\][\w./\\-]+/g) ?? []) {
      const neighbour = /^(\.\.\/)+[^/.][^/]*/.exec(joinPaths(parentOf(manifest), relative.replaceAll("\\", "/")))?.[0];
      if (!neighbour || neighbour.split("/").length > snapshot.root.split(path.sep).length) continue;
      const [real, link] = [path.join(snapshot.root, neighbour), path.join(directory, neighbour)];
      if (fs.existsSync(real) && !fs.existsSync(link)) linkOrCopy(real, link);
    }
  }
}
