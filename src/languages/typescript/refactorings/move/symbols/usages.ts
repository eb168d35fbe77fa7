import * as ts from "typescript/ast";
import { accessOf } from "../../../behaviour/access.js";
import { variableOf } from "../../../behaviour/variables.js";
import type { ImportBinding } from "../../../imports/import-bindings.js";
import type { Module } from "../../../imports/modules.js";
import type { ResolvedReference } from "../../../imports/resolution.js";
import { isQuoted, nameChildOf } from "../../../syntax/nodes.js";

/** `ns.name` or `ns["name"]`, as a value or a type. */
export interface MemberUse {
  node: ts.Node;
  name: string;
  inType: boolean;
}

export function isNamespace({ imported }: ImportBinding): boolean {
  return imported === "*" || imported === "=";
}

/** The member that is read from a name, unless the name is used as a whole or the member is assigned. */
export function memberReadFrom(owner: ts.Node): Omit<MemberUse, "inType"> | undefined {
  const node = owner.parent;
  if (ts.isQualifiedName(node)) return node.left === owner ? { node, name: node.right.text } : undefined;
  if (!ts.isAccessExpression(node) || node.expression !== owner || accessOf(node).writes) return undefined;
  const key = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
  return isQuoted(key) || (ts.isPropertyAccessExpression(node) && ts.isIdentifier(key))
    ? { node, name: key.text }
    : undefined;
}

export function memberUsesOf({ name }: ImportBinding): MemberUse[] {
  return (variableOf(name)?.uses ?? []).flatMap(({ node, inType }) => {
    const member = memberReadFrom(node);
    return member ? [{ ...member, inType }] : [];
  });
}

/**
 * The names that a reference takes in a way that cannot be split between two modules: through a pattern, a member of
 * the call, or an import type. "all" is for a module object that goes where it cannot be followed.
 */
export function namesTakenTogether(user: Module, reference: ResolvedReference, source: Module): string[] | "all" {
  const { kind, node } = reference;
  const bindings = user.bindings.filter(
    ({ statement }) => statement.pos <= node.pos && node.end <= statement.end && !(node.flags & ts.NodeFlags.JSDoc),
  );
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
