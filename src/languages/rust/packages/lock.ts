import type { ChangeSet } from "../../../plan/change-set.js";
import { isRecord } from "../../../workspace/jsonc.js";
import { joinPaths } from "../../../workspace/paths.js";
import { compareText } from "../../../workspace/wording.js";
import { TomlFile } from "../../shared/manifests/toml.js";
import { spellValue } from "../../shared/manifests/toml-syntax.js";
import type { CargoManifest } from "./manifest.js";

export interface LockedPackage {
  name: string;
  version: string;
  /** Absent for a package of the workspace. */
  source?: string;
  /** Each is a name, with a version where the name alone would not do. */
  dependencies?: string[];
}

export function lockPathOf(manifest: CargoManifest): string {
  return joinPaths((manifest.workspace ?? manifest).folder, "Cargo.lock");
}

export function lockedPackagesIn(lock: TomlFile): LockedPackage[] {
  const packages = lock.get("package");
  return Array.isArray(packages) ? packages.filter((each): each is LockedPackage => isRecord(each)) : [];
}

/**
 * Brings each Cargo.lock in line with edited manifests, as Cargo would write it, so that `--locked` builds go on.
 * Dependencies only pass from `donor` to other packages, so no version has to be resolved.
 */
export function mendLocks(
  changes: ChangeSet,
  manifests: readonly CargoManifest[],
  donor: CargoManifest,
  donorGoes: boolean,
): void {
  for (const path of new Set(manifests.map(lockPathOf))) {
    const document = changes.snapshot.isListed(path) ? changes.snapshot.document(path) : undefined;
    const lock = document && new TomlFile(path, document);
    const isLocal = (name: string | undefined) => (each: LockedPackage) => each.name === name && !each.source;
    const old = lock?.isValid ? lockedPackagesIn(lock) : [];
    const given = old.find(isLocal(donor.name));
    if (!lock || !given) continue;

    for (const manifest of manifests) {
      const [name, own] = [manifest.name ?? "", old.find(isLocal(manifest.name))];
      const isMember = lockPathOf(manifest) === path;
      if (!manifest.name || (!own && !isMember) || !isChanged(changes, manifest)) continue;
      const known = [...(own?.dependencies ?? []), ...(given.dependencies ?? [])];
      const wanted = manifest.dependencies.filter(({ isForTests }) => isMember || !isForTests);
      const dependencies = wanted.flatMap(({ packageName, folder }) => {
        const locked = known.find((each) => each.split(" ")[0] === packageName);
        return locked ?? (folder === undefined ? [] : packageName);
      });
      const version = String(manifest.field("version") ?? "0.0.0");
      writePackage(lock, name, blockOf({ name, version, dependencies: [...new Set(dependencies)].sort(compareText) }));
    }
    if (donorGoes) writePackage(lock, given.name, undefined);
    lock.save(changes);
  }
}

function isChanged({ snapshot }: ChangeSet, { path, text }: CargoManifest): boolean {
  return snapshot.tryDocument(path)?.text !== text;
}

function blockOf({ name, version, dependencies = [] }: LockedPackage): string {
  const list =
    dependencies.length === 0 ? [] : ["dependencies = [", ...dependencies.map((each) => ` ${spellValue(each)},`), "]"];
  return ["[[package]]", `name = ${spellValue(name)}`, `version = ${spellValue(version)}`, ...list].join("\n");
}

/** Replaces, adds or removes the block of a local package. Blocks are in the order of their names. */
function writePackage(lock: TomlFile, name: string, block: string | undefined): void {
  const packages = lockedPackagesIn(lock);
  const tables = lock.tables.filter(({ keys }) => keys.join() === "package");
  const index = packages.findIndex((each) => each.name === name && !each.source);
  const [own, next] = [tables[index], tables[packages.findIndex((each) => compareText(each.name, name) > 0)]];
  const last = tables.at(-1)?.end ?? 0;
  if (own && block) lock.splice({ ...own, text: block });
  else if (own) lock.splice({ start: lock.text.slice(0, own.start).trimEnd().length, end: own.end, text: "" });
  else if (next) lock.splice({ start: next.start, end: next.start, text: `${block}\n\n` });
  else lock.splice({ start: last, end: last, text: `\n\n${block}` });
}
