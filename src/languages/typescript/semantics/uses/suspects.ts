// The expressions of a file at which an object may be looked into, lose its type, or be given one unchecked.

import * as ts from "typescript/ast";
import { type Checker, type Type, TypeFlags } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import { askEach, type Query } from "../../compiler/requests.js";
import type { CompilerView, OpenFile } from "../../compiler/view.js";
import { withWrappers } from "../../scopes/access.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { isAssignment, isQuoted, nameChildOf, unwrap, walk } from "../../syntax/nodes.js";
import {
  claimedOfCall,
  claimedOfEnvelope,
  claimedOfValue,
  isEnvelope,
  takesListener,
  UNTYPED,
} from "./claimed-types.js";
import { isArgument, isOpaque, lookupAt } from "./lookups.js";
import { persistedStateOf } from "./persisted-stores.js";

const READS_REQUEST = /^(Body|Query|Queries|Params?|Headers|Args|Payload|MessageBody)$/;
const ANSWERS_REQUEST = /^(Get|Post|Put|Patch|Delete|All|Query|Mutation|MessagePattern|SubscribeMessage)$/;

/** An expression whose value may be looked into, with its type. For `parse`, the type that it is taken for. */
interface Suspect {
  node: ts.Node;
  type: Type;
  /** Set where the place alone says what happens to it. */
  kind?: "parse" | "payload" | "print" | undefined;
  /** Set where that happens only to the members of these names. */
  keys?: readonly string[];
}

const suspects = new WeakMap<CompilerView, Map<string, Suspect[]>>();

export function suspectsIn(view: CompilerView, file: OpenFile): Suspect[] {
  const known = suspects.get(view) ?? new Map<string, Suspect[]>();
  const found = known.get(file.path) ?? findSuspects(view, file);
  suspects.set(view, known.set(file.path, found));
  return found;
}

function findSuspects(view: CompilerView, { path, sourceFile, project: { checker } }: OpenFile): Suspect[] {
  const [received, options, calls]: [ts.Node[], ts.Node[], ts.CallExpression[]] = [[], [], []];
  const stored: Suspect[] = [];
  const [envelopes, served]: [ts.TypeReferenceNode[], Served[]] = [[], []];
  const isTyped = !isJavaScript(path);
  const isProgram = isTyped && !isTestPath(path);
  walk(sourceFile, (node) => {
    if (node !== sourceFile && mayBeObject(node)) {
      const whole = withWrappers(node);
      if (isProgram && (isOptionValue(whole) || isSent(whole) || isResponse(whole))) options.push(node);
      if (isProgram && ts.isCallExpression(node) && (node.typeArguments || isGivenType(node) || takesListener(node)))
        calls.push(node);
      if (ts.isCallExpression(node))
        stored.push(...persistedStateOf(checker, node).map((each) => ({ ...each, kind: "print" }) as const));
      if (lookupAt(node) || isArgument(whole) || isGivenType(node)) received.push(node);
    }
    if (isProgram && isEnvelope(node)) envelopes.push(node);
    if (isProgram && ts.isDecorator(node)) served.push(...servedBy(node));
    return !ts.isTypeNode(node) || ts.isExpressionWithTypeArguments(node);
  });

  const { api } = view.compiler;
  const values = askEach(api, received, function* (node) {
    const type = yield* checker.getTypeAtLocation.gen(node);
    const claimed = isTyped ? yield* claimedOfValue(view, checker, node, type, isProgram) : [];
    if (claimed.length > 0 && type.flags & UNTYPED) return parsed(node, claimed);
    const whole = withWrappers(node);
    const isReceived = lookupAt(node) || isArgument(whole) || ts.isVariableDeclaration(whole.parent);
    return [...parsed(node, claimed), ...(isReceived ? [{ node, type }] : [])];
  });
  const payloads = askEach(api, options, function* (node) {
    const expected = yield* checker.getContextualType.gen(withWrappers(node) as ts.Expression);
    const isByKey = expected && isSent(withWrappers(node)) && isOpaque(expected);
    if (!isResponse(withWrappers(node)) && (!expected || !(expected.flags & UNTYPED || isByKey))) return [];
    return [{ node, type: yield* checker.getTypeAtLocation.gen(node), kind: "payload" } as const];
  });
  const results = askEach(api, calls, function* (node) {
    return parsed(node, yield* claimedOfCall(view, checker, node));
  });
  const carried = askEach(api, envelopes, function* (node) {
    return parsed(node, yield* claimedOfEnvelope(view, checker, node));
  });
  const routed = askEach(api, served, (each) => dataOf(checker, each));
  return [...values, ...payloads, ...results, ...carried, ...routed, stored]
    .flat()
    .filter(({ type }) => !(type.flags & TypeFlags.Primitive));
}

function parsed(node: ts.Node, claimed: readonly Type[]): Suspect[] {
  return claimed.map((type) => ({ node, type, kind: "parse" }));
}

/** A controller's parameter that is filled from a request, or its method whose result is the response. */
type Served = ts.ParameterDeclaration | ts.MethodDeclaration;

function servedBy({ parent, expression }: ts.Decorator): Served[] {
  const name = ts.isCallExpression(expression) ? expression.expression.getText().replace(/.*\./, "") : "";
  if (ts.isParameterDeclaration(parent)) return READS_REQUEST.test(name) ? [parent] : [];
  return ts.isMethodDeclaration(parent) && ANSWERS_REQUEST.test(name) ? [parent] : [];
}

function* dataOf(checker: Checker, declaration: Served): Query<Suspect[]> {
  const node = declaration.name;
  if (ts.isParameterDeclaration(declaration)) return parsed(node, [yield* checker.getTypeAtLocation.gen(declaration)]);
  const result = yield* (yield* checker.getSignatureFromDeclaration.gen(declaration)).getReturnType.gen();
  return [{ node, type: (yield* checker.getAwaitedType.gen(result)) ?? result, kind: "print" }];
}

function mayBeObject(node: ts.Node): boolean {
  if (!ts.isExpression(node) || unwrap(node) !== node || ts.isFunctionLike(node)) return false;
  return !ts.isLiteralExpression(node) && !ts.isTemplateExpression(node);
}

/** Whether a cast, an annotation, a return type or the target of an assignment may say what type a value is to have. */
function isGivenType(value: ts.Node): boolean {
  const node = withWrappers(value);
  const { parent } = node;
  if (ts.isAwaitExpression(parent) && isGivenType(parent)) return true;
  if (ts.findAncestor(value.parent, (each) => (each === parent ? "quit" : ts.isAssertionExpression(each)))) return true;
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent))
    return parent.initializer === node && parent.type !== undefined;
  if (ts.isArrowFunction(parent)) return parent.body === node && parent.type !== undefined;
  return ts.isReturnStatement(parent) || (isAssignment(parent) && parent.right === node);
}

/** The `filter` of `{ query: filter }`, whose keys go into an address or a request. */
function isSent(node: ts.Node): boolean {
  const { parent } = node;
  const isValue = ts.isPropertyAssignment(parent)
    ? parent.initializer === node
    : ts.isShorthandPropertyAssignment(parent);
  return isValue && /^(query|params|headers|body|data)$/.test(nameChildOf(parent)?.getText() ?? "");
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
  const { parent } = node;
  const isValue = ts.isPropertyAssignment(parent)
    ? parent.initializer === node
    : ts.isShorthandPropertyAssignment(parent);
  return isValue && isArgument(withWrappers(parent.parent));
}
