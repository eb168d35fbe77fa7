// The places where an object leaves its type behind, on its way to code that may serialize it or go by its keys.

import * as ts from "typescript/ast";
import type { Checker, Type } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { SENT_OPTION } from "../../frameworks/data-libraries.js";
import { keepsKeysTyped } from "../../frameworks/typed-libraries.js";
import { withWrappers } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { isAssignment, isQuoted, isThisProperty, nameChildOf, unwrap } from "../../syntax/nodes.js";
import { isPlatformFile } from "../effects/built-ins.js";
import { isArgument, lookupAt, readsOfField } from "./lookups.js";
import { isOpaque, isOpaqueList, UNTYPED, untypedMembersOf } from "./opaque-types.js";

/** By the syntax around a value and its wrappers. */
export function mayBePayload(node: ts.Node): boolean {
  return isOptionValue(node) || isSent(node) || isResponse(node) || isProp(node) || isStoredAndHandedOn(node);
}

export function* isPayload(checker: Checker, value: ts.Node): Query<boolean> {
  const node = withWrappers(value);
  if (isResponse(node)) return true;
  const expected = yield* checker.getContextualType.gen(node as ts.Expression);
  if (!expected) return false;
  if (expected.flags & UNTYPED) return true;
  return isSent(node) ? isOpaque(expected) : isProp(node) && isOpaqueList(expected);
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
  if (!expected || ts.isObjectLiteralExpression(value)) return [];
  if (!isOpaqueList(expected)) return untypedMembersOf(checker, type, expected);
  // A library only compares the values of a list that is written out for it, as React does a hook's dependencies.
  return ts.isArrayLiteralExpression(value) && view.sourcePathOf(callee) === undefined ? [] : [type];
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
  const { parent } = node;
  const isResult = ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === node);
  const handler = isResult ? ts.findAncestor(parent, ts.isFunctionLike) : undefined;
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
  const place = isDeclared ? parent.name : assignedPlaceOf(value);
  if (!place) return false;
  let holder = place;
  while (ts.isAccessExpression(holder) && !isThisProperty(holder)) holder = unwrap(holder.expression);
  const reads = isThisProperty(holder) ? readsOfField(holder.name) : variableOf(holder)?.uses.map((use) => use.node);
  // Where the variable is the value itself, `LookupTracer` follows it into calls.
  const isInField = value !== node || holder !== place;
  return (reads ?? []).some((read) => {
    const whole = withWrappers(read);
    if (isOptionValue(whole) || isSent(whole) || isResponse(whole)) return true;
    if (ts.isSpreadAssignment(whole.parent)) return isInField && isArgument(outermostLiteralOf(whole.parent.parent));
    return isInField && isArgument(whole) && (lookupAt(read)?.kind ?? "print") === "print";
  });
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
