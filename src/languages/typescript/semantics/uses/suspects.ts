// The expressions of a file at which an object may be looked into, lose its type, or be given one unchecked.

import * as ts from "typescript/ast";
import { type Type, TypeFlags } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import { askEach } from "../../compiler/requests.js";
import type { CompilerView, OpenFile } from "../../compiler/view.js";
import { withWrappers } from "../../scopes/access.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { unwrap, walk } from "../../syntax/nodes.js";
import { isArgument, lookupAt } from "./lookups.js";

/** Functions that bring data from outside, and take the caller's word for its type. */
const FETCHES = /(?:^|[.$]|use(?:lazy)?)(?:get|post|put|patch|delete|fetch|request|query|json)$/i;

/** An expression whose value may be looked into, with its type. For `parse`, the type that it is taken for. */
interface Suspect {
  node: ts.Node;
  type: Type;
  /** Set where the place alone says what happens to it. */
  kind?: "parse" | "payload" | undefined;
}

const suspects = new WeakMap<CompilerView, Map<string, Suspect[]>>();

export function suspectsIn(view: CompilerView, { path, sourceFile, project: { checker } }: OpenFile): Suspect[] {
  const known = suspects.get(view) ?? new Map<string, Suspect[]>();
  suspects.set(view, known);
  const cached = known.get(path);
  if (cached) return cached;
  const [nodes, options, fetched]: [ts.Node[], ts.Node[], ts.Node[]] = [[], [], []];
  const isProgram = !isTestPath(path) && !isJavaScript(path);
  walk(sourceFile, (node) => {
    if (isProgram && mayBeObject(node) && isOptionValue(withWrappers(node))) options.push(node);
    if (isProgram && ts.isCallExpression(node) && node.typeArguments && isFetch(node))
      fetched.push(...node.typeArguments);
    if (node !== sourceFile && mayBeObject(node) && (lookupAt(node) || isReceived(withWrappers(node))))
      nodes.push(node);
    return !ts.isTypeNode(node) || ts.isExpressionWithTypeArguments(node);
  });
  const { api } = view.compiler;
  const payloads = askEach(api, options, function* (node) {
    const expected = yield* checker.getContextualType.gen(withWrappers(node) as ts.Expression);
    if (!expected || !(expected.flags & (TypeFlags.Any | TypeFlags.Unknown))) return [];
    return [{ node, type: yield* checker.getTypeAtLocation.gen(node), kind: "payload" } as const];
  });
  const results = askEach(api, fetched, function* (node) {
    return { node, type: yield* checker.getTypeAtLocation.gen(node), kind: "parse" } as const;
  });
  const values = askEach(api, nodes, function* (node) {
    const type = yield* checker.getTypeAtLocation.gen(node);
    const isUnknown = type.flags & (TypeFlags.Any | TypeFlags.Unknown) && isResultOfCall(node) && !isJavaScript(path);
    const expected = isUnknown ? yield* checker.getContextualType.gen(node as ts.Expression) : undefined;
    const isParsed = expected !== undefined && !(expected.flags & TypeFlags.Any);
    return { node, type: expected ?? type, kind: isParsed ? "parse" : undefined } as const;
  });
  const found = [...values, ...payloads.flat(), ...results].filter(({ type }) => !(type.flags & TypeFlags.Primitive));
  known.set(path, found);
  return found;
}

function mayBeObject(node: ts.Node): boolean {
  if (!ts.isExpression(node) || unwrap(node) !== node || ts.isFunctionLike(node)) return false;
  return !ts.isLiteralExpression(node) && !ts.isTemplateExpression(node);
}

/** Whether a value may lose its type here, or an untyped one may be given one. */
function isReceived(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isVariableDeclaration(parent)) return parent.initializer === node && (!!parent.type || unwrap(node) !== node);
  return isArgument(node) || (isResultOfCall(unwrap(node)) && (ts.isReturnStatement(parent) || unwrap(node) !== node));
}

/** The `data` of `request({ body: data })`. */
function isOptionValue(node: ts.Node): boolean {
  const { parent } = node;
  const isValue = ts.isPropertyAssignment(parent)
    ? parent.initializer === node
    : ts.isShorthandPropertyAssignment(parent);
  return isValue && isArgument(withWrappers(parent.parent));
}

/** `http.get<User>(url)`. A `Map` or a container has a `get` too, but is not given a path. */
function isFetch({ expression, arguments: [first] }: ts.CallExpression): boolean {
  const callee = expression.getText();
  return FETCHES.test(callee) && (!/\.get$/.test(callee) || /\/|url|path|endpoint/i.test(first?.getText() ?? ""));
}

function isResultOfCall(node: ts.Node): boolean {
  const call = ts.isAwaitExpression(node) ? unwrap(node.expression) : node;
  return ts.isCallExpression(call) && /(?:parse|json|load|decode|deserialize)\w*$/i.test(call.expression.getText());
}
