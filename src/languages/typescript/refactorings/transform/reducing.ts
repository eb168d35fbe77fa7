import * as ts from "typescript/ast";
import { plainText } from "../../../../plan/change-set.js";
import { checkerAt } from "../../compiler/compiler.js";
import type { Rewriter } from "../../rewrite/rewriter.js";
import { statement } from "../../rewrite/statements.js";
import { effectsIn, isInJavaScript, typeTextAt } from "../../rewrite/typing.js";
import { asOperand, choose, code, named, type Value } from "../../rewrite/values.js";
import { isGuardedByTry } from "../../scopes/control-flow.js";
import { functionOf, isInside } from "../../scopes/nesting.js";
import { homeOf, isExported, useOf, type Variable, variableOf } from "../../scopes/variables.js";
import { canSwap, hasSideEffects } from "../../semantics/effects/effects.js";
import { assertUnwatched, type Conversion, freshDeclarationOf, headOf, removableOf } from "./accumulator.js";
import { branchesOf, cannotConvert, type LoopShape } from "./loop-shape.js";
import { canFuse, isTest, nodeOf, Pipeline, statementsAmong } from "./pipeline.js";

/** For a loop that updates one variable, in one way or in one of two. With `care` it spells out more types. */
export function convertReduction(rewriter: Rewriter, shape: LoopShape, care: number): Conversion {
  const [action] = shape.action as [ts.Statement];
  const { condition, branches } = branchesOf(action);
  const updates = branches.filter((each) => each !== undefined);
  const [variable, other = variable] = branches.map((update) => (update && updatedBy(update)) ?? null);
  if (!variable || other !== variable || isInside(variable.declarations[0] ?? action, shape.loop))
    throw cannotConvert(rewriter.context, [action, "neither pushes to a list nor updates a variable"]);
  return addUp(rewriter, shape, { variable, updates, condition }, care, care > 1);
}

interface Total {
  variable: Variable;
  /** One, or one for each branch of `condition`. */
  updates: ts.Node[];
  condition: ts.Node | undefined;
}

function updatedBy(update: ts.Node): Variable | undefined {
  const isUnary = ts.isPrefixUnaryExpression(update) || ts.isPostfixUnaryExpression(update);
  const target = ts.isBinaryExpression(update) ? update.left : isUnary ? update.operand : undefined;
  return target && useOf(target)?.writes ? variableOf(target) : undefined;
}

function addUp(rewriter: Rewriter, shape: LoopShape, total: Total, care: number, fuses: boolean): Conversion {
  const { variable, updates, condition } = total;
  const { context } = rewriter;
  const { loop, steps } = shape;
  const { name } = variable;
  const tests = steps.filter(isTest);
  const isFusable = canFuse(steps);
  assertUnwatched(context, shape, variable, [
    ...updates,
    ...(condition ? [condition] : []),
    ...(isFusable ? steps.map(nodeOf) : []),
  ]);
  const other = variable.uses.find(
    ({ node, writes }) => writes && isInside(node, loop) && !updates.includes(node.parent),
  );
  if (other) throw cannotConvert(context, [other.node, `assigns ${name} a second time`]);
  const fresh = freshDeclarationOf(context, shape, variable);
  if (
    !fresh?.seed &&
    (isGuardedByTry(loop) || isExported(variable) || homeOf(variable) !== functionOf(loop)) &&
    hasSideEffects({ ...effectsIn(context, loop.statement), writes: new Set() })
  )
    throw cannotConvert(context, [loop.statement, `${name} would keep its old value if a later round throws`]);

  const pipeline = new Pipeline(rewriter, shape);
  const operand = [condition ?? [], ...updates.filter(ts.isBinaryExpression).map(({ right }) => right)].flat();
  const [first, second] = updates.map((update) => nextValueOf(rewriter, update, name)) as [Value, Value?];
  const next = condition && second ? choose(rewriter.valueAt(condition), first, second) : first;
  const testsSeeTotal = variable.uses.some(({ node }) => isInside(node, steps.map(nodeOf)));
  const isTangled = !canSwap(effectsIn(context, steps.map(nodeOf)), effectsIn(context, operand));
  const isFused = isFusable && (testsSeeTotal || isTangled || fuses);
  if (isFused) pipeline.runFirst(statementsAmong(steps));
  else pipeline.filterBy(steps, operand);

  const head = fresh?.seed ? headOf(rewriter, shape, variable, fresh) : `${name} = `;
  const seed = fresh?.declaration.initializer ? rewriter.textOf(fresh.declaration.initializer) : name;
  const isCount =
    !isFused &&
    plainText(next.text) === `${name} + 1` &&
    plainText(seed) === "0" &&
    steps.every(isTest) &&
    !pipeline.isEmpty;
  if (!isCount) {
    const result = isFused && tests.length > 0 ? choose(pipeline.allOf(tests), next, named(name)) : next;
    const declared = checkerAt(context, loop).getTypeAtLocation(variable.declarations[0] as ts.Node);
    const type = care > 0 && !isInJavaScript(loop) ? `<${typeTextAt(context, declared, loop)}>` : "";
    pipeline.add(`reduce${type}`, result, isFused ? [...tests.map(nodeOf), ...operand] : operand, {
      first: name,
      seed,
    });
  }
  if (pipeline.isSnagged && !fuses) return addUp(rewriter, shape, total, care, true);
  const whole = code`${head}${pipeline.finish(head)}${isCount ? ".length" : ""}`;
  return { statements: [statement(whole, loop)], declaration: fresh?.seed && removableOf(fresh) };
}

/** `total += n` gives `total + n`. */
function nextValueOf(rewriter: Rewriter, update: ts.Node, name: string): Value {
  if (!ts.isBinaryExpression(update))
    return { text: [`${name} ${update.getText().includes("++") ? "+" : "-"} 1`], shape: "binary" };
  const value = rewriter.valueAt(update.right);
  const operator = update.operatorToken.getText().slice(0, -1);
  if (operator === "") return value;
  const { shape } = value;
  const isProduct =
    typeof shape !== "string" &&
    ts.isBinaryExpression(shape) &&
    ts.isMultiplicativeOperatorOrHigher(shape.operatorToken.kind);
  const operand = isProduct && "+-".includes(operator) ? value.text : asOperand(value, "unary");
  return { text: code`${name} ${operator} ${operand}`, shape: "conditional" };
}
