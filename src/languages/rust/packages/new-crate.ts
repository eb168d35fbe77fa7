import type { ChangeSet } from "../../../plan/change-set.js";
import { findWord } from "../../../workspace/mentions.js";
import { isWithin, joinPaths } from "../../../workspace/paths.js";
import type { NewPackage } from "../../api/package-system.js";
import { pathFrom } from "../../shared/manifests/members.js";
import type { Crate } from "../crates.js";
import type { RustModule } from "../modules.js";
import { refuse } from "./crate-moves.js";
import { mendLocks } from "./lock.js";
import { CargoManifest, CargoManifests } from "./manifest.js";
import { addMember } from "./workspaces.js";

const INHERITED_FIELDS = ["version", "edition", "rust-version", "authors", "license", "repository", "publish"];

export interface NewCrate extends NewPackage {
  /** The crate that its code comes from. */
  origin: Crate;
  /** The manifests of the packages whose code names it. */
  users: ReadonlySet<string>;
  code: readonly RustModule[];
}

/** Writes the manifest of a new crate, and makes it known to its workspace and its users. */
export function declareCrate(changes: ChangeSet, { name, folder, origin, users, code }: NewCrate): void {
  const manifests = new CargoManifests(changes.snapshot);
  const source = manifests.all.find(({ path }) => path === origin.manifest);
  if (!source) throw refuse(`${origin.manifest} cannot be read. Mend it first.`);
  const { lineEnd } = changes.snapshot.document(source.path);
  const mentions = (word: string): boolean => code.some(({ body }) => findWord(body.text, word).length > 0);
  if (!origin.name && code.some(({ body }) => body.text.includes(`${source.crateName}::`)))
    throw refuse(
      `The code uses the library of ${source.name}, which would make a dependency cycle. Extract what it uses first.`,
    );

  const crate = new CargoManifest(joinPaths(folder, "Cargo.toml"), { text: "", lineEnd }, manifests);
  manifests.all.push(crate);
  const workspace = source.workspace ?? (isWithin(folder, source.folder) ? source : undefined);
  if (workspace) addMember(workspace, folder, source.folder);
  crate.set(["package", "name"], name);
  for (const field of INHERITED_FIELDS) {
    const isShared = source.get("package", field, "workspace") === true;
    const value = source.get("package", field);
    if (value !== undefined)
      crate.set(isShared ? ["package", field, "workspace"] : ["package", field], isShared || value);
  }
  if (workspace && !isWithin(folder, workspace.folder))
    crate.set(["package", "workspace"], pathFrom(folder, workspace.folder));
  for (const dependency of source.dependencies) {
    const { optional: _optional, ...spec } = dependency.spec;
    const isUsed = dependency.table.at(-1) !== "build-dependencies" && mentions(source.externName(dependency));
    if (isUsed) crate.adopt({ ...dependency, spec });
  }
  if (source.get("lints", "workspace") === true) crate.set(["lints", "workspace"], true);

  source.dependOn(crate, ["dependencies"]);
  for (const user of manifests.all.filter((each) => each !== source && users.has(each.path))) {
    const tables = user.dependencies.filter((each) => each.folder === source.folder).map(({ table }) => table);
    for (const table of tables.length > 0 ? tables : [["dependencies"]]) user.dependOn(crate, table);
  }
  mendLocks(changes, manifests.all, source, false);
  for (const manifest of manifests.all) manifest.save(changes);
}
