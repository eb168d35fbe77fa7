// Data from outside the program keeps its keys, whatever type the code claims for it. This finds where a value of no
// type comes from.
//
//   JSON.parse(text)        request.body        await response.json()        (await database.query(sql)).rows

import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { withWrappers } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { isAssignment, unwrap, walk } from "../../syntax/nodes.js";
import { isChoice } from "../bindings/flow-sites.js";
import { isPlatformFile } from "../effects/built-ins.js";
import { isArgument, lookupAt } from "./lookups.js";

const PARSES = /(?:parse|json|load|decode|deserialize|fromEntries)\w*$/i;
const FETCHES = /(?:^|[.$]|use(?:lazy)?)(?:get|post|put|patch|delete|fetch|request|query|json)$/i;
export const ADDRESS = /\/|url|path|endpoint/i;
/** The fields in which requests, responses, messages and the platform hold what they carry. */
const CARRIES = /^(?:body|data|payload|query|params|env|dataset|groups)$/;
/** The methods that hand what their receiver holds to a callback, or that give what the callback makes of it. */
const PASSES_ON = /^(?:then|catch|finally|subscribe|pipe|map|flatMap|forEach|filter|find|at|slice)$/;

/**
 * - `data`: it is parsed, received or filled by computed keys, or a part of such a value.
 * - `library`: a dependency gives it, which may also be an object of the program that it only kept.
 */
export type Source = "data" | "library";

export function* sourceOf(view: CompilerView, checker: Checker, expression: ts.Node): Query<Source | undefined> {
  const origins = new Set([expression]);
  let source: Source | undefined;
  for (const origin of origins) {
    const node = unwrap(origin);
    if (ts.isPropertyAccessExpression(node) && CARRIES.test(node.name.text)) return "data";
    if (ts.isIdentifier(node) && variableOf(node)?.uses.some(({ node: use }) => isFilledByKey(use))) return "data";
    if (ts.isCallExpression(node)) {
      if (PARSES.test(node.expression.getText())) return "data";
      const { declaration } = yield* checker.getResolvedSignature.gen(node);
      const isOwn = declaration !== undefined && view.sourcePathOf(declaration.path) !== undefined;
      if (isOwn && bringsData(declaration.resolve())) return "data";
      if (declaration && !isOwn && !isPlatformFile(declaration.path)) source = "library";
    }
    for (const next of originsOf(node)) origins.add(next);
  }
  return source;
}

/** The `all` of `all[key] = value`. */
function isFilledByKey(object: ts.Node): boolean {
  const { kind, node } = lookupAt(object) ?? {};
  const access = kind === "index" && node ? withWrappers(node).parent : undefined;
  return access !== undefined && isAssignment(access.parent) && access.parent.left === access;
}

function originsOf(node: ts.Node): ts.Node[] {
  if (ts.isAwaitExpression(node) || ts.isAccessExpression(node)) return [node.expression];
  if (isChoice(node)) return ts.isBinaryExpression(node) ? [node.left, node.right] : [node.whenTrue, node.whenFalse];
  if (ts.isCallExpression(node)) {
    const { expression: callee, arguments: given } = node;
    const passesOn = ts.isPropertyAccessExpression(callee) && PASSES_ON.test(callee.name.text);
    return passesOn ? [callee.expression, ...given.flatMap(resultsOf)] : [];
  }
  const variable = ts.isIdentifier(node) ? variableOf(node) : undefined;
  if (!variable) return [];
  if (variable.kind === "parameter") {
    const callback = ts.findAncestor(variable.declarations[0], ts.isFunctionLike);
    return callback && isArgument(withWrappers(callback)) ? [withWrappers(callback).parent] : [];
  }
  const declaration = ts.findAncestor(variable.declarations[0], ts.isVariableDeclaration);
  const loop = declaration?.parent.parent;
  const first = loop && ts.isForOfStatement(loop) ? loop.expression : declaration?.initializer;
  const assigned = variable.uses.flatMap(({ node: { parent }, writes }) =>
    writes && ts.isBinaryExpression(parent) ? parent.right : [],
  );
  return first ? [first, ...assigned] : assigned;
}

function resultsOf(callback: ts.Node): ts.Node[] {
  const body = ts.isFunctionLikeDeclaration(callback) ? callback.body : undefined;
  if (!body || !ts.isBlock(body)) return body ? [body] : [];
  const results: ts.Node[] = [];
  walk(body, (node) => {
    if (ts.isReturnStatement(node) && node.expression) results.push(node.expression);
    return !ts.isFunctionLike(node);
  });
  return results;
}

/** Whether a function parses or fetches. A copy by way of JSON does neither. */
export function bringsData(callee: ts.Node | undefined): boolean {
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
export function isFetch({ expression, arguments: [first] }: ts.CallExpression): boolean {
  const callee = expression.getText();
  return FETCHES.test(callee) && (!/\.get$/.test(callee) || ADDRESS.test(first?.getText() ?? ""));
}
