import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { isThenableType } from "../../../rewrite/typing.js";
import { type Exit, isGuardedByTry, isLoop, isTailOf, targetOf } from "../../../scopes/control-flow.js";
import { functionOf } from "../../../scopes/nesting.js";
import { isReassigned } from "../../../scopes/variables.js";
import { builtInCalledBy } from "../../../semantics/effects/built-ins.js";
import { isShortCircuit } from "../../../semantics/flow/order.js";
import { unwrap } from "../../../syntax/nodes.js";
import type { CodeFacts } from "./analysis.js";
import { type Crossing, hasValue } from "./data-flow.js";

/** One thing that the caller may have to do when the new function returns. */
export interface Outcome {
  /** The statement to run, such as `break outer`, or "next" to go on. */
  action: string;
  exits: Exit[];
  /** Running off the end of the code leads here too. */
  isAtEnd: boolean;
  /** It returns a value from the function around the code. */
  hasValue: boolean;
  outputs: Crossing[];
}

/** How the new function tells its caller what to do. Each is the simplest that carries all there is to tell. */
export type Protocol =
  /** It always throws. */
  | { form: "never" }
  /** One outcome: `const a = f()`, `({ a, b } = f())`, `return f()`. */
  | { form: "single"; outcome: Outcome; isBoxed: boolean }
  /** `if (f()) break;` */
  | { form: "flag"; next: Outcome; other: Outcome }
  /** `const result = f(); if (result !== undefined) return result;` */
  | { form: "value-or-next"; next: Outcome; other: Outcome }
  /** `const result = f(); if (result) return result.value;` */
  | { form: "box-or-next"; next: Outcome; other: Outcome }
  /** `const result = f(); if (!result) return; const { a } = result;` */
  | { form: "outputs-or-exit"; next: Outcome; other: Outcome }
  /** `{ exit: "return", value }`, `{ exit: "break", a }`, `{ exit: "next", a, b }`. */
  | { form: "tagged"; outcomes: Outcome[] };

export const NEXT = "next";

/** `handedBack` are the variables that the function does not share with its caller. */
export function protocolOf(facts: CodeFacts, handedBack: readonly Crossing[], checker: Checker): Protocol {
  const outcomes = outcomesOf(facts, handedBack);
  const [first, second] = outcomes;
  if (!first) return { form: "never" };
  const values = outcomes.flatMap(valuesOf);
  // An async function adopts a promise that it returns. That is harmless only where the caller would return it anyway.
  const adopts = (): boolean =>
    facts.isAsync && isGuardedByTry(facts.code.nodes[0]) && values.some((value) => mayBePromise(value, checker));

  if (!second) {
    const [only, ...others] = first.outputs;
    const isBoxed = only ? others.length > 0 || (facts.isAsync && mayHoldPromise(only, checker)) : adopts();
    return { form: "single", outcome: first, isBoxed };
  }
  if (outcomes.length === 2 && second.action === NEXT && first.outputs.length === 0) {
    const pair = { next: second, other: first };
    if (!first.hasValue) return { form: second.outputs.length === 0 ? "flag" : "outputs-or-exit", ...pair };
    const isAdopted = facts.isAsync && values.some((value) => mayBePromise(value, checker));
    const isAlwaysDefined = first.exits.every(hasValue) && values.every((value) => isDefined(value, checker));
    if (second.outputs.length === 0)
      return { form: isAlwaysDefined && !isAdopted ? "value-or-next" : "box-or-next", ...pair };
  }
  return { form: "tagged", outcomes };
}

export function valuesOf({ exits }: Outcome): ts.Expression[] {
  return exits.filter(hasValue).map(({ expression }) => expression);
}

/** With "next" last. An exit that does what running off the end would do counts as that. */
function outcomesOf({ code: { nodes }, exits, completes }: CodeFacts, handedBack: readonly Crossing[]): Outcome[] {
  const last = nodes.at(-1) ?? nodes[0];
  const owner = functionOf(last);
  const endsFunction = ts.isFunctionLikeDeclaration(owner) && owner.body !== undefined && isTailOf(last, owner.body);
  const returnsValue = exits.some(hasValue);
  const actionOf = (exit: Exit): string => {
    if (ts.isReturnStatement(exit)) return endsFunction && !returnsValue ? NEXT : "return";
    const target = targetOf(exit);
    if (ts.isContinueStatement(exit) && target && isLoop(target) && isTailOf(last, target.statement)) return NEXT;
    return `${ts.isBreakStatement(exit) ? "break" : "continue"}${exit.label ? ` ${exit.label.text}` : ""}`;
  };
  const endsWithValue = endsFunction && returnsValue && !handedBack.some(({ liveAt }) => liveAt.has(NEXT));
  const actionAtEnd = completes ? [endsWithValue ? "return" : NEXT] : [];
  const actions = [...new Set([...exits.map(actionOf), ...actionAtEnd])];
  return actions
    .sort((a, b) => Number(a === NEXT) - Number(b === NEXT))
    .map((action) => {
      const own = exits.filter((exit) => actionOf(exit) === action);
      const isAtEnd = actionAtEnd.includes(action);
      const outputs = handedBack.filter(
        ({ liveAt }) => (isAtEnd && liveAt.has(NEXT)) || own.some((exit) => liveAt.has(exit)),
      );
      return { action, exits: own, isAtEnd, hasValue: own.some(hasValue), outputs };
    });
}

function isDefined(expression: ts.Node, checker: Checker): boolean {
  const value = unwrap(expression);
  if (ts.isNullLiteral(value) || isMadeOnTheSpot(value)) return !ts.isVoidExpression(value);
  // A type does not tell: an element of `string[]` is undefined past the end.
  const isConstant = ts.isPropertyAccessExpression(value) && checker.getConstantValue(value) !== undefined;
  if (ts.isConditionalExpression(value))
    return isDefined(value.whenTrue, checker) && isDefined(value.whenFalse, checker);
  return isConstant || ts.isNewExpression(value);
}

/** A literal, or the result of an operator: never a value that came from elsewhere. */
function isMadeOnTheSpot(value: ts.Node): boolean {
  if (ts.isBinaryExpression(value)) {
    const { kind } = value.operatorToken;
    return !isShortCircuit(value) && kind !== ts.SyntaxKind.EqualsToken && kind !== ts.SyntaxKind.CommaToken;
  }
  return (
    ts.isLiteralExpression(value) ||
    ts.isBooleanLiteral(value) ||
    ts.isTemplateExpression(value) ||
    ts.isPrefixUnaryExpression(value) ||
    ts.isTypeOfExpression(value) ||
    ts.isArrayLiteralExpression(value) ||
    (ts.isObjectLiteralExpression(value) && !/\bthen\b/.test(value.getText())) ||
    ts.isFunctionLikeDeclaration(value) ||
    ts.isJsxElement(value) ||
    ts.isJsxSelfClosingElement(value)
  );
}

export function mayBePromise(expression: ts.Node, checker: Checker): boolean {
  const value = unwrap(expression);
  if (ts.isAwaitExpression(value) || isMadeOnTheSpot(value)) return false;
  if (ts.isCallExpression(value) && builtInCalledBy(value, checker)?.allocates) return false;
  return isThenableType(checker.getTypeAtLocation(value));
}

function mayHoldPromise({ variable }: Crossing, checker: Checker): boolean {
  const [name] = variable.declarations;
  const value =
    name && ts.isVariableDeclaration(name.parent) && !isReassigned(variable) ? name.parent.initializer : undefined;
  return mayBePromise(value ?? name ?? variable.scope, checker);
}
