import type { ChangeSet } from "../../../plan/change-set.js";
import type { Splice } from "../../../plan/replay.js";
import { isWithin } from "../../../workspace/paths.js";
import type { DraftContext } from "../../api/language.js";
import { appendItem, lineEndAt } from "../../shared/manifests/lists.js";
import { followPath, isMember, mendMembers, pathFrom, respellString } from "../../shared/manifests/members.js";
import { spellValue } from "../../shared/manifests/toml-syntax.js";
import { movedPath } from "../../shared/text/relative-paths.js";
import { type CargoManifest, CargoManifests } from "./manifest.js";

const MEMBER_LISTS = ["members", "default-members"];
const PATH_KEYS =
  /^(?!(package|workspace) metadata )(.* path|(workspace )?package (build|readme|license-file|workspace)|workspace exclude)$/;

export function mendWorkspaces({ snapshot, draft: { changes } }: DraftContext): void {
  const { all } = new CargoManifests(snapshot);
  const folders = all.flatMap(({ name, folder }) => (name ? [folder] : []));
  for (const manifest of all) {
    const { path, text } = manifest;
    for (const entry of manifest.entries.filter(({ keys }) => PATH_KEYS.test(keys.join(" ")))) {
      for (const string of manifest.stringsIn(entry))
        respellString(changes, path, string, followPath(changes, path, string.value));
    }
    for (const entry of MEMBER_LISTS.flatMap((key) => manifest.entry(["workspace", key]) ?? [])) {
      const append = (values: readonly string[]): Splice[] =>
        appendItem(text, entry.value, values.map(spellValue).join(", "));
      const excluded = patternsOf(manifest, "exclude");
      const candidates = folders.filter((folder) => !isMember(excluded, manifest.folder, folder));
      mendMembers(changes, { manifest: path, patterns: manifest.stringsIn(entry), append }, candidates);
    }
    keepWorkspace(changes, manifest);
  }
}

/** A member that is no longer below its workspace must say where that is. */
function keepWorkspace(changes: ChangeSet, manifest: CargoManifest): void {
  const { workspace, folder, path, text } = manifest;
  const name = manifest.entry(["package", "name"]);
  if (!workspace || !name || manifest.get("package", "workspace") !== undefined) return;
  const [home, root] = [movedPath(changes, folder), movedPath(changes, workspace.folder)];
  const members = patternsOf(workspace, "members");
  if (isWithin(home, root) || !isMember(members, workspace.folder, folder) || name.table?.keys.length !== 1) return;
  const offset = lineEndAt(text, name.end);
  changes.insert({ path, offset }, `\nworkspace = ${spellValue(pathFrom(home, root))}`);
}

/** Makes a new package a member, and a default one where the package in `model` is. */
export function addMember(workspace: CargoManifest, folder: string, model: string): void {
  for (const key of MEMBER_LISTS) {
    const patterns = patternsOf(workspace, key);
    const isWanted = key === "members" ? folder !== workspace.folder : isMember(patterns, workspace.folder, model);
    if (isWanted && !isMember(patterns, workspace.folder, folder))
      workspace.addItems(["workspace", key], [pathFrom(workspace.folder, folder)]);
  }
}

/** Drops the patterns that name nothing but this package. Where a default member goes, `heir` becomes one. */
export function removeMember(workspace: CargoManifest, folder: string, heir: string, others: readonly string[]): void {
  addMember(workspace, heir, folder);
  for (const key of MEMBER_LISTS) {
    workspace.mapItems(["workspace", key], (pattern) => {
      const names = (each: string): boolean => isMember([pattern], workspace.folder, each);
      return names(folder) && !others.some(names) ? undefined : pattern;
    });
  }
}

function patternsOf(workspace: CargoManifest, key: string): string[] {
  return workspace.stringsIn(workspace.entry(["workspace", key])).map(({ value }) => value);
}
