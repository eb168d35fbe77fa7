// A folder takes its package along, so import paths change. A file that leaves its folder joins another package.
//
//   import "yard/pond"         import "yard/water/lake"
//   pond.New()                 lake.New()

import { baseName, parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import type { MovePathsRequest } from "../api/refactorings.js";
import { symbolsOf } from "../api/symbols.js";
import { guardMentions } from "../shared/text/sources.js";
import type { TreeNode } from "../shared/tree/tree.js";
import { isTestFile, platformOf } from "./constraints.js";
import { mendEmbeds } from "./embeds.js";
import { importsOf, qualifiersIn, respellImports } from "./imports.js";
import { checkInitOrder } from "./init-order.js";
import {
  folderOf,
  goFilesOf,
  goTreeOf,
  importPathOf,
  modulesOf,
  packageFor,
  packageNameIn,
  packageNameOf,
  usualNameFor,
} from "./packages.js";
import { goProfile } from "./profile.js";
import { relocate } from "./relocation.js";
import { gopls } from "./server.js";

export async function movePaths(context: DraftContext, { moves }: MovePathsRequest): Promise<void> {
  const { snapshot } = context;
  mendEmbeds(context);
  const folders = moves.filter(({ from }) => !snapshot.isFile(from));
  if (folders.length > 0) await movePackages(context, folders);
  for (const { from, to } of moves)
    if (from.endsWith(".go") && snapshot.isFile(from)) await moveFile(context, from, to);
}

async function moveFile(context: DraftContext, from: string, destination: string): Promise<void> {
  const { snapshot, draft } = context;
  if (platformOf(from).join() !== platformOf(destination).join()) {
    const message = `By its name ${destination} is built for other platforms than ${from}. Not all were checked.`;
    draft.gaps.push({ code: "not_checked", message, remedy: "Build it for each platform.", path: from });
  }
  if (isTestFile(from) !== isTestFile(destination)) {
    const message = `The end of a Go file's name says when it is built, and ${destination} ends differently.`;
    draft.warn("build_constraint", message);
    draft.gaps.push({ code: "loaded_by_convention", message, remedy: "Build and test the package.", path: from });
  }
  const root = goTreeOf(snapshot, from);
  await checkInitOrder(context, from, [root], destination);
  const clause = packageNameIn(root);
  if (parentOf(from) === parentOf(destination) || !clause) return;
  const isProgram = clause.text === "main" && (await symbolsOf(context, from)).withQualifiedName("main").length > 0;
  const to = packageFor(snapshot, parentOf(destination), isProgram);
  const suffix = clause.text.endsWith("_test") ? "_test" : "";
  draft.changes.replace({ path: from, start: clause.start, end: clause.end }, to.name + suffix);
  if (!suffix) await relocate(context, { path: from, spans: [root], landsIn: from, to });
}

async function movePackages(context: DraftContext, moves: MovePathsRequest["moves"]): Promise<void> {
  const { snapshot, draft } = context;
  const { changes } = draft;
  const files = goFilesOf(snapshot);
  const modules = modulesOf(snapshot);
  const modulesAfter = new Map([...modules].map(([folder, name]) => [changes.pathAfter(folder) ?? folder, name]));
  const newNames = new Map<string, string>();
  for (const { from, to } of moves) {
    const [name, wanted] = [packageNameOf(snapshot, from), usualNameFor(to)];
    const isFree = !`main ${goProfile.reservedWords}`.split(" ").includes(wanted);
    if (name === usualNameFor(from) && name !== wanted && name !== "main" && isFree && !modules.has(from))
      newNames.set(from, wanted);
  }
  if (!files.some((file) => changes.pathAfter(file) !== file)) return;
  guardMentions(
    context,
    gopls,
    moves.map(({ from }) => baseName(from)),
  );

  for (const path of files) {
    const root = goTreeOf(snapshot, path);
    const [clause, ownName] = [packageNameIn(root), newNames.get(parentOf(path))];
    const oldName = usualNameFor(parentOf(path));
    if (clause && ownName && clause.text.replace(/_test$/, "") === oldName) {
      const documented = root.source.lastIndexOf(`// Package ${oldName} `, clause.start);
      for (const start of documented < 0 ? [clause.start] : [documented + "// Package ".length, clause.start]) {
        changes.replace({ path, start, end: start + oldName.length }, ownName);
      }
    }
    const respelled = new Map<TreeNode, string>();
    for (const { node, importPath, name, isAliased } of importsOf(snapshot, modules, path)) {
      const folder = folderOf(modules, importPath);
      const moved = folder === undefined ? undefined : importPathOf(modulesAfter, changes.pathAfter(folder) ?? folder);
      if (folder === undefined || moved === undefined || moved === importPath) continue;
      const newName = isAliased ? undefined : newNames.get(folder);
      const keepsName = newName !== undefined && !(await canRespell(context, path, name, newName));
      respelled.set(node, `${keepsName || isAliased ? `${name} ` : ""}"${moved}"`);
      if (newName === undefined || keepsName) continue;
      for (const { text, start, end } of qualifiersIn(root))
        if (text === name) changes.replace({ path, start, end }, newName);
    }
    respellImports(changes, path, respelled);
  }
}

/** Where either name is also something else, the import keeps the old one as an alias. */
async function canRespell(context: DraftContext, path: string, name: string, newName: string): Promise<boolean> {
  const { snapshot } = context;
  if ((await symbolsOf(context, path)).all.some((symbol) => symbol.isLocal && symbol.name === name)) return false;
  if (
    goTreeOf(snapshot, path)
      .descendants("identifier", "type_identifier", "package_identifier")
      .some(({ text }) => text === newName)
  )
    return false;
  for (const sibling of goFilesOf(snapshot).filter((file) => parentOf(file) === parentOf(path))) {
    if ((await symbolsOf(context, sibling)).withQualifiedName(newName).some(({ isImport }) => !isImport)) return false;
  }
  return true;
}
