import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { effectsIn } from "../../rewrite/typing.js";
import { accessOf, isCallee } from "../../scopes/access.js";
import { contextUsesOf } from "../../scopes/context-uses.js";
import { exitsOf, type Loop } from "../../scopes/control-flow.js";
import { functionOf, isInside } from "../../scopes/nesting.js";
import { declaredIn, type Variable, variableOf } from "../../scopes/variables.js";
import { canRepeat } from "../../semantics/effects/effects.js";
import { cannot, type Evidence } from "../../semantics/objections.js";
import { bare, unwrap } from "../../syntax/nodes.js";

/** A test that an element has to pass, or a statement that runs for each that got this far. */
export type Step = { test: ts.Expression; isNegated: boolean } | { statement: ts.Statement };

/** A loop over a list, as what it does to each element. */
export interface LoopShape {
  loop: Loop;
  list: ts.Expression;
  /** The name or pattern that takes each element, if the loop has one. */
  element: ts.Node | undefined;
  /** The counter of a `for (let i = 0; i < list.length; i++)`, and each `list[i]` in its body. */
  index: Variable | undefined;
  lookups: ts.Node[];
  steps: Step[];
  /** What is done with an element that passes: one statement, or several that end by leaving the loop. */
  action: ts.Statement[];
  leaves: boolean;
  /** The new list that the loop fills, once that is known. */
  collector?: Variable;
}

export function cannotConvert(context: DraftContext, evidence: Evidence): Error {
  const concern = {
    problem: "The loop does not do just what map, filter, reduce, some, every or find would.",
    remedy: "Keep the loop, or split it into loops that each do one thing.",
  };
  return cannot(context, concern, evidence);
}

export function shapeOf(context: DraftContext, loop: Loop): LoopShape {
  const {
    await: awaits,
    yield: yields,
    eval: evals,
  } = contextUsesOf(ts.isForOfStatement(loop) && !loop.awaitModifier ? loop.statement : loop);
  const [pause] = [...awaits, ...yields, ...evals];
  if (pause) throw cannotConvert(context, [pause, "cannot move into a callback"]);
  if (ts.isLabeledStatement(loop.parent)) throw cannotConvert(context, [loop.parent, "has a label"]);
  const leaking = declaredIn(loop).find(
    ({ kind, uses }) => kind === "var" && uses.some(({ node }) => !isInside(node, loop) || isInClosure(node, loop)),
  );
  if (leaking)
    throw cannotConvert(context, [leaking.declarations[0] ?? loop, `${leaking.name} outlives a round of the loop`]);

  const header = headerOf(context, loop);
  let statements = statementsOf(loop.statement);
  const [only] =
    statements[0] && ts.isVariableStatement(statements[0]) ? statements[0].declarationList.declarations : [];
  const takesElement =
    only?.initializer &&
    header.lookups.includes(unwrap(only.initializer)) &&
    header.lookups.length === 1 &&
    only.parent.end === only.end;
  if (takesElement) statements = statements.slice(1);
  const body = stepsOf(context, loop, statements);
  const element = takesElement ? only.name : header.element;
  const write = declaredIn(element ?? []).flatMap(({ uses }) => uses.filter(({ writes }) => writes))[0];
  if (write && body.steps.some((step) => "test" in step))
    throw cannotConvert(context, [write.node, "replaces the element, where filter and find would give the old one"]);
  return { loop, ...header, element, ...body };
}

function headerOf(context: DraftContext, loop: Loop): Pick<LoopShape, "list" | "element" | "index" | "lookups"> {
  const initializer = ts.isForOfStatement(loop) || ts.isForStatement(loop) ? loop.initializer : undefined;
  const [declared, ...others] =
    initializer && ts.isVariableDeclarationList(initializer) ? initializer.declarations : [];
  const refuse = (): Error =>
    cannotConvert(context, [loop, "is neither a for…of nor a count from 0 up to a list's length"]);
  if (!declared || declared.parent.flags & ts.NodeFlags.Using) throw refuse();
  if (ts.isForOfStatement(loop))
    return { list: loop.expression, element: declared.name, index: undefined, lookups: [] };

  const index = variableOf(declared.name);
  const list = listCountedBy(loop as ts.ForStatement, declared, others);
  if (!index || !list || !canRepeat(effectsIn(context, list))) throw refuse();

  const uses = index.uses.filter(({ node }) => isInside(node, loop.statement));
  const write = uses.find(({ writes }) => writes);
  if (write) throw cannotConvert(context, [write.node, "changes the counter"]);
  const isLookup = (node: ts.Node): boolean =>
    ts.isElementAccessExpression(node) &&
    node.expression.getText() === list.getText() &&
    !accessOf(node).writes &&
    !isCallee(node) &&
    !isInClosure(node, loop);
  return { list, element: undefined, index, lookups: uses.map(({ node }) => node.parent).filter(isLookup) };
}

