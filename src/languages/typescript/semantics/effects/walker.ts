// The one walk over code that runs. It says what each piece of syntax does, and leaves it to its caller to find out
// which functions that reaches: with the checker in collector.ts, and by imports alone in load-trace.ts.

import * as ts from "typescript/ast";
import { isAwaiting } from "../../scopes/context-uses.js";
import { isEvaluatedOutside, isTypeOnly } from "../../scopes/nesting.js";
import { childrenOf, hasModifier, isAssignmentPattern, walk } from "../../syntax/nodes.js";
import { onlyDescribes } from "../class-rules.js";

const { SyntaxKind } = ts;

/** The operators that do not turn an object into a string or a number. */
const KEEPS_OPERANDS = new Set([
  SyntaxKind.EqualsToken,
  SyntaxKind.EqualsEqualsEqualsToken,
  SyntaxKind.ExclamationEqualsEqualsToken,
  SyntaxKind.CommaToken,
  SyntaxKind.AmpersandAmpersandToken,
  SyntaxKind.AmpersandAmpersandEqualsToken,
  SyntaxKind.BarBarToken,
  SyntaxKind.BarBarEqualsToken,
  SyntaxKind.QuestionQuestionToken,
  SyntaxKind.QuestionQuestionEqualsToken,
]);

export interface Operations {
  name(node: ts.Identifier): void;
  property(node: ts.PropertyAccessExpression | ts.ElementAccessExpression): void;
  call(node: ts.CallExpression | ts.NewExpression): void;
  /** A tag or a decorator, which is called without brackets. Undefined for `using` and `with`. */
  implicitCall(callee: ts.Node | undefined): void;
  /** It is turned into a string or a number, by its `toString` or `valueOf`. */
  convert(operand: ts.Node): void;
  /** An object, list, class, pattern, element or function is made. */
  allocate(node: ts.Node): void;
  /** The right side of `instanceof`, which may have a `Symbol.hasInstance`. */
  testInstance?(type: ts.Node): void;
  iterate?(iterated: ts.Node): void;
  /** A pattern or a spread reads the properties of an object. */
  unpack?(node: ts.Node): void;
  listKeys?(): void;
  suspend?(): void;
  throw?(): void;
}

/** Reports what runs when the code does. The body of a function that it only declares does not. */
export function walkOperations(code: ts.Node, on: Operations): void {
  walk(code, (node) => {
    if (isTypeOnly(node)) return false;
    if (ts.isDecorator(node) && ts.isCallExpression(node.expression) && onlyDescribes(node)) {
      for (const argument of node.expression.arguments) walkOperations(argument, on);
      return false;
    }
    if (ts.isFunctionLikeDeclaration(node) || isInstanceField(node)) {
      on.allocate(node);
      for (const part of childrenOf(node).filter(isEvaluatedOutside)) walkOperations(part, on);
      return false;
    }
    report(node, on);
    for (const operand of convertedBy(node)) if (!ts.isLiteralExpression(operand)) on.convert(operand);
    return true;
  });
}

function report(node: ts.Node, on: Operations): void {
  if (ts.isIdentifier(node)) on.name(node);
  else if (ts.isAccessExpression(node)) on.property(node);
  else if (ts.isCallOrNewExpression(node)) on.call(node);
  else if (isAwaiting(node) || ts.isYieldExpression(node)) on.suspend?.();
  else if (ts.isThrowStatement(node)) on.throw?.();
  else if (ts.isSpreadElement(node) || ts.isForOfStatement(node)) on.iterate?.(node.expression);
  else if (ts.isArrayBindingPattern(node)) on.iterate?.(node);
  else if (isPatternOrSpread(node)) on.unpack?.(node);
  else if (ts.isTaggedTemplateExpression(node)) on.implicitCall(node.tag);
  else if (ts.isDecorator(node)) on.implicitCall(node.expression);
  else if (ts.isWithStatement(node) || isUsing(node)) on.implicitCall(undefined);
  else if (node.kind === SyntaxKind.InKeyword || ts.isForInStatement(node) || ts.isJsxSpreadAttribute(node))
    on.listKeys?.();
  else if (ts.isBinaryExpression(node) && node.operatorToken.kind === SyntaxKind.InstanceOfKeyword)
    on.testInstance?.(node.right);
  else if (isAllocation(node)) on.allocate(node);
}

/** The operands that a node turns into strings or numbers. */
export function convertedBy(node: ts.Node): ts.Node[] {
  if (ts.isTemplateSpan(node) || ts.isComputedPropertyName(node)) return [node.expression];
  if (ts.isElementAccessExpression(node)) return [node.argumentExpression];
  if (ts.isPrefixUnaryExpression(node)) return node.operator === SyntaxKind.ExclamationToken ? [] : [node.operand];
  if (!ts.isBinaryExpression(node)) return [];
  const { left, right, operatorToken } = node;
  const { kind } = operatorToken;
  if (KEEPS_OPERANDS.has(kind) || kind === SyntaxKind.InstanceOfKeyword) return [];
  if (kind === SyntaxKind.InKeyword) return [left];
  const isNullTest = ts.isEqualityOperator(kind) && [left, right].some(isNullish);
  return isNullTest ? [] : [left, right];
}

function isNullish(node: ts.Node): boolean {
  return node.kind === SyntaxKind.NullKeyword || (ts.isIdentifier(node) && node.text === "undefined");
}

export function isInstanceField(node: ts.Node): boolean {
  return ts.isPropertyDeclaration(node) && !hasModifier(node, SyntaxKind.StaticKeyword);
}

function isPatternOrSpread(node: ts.Node): boolean {
  if (ts.isObjectBindingPattern(node) || ts.isSpreadAssignment(node)) return true;
  return isContainerLiteral(node) && isAssignmentPattern(node);
}

function isUsing(node: ts.Node): boolean {
  return ts.isVariableDeclarationList(node) && (node.flags & ts.NodeFlags.Using) !== 0;
}

function isAllocation(node: ts.Node): boolean {
  return (
    isContainerLiteral(node) ||
    ts.isRegularExpressionLiteral(node) ||
    ts.isClassLikeDeclaration(node) ||
    ts.isJsxCallLike(node)
  );
}

export function isContainerLiteral(node: ts.Node): boolean {
  return ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node);
}

/** The `exports` or `module` of `exports.a` and `module.exports`, which CommonJS gives each file once. */
export function isModuleObject(name: ts.Identifier): boolean {
  return /^(?:exports|module)$/.test(name.text) && ts.isPropertyAccessExpression(name.parent);
}
