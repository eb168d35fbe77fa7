// Where a value goes next, by the syntax alone. No type shows that once the value is `any`, `unknown` or a `T`.
//
//   function add(item) { store.items.push(item); }       // each use of `store` carries it, by the route items, *

import * as ts from "typescript/ast";
import { isCallee, withWrappers } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { isAssignment, isQuoted, isThisProperty, unwrap, walk } from "../../syntax/nodes.js";
import { isChoice } from "../bindings/flow-sites.js";

/** The keys that lead from a value to the object that is traced. Undefined where it lies somewhere inside. */
export type Route = readonly string[] | undefined;

export interface Carrier {
  node: ts.Node;
  route: Route;
}

/** Stands for an element of a list, and for any key of a dictionary. */
export const ANY_KEY = "*";
const MAX_ROUTE = 4;

const STORES = /^(push|unshift|add|set|append)$/;
const GIVES_ELEMENT = /^(at|get|find|findLast|pop|shift)$/;
const GIVES_LIST = /^(filter|slice|concat|values|(to)?(sort|reverse)(e?d)?)$/i;
const VISITS = /^(map|flatMap|forEach|filter|find|findLast|findIndex|some|every|sort|toSorted)$/;

export function carriersAfter({ node: value, route }: Carrier): Carrier[] {
  const node = withWrappers(value);
  const { parent } = node;
  const isOperand = isChoice(parent) && !(ts.isConditionalExpression(parent) && parent.condition === node);
  if (isOperand || ts.isAwaitExpression(parent)) return [{ node: parent, route }];
  if (ts.isSpreadAssignment(parent)) return [{ node: parent.parent, route }];
  if (ts.isSpreadElement(parent))
    return ts.isArrayLiteralExpression(parent.parent) ? [{ node: parent.parent, route }] : [];
  if (ts.isArrayLiteralExpression(parent)) return [{ node: parent, route: within(ANY_KEY, route) }];
  if (ts.isShorthandPropertyAssignment(parent) || (ts.isPropertyAssignment(parent) && parent.initializer === node))
    return [{ node: parent.parent, route: within(keyOf(parent.name), route) }];
  if (ts.isVariableDeclaration(parent)) return carriersOfName(parent.name, route);
  if (isAssignment(parent)) return parent.right === node ? carriersOfPlace(parent.left, route) : [];
  if (ts.isForOfStatement(parent) && ts.isVariableDeclarationList(parent.initializer)) {
    const names = parent.initializer.declarations.map(({ name }) => name);
    return below(ANY_KEY, route).flatMap((rest) => names.flatMap((name) => carriersOfName(name, rest)));
  }
  if (ts.isAccessExpression(parent) && parent.expression === node) {
    if (isCallee(parent)) return carriersOfMethod(parent, route);
    return below(keyOfAccess(parent), route).map((rest) => ({ node: parent, route: rest }));
  }
  if (!ts.isCallExpression(parent) || parent.expression === node) return [];
  const callee = parent.expression.getText();
  if (/^(structuredClone|Array\.from|Promise\.resolve|Object\.(freeze|assign))$/.test(callee))
    return [{ node: parent, route }];
  if (callee === "Object.values" || callee === "Object.entries") {
    const values = below(ANY_KEY, route).map((rest) => (callee.endsWith("values") ? rest : within(ANY_KEY, rest)));
    return values.map((rest) => ({ node: parent, route: within(ANY_KEY, rest) }));
  }
  return carriersOfContainer({ node, route });
}

/** The `all` of `all.push(value)` and of `all.set(key, value)`. */
export function carriersOfContainer({ node, route }: Carrier): Carrier[] {
  const { expression: callee } = node.parent as ts.CallExpression;
  const isStored = ts.isPropertyAccessExpression(callee) && STORES.test(callee.name.text);
  return isStored ? carriersOfPlace(callee.expression, within(ANY_KEY, route)) : [];
}

/** The reads of a variable, or of those that a pattern declares. */
export function carriersOfName(name: ts.Node, route: Route): Carrier[] {
  if (!ts.isObjectBindingPattern(name) && !ts.isArrayBindingPattern(name))
    return (variableOf(name)?.uses ?? []).flatMap(({ node, inType }) => (inType ? [] : { node, route }));
  return [...name.elements].flatMap(({ name: inner, propertyName, dotDotDotToken }) => {
    if (!inner) return [];
    const key = ts.isArrayBindingPattern(name) ? ANY_KEY : keyOf(propertyName ?? inner);
    return (dotDotDotToken ? [route] : below(key, route)).flatMap((rest) => carriersOfName(inner, rest));
  });
}

/** Each `this.name` in the class around a name. */
export function readsOfField(name: ts.Node): ts.Node[] {
  const reads: ts.Node[] = [];
  walk(ts.findAncestor(name, ts.isClassLikeDeclaration) ?? name, (node) => {
    if (isThisProperty(node) && node.name.text === name.getText()) reads.push(node);
  });
  return reads;
}

function carriersOfPlace(written: ts.Node, route: Route): Carrier[] {
  const place = unwrap(written);
  if (isThisProperty(place)) return readsOfField(place.name).map((node) => ({ node, route }));
  if (ts.isAccessExpression(place)) return carriersOfPlace(place.expression, within(keyOfAccess(place), route));
  return ts.isIdentifier(place) ? carriersOfName(place, route) : [];
}

function carriersOfMethod(method: ts.AccessExpression, route: Route): Carrier[] {
  const call = withWrappers(method).parent;
  if (!ts.isCallExpression(call)) return [];
  const name = keyOfAccess(method);
  const elements = below(ANY_KEY, route);
  const [callback] = call.arguments;
  const parameter = callback && ts.isFunctionLikeDeclaration(callback) ? callback.parameters[0]?.name : undefined;
  const given = name === "then" ? [route] : VISITS.test(name) ? elements : [];
  const results = GIVES_ELEMENT.test(name) ? elements : GIVES_LIST.test(name) && elements.length > 0 ? [route] : [];
  return [
    ...given.flatMap((each) => (parameter ? carriersOfName(parameter, each) : [])),
    ...results.map((each) => ({ node: call, route: each })),
  ];
}

export function within(key: string, route: Route): Route {
  return route && route.length < MAX_ROUTE ? [key, ...route] : undefined;
}

/** The route from the part under a key. None where the object is not in that part. */
function below(key: string, route: Route): Route[] {
  if (!route) return [undefined];
  const [first, ...rest] = route;
  return first !== undefined && (first === key || first === ANY_KEY || key === ANY_KEY) ? [rest] : [];
}

function keyOf(name: ts.Node): string {
  return ts.isMemberName(name) || isQuoted(name) ? name.text : ANY_KEY;
}

function keyOfAccess(access: ts.AccessExpression): string {
  if (ts.isPropertyAccessExpression(access)) return access.name.text;
  return isQuoted(access.argumentExpression) ? access.argumentExpression.text : ANY_KEY;
}
