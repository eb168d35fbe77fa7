import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt } from "../../compiler/compiler.js";
import { returnsOf } from "../../rewrite/returns.js";
import { effectsIn, mayBeThenable } from "../../rewrite/typing.js";
import { contextUsesOf } from "../../scopes/context-uses.js";
import { isGuardedByTry } from "../../scopes/control-flow.js";
import { isFunctionBoundary } from "../../scopes/nesting.js";
import { usesOfOwnName } from "../../semantics/uses/signatures.js";
import { bare, hasModifier, walk } from "../../syntax/nodes.js";

/** One `.then`, `.catch` or `.finally`. Each handler is a function written in place, or a name for one. */
export interface Link {
  call: ts.CallExpression;
  source: ts.Node;
  onValue?: ts.Node | undefined;
  onError?: ts.Node | undefined;
  always?: ts.Node | undefined;
}

export type Handler = ts.ArrowFunction | ts.FunctionExpression;

export function isWrittenInPlace(node: ts.Node): node is Handler {
  return ts.isArrowFunction(node) || ts.isFunctionExpression(node);
}

/** Whether a function is an argument of `.then`, `.catch` or `.finally`. */
export function isHandler({ parent }: ts.Node): boolean {
  return methodOf(parent) !== undefined;
}

/** Undefined for anything but a link of a real promise whose handlers can be written out. */
export function linkOf(context: DraftContext, expression: ts.Node): Link | undefined {
  const call = bare(expression);
  const method = methodOf(call);
  if (!method || !ts.isCallExpression(call) || ts.isOptionalChain(call)) return undefined;
  const source = (call.expression as ts.PropertyAccessExpression).expression;
  const type = checkerAt(context, source).getTypeAtLocation(source);
  if (!(type.flags & TypeFlags.Any) && !/^Promise(?:Like)?$/.test(type.getSymbol()?.name ?? "")) return undefined;

  const handlers = call.arguments.map((each) => (/^(?:undefined|null)$/.test(each.getText()) ? undefined : bare(each)));
  const [first, second] = handlers;
  const given = handlers.filter((each) => each !== undefined);
  if (given.length === 0 || handlers.length > (method === "then" ? 2 : 1)) return undefined;
  if (!given.every((handler) => canBeWrittenOut(context, handler))) return undefined;
  if (method === "then") return { call, source, onValue: first, onError: second };
  return method === "catch" ? { call, source, onError: first } : { call, source, always: first };
}

/** The outermost calls of `.then`, `.catch` and `.finally` that a function makes itself. */
export function chainsIn(body: ts.Node): ts.Node[] {
  const chains: ts.Node[] = [];
  walk(body, (node) => {
    const isChain = methodOf(node) !== undefined;
    if (isChain) chains.push(node);
    return !isChain && !isFunctionBoundary(node);
  });
  return chains;
}

/** A `throw`, or a call that is seen to throw, that runs with the code and not later. */
export function throwIn(context: DraftContext, code: ts.Node): ts.Node | undefined {
  const throwsItself = (node: ts.Node): boolean => {
    if (ts.isThrowStatement(node)) return true;
    if (!ts.isCallExpression(node) || methodOf(node)) return false;
    if (effectsIn(context, node).mayThrow) return true;
    const callee = checkerAt(context, node).getResolvedSignature(node).declaration?.resolve() as ts.Node | undefined;
    const isPlainMethod = callee && ts.isMethodDeclaration(callee) && !hasModifier(callee, ts.SyntaxKind.AsyncKeyword);
    return Boolean(isPlainMethod && callee.body && effectsIn(context, callee.body).mayThrow);
  };
  let found: ts.Node | undefined;
  walk(code, (node) => {
    if (!found && throwsItself(node)) found = node;
    return !found && !isFunctionBoundary(node);
  });
  return found;
}

function methodOf(node: ts.Node): string | undefined {
  const isMethodCall = ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression);
  const name = isMethodCall ? (node.expression as ts.PropertyAccessExpression).name.text : "";
  return /^(?:then|catch|finally)$/.test(name) ? name : undefined;
}

function canBeWrittenOut(context: DraftContext, handler: ts.Node): boolean {
  if (!isWrittenInPlace(handler)) {
    const isName = ts.isIdentifier(handler) || /^(?:console|JSON|Math|Object|Promise)\.\w+$/.test(handler.getText());
    const type = checkerAt(context, handler).getTypeAtLocation(handler);
    const isFunction = type.flags & TypeFlags.Any || type.getCallSignatures().length > 0;
    return isName && Boolean(isFunction) && effectsIn(context, handler).reads.size === 0;
  }
  const { parameters, body } = handler;
  const uses = contextUsesOf(body);
  const hasOwnContext =
    ts.isFunctionExpression(handler) && (handler.asteriskToken || uses.this.length + uses.arguments.length > 0);
  if (hasOwnContext || usesOfOwnName(handler).length > 0 || handler.typeParameters || /\busing\s/.test(body.getText()))
    return false;
  // In `try { return promise; }` a rejection is not caught, and behind an `await` it would be.
  const returnsPastCatch = returnsOf(body).some(
    ({ expression }) => expression && isGuardedByTry(expression) && mayBeThenable(context, expression),
  );
  return (
    !returnsPastCatch && parameters.length <= 1 && !parameters.some((each) => each.initializer ?? each.dotDotDotToken)
  );
}
