import * as ts from "typescript/ast";
import { exitsOf, isLoop, type Loop } from "../../scopes/control-flow.js";
import { isEvaluatedOutside, isStatementList } from "../../scopes/nesting.js";
import { childrenOf, isAssignmentPattern, unwrap } from "../../syntax/nodes.js";

/** Why a node may not run exactly once each time that the code around it runs. */
export interface Barrier {
  kind: "conditional" | "repeated" | "later";
  /** The operator, chain, branch, loop, function or earlier jump that causes it. */
  node: ts.Node;
}

export interface Evaluation {
  /** All that may run ahead of the node, in order. Earlier rounds of a loop are not listed. */
  before: ts.Node[];
  /** Innermost first. */
  barriers: Barrier[];
}

/** The nearest statement around a node, or the node if it is one. */
export function statementOf(node: ts.Node): ts.Statement | undefined {
  return ts.findAncestor(node, ts.isStatement);
}

/** When a node runs, seen from the start of one of its ancestors. */
export function evaluationOf(node: ts.Node, root: ts.Node): Evaluation {
  const levels: ts.Node[][] = [];
  const barriers: Barrier[] = [];
  for (let child = node; child !== root && child.parent; child = child.parent) {
    const { parent } = child;
    const earlier = earlierParts(parent, child);
    const kind = barrierBetween(parent, child);
    const [jump] = isStatementList(parent) || ts.isCaseBlock(parent) ? exitsOf(earlier) : [];
    if (jump) barriers.push({ kind: "conditional", node: jump });
    if (kind) barriers.push({ kind, node: parent });
    levels.push(earlier);
  }
  return { before: levels.reverse().flat(), barriers };
}

function earlierParts(parent: ts.Node, child: ts.Node): ts.Node[] {
  if (ts.isFunctionLikeDeclaration(parent) || ts.isPropertyDeclaration(parent)) return [];
  if (ts.isIfStatement(parent)) return child === parent.expression ? [] : [parent.expression];
  if (ts.isConditionalExpression(parent)) return child === parent.condition ? [] : [parent.condition];
  if (ts.isBinaryExpression(parent) && isPlainAssignment(parent) && child === parent.right)
    return operandsOfTarget(parent.left);
  const parts = partsInOrder(parent);
  return parts.slice(0, Math.max(0, parts.indexOf(child)));
}

/** The children of a node in the order in which they run, which is the source order but for these. */
function partsInOrder(node: ts.Node): ts.Node[] {
  const present = (...parts: (ts.Node | undefined)[]): ts.Node[] => parts.filter((part) => part !== undefined);
  if (ts.isVariableDeclaration(node) || ts.isParameterDeclaration(node)) return present(node.initializer, node.name);
  if (ts.isBindingElement(node)) return present(node.propertyName, node.initializer, node.name);
  if (ts.isForOfStatement(node) || ts.isForInStatement(node))
    return [node.expression, node.initializer, node.statement];
  if (ts.isForStatement(node)) return present(node.initializer, node.condition, node.statement, node.incrementor);
  if (ts.isBinaryExpression(node)) {
    return isPlainAssignment(node) && isPattern(node.left) ? [node.right, node.left] : [node.left, node.right];
  }
  return childrenOf(node);
}

function isPlainAssignment({ operatorToken }: ts.BinaryExpression): boolean {
  return operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

function isPattern(node: ts.Node): boolean {
  return ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node);
}

/** In `a[i] = value`, a and i run before the value. */
function operandsOfTarget(target: ts.Node): ts.Node[] {
  const node = unwrap(target);
  if (ts.isElementAccessExpression(node)) return [node.expression, node.argumentExpression];
  return ts.isPropertyAccessExpression(node) ? [node.expression] : [];
}

/** `&&`, `||`, `??` and their assignments. */
export function isShortCircuit({ operatorToken: { kind } }: ts.BinaryExpression): boolean {
  return (
    ts.isLogicalOperator(kind) ||
    kind === ts.SyntaxKind.QuestionQuestionToken ||
    ts.isLogicalOrCoalescingAssignmentOperator(kind)
  );
}

/** Why a child may not run exactly once each time that its parent does. */
function barrierBetween(parent: ts.Node, child: ts.Node): Barrier["kind"] | undefined {
  if (ts.isFunctionLikeDeclaration(parent) || ts.isPropertyDeclaration(parent))
    return isEvaluatedOutside(child) ? undefined : "later";
  // Svelte wraps the argument of `$derived(…)` in a function.
  if (ts.isCallExpression(parent) && ts.isIdentifier(parent.expression) && parent.expression.text === "$derived")
    return "later";
  if (isLoop(parent)) return runsOnceAhead(parent) === child ? undefined : "repeated";
  return isConditionalPart(parent, child) ? "conditional" : undefined;
}

function runsOnceAhead(loop: Loop): ts.Node | undefined {
  if (ts.isForStatement(loop)) return loop.initializer;
  return ts.isForOfStatement(loop) || ts.isForInStatement(loop) ? loop.expression : undefined;
}

function isConditionalPart(parent: ts.Node, child: ts.Node): boolean {
  if (ts.isIfStatement(parent) || ts.isSwitchStatement(parent)) return child !== parent.expression;
  if (ts.isConditionalExpression(parent)) return child !== parent.condition;
  if (ts.isTryStatement(parent)) return child === parent.catchClause;
  if (ts.isOptionalChain(parent)) return child !== parent.expression;
  if (ts.isBindingElement(parent) || ts.isParameterDeclaration(parent)) return child === parent.initializer;
  if (ts.isShorthandPropertyAssignment(parent)) return child === parent.objectAssignmentInitializer;
  if (!ts.isBinaryExpression(parent) || child !== parent.right) return false;
  return isShortCircuit(parent) || isDefaultInPattern(parent);
}

/** `a = 1` in `[a = 1] = list`. */
function isDefaultInPattern({ parent }: ts.BinaryExpression): boolean {
  if (ts.isPropertyAssignment(parent)) return isAssignmentPattern(parent.parent);
  return ts.isArrayLiteralExpression(parent) && isAssignmentPattern(parent);
}
