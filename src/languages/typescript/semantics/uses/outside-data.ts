// Data from outside the program keeps its keys, whatever type the code claims for it.
//
//   const user: User = JSON.parse(text);       request.body as User       await api<User>("/me")

import * as ts from "typescript/ast";
import type { Checker, Signature, Type } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { usesIn, variableOf } from "../../scopes/variables.js";
import { unwrap, walk } from "../../syntax/nodes.js";
import { isChoice } from "../bindings/flow-sites.js";
import { isPlatformFile } from "../effects/built-ins.js";

const PARSES = /(?:parse|json|load|decode|deserialize)\w*$/i;
const FETCHES = /(?:^|[.$]|use(?:lazy)?)(?:get|post|put|patch|delete|fetch|request|query|json)$/i;
const ADDRESS = /\/|url|path|endpoint/i;
/** The fields in which requests, responses and messages hold what they carry. */
const CARRIES = /^(?:body|data|payload|query|params)$/;

/** Whether an expression of no type is parsed or received data, or a part of it. */
export function* isOutsideData(view: CompilerView, checker: Checker, expression: ts.Node): Query<boolean> {
  const origins = new Set([expression]);
  for (const origin of origins) {
    const node = unwrap(origin);
    if (ts.isPropertyAccessExpression(node) && CARRIES.test(node.name.text)) return true;
    if (ts.isCallExpression(node)) {
      if (PARSES.test(node.expression.getText())) return true;
      const { declaration } = yield* checker.getResolvedSignature.gen(node);
      if (declaration && view.sourcePathOf(declaration.path) && bringsData(declaration.resolve())) return true;
    }
    for (const next of originsOf(node)) origins.add(next);
  }
  return false;
}

/** The types that a call claims for the data that it brings. */
export function* claimedTypes(view: CompilerView, checker: Checker, call: ts.CallExpression): Query<readonly Type[]> {
  if (call.typeArguments && isFetch(call)) return yield* checker.getTypeAtLocation.gen([...call.typeArguments]);
  if (call.arguments.length === 0) return [];
  const signature = yield* checker.getResolvedSignature.gen(call);
  const handle = signature.target === undefined ? undefined : signature.declaration;
  const isOwn = handle !== undefined && view.sourcePathOf(handle.path) !== undefined;
  if (!handle || isPlatformFile(handle.path) || !(isOwn || call.typeArguments)) return [];
  const callee = handle.resolve() as ts.Node | undefined;
  if (!callee || !ts.isSignatureDeclaration(callee)) return [];

  // No argument can show that a type parameter is right which no parameter has.
  const checked = new Set(usesIn([...callee.parameters]).map(({ node }) => node.text));
  const isClaim = (callee.typeParameters ?? []).map(({ name }) => !checked.has(name.text));
  if (!isClaim.includes(true)) return [];
  const takesAddress = ADDRESS.test(callee.parameters[0]?.name.getText() ?? "");
  if (!takesAddress && !bringsData(callee) && !(yield* isAsynchronous(checker, signature))) return [];
  return (yield* signature.getTypeArguments.gen()).filter((_, index) => isClaim[index]);
}

function originsOf(node: ts.Node): ts.Node[] {
  if (ts.isAwaitExpression(node) || ts.isAccessExpression(node)) return [node.expression];
  if (isChoice(node)) return ts.isBinaryExpression(node) ? [node.left, node.right] : [node.whenTrue, node.whenFalse];
  const variable = ts.isIdentifier(node) ? variableOf(node) : undefined;
  if (!variable || variable.kind === "parameter") return [];
  const { initializer } = ts.findAncestor(variable.declarations[0], ts.isVariableDeclaration) ?? {};
  const assigned = variable.uses.flatMap(({ node: { parent }, writes }) =>
    writes && ts.isBinaryExpression(parent) ? parent.right : [],
  );
  return initializer ? [initializer, ...assigned] : assigned;
}

/** Whether a function parses or fetches. A copy by way of JSON does neither. */
function bringsData(callee: ts.Node | undefined): boolean {
  const body = callee && ts.isFunctionLikeDeclaration(callee) ? callee.body : undefined;
  let brings = false;
  if (body)
    walk(body, (node) => {
      if (!ts.isCallExpression(node) || /^JSON\.parse\(\s*JSON\.stringify\(/.test(node.getText())) return;
      brings ||=
        /(?:^|\.)(?:parse|json|fetch)$/.test(node.expression.getText()) || (!!node.typeArguments && isFetch(node));
    });
  return brings;
}

/** `http.get<User>(url)`. A `Map` or a container has a `get` too, but is not given an address. */
function isFetch({ expression, arguments: [first] }: ts.CallExpression): boolean {
  const callee = expression.getText();
  return FETCHES.test(callee) && (!/\.get$/.test(callee) || ADDRESS.test(first?.getText() ?? ""));
}

/** Whether it gives a promise or an observable. */
function* isAsynchronous(checker: Checker, signature: Signature): Query<boolean> {
  const result = yield* signature.getReturnType.gen();
  const has = (name: string): Query<unknown> => checker.getPropertyOfType.gen(result, name);
  return Boolean((yield* has("then")) ?? ((yield* has("pipe")) && (yield* has("subscribe"))));
}
