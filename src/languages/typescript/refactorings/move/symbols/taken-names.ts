import * as ts from "typescript/ast";
import type { ImportBinding } from "../../../modules/import-bindings.js";
import { isNamespace, memberReadFrom } from "../../../modules/member-uses.js";
import type { Module } from "../../../modules/modules.js";
import type { ResolvedReference } from "../../../modules/resolution.js";
import { isInside } from "../../../scopes/nesting.js";
import { variableOf } from "../../../scopes/variables.js";
import { nameChildOf } from "../../../syntax/nodes.js";

/** The names that a reference binds at the top of its file. */
export function bindingsAt(user: Module, { node }: ResolvedReference): ImportBinding[] {
  return node.flags & ts.NodeFlags.JSDoc ? [] : user.bindings.filter(({ statement }) => isInside(node, statement));
}

/**
 * The names that a reference takes in a way that cannot be split between two modules: through a pattern, a member of
 * the call, or an import type. "all" is for a module object that goes where it cannot be followed.
 */
export function namesTakenTogether(user: Module, reference: ResolvedReference, source: Module): string[] | "all" {
  const { kind, node } = reference;
  const bindings = bindingsAt(user, reference);
  if (bindings.length > 0) {
    const taken = bindings.flatMap((binding) => {
      if (!isNamespace(binding)) return [source.isCommonJs && binding.imported === "default" ? undefined : []];
      return (variableOf(binding.name)?.uses ?? []).map((use) =>
        memberReadFrom(use.node) ? [] : namesReadFrom(use.node),
      );
    });
    return taken.every((each) => each !== undefined) ? taken.flat() : "all";
  }
  if (ts.isExportDeclaration(node)) return node.exportClause && ts.isNamespaceExport(node.exportClause) ? "all" : [];
  if (ts.isImportTypeNode(node)) return node.qualifier ? node.qualifier.getText().split(".", 1) : "all";
  if (ts.isModuleDeclaration(node))
    return node.body && ts.isModuleBlock(node.body)
      ? node.body.statements.flatMap((each) => nameChildOf(each)?.getText() ?? [])
      : [];
  if (ts.isJSDocImportTag(node)) {
    const list = node.importClause?.namedBindings;
    return list && ts.isNamedImports(list) && !node.importClause?.name
      ? list.elements.map((each) => (each.propertyName ?? each.name).text)
      : "all";
  }
  if (kind === "require") return namesReadFrom(node) ?? "all";
  if (kind !== "dynamic-import") return [];
  if (ts.isAwaitExpression(node.parent)) return namesReadFrom(node.parent) ?? "all";
  return ts.isExpressionStatement(node.parent) ? [] : "all";
}

function namesReadFrom(value: ts.Node): string[] | undefined {
  const { parent } = value;
  if (ts.isParenthesizedExpression(parent)) return namesReadFrom(parent);
  if (ts.isExpressionStatement(parent)) return [];
  const member = memberReadFrom(value);
  if (member) return [member.name];
  if (!ts.isVariableDeclaration(parent) || !ts.isObjectBindingPattern(parent.name)) return undefined;
  const keys = parent.name.elements.map((each) => (each.dotDotDotToken ? undefined : (each.propertyName ?? each.name)));
  return keys.every((key) => key !== undefined && ts.isIdentifier(key)) ? keys.map(({ text }) => text) : undefined;
}
