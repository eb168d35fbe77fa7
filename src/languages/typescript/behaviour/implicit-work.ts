// The syntax that reads, makes or runs something without naming it.

import * as ts from "typescript/ast";
import { hasModifier, isAssignmentPattern } from "../syntax/nodes.js";

export function isInstanceField(node: ts.Node): boolean {
  return ts.isPropertyDeclaration(node) && !hasModifier(node, ts.SyntaxKind.StaticKeyword);
}

export function isPatternOrSpread(node: ts.Node): boolean {
  if (ts.isObjectBindingPattern(node) || ts.isSpreadAssignment(node)) return true;
  return isContainerLiteral(node) && isAssignmentPattern(node);
}

export function runsHiddenCode(node: ts.Node): boolean {
  if (ts.isVariableDeclarationList(node)) return (node.flags & ts.NodeFlags.Using) !== 0;
  return ts.isTaggedTemplateExpression(node) || ts.isDecorator(node) || ts.isWithStatement(node);
}

export function readsShape(node: ts.Node): boolean {
  return node.kind === ts.SyntaxKind.InKeyword || ts.isForInStatement(node) || ts.isJsxSpreadAttribute(node);
}

/** The operands that are turned into numbers or strings, which reads the contents of a list or a date. */
export function coercedBy(node: ts.Node): ts.Node[] {
  if (ts.isPrefixUnaryExpression(node)) return node.operator === ts.SyntaxKind.PlusToken ? [node.operand] : [];
  if (!ts.isBinaryExpression(node)) return [];
  return /^(?:[+-]|[<>]=?)$/.test(ts.tokenToString(node.operatorToken.kind) ?? "") ? [node.left, node.right] : [];
}

export function isAllocation(node: ts.Node): boolean {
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
