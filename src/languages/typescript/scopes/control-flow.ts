import * as ts from "typescript/ast";
import { type Code, functionOf, isFunctionBoundary, isInside, nodesOf, walkCode } from "../scopes/nesting.js";
import { unwrap } from "../syntax/nodes.js";

export type Jump = ts.BreakStatement | ts.ContinueStatement;
export type Exit = ts.ReturnStatement | Jump;
export type Loop = ts.ForStatement | ts.ForOfStatement | ts.ForInStatement | ts.WhileStatement | ts.DoStatement;

export function isLoop(node: ts.Node): node is Loop {
  return ts.isIterationStatement(node, false);
}

/** The loops of its own function that a node is part of, innermost first. */
export function loopsAround(node: ts.Node): Loop[] {
  const loops: Loop[] = [];
  for (let outer = node.parent; outer && !isFunctionBoundary(outer); outer = outer.parent)
    if (isLoop(outer)) loops.push(outer);
  return loops;
}

/** The `return`, `break` and `continue` statements that leave the code. */
export function exitsOf(code: Code): Exit[] {
  const exits: Exit[] = [];
  walkCode(code, (node) => {
    if (ts.isReturnStatement(node)) exits.push(node);
    if (ts.isBreakOrContinueStatement(node)) {
      const target = targetOf(node);
      if (!target || !isInside(target, code)) exits.push(node);
    }
    return !isFunctionBoundary(node) && !ts.isExpression(node);
  });
  return exits;
}

/** The loop, switch or labelled statement that a `break` leaves, or the loop that a `continue` repeats. */
export function targetOf(jump: Jump): ts.Node | undefined {
  const { label } = jump;
  const isBreak = ts.isBreakStatement(jump);
  let target = ts.findAncestor(jump, (node) => {
    if (isFunctionBoundary(node)) return "quit";
    if (label) return ts.isLabeledStatement(node) && node.label.text === label.text;
    return isLoop(node) || (isBreak && ts.isSwitchStatement(node));
  });
  while (!isBreak && target && ts.isLabeledStatement(target)) target = target.statement;
  return target;
}

/** Whether running the code may go on to what follows it. */
export function canCompleteNormally(code: Code): boolean {
  return nodesOf(code).every(completes);
}

function completes(node: ts.Node): boolean {
  if (ts.isReturnStatement(node) || ts.isThrowStatement(node) || ts.isBreakOrContinueStatement(node)) return false;
  if (ts.isBlock(node)) return node.statements.every(completes);
  if (ts.isIfStatement(node))
    return !node.elseStatement || completes(node.thenStatement) || completes(node.elseStatement);
  if (ts.isLabeledStatement(node)) return completes(node.statement) || isLeftByBreak(node, node.statement);
  if (isLoop(node)) return !isEndless(node) || isLeftByBreak(node, node.statement);
  if (ts.isSwitchStatement(node)) {
    const { clauses } = node.caseBlock;
    const runsOffEnd = clauses.at(-1)?.statements.every(completes);
    return !clauses.some(ts.isDefaultClause) || runsOffEnd || isLeftByBreak(node, node.caseBlock);
  }
  if (ts.isTryStatement(node)) {
    const { tryBlock, catchClause, finallyBlock } = node;
    const isCaught = catchClause !== undefined && completes(catchClause.block);
    return (completes(tryBlock) || isCaught) && (!finallyBlock || completes(finallyBlock));
  }
  return true;
}

/** `while (true)`, `for (;;)` and the like. */
export function isEndless(loop: Loop): boolean {
  if (ts.isForOfStatement(loop) || ts.isForInStatement(loop)) return false;
  const condition = ts.isForStatement(loop) ? loop.condition : loop.expression;
  return !condition || unwrap(condition).kind === ts.SyntaxKind.TrueKeyword;
}

function isLeftByBreak(statement: ts.Node, body: ts.Node): boolean {
  return exitsOf(body).some((exit) => ts.isBreakStatement(exit) && targetOf(exit) === statement);
}

/** Whether a `catch` or `finally` of the same function runs if the node throws. */
export function isGuardedByTry(node: ts.Node): boolean {
  const home = functionOf(node);
  for (let child = node; child !== home; child = child.parent) {
    const { parent } = child;
    if (!ts.isTryStatement(parent)) continue;
    if (child === parent.tryBlock || (child === parent.catchClause && parent.finallyBlock)) return true;
  }
  return false;
}

/** Whether nothing of `body` runs after a statement that completes. */
export function isTailOf(statement: ts.Node, body: ts.Node): boolean {
  for (let node = statement; node !== body; node = node.parent) {
    const { parent } = node;
    if (!parent) return false;
    const isLast = ts.isBlock(parent) && parent.statements.at(-1) === node;
    const isInTry = ts.isCatchClause(parent) || (ts.isTryStatement(parent) && parent.finallyBlock !== node);
    if (!isLast && !isInTry && !ts.isIfStatement(parent) && !ts.isLabeledStatement(parent)) return false;
  }
  return true;
}
