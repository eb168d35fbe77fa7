import { isManifest } from "../../../../lsp/project-state.js";
import { baseName, extensionOf, parentOf } from "../../../../workspace/paths.js";
import type { Snapshot } from "../../../../workspace/snapshot.js";
import { isPackageFile, stemOf } from "../../modules/modules.js";
import type { Project } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";

/** The old path of each source that is edited or moved. Undefined if one comes or goes, or changes its kind. */
export function pairFiles(old: Project, fresh: Project): Map<string, string> | undefined {
  const [before, after] = [old.snapshot, fresh.snapshot];
  const touched = [...new Set([...before.layer.files.keys(), ...after.layer.files.keys()])].filter(
    (path) => before.layer.files.get(path) !== after.layer.files.get(path),
  );
  if (touched.some((path) => isManifest(basedpyright, path) || baseName(path) === "py.typed")) return undefined;
  if (old.modules.roots.join() !== fresh.modules.roots.join()) return undefined;
  const isSource = (path: string): boolean => basedpyright.extensions.includes(extensionOf(path));
  const identityIn = (snapshot: Snapshot, path: string): string => snapshot.originOf(path) ?? `new ${path}`;
  const sourcesOf = (snapshot: Snapshot): string[] => touched.filter((path) => isSource(path) && snapshot.isFile(path));
  const waiting = new Map(sourcesOf(before).map((path) => [identityIn(before, path), path]));
  // A move into a new folder makes that a package.
  const isNewPackage = (path: string): boolean =>
    isPackageFile(path) &&
    after.sizeOf(path) === 0 &&
    !before.isDirectory(parentOf(path)) &&
    after.filesIn(parentOf(path)).some((each) => isSource(each) && after.originOf(each) !== undefined);
  const oldPaths = new Map<string, string>();
  for (const path of sourcesOf(after)) {
    const oldPath = waiting.get(identityIn(after, path));
    waiting.delete(identityIn(after, path));
    if (!oldPath && isNewPackage(path)) continue;
    if (!oldPath || extensionOf(oldPath) !== extensionOf(path) || isPackageFile(oldPath) !== isPackageFile(path))
      return undefined;
    if (!before.tryDocument(oldPath) || !after.tryDocument(path)) return undefined;
    oldPaths.set(path, oldPath);
  }
  const carriesIgnored = [...after.layer.carried.keys()].some((entry) => baseName(entry) !== "__pycache__");
  return waiting.size === 0 && !carriesIgnored ? oldPaths : undefined;
}

/** The last name of each module that moves, and of each folder that comes or goes with them. */
export function moduleNamesOf(moved: ReadonlySet<string>, ...projects: Project[]): string[] {
  const stems = new Set([...moved].map(stemOf));
  for (const stem of stems) {
    const folder = parentOf(stem);
    if (projects.some(({ modules }) => !modules.at(folder))) stems.add(folder);
  }
  return [...stems].map(baseName);
}
