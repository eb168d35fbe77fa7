// A file's place is its module's path, so a move carries the `mod` declaration along and respells every path to it.
//
//   src/pond/fence.rs → src/garden/fence.rs      use crate::pond::fence::gate;  →  use crate::garden::fence::gate;

import { baseName, joinPaths, parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import type { MovePathsRequest } from "../api/refactorings.js";
import { mendManifestPaths } from "../shared/manifests/paths.js";
import { guardMentions } from "../shared/text/sources.js";
import { respellInDocTests } from "./doc-tests.js";
import { rustFiles } from "./files.js";
import { type Address, above, folderFor, lastName, ModuleTree, type RustModule } from "./modules.js";
import { Reshaping } from "./reshaping.js";
import { respellPaths } from "./respell-paths.js";

const IN_SOURCE = /(?:\binclude(?:_str|_bytes)?!\s*\(|#\[\s*path\s*=)\s*"([^"]+)"/dg;

export async function movePaths(context: DraftContext, { moves }: MovePathsRequest): Promise<void> {
  const { snapshot, draft } = context;
  const { changes } = draft;
  if (moves.some(({ from }) => snapshot.filesIn(from).some((file) => file.endsWith(".rs")))) {
    const reshaping = new Reshaping(new ModuleTree(snapshot), changes);
    relocateModules(reshaping, moves);
    respellPaths(reshaping, { homeOf: ({ address }) => reshaping.after(address), importsNames: false });
    for (const edit of respellInDocTests(context, reshaping.tree, reshaping.relocations))
      reshaping.splice(edit.path, edit, edit.text);
    reshaping.finish(reshaping.tree.crates[0]?.path ?? "");
    guardMentions(context, rustFiles, [...reshaping.relocations.keys()].map(lastName));
  }
  for (const file of snapshot.files().filter((each) => each.endsWith(".rs")))
    mendManifestPaths(context, file, IN_SOURCE);
}

function relocateModules(reshaping: Reshaping, moves: MovePathsRequest["moves"]): void {
  const { changes, tree, relocations } = reshaping;
  const moved: RustModule[] = [];
  for (const module of tree.modules.values()) {
    const { address, file, body, parent, crate, isPinned } = module;
    if (!parent || body.parent || isPinned) continue;
    // A module's file and the folder of its own modules go together, whichever of them was named.
    if (changes.pathAfter(file) === file) {
      const folder = moves.find(({ from }) => from === module.folder)?.to ?? placeOf(reshaping, module);
      if (folder !== module.folder)
        changes.move(file, baseName(file) === "mod.rs" ? `${folder}/mod.rs` : `${folder}.rs`);
    }
    const destination = changes.pathAfter(file) ?? file;
    if (folderFor(destination) === placeOf(reshaping, module)) continue;
    relocations.set(address, reshaping.addressOf(crate, destination));
    moved.push(module);
  }
  for (const module of moved) redeclare(reshaping, module, reshaping.after(module.address));
}

/** The folder that a module has if it only follows its parent. */
function placeOf(reshaping: Reshaping, { address, crate }: RustModule): string {
  const names = [...reshaping.after(above(address)).split("::").slice(1), lastName(address)];
  return joinPaths(
    parentOf(reshaping.changes.pathAfter(crate.path) ?? crate.path),
    ...names.map((name) => name.replace(/^r#/, "")),
  );
}

function redeclare(
  reshaping: Reshaping,
  { parent, declaration, crate, address: old }: RustModule,
  address: Address,
): void {
  const name = declaration?.field("name");
  if (!parent || !declaration || !name) return;
  if (lastName(address) !== lastName(old)) reshaping.splice(parent.file, name, lastName(address));
  if (above(address) === reshaping.after(parent.address)) return;
  const isPublic = declaration.child("visibility_modifier")?.text === "pub";
  reshaping.ensureModule(crate, above(address), isPublic ? "pub " : "pub(crate) ");
  reshaping.add(above(address), "mods", reshaping.cut(parent.file, declaration));
}
