// Replaces the uses of a type alias with its type.
//
//   Pair = tuple[T, T]
//   def f(a: Pair[int]): ...      →      def f(a: tuple[int, int]): ...

import { declarationOf } from "../../../../model/target.js";
import { refusal } from "../../../../plan/refusal.js";
import type { DraftContext } from "../../../api/language.js";
import type { InlineRequest } from "../../../api/refactorings.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { projectOf, type SourceFile } from "../../projects/project.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { ImportEditors } from "../../rewrite/import-editor.js";
import { objectAsUnsafe, objectIfUnparsed } from "../../rewrite/objections.js";
import { typeVariablesIn } from "../../semantics/scopes/type-variables.js";
import { allUsesOf, type Use } from "../../semantics/uses/users.js";
import type { Occurrence } from "../../syntax/names.js";
import { assignedValueOf, statementOf } from "../../syntax/nodes.js";
import type { Definition } from "./definition.js";
import { retire, scopeOf } from "./scope.js";
import { supplyNames, writeValue } from "./write-value.js";

const TYPES =
  "identifier attribute member_type generic_type subscript union_type binary_operator parenthesized_expression none";

interface Alias extends Definition {
  /** The names of its type parameters, in order. */
  parameters: string[];
  /** Where its type names them. */
  mentions: Occurrence[];
}

export async function inlineType(context: DraftContext, request: Omit<InlineRequest, "kind">): Promise<void> {
  const { path, nameSpan } = declarationOf(request.target);
  const file = projectOf(context.snapshot).file(path);
  const alias = requireAlias(context, file, file.root.covering(nameSpan));
  const { variable, statement, parameters } = alias;
  objectIfUnparsed(context, file, statement);
  const all = allUsesOf(file, variable).uses;
  const scope = scopeOf(context, { ...request, kind: "variable" }, alias, all);
  const editors = new ImportEditors(context.draft.changes);
  // A quoted annotation is one use, however often it holds the name.
  for (const use of new Map(scope.uses.map((each) => [each.node, each])).values()) {
    const reason = obstacleAt(alias, use, all);
    const editor = editors.of(use.file);
    if (reason)
      objectAsUnsafe(
        context,
        `Not every use of ${variable.name} can take its type.`,
        "Rewrite those uses first.",
        use.file.cite(use.node, reason),
      );
    else if (parameters.length === 0 && !use.node.is("string_content")) writeValue(context, alias, use, editor);
    else {
      const needs = file.names.within(alias.value).filter((each) => !alias.mentions.includes(each));
      const subject = `The type ${variable.name}`;
      supplyNames(context, { file, subject, needs: needs.map((each) => each.variable) }, use, editor);
      writeInstance(context, alias, use);
    }
  }
  retire(context, alias, scope, editors);
  editors.commit();
  checkBindingsOfEdits(context);
}

function requireAlias({ snapshot }: DraftContext, file: SourceFile, name: TreeNode): Alias {
  const variable = file.names.at(name)?.variable;
  const statement = statementOf(name);
  const isStatement = statement.is("type_alias_statement");
  const value = isStatement ? statement.parts.at(-1)?.parts[0] : assignedValueOf(name);
  if (variable?.scope !== file.names.module || variable.writes.length > 1 || !value?.is(...TYPES.split(" ")))
    throw refusal(snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem: `${name.text} is not an alias that one top-level statement gives an unquoted type.`,
      remedy: "Inline such an alias. A class, or what NewType makes, is a type of its own.",
      places: [file.cite(name, "it is declared here")],
    });
  const listed = isStatement ? (name.next?.parts ?? []).map(({ text }) => /\w+/.exec(text)?.[0] ?? "") : undefined;
  const mentions = listed
    ? file.names.within(value).filter((each) => listed.includes(each.name))
    : typeVariablesIn(file, value);
  const parameters = listed ?? [...new Set(mentions.map((each) => each.name))];
  return { file, variable, value, statement, parameters, mentions };
}

function obstacleAt(alias: Alias, { file, node }: Use, all: readonly Use[]): string | undefined {
  const { value, statement, parameters, variable } = alias;
  if (file === alias.file && contains(statement, node)) return "the alias refers to itself";
  if (node.is("string_content")) {
    const isAnnotation = file.names.within(node).some(({ name, isQuoted }) => isQuoted && name === variable.name);
    const fits = isAnnotation && parameters.length === 0 && !/["'#\r\n]/.test(value.text);
    return fits ? undefined : "the type cannot be written in this string";
  }
  if (!node.closest("type") && statement.is("type_alias_statement")) return "this is the alias itself, as an object";
  if (node.closest("case_pattern")) return "only a name can stand here";
  if (parameters.length === 0) return undefined;
  const given = argumentsOf(node);
  if (given.length !== parameters.length) return "it is not given one argument for each type parameter";
  return all.some((other) => other.file === file && given.some((each) => contains(each, other.node)))
    ? "its arguments use it too"
    : undefined;
}

function argumentsOf(use: TreeNode): readonly TreeNode[] {
  const { parent } = use;
  if (parent?.parts[0] !== use) return [];
  return parent.is("generic_type")
    ? (parent.parts[1]?.parts ?? [])
    : parent.is("subscript")
      ? parent.parts.slice(1)
      : [];
}

/** Writes the type into a quoted annotation, or with the arguments of a use in the places of its parameters. */
function writeInstance(
  { draft }: DraftContext,
  { value, variable, parameters, mentions }: Alias,
  { file, node }: Use,
): void {
  if (node.is("string_content")) {
    for (const each of file.names.within(node).filter(({ name }) => name === variable.name))
      draft.changes.replace(file.span(each), value.text);
    return;
  }
  const given = argumentsOf(node);
  const text = mentions.reduceRight(
    (rest, { name, start, end }) =>
      rest.slice(0, start - value.start) + given[parameters.indexOf(name)]?.text + rest.slice(end - value.start),
    value.text,
  );
  draft.changes.replace(file.span(node.parent ?? node), text);
}
