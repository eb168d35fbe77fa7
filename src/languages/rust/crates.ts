import { parse } from "smol-toml";
import { ancestorsOf, baseName, joinPaths, parentOf } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";

const MANIFEST = "Cargo.toml";
const TARGET_FOLDERS = { bin: "src/bin", test: "tests", example: "examples", bench: "benches" } as const;

interface TargetTable {
  name?: string;
  path?: string;
}

type Manifest = {
  package?: { name?: string; build?: unknown };
  workspace?: object;
  lib?: TargetTable;
} & { [Kind in keyof typeof TARGET_FOLDERS]?: TargetTable[] };

export interface Crate {
  /** Its root file. */
  path: string;
  manifest: string;
  /** What other crates call it. Only a library has one. */
  name: string | undefined;
}

export function manifestsOf(snapshot: Snapshot): string[] {
  return snapshot.files().filter((path) => baseName(path) === MANIFEST);
}

/** The manifests to load so that each package is seen once: those with no workspace above them. */
export function cargoWorkspacesOf(snapshot: Snapshot): string[] {
  const all = manifestsOf(snapshot);
  const known = new Set(all);
  return all.filter((path) => {
    const above = [...ancestorsOf(parentOf(path))].map((folder) => joinPaths(folder, MANIFEST));
    const outer = above.filter((each) => known.has(each));
    // A package inside another's tests is sample data, which need not build.
    if (outer.length > 0 && /(^|\/)(tests?|fixtures|testdata|vendor|fuzz)\//.test(path)) return false;
    return readManifest(snapshot, path).workspace || !outer.some((each) => readManifest(snapshot, each).workspace);
  });
}

/** Those that a manifest lists and those that Cargo finds by their place. */
export function cratesOf(snapshot: Snapshot): Crate[] {
  return manifestsOf(snapshot).flatMap((manifest) => {
    const table = readManifest(snapshot, manifest);
    if (!table.package) return [];
    const inPackage = (path: string): string => joinPaths(parentOf(manifest), path);
    const others = Object.entries(TARGET_FOLDERS).flatMap(([kind, folder]) => [
      ...[table[kind as keyof typeof TARGET_FOLDERS] ?? []].flat().flatMap(({ path }) => (path ? inPackage(path) : [])),
      ...snapshot
        .filesIn(inPackage(folder))
        .filter((path) => /^\/([^/]+\.rs|[^/]+\/main\.rs)$/.test(path.slice(inPackage(folder).length))),
    ]);
    const build = typeof table.package.build === "string" ? table.package.build : "build.rs";
    const name = (table.lib?.name ?? table.package.name)?.replaceAll("-", "_");
    return [
      { path: inPackage(table.lib?.path ?? "src/lib.rs"), manifest, name },
      ...[...new Set([inPackage("src/main.rs"), inPackage(build), ...others])].map((path) => ({
        path,
        manifest,
        name: undefined,
      })),
    ].filter(({ path }) => snapshot.isListed(path));
  });
}

/** Cargo itself reports one that does not parse. */
function readManifest(snapshot: Snapshot, path: string): Manifest {
  try {
    return parse(snapshot.text(path)) as Manifest;
  } catch {
    return {};
  }
}
