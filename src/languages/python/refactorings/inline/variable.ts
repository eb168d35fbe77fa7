// Replaces the uses of a variable with its value.
//
//   rate = base + 2          print((base + 2) * hours)
//   print(rate * hours)

import type { Citation } from "../../../../plan/draft.js";
import { refusal } from "../../../../plan/refusal.js";
import type { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { InlineRequest } from "../../../api/refactorings.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { ImportEditors } from "../../rewrite/import-editor.js";
import { objectAsUnsafe, objectIfUnparsed } from "../../rewrite/objections.js";
import { isTarget } from "../../semantics/scopes/members.js";
import { reflectionIn } from "../../semantics/scopes/reflection.js";
import { allUsesOf, type Use } from "../../semantics/uses/users.js";
import type { Variable } from "../../syntax/names.js";
import { assignedValueOf, statementOf } from "../../syntax/nodes.js";
import type { Definition } from "./definition.js";
import { retire, scopeOf } from "./scope.js";
import { objectToChangedValue } from "./timing.js";
import { writeValue } from "./write-value.js";

export function inlineVariable(context: DraftContext, file: SourceFile, name: TreeNode, request: InlineRequest): void {
  const definition = requireDefinition(context, file, name);
  const all = allUsesOf(file, definition.variable).uses;
  const scope = scopeOf(context, request, definition, all);
  objectIfUnparsed(context, file, definition.statement);
  objectToOtherUses(context, definition, all);
  objectToChangedValue(context, definition, scope.uses, scope.removes);
  const editors = new ImportEditors(context.draft.changes);
  for (const use of scope.uses) writeValue(context, definition, use, editors.of(use.file));
  retire(context, definition, scope, editors);
  editors.commit();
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
