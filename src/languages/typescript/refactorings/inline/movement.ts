import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt } from "../../compiler/compiler.js";
import { effectsIn } from "../../rewrite/typing.js";
import { accessOf, isCallee, withWrappers } from "../../scopes/access.js";
import { contextUsesOf, thisOwnerOf } from "../../scopes/context-uses.js";
import { exitsOf, isGuardedByTry } from "../../scopes/control-flow.js";
import { isInside } from "../../scopes/nesting.js";
import { isStateless, mayBeBuiltIn } from "../../semantics/effects/built-ins.js";
import { canSwap, type Effects, hasSideEffects, joinEffects, mustRun } from "../../semantics/effects/effects.js";
import { isPrimitive } from "../../semantics/effects/primitives.js";
import { evaluationOf } from "../../semantics/flow/order.js";
import type { Evidence } from "../../semantics/objections.js";
import { isCalledAtOnce, isOnlyCalled } from "../../semantics/uses/callbacks.js";
import { childrenOf, unwrap, walk } from "../../syntax/nodes.js";

/** An expression that runs once at some point, and is to run at the uses of its value instead. */
export interface Move {
  value: ts.Node;
  effects: Effects;
  /** The block in which the move happens, and the offset in it at which the value runs now. */
  root: ts.Node;
  from: number;
  /** The uses that it goes to. */
  targets: readonly ts.Node[];
  /** All who see the value. With more than `targets`, or with `stays`, it also goes on running where it is. */
  uses: readonly ts.Node[];
  stays: boolean;
  /** What else runs between the value and the start of the block. */
  passes?: Effects;
}

/** A kind of harm, and where it would be done. */
export interface Hindrance {
  kind: "count" | "identity" | "order";
  evidence: Evidence;
}

/** The effects of an expression whose value is wanted. A primitive has no identity, whatever was made on the way. */
export function effectsOfValue(context: DraftContext, value: ts.Node): Effects {
  const effects = effectsIn(context, value);
  effects.allocates &&= !isPrimitive(checkerAt(context, value).getTypeAtLocation(value));
  return effects;
}

/** Why the program would do something else after a move. Undefined if it would not. */
export function hindranceTo(context: DraftContext, move: Move): Hindrance | undefined {
  const { value, effects, targets, uses, stays } = move;
  const runs = targets.length + Number(stays);
  const acts = hasSideEffects(effects);
  if (acts && runs !== 1) {
    const evidence: Evidence = runs === 0 ? [value, "would not run"] : [targets.at(-1) ?? value, "would run it again"];
    return { kind: "count", evidence };
  }
  if (effects.mayReadNull && !acts) {
    // Only its first run can throw. That one has to keep its place among the effects, and the others are plain reads.
    const [first] = targets;
    const early = stays
      ? undefined
      : first
        ? hindranceOnWayTo(context, move, first, false)
        : ({ kind: "count", evidence: [value, "may throw, and would not run"] } as const);
    return early ?? hindranceTo(context, { ...move, effects: { ...effects, mayReadNull: false } });
  }
  const telling = effects.allocates ? uses.find((use) => !onlyLooksAt(context, use, unwrap(value))) : undefined;
  if (telling && runs > 1) return { kind: "identity", evidence: [telling, "would get an object of its own"] };

  const isInert = !acts && !telling && effects.reads.size + effects.readsProperties.size === 0;
  for (const target of targets) {
    const hindrance = isInert ? undefined : hindranceOnWayTo(context, move, target, telling !== undefined);
    if (hindrance) return hindrance;
  }
  return undefined;
}

/** The first of the targets at which `this`, `arguments` and the like would mean something else than at `origin`. */
export function targetInOtherContext(
  value: ts.Node,
  origin: ts.Node,
  targets: readonly ts.Node[],
): ts.Node | undefined {
  const uses = contextUsesOf(value);
  const isTied = uses.this.length + uses.super.length + uses.arguments.length + uses.newTarget.length > 0;
  return isTied ? targets.find((target) => thisOwnerOf(target) !== thisOwnerOf(origin)) : undefined;
}

