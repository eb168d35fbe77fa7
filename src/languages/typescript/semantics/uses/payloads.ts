// The places where an object leaves its type behind, on its way to code that may serialize it or go by its keys.

import * as ts from "typescript/ast";
import type { Checker, Type } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { SENT_OPTION } from "../../frameworks/data-libraries.js";
import { keepsKeysTyped } from "../../frameworks/typed-libraries.js";
import { functionReturning, withWrappers } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { isAssignment, isQuoted, isThisProperty, nameChildOf, unwrap } from "../../syntax/nodes.js";
import { alternativesOf } from "../bindings/declaration-refs.js";
import { isPlatformFile } from "../effects/built-ins.js";
import { UNTYPED } from "../type-flags.js";
import { readsOfField } from "./carriers.js";
import { isArgument, lookupAt } from "./lookups.js";
import { isOpaque, isOpaqueList, untypedMembersOf } from "./opaque-types.js";

/** By the syntax around a value and its wrappers. */
export function mayBePayload(node: ts.Node): boolean {
  return isHandedOn(node) || isProp(node) || isStoredAndHandedOn(node) || isInResult(node);
}

export function* isPayload(view: CompilerView, checker: Checker, value: ts.Node): Query<boolean> {
  const node = withWrappers(value);
  if (isResponse(node)) return true;
  const expected = yield* checker.getContextualType.gen(node as ts.Expression);
  if (!expected) return false;
  if (expected.flags & UNTYPED)
    return isSent(node) || !isInResult(node) || (yield* isLibrarysOption(view, checker, node));
  return isSent(node) ? isOpaque(expected) : isProp(node) && isOpaqueList(expected);
}

/** Whether a library declares the key that a value is given under, so that the library is what reads it. */
function* isLibrarysOption(view: CompilerView, checker: Checker, { parent }: ts.Node): Query<boolean> {
  const options = yield* checker.getContextualType.gen(parent.parent as ts.Expression);
  const key = nameChildOf(parent)?.getText() ?? "";
  for (const type of yield* alternativesOf(options && (yield* checker.getAwaitedType.gen(options)))) {
    const path = (yield* checker.getPropertyOfType.gen(type, key))?.declarations[0]?.path;
    if (path !== undefined && view.sourcePathOf(path) === undefined && !isPlatformFile(path)) return true;
  }
  return false;
}

/** The parts of an argument that its parameter has no type for. `LookupTracer` follows the argument itself. */
export function payloadsIn(view: CompilerView, checker: Checker, value: ts.Node, type: Type): Type[] {
  const node = withWrappers(value);
  if (!isArgument(node)) return [];
  const call = node.parent as ts.CallExpression;
  const callee = checker.getResolvedSignature(call).declaration?.path;
  if (callee === undefined || isPlatformFile(callee) || keepsKeysTyped(callee, call.expression.getText())) return [];
  const expected = checker.getContextualType(node as ts.Expression);
  // Each value of a literal is tested where it stands.
  if (!expected || (ts.isObjectLiteralExpression(value) && !value.properties.some(ts.isSpreadAssignment))) return [];
  if (!isOpaqueList(expected)) return untypedMembersOf(checker, type, expected);
  // A library only compares the values of a list that is written out for it, as React does a hook's dependencies.
  return ts.isArrayLiteralExpression(value) && view.sourcePathOf(callee) === undefined ? [] : [type];
}

function isHandedOn(node: ts.Node): boolean {
  return isOptionValue(node) || isSent(node) || isResponse(node);
}

/** The `user` of `return { json: user }`. */
function isInResult(node: ts.Node): boolean {
  return isValueOfKey(node) && functionReturning(outermostLiteralOf(node)) !== undefined;
}

/** The `rows` of `<Table data={rows} />`. */
function isProp({ parent }: ts.Node): boolean {
  return ts.isJsxExpression(parent) && ts.isJsxAttribute(parent.parent);
}

/** The `filter` of `{ query: filter }` and of `context.body = filter`. */
function isSent(node: ts.Node): boolean {
  const field = assignedPlaceOf(node);
  const isOwnField = field !== undefined && Boolean(isThisProperty(field));
  const holder = isValueOfKey(node) ? node.parent : isOwnField ? undefined : field;
  const key = holder && nameChildOf(holder);
  return key !== undefined && SENT_OPTION.test(key.getText());
}

/** The `user` of `server.get("/me", () => user)`. */
function isResponse(node: ts.Node): boolean {
  const handler = functionReturning(node);
  const call = handler && isArgument(handler) ? (handler.parent as ts.CallExpression) : undefined;
  const [address] = call?.arguments ?? [];
  return address !== undefined && isQuoted(address) && address.text.startsWith("/");
}

/** The `data` of `request({ body: data })` and of `request({ retry: { context: data } })`. */
function isOptionValue(node: ts.Node): boolean {
  return isValueOfKey(node) && isArgument(outermostLiteralOf(node));
}

/** The `user` of `options.json = user` and of `const options: Options = { json: user }`, before `request(options)`. */
function isStoredAndHandedOn(node: ts.Node): boolean {
  const value = outermostLiteralOf(node);
  const { parent } = value;
  const isDeclared = ts.isVariableDeclaration(parent) && parent.initializer === value && parent.type !== undefined;
  const collection = collectionTaking(value);
  const place = isDeclared ? parent.name : (collection ?? assignedPlaceOf(value));
  if (!place) return false;
  let holder = place;
  while (ts.isAccessExpression(holder) && !isThisProperty(holder)) holder = unwrap(holder.expression);
  const reads = isThisProperty(holder) ? readsOfField(holder.name) : variableOf(holder)?.uses.map((use) => use.node);
  // Where the variable is the value itself, `LookupTracer` follows it into calls.
  const isInField = value !== node || holder !== place || collection !== undefined;
  return (reads ?? []).some((read) => {
    const whole = withWrappers(read);
    if (isHandedOn(whole)) return true;
    if (ts.isSpreadAssignment(whole.parent)) return isInField && isArgument(outermostLiteralOf(whole.parent.parent));
    return isInField && isArgument(whole) && (lookupAt(read)?.kind ?? "print") === "print";
  });
}

/** The `all` of `all.push(value)`. */
function collectionTaking(value: ts.Node): ts.Node | undefined {
  const callee = isArgument(value) ? (value.parent as ts.CallExpression).expression : undefined;
  const adds = callee && ts.isPropertyAccessExpression(callee) && /^(push|unshift)$/.test(callee.name.text);
  return adds ? unwrap(callee.expression) : undefined;
}

function assignedPlaceOf(value: ts.Node): ts.Node | undefined {
  const { parent } = value;
  return isAssignment(parent) && parent.right === value ? unwrap(parent.left) : undefined;
}

/** With its wrappers. The value itself, if it is in no object literal. */
function outermostLiteralOf(value: ts.Node): ts.Node {
  const node = withWrappers(value);
  return isValueOfKey(node) ? outermostLiteralOf(node.parent.parent) : node;
}

function isValueOfKey(node: ts.Node): boolean {
  const { parent } = node;
  return ts.isPropertyAssignment(parent) ? parent.initializer === node : ts.isShorthandPropertyAssignment(parent);
}
