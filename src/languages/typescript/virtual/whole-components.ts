// A component is declared by its file. Renaming PriceTag to CostTag:
//
//   PriceTag.vue                              CostTag.vue
//   import PriceTag from "./PriceTag.vue";    import CostTag from "./CostTag.vue";
//   <price-tag />                             <cost-tag />

import type { Target } from "../../../model/target.js";
import type { Place } from "../../../plan/change-set.js";
import { MortiseError } from "../../../workspace/errors.js";
import { baseName, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { DraftContext } from "../../api/language.js";
import type { DeleteSymbolRequest, Refactoring, RenameRequest } from "../../api/refactorings.js";
import { viewOf } from "../compiler/compiler.js";
import { camelCase, kebabCase, pascalCase } from "../components/spellings.js";
import { isComponentFile, virtualCodeIn } from "../components/virtual-files.js";
import { importBindingsOf } from "../modules/import-bindings.js";
import { occurrenceAt } from "../semantics/bindings/references.js";
import { assertValidName } from "../syntax/names.js";
import { renamingCompanions } from "./companions.js";
import { isComponentItself, stemOf } from "./component-symbol.js";
import { mappingAt } from "./positions.js";

/** The component that a target is, or that it names as its file does. */
function componentOf(context: DraftContext, target: Target): string | undefined {
  if (isComponentItself(target)) return target.site.path;
  const view = viewOf(context);
  if (!view.layout.ownerOf(target.site.path) || !view.layout.sources.some(isComponentFile)) return undefined;
  const occurrence = occurrenceAt(view, { path: target.site.path, offset: target.site.start });
  const [declaration] = occurrence?.meanings[0] ?? [];
  const [local] = occurrence?.local ?? [];
  const home = declaration?.path;
  const code = home === undefined ? undefined : virtualCodeIn(context.snapshot, home);
  if (!code || !isComponentFile(code.path) || local?.path === home) return undefined;
  if (!code.isGenerated(declaration?.handle.resolve()?.end ?? 0)) return undefined;
  if (target.name === pascalCase(stemOf(code.path))) return code.path;
  if (!virtualCodeIn(context.snapshot, target.site.path)?.automaticImports.some(({ name }) => name === target.name))
    return undefined;
  throw new MortiseError(
    "E_RENAME_REJECTED",
    `${target.name} is named after the path ${code.path}. Move that file, and its tags follow.`,
    { path: code.path },
  );
}

export function renamingComponents(rename: Refactoring<RenameRequest>): Refactoring<RenameRequest> {
  return async (context, request) => {
    const path = componentOf(context, request.target);
    if (path === undefined) return renamingCompanions(rename)(context, inCamelCase(context, request));
    const { draft, snapshot } = context;
    const [stem, name] = [stemOf(path), pascalCase(request.newName)];
    assertValidName(name, "type");
    const newStem = /[A-Z]/.test(stem) ? name : kebabCase(name);
    const to = joinPaths(parentOf(path), newStem + baseName(path).slice(stem.length));
    if (snapshot.isFile(to))
      throw new MortiseError("E_ALREADY_EXISTS", `${to} already exists. Choose another name.`, { path: to });

    const bound = new Set<string>();
    for (const { path: importer, offset } of namesakeImportsOf(context, path)) {
      const site = { path: importer, start: offset, end: offset + pascalCase(stem).length };
      await rename(context, {
        target: { ...request.target, name: pascalCase(stem), site },
        newName: name,
        keepExportedName: false,
      });
      for (const file of draft.boundFiles ?? []) bound.add(file);
    }
    draft.changes.move(path, to);
    await (await import("../refactorings/move/paths/move-paths.js")).movePaths(context, { moves: draft.changes.moves });
    draft.boundFiles = bound;
  };
}

/** A template may spell a prop or an event `unit-price`, and so may the caller. */
function inCamelCase({ snapshot }: DraftContext, request: RenameRequest): RenameRequest {
  const { path, start } = request.target.site;
  const code = virtualCodeIn(snapshot, path);
  const isRespelled = code && mappingAt(code, start)?.kind === "name" && code.text[start - 1] !== '"';
  return isRespelled ? { ...request, newName: camelCase(request.newName) } : request;
}

/** The default imports that are called as the file is. */
function namesakeImportsOf(context: DraftContext, path: string): Place[] {
  const view = viewOf(context);
  const name = pascalCase(stemOf(path));
  const importers = [...new Set(view.graph.importersOf(path))].filter((file) => view.layout.ownerOf(file));
  return view.openAll(importers).flatMap(({ path: importer, sourceFile }) => {
    const code = virtualCodeIn(context.snapshot, importer);
    return importBindingsOf(sourceFile)
      .filter(({ local, imported }) => local === name && imported === "default")
      .map((binding) => ({ path: importer, offset: binding.name.getStart() }))
      .filter((place) => !code?.isGenerated(place.offset))
      .filter((place) => occurrenceAt(view, place)?.meanings[0]?.some((ref) => ref.path === path));
  });
}

export function deletingComponents(deleteSymbol: Refactoring<DeleteSymbolRequest>): Refactoring<DeleteSymbolRequest> {
  return async (context, request) => {
    if (!isComponentItself(request.target)) return deleteSymbol(context, request);
    const { path } = request.target.site;
    context.draft.changes.delete(path);
    await (await import("../refactorings/delete/delete-paths.js")).deletePaths(context, { files: [path] });
  };
}
