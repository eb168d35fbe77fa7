// Functions of the workspace that code runs without a call that names them.

import * as ts from "typescript/ast";
import { type Checker, SymbolFlags, type Type } from "typescript/sync";
import { builtInCalledBy } from "../behaviour/built-ins.js";
import { isPrimitive } from "../behaviour/effect-collector.js";
import { isTypeOnly } from "../behaviour/scopes.js";
import { isDeclarationFile } from "../file-types.js";
import { walk } from "../syntax/nodes.js";

const { SyntaxKind } = ts;

const CONVERTER = /^(toString|valueOf|toJSON|__@(toPrimitive|hasInstance)\b.*)$/;
const KEEPS_OPERANDS = new Set([
  SyntaxKind.EqualsToken,
  SyntaxKind.EqualsEqualsEqualsToken,
  SyntaxKind.ExclamationEqualsEqualsToken,
  SyntaxKind.AmpersandAmpersandToken,
  SyntaxKind.BarBarToken,
  SyntaxKind.QuestionQuestionToken,
  SyntaxKind.CommaToken,
]);

/** The `toString`, `valueOf`, `toJSON` and getters of the objects that some code converts, indexes or lists. */
export function hiddenCalleesOf(code: ts.Node, checker: Checker): ts.Node[] {
  const operands: ts.Node[] = [];
  walk(code, (node) => {
    if (isTypeOnly(node) || (node !== code && ts.isFunctionLikeDeclaration(node))) return false;
    operands.push(...operandsOf(node, checker).filter((each) => !ts.isLiteralExpression(each)));
    return true;
  });
  const types = new Set<Type>(operands.map((operand) => checker.getTypeAtLocation(operand)));
  const callees: ts.Node[] = [];
  for (const type of types) {
    if (isPrimitive(type)) continue;
    if (type.isUnionType()) for (const each of type.getTypes()) types.add(each);
    else if (checker.isArrayLikeType(type)) types.add(type.getNumberIndexType() ?? type);
    else callees.push(...hooksOf(type));
  }
  return callees;
}

function operandsOf(node: ts.Node, checker: Checker): readonly ts.Node[] {
  if (ts.isTemplateSpan(node) || ts.isComputedPropertyName(node)) return [node.expression];
  if (ts.isPrefixUnaryExpression(node)) return node.operator === SyntaxKind.ExclamationToken ? [] : [node.operand];
  if (ts.isBinaryExpression(node)) return KEEPS_OPERANDS.has(node.operatorToken.kind) ? [] : [node.left, node.right];
  if (ts.isElementAccessExpression(node))
    return ts.isStringLiteral(node.argumentExpression) ? [] : [node.expression, node.argumentExpression];
  if (!ts.isCallOrNewExpression(node) || !builtInCalledBy(node, checker)) return [];
  const receiver = ts.isPropertyAccessExpression(node.expression) ? [node.expression.expression] : [];
  return [...receiver, ...(node.arguments ?? [])];
}

function hooksOf(type: Type): ts.Node[] {
  return type
    .getProperties()
    .filter(({ name, flags }) => CONVERTER.test(name) || flags & SymbolFlags.GetAccessor)
    .flatMap(({ declarations }) => declarations.filter(({ path }) => !isDeclarationFile(path)))
    .flatMap((handle) => (handle.resolve() as ts.Node | undefined) ?? [])
    .filter((declaration) => !ts.isSetAccessorDeclaration(declaration));
}
