// Deletes a declaration that nothing uses, with its comments and the imports that only it needed.
//
//   import { pad } from "./text.js";
//
//   /** For the winter timetable. */
//   export function winter() { return pad(2); }
//   export function summer() { return 1; }         export function summer() { return 1; }

import type * as ts from "typescript/ast";
import { declarationOf, type Target } from "../../../../model/target.js";
import type { Citation } from "../../../../plan/draft.js";
import { count } from "../../../../workspace/wording.js";
import type { DraftContext } from "../../../api/language.js";
import type { DeleteSymbolRequest } from "../../../api/refactorings.js";
import { viewOf } from "../../compiler/compiler.js";
import { unusedImportsOf } from "../../dead-code/unused-imports.js";
import { type ImportBinding, importBindingsOf } from "../../modules/import-bindings.js";
import { type LinkedFile, linkFiles } from "../../modules/resolution.js";
import { guardProjectsOf } from "../../projects/guards.js";
import { layoutOf } from "../../projects/layouts.js";
import { variableOf } from "../../scopes/variables.js";
import { LoadEffects } from "../../semantics/effects/load-effects.js";
import { keepEnumValues, objectToHiddenChanges } from "./hidden-changes.js";
import { orphanedHelpers } from "./orphaned-helpers.js";
import { findRemainingUses } from "./remaining-uses.js";
import { outsideOf, removeCode } from "./remove-code.js";
import { removedWith } from "./removed-code.js";
import { unusedSharedRequires } from "./shared-requires.js";

export async function deleteSymbol(context: DraftContext, { target }: DeleteSymbolRequest): Promise<void> {
  await context.task.checkpoint(`Finding the uses of ${target.name}`);
  const here = link(context, target.site.path);
  const imported = importBindingsOf(here.sourceFile).find(({ name }) => name.getStart() === target.site.start);
  if (imported) deleteImport(context, here, imported);
  else await deleteDeclaration(context, target);
}

async function deleteDeclaration(context: DraftContext, target: Target): Promise<void> {
  const symbol = declarationOf(target);
  const file = link(context, symbol.path);
  const removed = await removedWith(context, file, target);
  objectToUses(context, symbol.qualifiedName, findRemainingUses(context, removed));
  objectToHiddenChanges(context, removed);
  keepEnumValues(context, removed);

  removed.nodes.push(...orphanedHelpers(context, removed));

  const layout = layoutOf(context);
  const unusedBefore = new Set(unusedImportsOf(layout, file).map(({ name }) => name));
  const imports = unusedImportsOf(layout, file, outsideOf(removed.nodes)).filter(({ name }) => !unusedBefore.has(name));
  const effects = new LoadEffects(context, [file]);
  const spareBefore = unusedSharedRequires(layout, effects, file);
  const requires = unusedSharedRequires(layout, effects, file, outsideOf(removed.nodes)).filter(
    (node) => !spareBefore.includes(node),
  );
  removeCode(context, effects, file, { nodes: [...removed.nodes, ...requires], imports });
  guardProjectsOf(context, [file.path]);
}

/** Pointing at an import means that import, and never the declaration in another file. */
function deleteImport(context: DraftContext, file: LinkedFile, binding: ImportBinding): void {
  const { path } = file;
  if (!unusedImportsOf(layoutOf(context), file).some(({ name }) => name === binding.name)) {
    const nodes: ts.Node[] = variableOf(binding.name)?.uses.map(({ node }) => node) ?? [];
    const places = nodes.map((node) => ({ path, offset: node.getStart(), reason: "uses it" }));
    const unspelled = { path, offset: binding.name.getStart(), reason: "JSX, a doc comment or an export needs it" };
    objectToUses(context, binding.local, places.length > 0 ? places : [unspelled]);
  }
  context.draft.action = `Deletes import ${binding.local}`;
  removeCode(context, new LoadEffects(context, [file]), file, { nodes: [], imports: [binding] });
}

function objectToUses({ draft }: DraftContext, name: string, places: readonly Citation[]): void {
  if (places.length === 0) return;
  draft.object({
    name: "E_STILL_REFERENCED",
    problem: `${name} is still used in ${count(places.length, "place")}.`,
    remedy: "Remove those uses first: text_edit_plan and base_plan_id can do it in the same plan.",
    places,
  });
}

function link(context: DraftContext, path: string): LinkedFile {
  // This refuses a file that no project holds.
  viewOf(context).projectOf(path);
  return linkFiles(context, [path])[0] as LinkedFile;
}
