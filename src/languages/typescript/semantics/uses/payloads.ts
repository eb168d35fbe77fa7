// The places where an object leaves its type behind, on its way to code that may serialize it or go by its keys.

import * as ts from "typescript/ast";
import type { Checker, Type } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { withWrappers } from "../../scopes/access.js";
import { isQuoted, nameChildOf } from "../../syntax/nodes.js";
import { UNTYPED } from "./claimed-types.js";
import { isArgument, isOpaque } from "./lookups.js";

const READS_REQUEST = /^(Body|Query|Queries|Params?|Headers|Args|Payload|MessageBody)$/;
const ANSWERS_REQUEST = /^(Get|Post|Put|Patch|Delete|All|Query|Mutation|MessagePattern|SubscribeMessage)$/;

/** By the syntax around a value and its wrappers. */
export function mayBePayload(node: ts.Node): boolean {
  return isOptionValue(node) || isSent(node) || isResponse(node) || isProp(node) || isArgument(node);
}

export function* isPayload(view: CompilerView, checker: Checker, value: ts.Node): Query<boolean> {
  const node = withWrappers(value);
  if (isResponse(node)) return true;
  const expected = yield* checker.getContextualType.gen(node as ts.Expression);
  if (!expected) return false;
  // What a function does with a single object is traced, but not what it does with those in a list.
  if (!isArgument(node) && expected.flags & UNTYPED) return true;
  if (isSent(node) && isOpaque(expected)) return true;
  if (!isArgument(node) && !isProp(node)) return false;
  const element = yield* (yield* expected.getNonNullableType.gen()).getNumberIndexType.gen();
  if (!element || !isOpaque(element) || element.isTypeParameter()) return false;
  const callee = isProp(node) ? undefined : (yield* checker.getResolvedSignature.gen(node.parent)).declaration;
  return isProp(node) || (callee !== undefined && view.sourcePathOf(callee.path) !== undefined);
}

/** A controller's parameter that is filled from a request, or its method whose result is the response. */
export type Served = ts.ParameterDeclaration | ts.MethodDeclaration;

export function servedBy({ parent, expression }: ts.Decorator): Served[] {
  const name = ts.isCallExpression(expression) ? expression.expression.getText().replace(/.*\./, "") : "";
  if (ts.isParameterDeclaration(parent)) return READS_REQUEST.test(name) ? [parent] : [];
  return ts.isMethodDeclaration(parent) && ANSWERS_REQUEST.test(name) ? [parent] : [];
}

export function* servedTypeOf(checker: Checker, declaration: Served): Query<Type> {
  if (ts.isParameterDeclaration(declaration)) return yield* checker.getTypeAtLocation.gen(declaration);
  const result = yield* (yield* checker.getSignatureFromDeclaration.gen(declaration)).getReturnType.gen();
  return (yield* checker.getAwaitedType.gen(result)) ?? result;
}

/** The `rows` of `<Table data={rows} />`. */
function isProp({ parent }: ts.Node): boolean {
  return ts.isJsxExpression(parent) && ts.isJsxAttribute(parent.parent);
}

/** The `filter` of `{ query: filter }`, whose keys go into an address or a request. */
function isSent(node: ts.Node): boolean {
  return isValueOfKey(node) && /^(query|params|headers|body|data)$/.test(nameChildOf(node.parent)?.getText() ?? "");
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

/** The `data` of `request({ body: data })`. */
function isOptionValue(node: ts.Node): boolean {
  return isValueOfKey(node) && isArgument(withWrappers(node.parent.parent));
}

function isValueOfKey(node: ts.Node): boolean {
  const { parent } = node;
  return ts.isPropertyAssignment(parent) ? parent.initializer === node : ts.isShorthandPropertyAssignment(parent);
}
