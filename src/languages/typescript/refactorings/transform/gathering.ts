import * as ts from "typescript/ast";
import { plainText } from "../../../../plan/change-set.js";
import { isGuardedByTry } from "../../behaviour/control-flow.js";
import { canSwap, hasSideEffects } from "../../behaviour/effects.js";
import { functionOf, isInside } from "../../behaviour/scopes.js";
import { homeOf, isExported, useOf, type Variable, variableOf } from "../../behaviour/variables.js";
import { joinText, type Rewriter } from "../rewrite/rewriter.js";
import { statement } from "../rewrite/statements.js";
import { annotationOf, checkerAt, effectsIn, isInJavaScript, typeTextAt } from "../rewrite/typing.js";
import { asOperand, bare, called, choose, code, named, type Value } from "../rewrite/values.js";
import { assertUnwatched, type Conversion, freshDeclarationOf, headOf, removableOf } from "./accumulator.js";
import { cannotConvert, type LoopShape } from "./loop-shape.js";
import { isTest, nodeOf, Pipeline } from "./pipeline.js";

/** For a loop that visits every element, to collect them or to add them up. With `care` it spells out more types. */
export function convertGathering(rewriter: Rewriter, shape: LoopShape, care: number): Conversion {
  const [action] = shape.action as [ts.Statement];
  const choice = ts.isIfStatement(action) && action.elseStatement ? action : undefined;
  const pushes = (choice ? [choice.thenStatement, choice.elseStatement] : [action]).map(pushIn);
  if (pushes.every((push) => push && push.into === pushes[0]?.into))
    return collect(rewriter, shape, pushes as Push[], choice?.expression, care);
  const update = ts.isExpressionStatement(action) ? bare(action.expression) : undefined;
  if (
    update &&
    (ts.isBinaryExpression(update) || ts.isPrefixUnaryExpression(update) || ts.isPostfixUnaryExpression(update))
  ) {
    const target = ts.isBinaryExpression(update) ? update.left : update.operand;
    const variable = useOf(target)?.writes ? variableOf(target) : undefined;
    if (variable && !isInside(variable.declarations[0] ?? action, shape.loop))
      return addUp(rewriter, shape, update, variable, care);
  }
  throw cannotConvert(rewriter.context, [action, "neither pushes to a list nor updates a variable"]);
}

interface Push {
  into: Variable;
  name: ts.Node;
  values: readonly ts.Expression[];
}

function pushIn(node: ts.Statement | undefined): Push | undefined {
  const only = node && ts.isBlock(node) && node.statements.length === 1 ? node.statements[0] : node;
  const call = only && ts.isExpressionStatement(only) ? only.expression : undefined;
  if (!call || !ts.isCallExpression(call) || !ts.isPropertyAccessExpression(call.expression)) return undefined;
  const into = call.expression.name.text === "push" ? variableOf(call.expression.expression) : undefined;
  return into && call.arguments.length > 0
    ? { into, name: call.expression.expression, values: call.arguments }
    : undefined;
}

