import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { isCallee } from "../../scopes/access.js";
import { thisOwnerOf } from "../../scopes/context-uses.js";
import { functionOf, isInside, isStatementList } from "../../scopes/nesting.js";
import { freeUsesIn, variableOf } from "../../scopes/variables.js";
import { canSwap, effectsOf, hasSideEffects } from "../../semantics/effects/effects.js";
import { type Barrier, evaluationOf } from "../../semantics/flow/order.js";
import { hasModifier, isThisProperty } from "../../syntax/nodes.js";
import { type Obstacle, obstacle, obstaclesOfPlace } from "./obstacles.js";

export interface VariableAnalysis {
  /** The declaration goes right ahead of this: a statement, an arrow's expression body, or a declarator in a list. */
  anchor: ts.Node;
  /** Where the new name is visible. */
  scope: ts.Node;
  obstacles: Obstacle[];
}

const AS_FUNCTION = "Extract a function or a constant instead, or select the whole of what it is part of.";
const BARRIERS: Record<Barrier["kind"], [problem: string, reason: string]> = {
  conditional: ["The expression runs only under a condition, and the variable would run it always.", "may skip it"],
  repeated: ["The expression runs on each round of a loop, and the variable would run it once.", "repeats it"],
  later: ["The expression runs for each call or instance, and the variable would run it once.", "runs it later"],
};

/** Tells the properties that no unknown code assigns. That takes the whole workspace to know. */
type IsSettled = (access: ts.PropertyAccessExpression) => boolean;

/** Whether an expression can be evaluated ahead of its statement. */
export function analyzeVariable(expression: ts.Node, checker: Checker, isSettled?: IsSettled): VariableAnalysis {
  const anchor = anchorOf(expression, checker);
  const obstacles = [...obstaclesOfPlace(expression), ...obstaclesToLifting(expression, anchor, checker, isSettled)];
  return { anchor, scope: scopeAt(anchor), obstacles };
}

/** The statement, or arrow body, ahead of which a declaration runs closest to a node. */
export function statementAnchorOf(node: ts.Node): ts.Node {
  let anchor = ts.findAncestor(node, (each) => ts.isStatement(each) || isExpressionBody(each)) ?? node;
  while (ts.isLabeledStatement(anchor.parent)) anchor = anchor.parent;
  return anchor;
}

/** What a declaration ahead of the anchor is visible in. */
export function scopeAt(anchor: ts.Node): ts.Node {
  const { parent } = anchor;
  if (ts.isVariableDeclarationList(parent)) {
    if (!(parent.flags & ts.NodeFlags.BlockScoped)) return functionOf(anchor);
    return ts.isVariableStatement(parent.parent) ? scopeAt(parent.parent) : parent.parent;
  }
  if (ts.isCaseOrDefaultClause(parent)) return parent.parent;
  return isStatementList(parent) ? parent : anchor;
}

function isExpressionBody(node: ts.Node): boolean {
  return node.parent !== undefined && ts.isArrowFunction(node.parent) && node.parent.body === node;
}

/** In `const a = f(), b = a + 1` the new variable joins the list, if it cannot go ahead of it. */
function anchorOf(expression: ts.Node, checker: Checker): ts.Node {
  const statement = statementAnchorOf(expression);
  const declarator = ts.findAncestor(expression, (node) =>
    node === statement ? "quit" : ts.isVariableDeclaration(node),
  );
  if (!declarator || hasModifier(statement, ts.SyntaxKind.ExportKeyword)) return statement;
  const list = declarator.parent;
  const canJoin =
    ts.isVariableDeclarationList(list) && list.declarations[0] !== declarator && !(list.flags & ts.NodeFlags.Using);
  return canJoin && obstaclesToLifting(expression, statement, checker).length > 0 ? declarator : statement;
}

/** Whether no condition can be there to protect it: it only compares and combines variables, fields and literals. */
function cannotThrow(node: ts.Node): boolean {
  if (ts.isIdentifier(node))
    return (
      variableOf(node)?.declarations.every(({ flags }) => !(flags & ts.NodeFlags.Ambient)) ?? node.text === "undefined"
    );
  if (isThisProperty(node)) return ts.isClassElement(thisOwnerOf(node));
  if (ts.isParenthesizedExpression(node) || ts.isTypeOfExpression(node)) return cannotThrow(node.expression);
  if (ts.isPrefixUnaryExpression(node))
    return (
      cannotThrow(node.operand) &&
      (node.operator === ts.SyntaxKind.ExclamationToken || ts.isNumericLiteral(node.operand))
    );
  if (!ts.isBinaryExpression(node)) return ts.isLiteralExpression(node) || /^(true|false|null)$/.test(node.getText());
  return (
    /^([=!]==|&&|\|\||\?\?)$/.test(node.operatorToken.getText()) && cannotThrow(node.left) && cannotThrow(node.right)
  );
}

function obstaclesToLifting(expression: ts.Node, anchor: ts.Node, checker: Checker, isSettled?: IsSettled): Obstacle[] {
  const { before, barriers } = evaluationOf(expression, anchor);
  const own = effectsOf(expression, checker);
  const mayAlwaysRun = cannotThrow(expression) && !hasSideEffects(own);
  const barrier = barriers.findLast(({ kind }) => kind !== "conditional" || !mayAlwaysRun);
  if (barrier) {
    const [problem, reason] = BARRIERS[barrier.kind];
    return [obstacle(problem, AS_FUNCTION, [barrier.node], reason)];
  }

  const unborn = freeUsesIn(expression).filter(({ node, variable }) => {
    if (!variable?.declarations.some((name) => isInside(name, anchor))) return false;
    const isVisible = variable.scope !== anchor && isInside(anchor, variable.scope);
    return !isVisible || (functionOf(node) === functionOf(expression) && variable.kind !== "var");
  });
  if (unborn.length > 0) {
    const problem = "The expression uses a name that its own statement declares.";
    return [
      obstacle(
        problem,
        AS_FUNCTION,
        unborn.map(({ node }) => node),
        "does not exist ahead of the statement",
      ),
    ];
  }

  const overtaken = before.filter((node) => {
    const effects = effectsOf(node, checker);
    if (canSwap(effects, own)) return false;
    // `this.items` in `this.items.push(…)`.
    const value = isCallee(node) && ts.isPropertyAccessExpression(node) ? node.expression : node;
    const isField = ts.isPropertyAccessExpression(value) && !ts.isConstructorDeclaration(functionOf(node));
    if (isField && isSettled?.(value)) effects.readsProperties.delete(value.name.text);
    return !canSwap(effects, own);
  });
  if (overtaken.length === 0) return [];
  const problem = "The expression would run ahead of code that it may affect or depend on.";
  return [
    obstacle(problem, "Extract that code into a variable first, or extract a function.", overtaken, "runs first"),
  ];
}
