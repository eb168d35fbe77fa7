import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import type { Pieces } from "../../../shared/text/indentation.js";
import { joinText, type Rewriter } from "../../rewrite/rewriter.js";
import { statement } from "../../rewrite/statements.js";
import { annotationOf } from "../../rewrite/typing.js";
import { called, choose, code, named, type Value } from "../../rewrite/values.js";
import { isLoop } from "../../scopes/control-flow.js";
import { type Variable, variableOf } from "../../scopes/variables.js";
import { isAssignment } from "../../syntax/nodes.js";
import { assertUnwatched, type Conversion, freshDeclarationOf, headOf, removableOf } from "./accumulator.js";
import { branchesOf, cannotConvert, type LoopShape, shapeOf } from "./loop-shape.js";
import { canFuse, isTest, nodeOf, Pipeline, statementsAmong } from "./pipeline.js";

/** A loop that does nothing but add to one list. */
export interface Collection {
  shape: LoopShape;
  /** One, or one for each branch of `condition`. With `inner`, those of that loop. */
  pushes: [Push, ...Push[]];
  condition?: ts.Node | undefined;
  /** The loop that is this one's action. */
  inner?: Collection;
}

interface Push {
  into: Variable;
  name: ts.Node;
  values: readonly ts.Expression[];
}

export function collectionOf(context: DraftContext, shape: LoopShape): Collection | undefined {
  const [action] = shape.action as [ts.Statement];
  if (shape.leaves) return undefined;
  if (isLoop(action)) {
    const inner = collectionOf(context, shapeOf(context, action));
    const pushesInTurn = inner?.pushes.every(({ name }) => ts.isPropertyAccessExpression(name.parent));
    return !inner || !pushesInTurn ? undefined : { shape, pushes: inner.pushes, inner };
  }
  const { condition, branches } = branchesOf(action);
  const pushes = branches.flatMap((branch) => pushIn(branch) ?? fillIn(branch, shape) ?? []);
  const [first, ...others] = pushes;
  const isUniform = first && pushes.length === branches.length && others.every(({ into }) => into === first.into);
  return isUniform ? { shape, pushes: [first, ...others], condition } : undefined;
}

/** With `care` it spells out more types. */
export function convertCollection(rewriter: Rewriter, collection: Collection, care: number): Conversion {
  const { context } = rewriter;
  const { shape, pushes } = collection;
  const [{ into, name }] = pushes;
  assertUnwatched(
    context,
    shape,
    into,
    pushes.map((push) => push.name),
  );
  const fresh = freshDeclarationOf(context, shape, into);
  if (!fresh?.seed || !ts.isArrayLiteralExpression(fresh.seed))
    throw cannotConvert(context, [name, `${into.name} is not a new list that is declared just for this loop`]);

  const annotation = annotationOf(fresh.declaration);
  const typeArgument =
    care > 1 && annotation && ts.isArrayTypeNode(annotation) ? `<${annotation.elementType.getText()}>` : "";
  // One callback that both tests and maps keeps what the test has narrowed.
  const pipeline = pipelineFor(rewriter, collection, care > 0, typeArgument);
  const head = headOf(rewriter, shape, into, fresh);
  const start = listOf(rewriter, fresh.seed.elements);
  const whole = start.length > 0 ? code`[${start}, ...${pipeline.finish(head)}]` : pipeline.finish(head);
  return { statements: [statement(code`${head}${whole}`, shape.loop)], declaration: removableOf(fresh) };
}

function pipelineFor(rewriter: Rewriter, collection: Collection, fuses: boolean, typeArgument: string): Pipeline {
  const { shape, pushes, condition, inner } = collection;
  const pipeline = new Pipeline(rewriter, { ...shape, collector: pushes[0].into });
  const source = sourceOf(collection);
  const tests = shape.steps.filter(isTest);
  const isFused = fuses && tests.length > 0 && canFuse(shape.steps);
  const isFlat = isFused || inner || pushes.some(({ values }) => values.length > 1 || values.some(ts.isSpreadElement));
  const valueOfPush = ({ values }: Push): Value =>
    isFlat ? called(code`[${listOf(rewriter, values)}]`) : rewriter.valueAt(values[0] as ts.Node);
  const [first, second] = pushes;
  let result = inner ? called(pipelineFor(rewriter, inner, fuses, typeArgument).finish("")) : valueOfPush(first);
  if (condition && second) result = choose(rewriter.valueAt(condition), result, valueOfPush(second));
  if (isFused) {
    pipeline.runFirst(statementsAmong(shape.steps));
    result = choose(pipeline.allOf(tests), result, named("[]"));
  } else pipeline.filterBy(shape.steps, source);
  if (isFlat || condition || !pipeline.isElement(first.values[0] as ts.Node)) {
    const method = (isFlat ? "flatMap" : "map") + typeArgument;
    pipeline.add(method, result, isFused ? [...tests.map(nodeOf), ...source] : source);
  }
  return pipeline.isSnagged && !fuses ? pipelineFor(rewriter, collection, true, typeArgument) : pipeline;
}

/** The code of the action that works out what is pushed. */
function sourceOf({ pushes, condition, inner }: Collection): ts.Node[] {
  if (inner) return [inner.shape.list, ...inner.shape.steps.map(nodeOf), ...sourceOf(inner)];
  return [...(condition ? [condition] : []), ...pushes.flatMap(({ values }) => values)];
}

function pushIn(call: ts.Node | undefined): Push | undefined {
  if (!call || !ts.isCallExpression(call) || !ts.isPropertyAccessExpression(call.expression)) return undefined;
  const { name, expression } = call.expression;
  const into = name.text === "push" ? variableOf(expression) : undefined;
  return into && call.arguments.length > 0 ? { into, name: expression, values: call.arguments } : undefined;
}

/** `out[i] = value` on every round, which is a push as long as `out` starts empty. */
function fillIn(assignment: ts.Node | undefined, { index, steps }: LoopShape): Push | undefined {
  if (!assignment || !isAssignment(assignment)) return undefined;
  const { left, right } = assignment;
  if (!ts.isElementAccessExpression(left) || !index || variableOf(left.argumentExpression) !== index) return undefined;
  const into = variableOf(left.expression);
  const declaration = into?.declarations[0]?.parent;
  const startsEmpty =
    declaration && ts.isVariableDeclaration(declaration) && declaration.initializer?.getText() === "[]";
  return into && startsEmpty && !steps.some(isTest) ? { into, name: left.expression, values: [right] } : undefined;
}

function listOf(rewriter: Rewriter, values: readonly ts.Node[]): Pieces {
  return joinText(
    values.map((each) => rewriter.textOf(each)),
    ", ",
  );
}
