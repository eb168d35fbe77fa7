import * as ts from "typescript/ast";
import type { ImportBinding } from "../modules/import-bindings.js";
import { accessOf } from "../scopes/access.js";
import { variableOf } from "../scopes/variables.js";
import { isQuoted } from "../syntax/nodes.js";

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
