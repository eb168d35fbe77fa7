import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { DraftContext } from "../../../language.js";
import { accessOf } from "../../behaviour/access.js";
import { canSwap, type Effects, joinEffects } from "../../behaviour/effects.js";
import { changesObject, walkReached } from "../../behaviour/reach.js";
import { type Code, isInside, nodesOf } from "../../behaviour/scopes.js";
import { variableOf } from "../../behaviour/variables.js";
import { unwrap } from "../../syntax/nodes.js";
import { styleOf } from "../../syntax/style.js";
import { objectTo, warnAt } from "../editing/objections.js";
import type { Rewriter } from "../editing/rewriter.js";
import { checkerAt, effectsIn } from "../editing/typing.js";
import { asOperand, called, code, type Value } from "../editing/values.js";
import type { LoopShape } from "./loop-shape.js";

const FINITE = /^(?:(?:Readonly)?(?:Set|Map)|(?:Array|Set|Map|String)Iterator|\w+Array|NodeList(?:Of)?|RegExp\w+)$/;

/** The list as an array without holes, which the array methods would skip. */
export function arrayOf(rewriter: Rewriter, { list, index }: LoopShape): Value {
  const value = rewriter.valueAt(list);
  const checker = checkerAt(rewriter.context, list);
  const type = checker.getTypeAtLocation(list);
  const apparent = checker.getBaseConstraintOfType(type) ?? type;
  const isArray = (apparent.isUnionType() ? apparent.getTypes() : [apparent]).every(
    (each) => checker.isArrayType(each) || checker.isTupleType(each),
  );
  if (isArray && !mayHaveHoles(list)) return value;
  const argument = asOperand(value, "argument");
  // Counting through a string gives its UTF-16 units, where iterating gives whole characters.
  if (index && type.flags & TypeFlags.StringLike)
    return called(code`${asOperand(value, "member")}.split(${styleOf(list.getSourceFile()).quote.repeat(2)})`);
  return called(index ? code`Array.from(${argument})` : code`[...${argument}]`);
}

/** Objects where the callbacks, each run over the whole list in turn, would not do what the loop does. */
export function checkOrder(context: DraftContext, shape: LoopShape, stages: readonly Code[]): void {
  const effects = stages.map((stage) => effectsIn(context, stage));
  const concern = {
    problem: "The loop's effects would happen in another order, since each method finishes before the next starts.",
    remedy: "Keep the loop.",
  };
  for (const [index, own] of effects.entries()) {
    const [node] = nodesOf(stages[index] ?? []);
    if (node && effects.slice(0, index).some((earlier) => !canSwap(earlier, own)))
      objectTo(context, concern, [node, "takes turns with an earlier step"]);
  }
  const all = joinEffects(...effects);
  if (isLazy(context, shape.list) && (shape.leaves || !canSwap({ ...joinEffects(), runsUnknownCode: true }, all)))
    objectTo(context, concern, [shape.list, "gives its elements one at a time"]);
  if (
    shape.leaves &&
    !shape.index &&
    checkerAt(context, shape.list).getTypeAtLocation(shape.list).flags & TypeFlags.Any
  ) {
    const message =
      "This has no type, and is now read to its end before the search. A generator would run further than it did.";
    warnAt(context, "untyped_list", [shape.list, message]);
  }
  const change = changeToList(context, shape, all);
  if (change) {
    const problem = "The loop may change the list that it runs over, which the array methods would not follow.";
    objectTo(context, { problem, remedy: "Keep the loop." }, [change, "may change it"]);
  }
}

/** Any list of the same type counts, since it may be the same list under another name. */
function changeToList(
  context: DraftContext,
  { loop, list, index, collector }: LoopShape,
  effects: Effects,
): ts.Node | undefined {
  const root = index && effectsIn(context, list);
  if (root && [...root.reads].some((variable) => effects.writes.has(variable))) return list;
  if (!effects.runsUnknownCode && effects.writesProperties.size === 0) return undefined;
  const checker = checkerAt(context, list);
  const type = checker.getTypeAtLocation(list);
  const isOurs = (node: ts.Node): boolean =>
    node.getText() === list.getText() || (!(type.flags & TypeFlags.Any) && checker.getTypeAtLocation(node) === type);
  let found: ts.Node | undefined;
  walkReached(loop.statement, checker, (node, body) => {
    if (found || !changesObject(node) || (collector && variableOf(node.expression) === collector)) return;
    const declaration = variableOf(node.expression)?.declarations[0]?.parent;
    const isFresh =
      declaration &&
      ts.isVariableDeclaration(declaration) &&
      isInside(declaration, body) &&
      /^\[|^new /.test(declaration.initializer?.getText() ?? "");
    if (!isFresh && (isOurs(node.expression) || (index && node.getText() === list.getText()))) found = node;
  });
  return found;
}

function isLazy(context: DraftContext, list: ts.Node): boolean {
  const checker = checkerAt(context, list);
  const type = checker.getTypeAtLocation(list);
  if (type.flags & (TypeFlags.Any | TypeFlags.StringLike) || checker.isArrayLikeType(type)) return false;
  return !FINITE.test(type.getSymbol()?.name ?? "");
}

function mayHaveHoles(list: ts.Node): boolean {
  const variable = variableOf(unwrap(list));
  const declaration = variable?.declarations[0]?.parent;
  const value = unwrap((declaration && ts.isVariableDeclaration(declaration) && declaration.initializer) || list);
  if (ts.isCallOrNewExpression(value) && value.expression.getText() === "Array") return true;
  if (ts.isArrayLiteralExpression(value) && value.elements.some(ts.isOmittedExpression)) return true;
  // Assigning past the end, or deleting, leaves holes too.
  return (
    variable?.uses.some(({ node: { parent } }) => ts.isAccessExpression(parent) && accessOf(parent).writes) ?? false
  );
}
