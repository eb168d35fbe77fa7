// Replaces the uses of a variable with its value.
//
//   rate = base + 2          print((base + 2) * hours)
//   print(rate * hours)

import { declarationOf } from "../../../../model/target.js";
import type { Citation } from "../../../../plan/draft.js";
import { refusal } from "../../../../plan/refusal.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../language.js";
import { guardMentions } from "../../../lsp-backed/sources.js";
import type { InlineRequest } from "../../../refactorings.js";
import { contains, type TreeNode } from "../../../tree-sitter/tree.js";
import { isTarget } from "../../behaviour/members.js";
import { python } from "../../language.js";
import { ImportEditors } from "../../modules/import-editor.js";
import { projectOf, type SourceFile } from "../../project.js";
import type { Variable } from "../../syntax/names.js";
import { assignedValueOf, exportEntriesOf, statementOf } from "../../syntax/nodes.js";
import { objectAsUnsafe, objectIfUnparsed, reflectionIn } from "../objections.js";
import { objectToChangedValue } from "./timing.js";
import { allUsesOf, type Definition, type Use } from "./uses.js";
import { writeValue } from "./write-value.js";

export async function inline(context: DraftContext, { kind, target, inlineAll }: InlineRequest): Promise<void> {
  if (kind === "function") {
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      "In Python, variables and constants can be inlined, but not functions. Use text_edit_plan.",
    );
  }
  const { snapshot, draft } = context;
  const symbol = declarationOf(target);
  const file = projectOf(snapshot).file(symbol.path);
  const definition = requireDefinition(context, file, file.root.covering(symbol.nameSpan));
  const { variable } = definition;
  const { uses: all, imports } = allUsesOf(file, variable);
  const isAtUse =
    !target.atDeclaration && all.some((use) => use.file.path === target.site.path && contains(use.node, target.site));
  const uses =
    isAtUse && !inlineAll
      ? all.filter((use) => use.file.path === target.site.path && contains(use.node, target.site))
      : all;
  const isExported = variable.scope === file.names.module && exportEntriesOf(file.root, variable.name).length > 0;
  const removes = uses.length === all.length && (isAtUse || inlineAll !== false) && !isExported;
  if (isExported)
    draft.warn("declaration_kept", `${variable.name} stays, since __all__ lists it.`, {
      path: file.path,
      offset: symbol.nameSpan.start,
    });

  objectIfUnparsed(context, file, definition.statement);
  objectToOtherUses(context, definition, all);
  objectToChangedValue(context, definition, uses, removes);
  const editors = new ImportEditors(draft.changes);
  for (const use of uses) writeValue(context, definition, use, editors.of(use.file));
  for (const { file: importer, entry } of imports) {
    const staysInUse = all.some((use) => use.file === importer && !uses.includes(use));
    if (removes || (!staysInUse && uses.some((use) => use.file === importer)))
      editors.of(importer).change(entry, undefined);
  }
  if (removes) editors.of(file).remove(definition.statement);
  editors.commit();
  if (variable.scope === file.names.module) guardMentions(context, python, [variable.name]);
  draft.affected = new Set(all.map((use) => use.file.path));
}

function requireDefinition({ snapshot }: DraftContext, file: SourceFile, name: TreeNode): Definition {
  const variable: Variable | undefined = file.names.at(name)?.variable;
  const refuse = (problem: string, places: Citation[]): MortiseError =>
    refusal(snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem,
      remedy: "Inline a variable that one plain assignment gives its value.",
      places,
    });
  if (!variable || variable.scope.kind === "class")
    throw refuse(`${name.text} is an attribute, which a subclass or any other code may replace.`, [
      file.cite(name, "it is declared here"),
    ]);
  const [write, ...others] = variable.writes;
  if (others.length > 0)
    throw refuse(
      `${name.text} is assigned more than once.`,
      variable.writes.map((each) => file.cite(each, "it changes here")),
    );
  const value = write && assignedValueOf(write.node);
  const statement = statementOf(write?.node ?? name);
  if (!value || value.is("assignment") || write.node.parent?.parent !== statement || write.scope !== variable.scope)
    throw refuse(`${name.text} has no value of its own to inline.`, [file.cite(write ?? name, "it is bound here")]);
  return { file, variable, value, statement };
}

/** The uses in whose place no expression can stand. */
function objectToOtherUses(context: DraftContext, { file, variable }: Definition, uses: readonly Use[]): void {
  const places = [
    ...variable.occurrences
      .filter(({ access }) => access === "declare")
      .filter(({ node }) => !node.parent?.is("assignment"))
      .map((each) => file.cite(each, "it is declared here too")),
    ...(variable.scope.kind === "function" ? reflectionIn(file, variable.scope.node) : []),
    ...uses.flatMap(({ file: user, node }) => {
      if (node.is("string_content", "dotted_name") || node.closest("case_pattern"))
        return user.cite(node, "only a name can stand here");
      if (isTarget(node)) return user.cite(node, "it is changed here");
      return node.parent?.is("interpolation") && node.next?.is("=")
        ? user.cite(node, "this f-string prints its name")
        : [];
    }),
  ];
  if (places.length > 0)
    objectAsUnsafe(
      context,
      `Not every use of ${variable.name} can take its value.`,
      "Rewrite those uses first.",
      ...places,
    );
}
