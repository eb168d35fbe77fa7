import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { isModuleSyntax } from "../../../modules/module-format.js";
import { withBrackets } from "../../../rewrite/values.js";
import { isCallee } from "../../../scopes/access.js";
import { type ContextUse, contextUsesOf } from "../../../scopes/context-uses.js";
import { canCompleteNormally, type Exit, exitsOf, isLoop, isTailOf } from "../../../scopes/control-flow.js";
import { functionOf, isInside, isStatementList } from "../../../scopes/nesting.js";
import { declaredIn } from "../../../scopes/variables.js";
import { evaluationOf } from "../../../semantics/flow/order.js";
import { hasModifier, isPrologue } from "../../../syntax/nodes.js";
import { type Obstacle, obstacle, obstaclesOfPlace } from "../obstacles.js";
import type { SelectedCode } from "../selection.js";
import { type Crossing, dataFlowOf, hasValue } from "./data-flow.js";
import { type Placement, placementsFor } from "./placement.js";

export interface CodeFacts {
  /** The selection, less a last jump or a bare declaration that is better left where it is. */
  code: SelectedCode;
  context: Record<ContextUse, ts.Node[]>;
  isAsync: boolean;
  isGenerator: boolean;
  exits: Exit[];
  /** Whether it can run off its end. */
  completes: boolean;
  crossings: Crossing[];
}

export interface FunctionAnalysis extends CodeFacts {
  /** Where the function could go, best first. */
  placements: Placement[];
  /** With none, the code can be extracted and keep its behaviour. */
  obstacles: Obstacle[];
}

/** Whether some code can become a function, and what that function must take and give. It edits nothing. */
export function analyzeFunction(selected: SelectedCode, checker: Checker): FunctionAnalysis {
  const code = settle(selected);
  const { nodes, isExpression } = code;
  const context = contextUsesOf(nodes);
  const exits = exitsOf(nodes);
  const isGenerator = context.yield.length > 0;
  // A `yield` in an async generator awaits its value.
  const isAsync =
    context.await.length > 0 || (isGenerator && hasModifier(functionOf(nodes[0]), ts.SyntaxKind.AsyncKeyword));
  const flow = dataFlowOf(code, exits, checker);
  const facts = {
    code,
    context,
    isAsync,
    isGenerator,
    exits,
    completes: canCompleteNormally(nodes),
    crossings: flow.crossings,
  };
  const { placements, obstacles: homeless } = placementsFor(facts);
  const own = isExpression ? obstaclesOfPlace(nodes[0]) : obstaclesOfStatements(nodes);
  return { ...facts, placements, obstacles: [...own, ...obstaclesOfContext(facts), ...flow.obstacles, ...homeless] };
}

function settle(code: SelectedCode): SelectedCode {
  const [first, ...rest] = code.nodes;
  const last = rest.at(-1);
  if (code.isExpression) return { ...code, nodes: [withBrackets(first)] };
  if (ts.isLabeledStatement(first.parent))
    return settle({ ...code, nodes: [first.parent], span: { ...code.span, start: first.parent.getStart() } });
  const [second, ...others] = rest;
  if (!second || !last) return code;
  if (isDeclarationForOthers(first, code.nodes))
    return settle({ ...code, nodes: [second, ...others], span: { ...code.span, start: second.getStart() } });
  const isPlainJump = exitsOf(last)[0] === last && !hasValue(last as Exit) && exitsOf(code.nodes).length === 1;
  if (!isPlainJump && !isDeclarationForOthers(last, code.nodes)) return code;
  const nodes = [first, ...rest.slice(0, -1)] as const;
  return settle({ ...code, nodes, span: { ...code.span, end: (nodes.at(-1) ?? first).end } });
}

/** `let a;` where only the code after the selection uses `a`. */
function isDeclarationForOthers(node: ts.Node, selected: readonly ts.Node[]): boolean {
  if (!ts.isVariableStatement(node) || node.declarationList.declarations.some(({ initializer }) => initializer))
    return false;
  return declaredIn(node).every(({ uses }) => !uses.some((use) => isInside(use.node, selected)));
}

function obstaclesOfStatements(nodes: readonly ts.Node[]): Obstacle[] {
  const isDirective = (node: ts.Node): boolean => ts.isStatement(node) && isPrologue(node);
  const rooted = nodes.filter(
    (node) =>
      isModuleSyntax(node) ||
      isDirective(node) ||
      ts.isModuleDeclaration(node) ||
      hasModifier(node, ts.SyntaxKind.DeclareKeyword),
  );
  if (rooted.length > 0)
    return [
      obstacle(
        "Imports, exports, namespaces and directives cannot move into a function.",
        "Leave them out.",
        rooted,
        "must stay",
      ),
    ];

  const last = nodes.at(-1);
  const endsBlock = last && isStatementList(last.parent) && last.parent.statements.at(-1) === last;
  const resources = nodes.filter(
    (node) => ts.isVariableStatement(node) && node.declarationList.flags & ts.NodeFlags.Using,
  );
  if (endsBlock || resources.length === 0) return [];
  return [
    obstacle(
      "A resource would be disposed of too early.",
      "Select up to the end of its block.",
      resources,
      "declares it",
    ),
  ];
}

function obstaclesOfContext(facts: CodeFacts): Obstacle[] {
  const { context } = facts;
  const superCalls = context.super.filter(isCallee);
  if (superCalls.length > 0)
    return [obstacle("Only a constructor can call super().", "Leave the call out.", superCalls, "must stay")];
  if (context.eval.length > 0)
    return [obstacle("eval can use any variable in scope.", "Leave the call out.", context.eval, "sees this scope")];
  if (!addsFirstPause(facts)) return [];
  const problem =
    "The selection may not await at all, but its call always would, so the code after it would run later.";
  return [
    obstacle(
      problem,
      "Select only the branch that awaits, or up to the end of the function.",
      context.await,
      "may be skipped",
    ),
  ];
}

/** Until its first `await`, an async function runs within its caller's turn, and callers can rely on that. */
function addsFirstPause({ code: { nodes, isExpression }, context, isGenerator }: CodeFacts): boolean {
  const [first] = nodes;
  const owner = functionOf(first);
  if (context.await.length === 0 || isGenerator || !ts.isFunctionLikeDeclaration(owner) || !owner.body) return false;
  const last = nodes.at(-1) ?? first;
  if (isExpression ? ts.isReturnStatement(first.parent) || first === owner.body : isTailOf(last, owner.body))
    return false;
  // A loop is taken to have a round, and a guard that leaves the function to have nothing after it.
  const isSure = (pause: ts.Node, root: ts.Node): boolean =>
    evaluationOf(pause, root).barriers.every(
      ({ node }) =>
        isLoop(node) ||
        ts.isReturnStatement(node) ||
        ts.isBreakOrContinueStatement(node) ||
        (isInside(first, node) && !isInside(node, nodes)) ||
        awaitsEitherWay(node),
    );
  const awaitsEitherWay = (node: ts.Node): boolean => {
    const branches = ts.isIfStatement(node)
      ? [node.thenStatement, node.elseStatement]
      : ts.isConditionalExpression(node)
        ? [node.whenTrue, node.whenFalse]
        : [undefined];
    return branches.every(
      (branch) => branch && (!canCompleteNormally(branch) || contextUsesOf(branch).await.length > 0),
    );
  };
  const pauses = [...contextUsesOf(evaluationOf(first, owner.body).before).await, ...context.await];
  return !pauses.some((pause) => isSure(pause, owner.body ?? owner));
}