/** The `list` of `for (let i = 0; i < list.length; i++)`, where the length may be kept in a second variable. */
function listCountedBy(
  { condition, incrementor }: ts.ForStatement,
  counter: ts.VariableDeclaration,
  [limit, ...others]: readonly ts.VariableDeclaration[],
): ts.Expression | undefined {
  const name = counter.name.getText();
  const steps = [`${name}++`, `++${name}`, `${name}+=1`, `${name}=${name}+1`];
  if (counter.initializer?.getText() !== "0" || !steps.includes(incrementor?.getText().replace(/\s/g, "") ?? ""))
    return undefined;
  if (!condition || !ts.isBinaryExpression(condition) || others.length > 0) return undefined;
  if (condition.operatorToken.kind !== ts.SyntaxKind.LessThanToken || condition.left.getText() !== name)
    return undefined;
  const limitUses = limit && variableOf(limit.name)?.uses;
  if (limit && (limitUses?.length !== 1 || limitUses[0]?.node !== condition.right)) return undefined;
  const bound = limit ? limit.initializer : condition.right;
  const isLength = bound && ts.isPropertyAccessExpression(bound) && bound.name.text === "length";
  return isLength && !ts.isOptionalChain(bound) ? bound.expression : undefined;
}

function stepsOf(
  context: DraftContext,
  loop: Loop,
  statements: readonly ts.Statement[],
): Pick<LoopShape, "steps" | "action" | "leaves"> {
  const steps: Step[] = [];
  for (const [at, current] of statements.entries()) {
    const rest = statements.slice(at + 1);
    if (ts.isIfStatement(current) && !current.elseStatement) {
      const [first, ...others] = statementsOf(current.thenStatement);
      if (first && others.length === 0 && ts.isContinueStatement(first) && !first.label && rest.length > 0) {
        steps.push({ test: current.expression, isNegated: true });
        continue;
      }
      if (rest.length === 0) {
        const inner = stepsOf(context, loop, statementsOf(current.thenStatement));
        return { ...inner, steps: [...steps, { test: current.expression, isNegated: false }, ...inner.steps] };
      }
    }
    const action = statements.slice(at);
    const last = statements.at(-1) as ts.Statement;
    const leaves =
      ts.isReturnStatement(last) || ts.isThrowStatement(last) || (ts.isBreakStatement(last) && !last.label);
    const [jump] = exitsOf(leaves ? action.slice(0, -1) : current);
    if (leaves && !jump) return { steps, action, leaves };
    if (exitsOf(current).length > 0)
      throw cannotConvert(context, [exitsOf(current)[0] as ts.Node, "leaves the loop or a round of it early"]);
    if (rest.length === 0) return { steps, action, leaves: false };
    steps.push({ statement: current });
  }
  throw cannotConvert(context, [loop, "does nothing with its elements"]);
}

/** The expression that an action is, or those of its `if` and `else`. Undefined for a branch that is anything more. */
export function branchesOf(action: ts.Statement): { condition?: ts.Node; branches: (ts.Node | undefined)[] } {
  const expressionOf = (branch: ts.Statement): ts.Node | undefined => {
    const [only, ...others] = statementsOf(branch);
    return only && others.length === 0 && ts.isExpressionStatement(only) ? bare(only.expression) : undefined;
  };
  if (!ts.isIfStatement(action) || !action.elseStatement) return { branches: [expressionOf(action)] };
  return { condition: action.expression, branches: [action.thenStatement, action.elseStatement].map(expressionOf) };
}

function statementsOf(body: ts.Statement): readonly ts.Statement[] {
  return ts.isBlock(body) ? body.statements : [body];
}

function isInClosure(node: ts.Node, loop: Loop): boolean {
  return functionOf(node) !== functionOf(loop);
}
