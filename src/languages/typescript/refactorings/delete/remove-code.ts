import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { endsLine } from "../../../shared/text/removal.js";
import type { ImportBinding } from "../../modules/import-bindings.js";
import type { LinkedFile, ResolvedReference } from "../../modules/resolution.js";
import { ImportEditor } from "../../rewrite/import-editor.js";
import { quoted } from "../../rewrite/import-text.js";
import { indentOf } from "../../rewrite/indentation.js";
import { styleOf } from "../../rewrite/style.js";
import type { LoadEffects } from "../../semantics/effects/load-effects.js";

export interface Removal {
  nodes: readonly ts.Node[];
  imports: readonly ImportBinding[];
}

/** A test for lying outside all of `removed`. */
export function outsideOf(removed: Iterable<ts.Node>): (node: ts.Node) => boolean {
  const gone = new Set(removed);
  // A doc comment belongs to the statement, which goes with its last variable.
  const goes = (node: ts.Node): boolean =>
    gone.has(node) ||
    (ts.isVariableStatement(node) && node.declarationList.declarations.every((each) => gone.has(each)));
  return (node) => !ts.findAncestor(node, goes);
}

/** Removes code and imports from a file. A module that was loaded, and may have effects, is still loaded afterwards. */
export function removeCode(
  context: DraftContext,
  effects: LoadEffects,
  file: LinkedFile,
  { nodes, imports }: Removal,
): void {
  const { path, sourceFile, references } = file;
  const editor = new ImportEditor(context, path, sourceFile);
  const remains = outsideOf([...nodes, ...imports.map(({ name }) => name)]);
  const stillLoaded = new Set<ts.Node>();
  for (const statement of new Set(editor.bindings.map((binding) => binding.statement))) {
    const reference = references.find(({ start }) => statement.pos <= start && start < statement.end);
    if (!reference || !effects.loads(reference) || effects.loads(reference, remains)) continue;
    if (isLoadedNextDoor(effects, file, reference, remains) || !effects.follow(reference)) continue;
    stillLoaded.add(statement);
    const message = `${reference.specifier} is still imported, without names, since loading it may have side effects.`;
    context.draft.warn("kept_for_effects", message, { path, offset: reference.start });
    // The compiler drops an import that has only types left.
    if (editor.bindings.some((each) => each.statement === statement && remains(each.name))) {
      const { quote, semicolon } = styleOf(sourceFile);
      const gap = endsLine(sourceFile.text, statement.end) || !semicolon ? `\n${indentOf(statement)}` : " ";
      const bare = `import ${quoted(reference.specifier, quote)}${semicolon}${gap}`;
      context.draft.changes.insert({ path, offset: statement.getStart() }, bare);
    }
  }
  for (const binding of imports) editor.remove(binding, { keepLoading: stillLoaded.has(binding.statement) });
  for (const node of nodes) editor.removeNode(node);
  editor.commit();
}

/** Whether another import loads the same module, earlier or as the very next, so that the order of loading holds. */
function isLoadedNextDoor(
  effects: LoadEffects,
  { references }: LinkedFile,
  reference: ResolvedReference,
  remains: (node: ts.Node) => boolean,
): boolean {
  return references
    .slice(0, references.indexOf(reference) + 2)
    .some(
      (other) =>
        other.specifier === reference.specifier &&
        !ts.findAncestor(other.node, ts.isBlock) &&
        effects.loads(other, remains),
    );
}
