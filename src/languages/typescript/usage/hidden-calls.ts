// Functions of the workspace that code runs without a call that names them.

import * as ts from "typescript/ast";
import { type Checker, SymbolFlags, type Type } from "typescript/sync";
import { builtInCalledBy } from "../behaviour/built-ins.js";
import { isPrimitive } from "../behaviour/primitives.js";
import { isTypeOnly } from "../behaviour/scopes.js";
import { isAlias } from "../bindings/declaration-refs.js";
import { isDeclarationFile } from "../file-types.js";
import { unwrap, walk } from "../syntax/nodes.js";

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

/** The `toString`, `valueOf`, `toJSON` and getters of the objects that some code converts, indexes or lists, and proxies. */
export function hiddenCalleesOf(code: ts.Node, checker: Checker): ts.Node[] {
  const operands: ts.Node[] = [];
  const callees: ts.Node[] = [];
  walk(code, (node) => {
    if (isTypeOnly(node) || (node !== code && ts.isFunctionLikeDeclaration(node))) return false;
    if (ts.isAccessExpression(node)) callees.push(...proxyAt(node.expression, checker));
    operands.push(...operandsOf(node, checker).filter((each) => !ts.isLiteralExpression(each)));
    return true;
  });
  const types = new Set<Type>(operands.map((operand) => checker.getTypeAtLocation(operand)));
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

/** The `new Proxy(…)` that a name holds. Its type is that of its target, and shows no trap. */
function proxyAt(name: ts.Node, checker: Checker): ts.Node[] {
  const symbol = ts.isIdentifier(name) ? checker.getSymbolAtLocation(name) : undefined;
  const handle = (isAlias(symbol) ? checker.getAliasedSymbol(symbol) : symbol)?.valueDeclaration;
  const declaration = handle && !isDeclarationFile(handle.path) ? (handle.resolve() as ts.Node | undefined) : undefined;
  const value = declaration && ts.isVariableDeclaration(declaration) && declaration.initializer;
  return value && /^new Proxy\b/.test(unwrap(value).getText()) ? [value] : [];
}

function hooksOf(type: Type): ts.Node[] {
  return type
    .getProperties()
    .filter(({ name, flags }) => CONVERTER.test(name) || flags & SymbolFlags.GetAccessor)
    .flatMap(({ declarations }) => declarations.filter(({ path }) => !isDeclarationFile(path)))
    .flatMap((handle) => (handle.resolve() as ts.Node | undefined) ?? [])
    .filter((declaration) => !ts.isSetAccessorDeclaration(declaration));
}
