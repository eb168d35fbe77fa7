// The expressions of a file at which an object may be looked into, lose its type, or be given one unchecked.

import * as ts from "typescript/ast";
import { type Checker, type Type, TypeFlags } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import { askEach, type Query } from "../../compiler/requests.js";
import type { CompilerView, OpenFile } from "../../compiler/view.js";
import { withWrappers } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { isAssignment, isQuoted, nameChildOf, unwrap, walk } from "../../syntax/nodes.js";
import { UNTYPED } from "../type-flags.js";
import {
  callSignatureOf,
  claimedOfCall,
  claimedOfEnvelope,
  claimedOfListener,
  claimedOfSpread,
  claimedOfValue,
  isEnvelope,
} from "./claimed-types.js";
import { servedTypeOf } from "./controllers.js";
import { isArgument, lookupAt } from "./lookups.js";
import { isPayload, mayBePayload } from "./payloads.js";
import { persistedStateOf } from "./persisted-stores.js";

/** An expression whose value may be looked into, with its type. For `parse`, the type that it is taken for. */
interface Suspect {
  node: ts.Node;
  type: Type;
  /** Set where the place alone says what happens to it. */
  kind?: "parse" | "payload" | "print" | undefined;
  /** Set where that happens only to the members of these names. */
  keys?: readonly string[];
  /** Set for a literal with a computed key, as in `{ ...form, [key]: value }`. */
  key?: ts.Node;
}

const suspects = new WeakMap<CompilerView, Map<string, Suspect[]>>();

export function suspectsIn(view: CompilerView, file: OpenFile): Suspect[] {
  const known = suspects.get(view) ?? new Map<string, Suspect[]>();
  const found = known.get(file.path) ?? findSuspects(view, file);
  suspects.set(view, known.set(file.path, found));
  return found;
}

function findSuspects(view: CompilerView, { path, sourceFile, project: { checker } }: OpenFile): Suspect[] {
  const received: ts.Node[] = [];
  const options: ts.Node[] = [];
  const listeners: ts.Node[] = [];
  const calls: ts.CallExpression[] = [];
  const envelopes: ts.TypeReferenceNode[] = [];
  const decorators: ts.Decorator[] = [];
  const computed: ts.ComputedPropertyName[] = [];
  const spreads: ts.SpreadAssignment[] = [];
  const stored: Suspect[] = [];
  const isTyped = !isJavaScript(path);
  const isProgram = isTyped && !isTestPath(path);
  walk(sourceFile, (node) => {
    if (node !== sourceFile && mayBeObject(node)) {
      const whole = withWrappers(node);
      if (isProgram && mayBePayload(whole)) options.push(node);
      if (isProgram && ts.isCallExpression(node) && (node.typeArguments || isGivenType(node))) calls.push(node);
      if (ts.isCallExpression(node))
        stored.push(...persistedStateOf(checker, node).map((each) => ({ ...each, kind: "print" }) as const));
      if (lookupAt(node) || isArgument(whole) || isGivenType(node)) received.push(node);
    }
    if (
      ts.isComputedPropertyName(node) &&
      ts.isObjectLiteralExpression(node.parent.parent) &&
      !isQuoted(node.expression)
    )
      computed.push(node);
    if (isProgram && ts.isSpreadAssignment(node)) spreads.push(node);
    if (isProgram && isEnvelope(node)) envelopes.push(node);
    if (isProgram && ts.isDecorator(node)) decorators.push(node);
    if (
      isProgram &&
      ts.isFunctionLikeDeclaration(node) &&
      isCallArgument(node) &&
      node.parameters.some(({ type }) => type)
    )
      listeners.push(node);
    return !ts.isTypeNode(node) || ts.isExpressionWithTypeArguments(node);
  });

  const { api } = view.compiler;
  const values = askEach(api, received, function* (node) {
    const written = yield* checker.getTypeAtLocation.gen(node);
    const type = (written.flags & TypeFlags.Any && (yield* typeBehindAny(checker, node))) || written;
    const claimed = isTyped ? yield* claimedOfValue(view, checker, node, type, isProgram) : [];
    if (claimed.length > 0 && type.flags & UNTYPED) return parsed(node, claimed);
    const heard = isProgram && isCallArgument(node) ? yield* claimedOfListener(view, checker, node, type) : [];
    const whole = withWrappers(node);
    const isReceived = lookupAt(node) || isArgument(whole) || ts.isVariableDeclaration(whole.parent);
    return [...parsed(node, [...claimed, ...heard]), ...(isReceived ? [{ node, type }] : [])];
  });
  const payloads = askEach(api, options, function* (node) {
    if (!(yield* isPayload(view, checker, node))) return [];
    return [{ node, type: yield* checker.getTypeAtLocation.gen(node), kind: "payload" } as const];
  });
  const indexed = askEach(api, computed, function* ({ expression: key, parent: { parent: node } }) {
    const received = yield* checker.getContextualType.gen(withWrappers(node) as ts.Expression);
    const types = [...(yield* checker.getTypeAtLocation.gen([node, withWrappers(node)])), received];
    return types.flatMap((type) => (type ? { node, type, key } : []));
  });
  const results = askEach(api, calls, function* (node) {
    return parsed(node, yield* claimedOfCall(view, checker, node));
  });
  const carried = askEach(api, envelopes, function* (node) {
    return parsed(node, yield* claimedOfEnvelope(view, checker, node));
  });
  const overlaid = askEach(api, spreads, function* (spread) {
    return parsed(spread.expression, yield* claimedOfSpread(view, checker, spread));
  });
  const messages = askEach(api, listeners, function* (node) {
    return parsed(node, yield* claimedOfListener(view, checker, node, yield* checker.getTypeAtLocation.gen(node)));
  });
  const routed = askEach(api, decorators, function* (decorator): Query<Suspect[]> {
    const { parent } = decorator;
    const type = yield* servedTypeOf(view, checker, decorator);
    const kind = ts.isParameterDeclaration(parent) ? "parse" : "print";
    return type ? [{ node: nameChildOf(parent) ?? parent, type, kind }] : [];
  });
  return [...values, ...payloads, ...indexed, ...results, ...carried, ...overlaid, ...messages, ...routed, stored]
    .flat()
    .filter(({ type }) => !(type.flags & TypeFlags.Primitive));
}

/** What the `row` of `rows.map((row: any) => …)` is given. */
function* typeBehindAny(checker: Checker, use: ts.Node): Query<Type | undefined> {
  const parameter = ts.isIdentifier(use) ? variableOf(use)?.declarations[0]?.parent : undefined;
  if (!parameter || !ts.isParameterDeclaration(parameter) || !parameter.type) return undefined;
  const callback = parameter.parent as ts.SignatureDeclaration;
  if (!isArgument(callback) || callback.parameters[0] !== parameter) return undefined;
  const expected = yield* callSignatureOf(checker, yield* checker.getContextualType.gen(callback as ts.Expression));
  return expected && (yield* checker.getParameterType.gen(expected, 0));
}

function isCallArgument(node: ts.Node): boolean {
  const whole = withWrappers(node);
  return isArgument(whole) && ts.isCallExpression(whole.parent);
}

function parsed(node: ts.Node, claimed: readonly Type[]): Suspect[] {
  return claimed.map((type) => ({ node, type, kind: "parse" }));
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