function collect(
  rewriter: Rewriter,
  shape: LoopShape,
  pushes: Push[],
  condition: ts.Node | undefined,
  care: number,
): Conversion {
  const { context } = rewriter;
  const [{ into, name }] = pushes as [Push];
  assertUnwatched(
    context,
    shape,
    into,
    pushes.map((push) => push.name),
  );
  const fresh = freshDeclarationOf(context, shape, into);
  if (!fresh?.seed || !ts.isArrayLiteralExpression(fresh.seed))
    throw cannotConvert(context, [name, `${into.name} is not a new list that is declared just for this loop`]);

  const pipeline = new Pipeline(rewriter, shape);
  const values = pushes.flatMap((push) => push.values);
  const source = [...(condition ? [condition] : []), ...values];
  const tests = shape.steps.filter(isTest);
  // One callback that both tests and maps keeps what the test has narrowed.
  const isFused = care > 0 && tests.length > 0 && shape.steps.slice(-tests.length).every(isTest);
  const isFlat = isFused || pushes.some((push) => push.values.length > 1 || push.values.some(ts.isSpreadElement));
  const valueOfPush = (push: Push): Value =>
    isFlat
      ? called(
          code`[${joinText(
            push.values.map((each) => rewriter.textOf(each)),
            ", ",
          )}]`,
        )
      : rewriter.valueAt(push.values[0] as ts.Node);
  const [first, second] = pushes.map(valueOfPush) as [Value, Value | undefined];
  let result = condition && second ? choose(rewriter.valueAt(condition), first, second) : first;
  if (isFused) {
    pipeline.runFirst(shape.steps.flatMap((step) => (isTest(step) ? [] : [step.statement])));
    result = choose(pipeline.allOf(tests), result, named("[]"));
  } else pipeline.filterBy(shape.steps, source);
  const annotation = annotationOf(fresh.declaration);
  const elementType =
    care > 1 && annotation && ts.isArrayTypeNode(annotation) ? `<${annotation.elementType.getText()}>` : "";
  if (isFlat || condition || !pipeline.isElement(values[0] as ts.Node))
    pipeline.add(
      (isFlat ? "flatMap" : "map") + elementType,
      result,
      isFused ? [...tests.map(nodeOf), ...source] : source,
    );

  const head = headOf(rewriter, shape, into, fresh);
  const start = joinText(
    fresh.seed.elements.map((each) => rewriter.textOf(each)),
    ", ",
  );
  const whole = start.length > 0 ? code`[${start}, ...${pipeline.finish(head)}]` : pipeline.finish(head);
  return { statements: [statement(code`${head}${whole}`, shape.loop)], declaration: removableOf(fresh) };
}

function addUp(rewriter: Rewriter, shape: LoopShape, update: ts.Node, variable: Variable, care: number): Conversion {
  const { context } = rewriter;
  const { loop, steps } = shape;
  const { name } = variable;
  const tests = steps.filter(isTest);
  const isFusable = steps.slice(steps.length - tests.length).every(isTest);
  assertUnwatched(context, shape, variable, [update, ...(isFusable ? steps.map(nodeOf) : [])]);
  const other = variable.uses.find(({ node, writes }) => writes && isInside(node, loop) && node.parent !== update);
  if (other) throw cannotConvert(context, [other.node, `assigns ${name} a second time`]);
  const fresh = freshDeclarationOf(context, shape, variable);
  if (
    !fresh?.seed &&
    (isGuardedByTry(loop) || isExported(variable) || homeOf(variable) !== functionOf(loop)) &&
    hasSideEffects({ ...effectsIn(context, loop.statement), writes: new Set() })
  )
    throw cannotConvert(context, [update, `${name} would keep its old value if a later round throws`]);

  const pipeline = new Pipeline(rewriter, shape);
  const operand = ts.isBinaryExpression(update) ? [update.right] : [];
  const next = nextValueOf(rewriter, update, name);
  const testsSeeTotal = variable.uses.some(({ node }) => isInside(node, steps.map(nodeOf)));
  const isTangled = !canSwap(effectsIn(context, steps.map(nodeOf)), effectsIn(context, operand));
  const isFused = isFusable && (testsSeeTotal || isTangled || care > 1);
  if (isFused) pipeline.runFirst(steps.flatMap((step) => (isTest(step) ? [] : [step.statement])));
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
  const whole = code`${head}${pipeline.finish(head)}${isCount ? ".length" : ""}`;
  return { statements: [statement(whole, loop)], declaration: fresh?.seed && removableOf(fresh) };
}

/** `total += n` gives `total + n`. */
function nextValueOf(rewriter: Rewriter, update: ts.Node, name: string): Value {
  if (!ts.isBinaryExpression(update))
    return { text: [`${name} ${update.getText().includes("++") ? "+" : "-"} 1`], shape: "conditional" };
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
