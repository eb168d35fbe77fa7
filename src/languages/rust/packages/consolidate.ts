// Merging the crate `units` into `engine`, as engine/src/units:
//
//   use units::Metre;      →   use crate::units::Metre;      in engine, which gains `pub mod units;`
//   use units::Metre;      →   use engine::units::Metre;     in other crates, which now depend on engine
//   crate::scale()         →   crate::units::scale()         in the merged code

import type { Move } from "../../../plan/change-set.js";
import { MortiseError } from "../../../workspace/errors.js";
import { baseName, isWithin, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { listSome } from "../../../workspace/wording.js";
import type { DraftContext } from "../../api/language.js";
import type { ConsolidateRequest, Stage } from "../../api/package-system.js";
import { guardMentions } from "../../shared/text/sources.js";
import { rustFiles } from "../files.js";
import { above, lastName, ModuleTree } from "../modules.js";
import { Reshaping } from "../reshaping.js";
import { moveWithIncludes, refuse, warnOfPackageVariables } from "./crate-moves.js";
import { CargoManifests, crateNameFor } from "./manifest.js";
import { cycleOf, mergeManifests } from "./merge-manifests.js";
import { type CrateMerger, exportedMacrosOf, mergePaths } from "./merge-paths.js";

const TARGET_FOLDER = /^(tests|examples|benches)\//;

export function consolidate(context: DraftContext, request: ConsolidateRequest): Stage[] {
  const { snapshot, draft } = context;
  const reshaping = new Reshaping(new ModuleTree(snapshot), draft.changes);
  const { merger, folder } = analyse(reshaping, request);
  const { source, target, library, host, address } = merger;
  const moves = movesOf(snapshot, merger, folder);
  draft.action = `Merges crate ${source.name} into ${target.name} as module ${address.split("::").slice(1).join("::")}`;

  const macroUse =
    exportedMacrosOf(reshaping, library).length > 0 && /#\[macro_use\]\s*extern crate/.test(snapshot.text(host.path));
  reshaping.ensureModule(host, above(address), "pub ");
  reshaping.add(above(address), "mods", `${macroUse ? "#[macro_use]\n" : ""}pub mod ${lastName(address)};`);
  reshaping.revealModules(above(address), library.path);
  mergePaths(reshaping, merger);
  reshaping.finish(host.path);
  mergeManifests(draft, merger);

  if (source.field("edition") !== target.field("edition")) {
    draft.warn("edition_changes", `The code of ${source.name} is now compiled in the edition of ${target.name}.`);
  }
  const stranded = snapshot.unlisted().filter((entry) => isWithin(entry, source.folder));
  if (stranded.length > 0) draft.warn("left_behind", `Ignored files stay where they are: ${listSome(stranded)}.`);
  warnOfPackageVariables(context, snapshot.filesIn(source.folder));
  guardMentions(context, rustFiles, [source.crateName]);
  draft.guards.push({ kind: "listing", path: source.folder });
  const relocate: Stage = async (next) => {
    for (const name of ["Cargo.toml", "Cargo.lock", ".gitignore"]) {
      const path = joinPaths(source.folder, name);
      if (snapshot.isListed(path)) next.draft.changes.delete(path);
    }
    await moveWithIncludes(next, moves);
  };
  return [relocate];
}

function analyse(reshaping: Reshaping, { from, to }: ConsolidateRequest): { merger: CrateMerger; folder: string } {
  const { tree, changes } = reshaping;
  const { snapshot } = changes;
  const manifests = new CargoManifests(snapshot);
  const [source, target] = [manifests.at(from), manifests.owning(to)];
  const invalid = (message: string): MortiseError => new MortiseError("E_INVALID_ARGUMENT", message);
  if (!source?.name) throw invalid(`${from} holds no valid Cargo.toml with a [package]. Give the folder of a crate.`);
  if (!target || isWithin(to, from))
    throw invalid(
      `${to} is in no other crate. Give the folder of the new module, such as crates/core/src/${source.crateName}.`,
    );
  if (source.workspace === source || source.workspace !== target.workspace)
    throw refuse(`${source.name} and ${target.name} are not members of one workspace. Make them so first.`);

  const [own, hosts] = [source, target].map(({ path }) => tree.crates.filter(({ manifest }) => manifest === path));
  const library = own?.find(({ name }) => name);
  const program = own?.find((crate) => !crate.name && !TARGET_FOLDER.test(rebase(crate.path, from, "")));
  if (!library || program || [source, target].some((each) => each.get("lib", "proc-macro"))) {
    const obstacle = program
      ? `${program.path} is a program or a build script`
      : library
        ? "procedural macros need a crate of their own"
        : "it has no library";
    throw refuse(`${source.name} cannot become a module: ${obstacle}. Only a plain library can be merged.`);
  }
  const nested = manifests.all.filter(({ folder }) => folder !== from && isWithin(folder, from));
  if (nested.length > 0)
    throw refuse(`${from} holds other crates: ${listSome(nested.map(({ folder }) => folder))}. Move them out first.`);
  const host = hosts?.find(({ name }) => name) ?? hosts?.find(({ path }) => baseName(path) === "main.rs");
  const users = manifests.all.filter(
    (each) => each !== target && each.dependencies.some(({ folder }) => folder === from),
  );
  if (!host || (!host.name && (users.length > 0 || own?.length !== 1)))
    throw refuse(
      `${target.name} has no library through which others could use ${source.name}. Add a src/lib.rs to it first.`,
    );
  const cycle = cycleOf({ manifests, source, target });
  if (cycle)
    throw refuse(`The merge would make a dependency cycle: ${cycle.join(" → ")}. Merge those between as well, first.`);

  const folder = [target.folder, parentOf(host.path)].includes(to)
    ? joinPaths(parentOf(host.path), crateNameFor(source.name))
    : to;
  const address = reshaping.addressOf(host, `${folder}/mod.rs`);
  if (tree.modules.has(address) || snapshot.filesIn(folder).length > 0 || snapshot.isFile(`${folder}.rs`))
    throw new MortiseError("E_ALREADY_EXISTS", `The module at ${folder} already exists. Choose another path.`, {
      path: folder,
    });
  return { merger: { manifests, source, target, library, host, address }, folder };
}

/** Tests, examples and benchmarks join the target's own. All else, such as a README, stays beside the code. */
function movesOf(snapshot: Snapshot, { source, target, library }: CrateMerger, folder: string): Move[] {
  const sources = parentOf(library.path);
  return snapshot.filesIn(source.folder).flatMap((from): Move[] => {
    const inPackage = rebase(from, source.folder, "");
    if (/^(Cargo\.(toml|lock)|\.gitignore)$/.test(inPackage)) return [];
    if (from === library.path) return [{ from, to: `${folder}/mod.rs` }];
    if (!TARGET_FOLDER.test(inPackage))
      return [{ from, to: rebase(from, isWithin(from, sources) ? sources : source.folder, folder) }];
    const to = joinPaths(target.folder, inPackage);
    const isFree = !snapshot.isFile(to) || inPackage.split("/").length > 2;
    return [{ from, to: isFree ? to : joinPaths(parentOf(to), `${baseName(folder)}_${baseName(to)}`) }];
  });
}
