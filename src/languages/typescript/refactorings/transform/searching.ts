import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import { type NewText, plainText } from "../../../../plan/change-set.js";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt } from "../../compiler/compiler.js";
import { isLastInFunction } from "../../rewrite/returns.js";
import type { Rewriter } from "../../rewrite/rewriter.js";
import { statement, statementAfter } from "../../rewrite/statements.js";
import { effectsIn } from "../../rewrite/typing.js";
import { asOperand, code, named } from "../../rewrite/values.js";
import { isInside } from "../../scopes/nesting.js";
import { declaredIn, freeUsesIn, freshName, lookUp, variableOf } from "../../scopes/variables.js";
import { hasSideEffects, isConstant } from "../../semantics/effects/effects.js";
import { evaluationOf } from "../../semantics/flow/order.js";
import { assignmentIn, bare } from "../../syntax/nodes.js";
import { assertUnwatched, type Conversion, freshDeclarationOf, headOf, removableOf } from "./accumulator.js";
import { cannotConvert, type LoopShape } from "./loop-shape.js";
import { canFuse, isTest, nodeOf, Pipeline, statementsAmong } from "./pipeline.js";

/** A loop that stops at its first match, or could, since it only raises a flag and has no other effect. */
export function isSearch(context: DraftContext, { leaves, action, steps }: LoopShape): boolean {
  const flag = assignmentIn(action[0])?.right;
  return (
    leaves ||
    (flag !== undefined &&
      ts.isBooleanLiteral(flag) &&
      steps.some(isTest) &&
      !hasSideEffects(effectsIn(context, steps.map(nodeOf))))
  );
}

export function convertSearch(rewriter: Rewriter, shape: LoopShape): Conversion {
  const { context } = rewriter;
  const { loop, steps, action } = shape;
  const tests = steps.filter(isTest);
  if (tests.length === 0 || !canFuse(steps))
    throw cannotConvert(context, [action[0] ?? loop, "does not follow one run of tests"]);
  const pipeline = new Pipeline(rewriter, shape);
  const prelude = statementsAmong(steps);
  const search = (method: string, lead: NewText): NewText => {
    pipeline.runFirst(prelude);
    pipeline.add(method, pipeline.allOf(tests, method === "every"), tests.map(nodeOf));
    return code`${lead}${pipeline.finish(lead)}`;
  };
  /** The search that gives `match` for the first element that passes, and else `miss`. */
  const searchFor = (match: ts.Node, miss: ts.Node | undefined, lead: NewText): NewText | undefined => {
    const outcomes = `${bare(match).getText()} ${miss ? bare(miss).getText() : "undefined"}`;
    if (outcomes === "true false") return search("some", lead);
    if (outcomes === "false true") return search("every", lead);
    if (outcomes === `${shape.index?.name} -1`) return search("findIndex", lead);
    if (!pipeline.isElement(match)) return undefined;
    if (!miss || miss.getText() === "undefined") return search("find", lead);
    const canDefault = !mayBeNullish(context, shape) && !hasSideEffects(effectsIn(context, miss));
    return canDefault ? code`${search("find", lead)} ?? ${asOperand(rewriter.valueAt(miss), "unary")}` : undefined;
  };

  const [first, ...others] = action.filter((each) => !ts.isBreakStatement(each));
  const next = statementAfter(loop);
  if (first && ts.isReturnStatement(first) && first.expression) {
    const following = next && ts.isReturnStatement(next) ? next : undefined;
    const text =
      following || isLastInFunction(loop) ? searchFor(first.expression, following?.expression, "return ") : undefined;
    if (text) return { statements: [statement(text, loop)], through: following };
  }
  const assignment = others.length === 0 ? assignmentIn(first) : undefined;
  const variable = assignment && variableOf(assignment.left);
  const fresh = variable && freshDeclarationOf(context, shape, variable);
  if (variable && assignment && (fresh || !shape.leaves)) assertUnwatched(context, shape, variable, [assignment.left]);
  const text =
    fresh &&
    isInert(context, fresh.seed) &&
    searchFor(assignment.right, fresh.seed, headOf(rewriter, shape, variable, fresh));
  if (text && fresh) return { statements: [statement(text, loop)], declaration: removableOf(fresh) };
  return { statements: guardedAction(rewriter, shape, pipeline, search) };
}

/** `if (list.some(…)) { … }`, or where the action needs the element, a `find` and an `if`. */
function guardedAction(
  rewriter: Rewriter,
  shape: LoopShape,
  pipeline: Pipeline,
  search: (method: string, lead: NewText) => NewText,
): NewText[] {
  const { context } = rewriter;
  const { loop, element, lookups } = shape;
  const action = shape.action.filter((each) => !ts.isBreakStatement(each));
  const needed = declaredIn(loop).filter(
    ({ uses, declarations }) =>
      !declarations.some((name) => isInside(name, action)) &&
      uses.some(({ node }) => isInside(node, action) && !isInside(node, lookups)),
  );
  const needsElement = needed.length > 0 || lookups.some((each) => isInside(each, action));
  const other = needed.find(({ declarations }) => declarations[0] !== element);
  if (other) throw cannotConvert(context, [other.declarations[0] ?? loop, `${other.name} is needed after the search`]);
  if (needsElement && mayBeNullish(context, shape))
    throw cannotConvert(context, [shape.list, "may hold undefined, which find could not tell from no match"]);

  const own = plainText(pipeline.element);
  const isTaken =
    lookUp(own, loop.parent) !== undefined || freeUsesIn(loop.parent).some(({ node }) => node.text === own);
  const name = isTaken ? freshName("found", loop) : own;
  const opening = needsElement ? statement(search("find", `const ${name} = `), loop) : undefined;
  const condition = opening ? `if (${name} !== undefined)` : code`${search("some", "if (")})`;
  for (const { node } of needed.flatMap(({ uses }) => uses))
    if (isInside(node, action)) rewriter.put(node, named(name));
  const lines = action.map((each) => rewriter.textOf(each));
  const isShort = lines.length === 1 && !ts.isBlock(action[0]?.parent ?? loop);
  return [opening ?? "", code`${condition} ${isShort ? lines.flat() : rewriter.block(lines, loop)}`].filter(
    (line) => line !== "",
  );
}

/** The seed of a search is now worked out after it. */
function isInert(context: DraftContext, seed: ts.Node | undefined): boolean {
  return isConstant({ ...effectsIn(context, seed ?? []), allocates: false });
}

function mayBeNullish(context: DraftContext, { element, lookups, steps }: LoopShape): boolean {
  // An element of which the first step reads a property would have thrown there.
  const first = steps[0] && nodeOf(steps[0]);
  const uses = element ? (variableOf(element)?.uses.map((use) => use.node) ?? []) : lookups;
  const isRead = ({ parent }: ts.Node): boolean => ts.isPropertyAccessExpression(parent) && !parent.questionDotToken;
  if (
    first &&
    uses.some((use) => isRead(use) && isInside(use, first) && evaluationOf(use, first).barriers.length === 0)
  )
    return false;
  const node = element ?? lookups[0];
  const type = node && checkerAt(context, node).getTypeAtLocation(node);
  const open = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.TypeParameter | TypeFlags.VoidLike | TypeFlags.Null;
  return !type || (type.isUnionType() ? type.getTypes() : [type]).some(({ flags }) => flags & open);
}