function hindranceOnWayTo(
  context: DraftContext,
  move: Move,
  target: ts.Node,
  hasIdentity: boolean,
): Hindrance | undefined {
  const { effects, root, from } = move;
  const acts = mustRun(effects);
  const isAfter = isInside(target, root) && target.pos >= from;
  const { before, barriers } = isAfter ? evaluationOf(target, root) : { before: [], barriers: [] };
  const passed = before.filter(({ pos }) => pos >= from);
  const once = acts ? "count" : hasIdentity ? "identity" : undefined;
  const isFixed = !acts && effects.reads.size + effects.readsProperties.size === 0;
  if (!isAfter && isFixed && runsOnceOnLoad(target, move.value)) return undefined;
  if (!isAfter) return { kind: once ?? "order", evidence: [target, "may run at any time"] };

  for (const { kind, node } of barriers) {
    if (kind === "conditional") {
      if (acts && isInside(target, node)) return { kind: "count", evidence: [target, "may not run"] };
      continue;
    }
    const isDeferred = kind === "later" && !isCalledAtOnce(context, node);
    if (isDeferred) return { kind: once ?? "order", evidence: [target, "may run at any time"] };
    if (once) return { kind: once, evidence: [target, "may run many times"] };
    passed.push(kind === "later" ? node.parent : node);
  }
  if (acts && exitsOf(passed).length > 0) return { kind: "count", evidence: [target, "may not be reached"] };
  const guard = ts.findAncestor(target, ts.isTryStatement);
  const entersTry = isGuardedByTry(target) && guard && isInside(guard, root) && guard.pos >= from;
  if (entersTry && (acts || readsUnchecked(context, move.value))) {
    return { kind: "order", evidence: [target, "is in a try, which would catch what the value throws"] };
  }
  if (!canSwap(effects, move.passes ?? joinEffects())) return { kind: "order", evidence: [target, "runs too late"] };
  const blocker = passed.find((node) => !canSwap(effects, effectsIn(context, node)));
  return blocker && { kind: "order", evidence: [blocker, "runs in between"] };
}

/** Whether a use is at the top of a module that imports the value. */
function runsOnceOnLoad(target: ts.Node, value: ts.Node): boolean {
  const file = target.getSourceFile();
  return (
    file !== value.getSourceFile() && evaluationOf(target, file).barriers.every(({ kind }) => kind === "conditional")
  );
}

/** Whether a value reads a property of something that the types do not vouch for, which may throw. */
function readsUnchecked(context: DraftContext, value: ts.Node): boolean {
  const receivers: ts.Node[] = [];
  walk(value, (node) => {
    if (ts.isAccessExpression(node) && !node.questionDotToken) receivers.push(node.expression);
  });
  const isUntyped = (node: ts.Node): boolean =>
    (checkerAt(context, node).getTypeAtLocation(node).flags & TypeFlags.Any) !== 0;
  return receivers.some(
    (node) => ts.isNonNullExpression(node) || ts.isElementAccessExpression(node) || isUntyped(node),
  );
}

/** Whether a use could not tell the value from a fresh copy of it. */
function onlyLooksAt(context: DraftContext, use: ts.Node, value: ts.Node): boolean {
  if (ts.isArrowFunction(value) || ts.isFunctionExpression(value)) return isCallee(use) || isOnlyCalled(context, use);
  if (!isFlat(context, value)) return false;
  const node = withWrappers(use);
  const { parent } = node;
  if ((ts.isRegularExpressionLiteral(value) || isStateless(value)) && ts.isCallExpression(parent)) {
    const method = ts.isPropertyAccessExpression(parent.expression) ? parent.expression.name.text : "";
    // These start from the beginning whatever the expression did before.
    return /^(?:replace|replaceAll|match|split|search)$/.test(method) && !/\/\w*y\w*$/.test(value.getText());
  }
  if (ts.isRegularExpressionLiteral(value) && !isStateless(value)) return false;
  if (ts.isAccessExpression(parent) && parent.expression === node) {
    const isReadingMethod =
      ts.isPropertyAccessExpression(parent) &&
      mayBeBuiltIn(parent.name.text, ({ reads, writes, mayGiveOld }) => reads && !writes && !mayGiveOld) &&
      !ts.isObjectLiteralExpression(value);
    if (!isCallee(parent)) return !accessOf(parent).writes;
    // A callback is handed the list itself too.
    const [callback] = ts.isCallExpression(parent.parent) ? parent.parent.arguments : [];
    return isReadingMethod && !(callback && ts.isFunctionLikeDeclaration(callback) && callback.parameters.length > 2);
  }
  return ts.isForOfStatement(parent) || ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent);
}

/** A pattern, list, record, set or map that holds no new objects itself. */
function isFlat(context: DraftContext, value: ts.Node): boolean {
  if (ts.isRegularExpressionLiteral(value) || isStateless(value)) return true;
  if (ts.isNewExpression(value)) {
    return value.expression.getText() === "Set" && (value.arguments ?? []).every((each) => isFlat(context, each));
  }
  const isLiteral = ts.isArrayLiteralExpression(value) || ts.isObjectLiteralExpression(value);
  return isLiteral && !effectsIn(context, childrenOf(value)).allocates;
}
