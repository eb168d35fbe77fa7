// A loop sees the elements that are added while it runs, and `map` does not.

import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt } from "../../compiler/compiler.js";
import { effectsIn } from "../../rewrite/typing.js";
import { functionOf, isInside } from "../../scopes/nesting.js";
import { isCaptured, isExported, isReassigned, variableOf } from "../../scopes/variables.js";
import { builtInCalledBy, builtInSpelledBy, mayBeBuiltIn } from "../../semantics/effects/built-ins.js";
import { settledValueOf } from "../../semantics/effects/callees.js";
import { type Effects, reachOf } from "../../semantics/effects/effects.js";
import { changesObject } from "../../semantics/effects/mutations.js";
import { gapAt, objectTo } from "../../semantics/objections.js";
import { unwrap, walk } from "../../syntax/nodes.js";
import type { LoopShape } from "./loop-shape.js";

/** Objects where the loop is seen to change its list, and leaves a gap where it runs code that could. */
export function checkListIsStable(context: DraftContext, shape: LoopShape, effects: Effects): void {
  const { loop, list, index, collector } = shape;
  const refuse = (change: ts.Node): void => {
    const problem = "The loop may change the list that it runs over, which the array methods would not follow.";
    objectTo(context, { problem, remedy: "Keep the loop." }, [change, "may change it"]);
  };
  if (index && [...effectsIn(context, list).reads].some((variable) => effects.writes.has(variable))) {
    refuse(list);
    return;
  }
  const checker = checkerAt(context, list);
  const type = checker.getTypeAtLocation(list);
  if ((!effects.runsUnknownCode && effects.writesProperties.size === 0) || type.flags & TypeFlags.StringLike) return;

  const isShared = !isPrivate(context, list);
  const isUntyped = (type.flags & TypeFlags.Any) !== 0;
  // Any list of a fitting type counts, since it may be the same list under another name.
  const mayBeOurs = (node: ts.Node): boolean => {
    if (node.getText() === list.getText() || settledValueOf(node).getText() === list.getText()) return true;
    if (!isShared || isUntyped || isPrivate(context, node) || isNewList(node, loop)) return false;
    const other = checker.getTypeAtLocation(node);
    return other === type || (!(other.flags & TypeFlags.Any) && checker.isTypeAssignableTo(other, type));
  };
  const isChange = (node: ts.PropertyAccessExpression | ts.ElementAccessExpression): boolean =>
    !(collector && variableOf(node.expression) === collector) &&
    (mayBeOurs(node.expression) || (index !== undefined && node.getText() === list.getText()));

  const { changes, unread } = reachOf(loop.statement, checker);
  const change = changes.find(isChange);
  const call = unread.find((node) => !isCallOnData(node));
  if (change) refuse(change);
  if (change || !call || !isShared) return;

  // What could not be followed may be any callback or method of the file.
  let suspect: ts.Node | undefined;
  walk(loop.getSourceFile(), (node) => {
    if (suspect || !changesObject(node)) return;
    const owner = functionOf(node);
    if (owner === functionOf(loop) || ts.isSourceFile(owner) || isPrivate(context, node.expression)) return;
    if (isChange(node) || (isUntyped && checker.isArrayType(checker.getTypeAtLocation(node.expression))))
      suspect = node;
  });
  if (suspect) refuse(suspect);
  else if (type.getSymbol()?.name.startsWith("Readonly") !== true) {
    const message = `The loop runs code that could not be followed. If that adds to ${list.getText()}, the array methods miss the new elements.`;
    gapAt(
      context,
      "unknown_effect",
      [isInside(call, loop) ? call : list, message],
      "Check that it does not, or make the list readonly.",
    );
  }
}

/** `name.trim()` or `list.map(String)`: a standard function, as far as an untyped call can show. */
function isCallOnData(node: ts.Node): boolean {
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return false;
  const { text } = node.expression.name;
  const isGivenCode = mayBeBuiltIn(text, ({ callsBack }) => callsBack);
  const isPlain = (argument: ts.Node): boolean =>
    ts.isFunctionLikeDeclaration(argument) || !!builtInSpelledBy(argument);
  return isGivenCode
    ? node.arguments.slice(0, 1).every(isPlain)
    : text in String.prototype || text in Number.prototype || mayBeBuiltIn(text, () => true);
}

function isNewList(node: ts.Node, loop: ts.Node): boolean {
  const value = settledValueOf(node);
  return isInside(value, loop) && (ts.isArrayLiteralExpression(value) || ts.isNewExpression(value));
}

/** Whether a list is made on the spot, or is in a variable that no other function can get at. */
function isPrivate(context: DraftContext, list: ts.Node): boolean {
  const value = settledValueOf(list);
  const builtIn = ts.isCallOrNewExpression(value) ? builtInCalledBy(value, checkerAt(context, value)) : undefined;
  // The iterator of a collection follows what is added to it.
  const isLive = ts.isCallExpression(value) && /(?<!^Object)\.(keys|values|entries)$/.test(value.expression.getText());
  if (!ts.isArrayLiteralExpression(value) && (!builtIn?.allocates || builtIn.mayGiveOld || isLive)) return false;
  const variable = variableOf(unwrap(list));
  if (!variable) return true;
  const staysHere = ({ parent }: ts.Node): boolean =>
    ts.isAccessExpression(parent) ||
    ts.isForOfStatement(parent) ||
    ts.isSpreadElement(parent) ||
    ts.isReturnStatement(parent);
  return (
    !isExported(variable) &&
    !isReassigned(variable) &&
    variable.uses.every(
      (use) =>
        staysHere(use.node) &&
        !(isCaptured(use) && (changesObject(use.node.parent) || !ts.isAccessExpression(use.node.parent))),
    )
  );
}
