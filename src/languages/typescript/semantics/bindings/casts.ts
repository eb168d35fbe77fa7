// Tests reach a private member through a cast, and the type that the cast hides still says which member is meant.
//
//   (cart as any).lines.length

import * as ts from "typescript/ast";
import { type Checker, type Symbol as TsSymbol, type Type, TypeFlags } from "typescript/sync";
import type { CompilerView } from "../../compiler/view.js";
import { constantValueOf } from "../../scopes/variables.js";
import { isQuoted, unwrap } from "../../syntax/nodes.js";
import { type DeclarationRef, refsOf } from "./declaration-refs.js";
import type { Occurrence } from "./occurrences.js";

const MAX_DEPTH = 6;

const known = new WeakMap<Occurrence, DeclarationRef[]>();

/** The declarations of the member that an access on `any` reads. Empty where no type is behind it, or that has none. */
export function memberBehindCast(view: CompilerView, occurrence: Occurrence): DeclarationRef[] {
  const { node, local, project } = occurrence;
  const access = node.parent;
  if (local.length > 0 || !ts.isAccessExpression(access) || keyOf(access) !== node) return [];
  const refs = known.get(occurrence) ?? refsOf(view, [memberAt(project.checker, access, 0)]);
  known.set(occurrence, refs);
  return refs;
}

function keyOf(access: ts.AccessExpression): ts.Node {
  return ts.isPropertyAccessExpression(access) ? access.name : access.argumentExpression;
}

function memberAt(checker: Checker, access: ts.AccessExpression, depth: number): TsSymbol | undefined {
  const key = keyOf(access);
  const name = isQuoted(key) ? key.text : ts.isPropertyAccessExpression(access) ? access.name.text : undefined;
  return name === undefined ? undefined : typeBehind(checker, access.expression, depth)?.getProperty(name);
}

function typeBehind(checker: Checker, expression: ts.Node, depth: number): Type | undefined {
  const node = unwrap(expression);
  const written = checker.getTypeAtLocation(node);
  if (!(written.flags & TypeFlags.Any)) return checker.getApparentType(written.getNonNullableType());
  if (depth > MAX_DEPTH) return undefined;
  const value = constantValueOf(node);
  if (value)
    return ts.isIdentifier((value.parent as ts.VariableDeclaration).name)
      ? typeBehind(checker, value, depth + 1)
      : undefined;
  const member = ts.isAccessExpression(node) ? memberAt(checker, node, depth + 1) : undefined;
  return member && checker.getTypeOfSymbol(member).getNonNullableType();
}
