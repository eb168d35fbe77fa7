import * as ts from "typescript/ast";
import { isAssignmentPattern, unwrap } from "../syntax/nodes.js";

export interface Access {
  reads: boolean;
  writes: boolean;
}

const READ: Access = { reads: true, writes: false };
const WRITE: Access = { reads: false, writes: true };
const UPDATE: Access = { reads: true, writes: true };

/** The node with the brackets and type assertions that stand around it. */
export function withWrappers(expression: ts.Node): ts.Node {
  let node = expression;
  while (node.parent && unwrap(node.parent) === unwrap(expression)) node = node.parent;
  return node;
}

/** What the surrounding code does with a variable or property. */
export function accessOf(reference: ts.Node): Access {
  const node = withWrappers(reference);
  const { parent } = node;
  if (ts.isBinaryExpression(parent) && parent.left === node && ts.isAssignmentOperator(parent.operatorToken.kind)) {
    return parent.operatorToken.kind === ts.SyntaxKind.EqualsToken ? WRITE : UPDATE;
  }
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent)) {
    const steps = parent.operator === ts.SyntaxKind.PlusPlusToken || parent.operator === ts.SyntaxKind.MinusMinusToken;
    return steps ? UPDATE : READ;
  }
  return ts.isDeleteExpression(parent) || isAssignedByPattern(node) ? WRITE : READ;
}

function isAssignedByPattern(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) return parent.initializer === node;
  if (ts.isArrayLiteralExpression(parent)) return isAssignmentPattern(parent);
  const isTarget =
    (ts.isShorthandPropertyAssignment(parent) && parent.name === node) ||
    (ts.isPropertyAssignment(parent) && parent.initializer === node) ||
    ts.isSpreadElement(parent) ||
    ts.isSpreadAssignment(parent);
  return isTarget && isAssignmentPattern(parent.parent);
}

/** The function that gives a value as its result, by `return` or as the body of an arrow. */
export function functionReturning(value: ts.Node): ts.FunctionLikeDeclaration | undefined {
  const node = withWrappers(value);
  const { parent } = node;
  const isResult = ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === node);
  return isResult ? ts.findAncestor(parent, ts.isFunctionLikeDeclaration) : undefined;
}

/** Whether a node is what a call or a tagged template calls, so that a property there would receive `this`. */
export function isCallee(place: ts.Node): boolean {
  const node = withWrappers(place);
  const { parent } = node;
  return ts.isCallExpression(parent)
    ? parent.expression === node
    : ts.isTaggedTemplateExpression(parent) && parent.tag === node;
}
