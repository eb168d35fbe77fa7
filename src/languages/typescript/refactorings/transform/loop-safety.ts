import type * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import { findMentions } from "../../../../workspace/mentions.js";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import type { Rewriter } from "../../rewrite/rewriter.js";
import { styleOf } from "../../rewrite/style.js";
import { effectsIn } from "../../rewrite/typing.js";
import { asOperand, called, code, type Value } from "../../rewrite/values.js";
import { type Code, nodesOf } from "../../scopes/nesting.js";
import { canSwap, joinEffects } from "../../semantics/effects/effects.js";
import { gapAt, objectTo, warnAt } from "../../semantics/objections.js";
import { mayHaveHoles } from "./holes.js";
import { checkListIsStable } from "./list-changes.js";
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
  if (isArray && !mayHaveHoles(rewriter.context, list)) return value;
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
    if (findMentions(context.snapshot, viewOf(context).layout.sources, "yield").size > 0)
      gapAt(context, "unknown_effect", [shape.list, message], "Give the list a type.");
  }
  checkListIsStable(context, shape, all);
}

function isLazy(context: DraftContext, list: ts.Node): boolean {
  const checker = checkerAt(context, list);
  const type = checker.getTypeAtLocation(list);
  if (type.flags & (TypeFlags.Any | TypeFlags.StringLike) || checker.isArrayLikeType(type)) return false;
  return !FINITE.test(type.getSymbol()?.name ?? "");
}
