// What code does with an object that goes by the names of its members, and spells none of them.

import * as ts from "typescript/ast";
import { functionReturning, withWrappers } from "../../scopes/access.js";
import { isEnumerated } from "../../syntax/enumeration.js";
import { isQuoted, nameChildOf } from "../../syntax/nodes.js";

/**
 * `values` shows what the members hold and not their names. `print` shows nested data too, as JSON does. `fill` sets
 * members from another object, and `parse` takes an untyped value for one that has them. `payload` is the reverse: it
 * is passed in an option of no type, as the body of a request is. `recast` gives it a type again, and maybe another.
 * `double` puts it in the place of other code, in a test.
 */
export type LookupKind =
  "index" | "keys" | "values" | "print" | "fill" | "library" | "unknown" | "parse" | "payload" | "recast" | "double";

export interface Lookup {
  kind: LookupKind;
  /** The expression that gives the object. */
  node: ts.Node;
  /** For an index. */
  key?: ts.Node;
}

/** Text without which a file lists the keys of nothing. */
export const LISTS_KEYS = /\b(JSON\.stringify|Object\.(keys|entries|values|assign))\b|\bfor\s*\([^)]*\bin\b/;

const TAKES_KEY = /^Reflect\.(get|set|has)$|^Object\.(hasOwn|getOwnPropertyDescriptor)$|\.hasOwnProperty\.call$/;

/** Where the syntax around an expression shows a lookup. */
export function lookupAt(expression: ts.Node): Lookup | undefined {
  const node = withWrappers(expression);
  const { parent } = node;
  if (ts.isElementAccessExpression(parent) && parent.expression === node) {
    const key = parent.argumentExpression;
    return isQuoted(key) ? undefined : { kind: "index", node: expression, key };
  }
  const computed = computedKeyBeside(node);
  if (computed) return { kind: "index", node: expression, key: computed };
  const callee = ts.isCallExpression(parent) && parent.expression !== node ? parent.expression.getText() : "";
  const [first, key] = ts.isCallExpression(parent) ? parent.arguments : [];
  if (first === node && callee === "Object.assign") return { kind: "fill", node: expression };
  if (first === node && key && !isQuoted(key) && TAKES_KEY.test(callee))
    return { kind: "index", node: expression, key };
  if (isResultOfToJson(node)) return { kind: "print", node: expression };
  // Its traps are told each key.
  if (isProxy(expression)) return { kind: "unknown", node: expression };
  if (callee === "Object.getPrototypeOf" && isEnumerated(parent)) return { kind: "keys", node: parent };
  if (!isEnumerated(node)) return undefined;
  const kind = callee === "Object.values" ? "values" : /^(JSON|console)\./.test(callee) ? "print" : "keys";
  return { kind, node: expression };
}

function isResultOfToJson(node: ts.Node): boolean {
  const owner = functionReturning(node);
  return owner !== undefined && (nameChildOf(owner) ?? nameChildOf(owner.parent))?.getText() === "toJSON";
}

function isProxy(node: ts.Node): node is ts.NewExpression {
  return ts.isNewExpression(node) && node.expression.getText() === "Proxy";
}

/** The `key` of `key in object` and of `const { [key]: value } = object`. */
function computedKeyBeside(object: ts.Node): ts.Node | undefined {
  const { parent } = object;
  if (ts.isBinaryExpression(parent)) {
    const isTest = parent.operatorToken.kind === ts.SyntaxKind.InKeyword && parent.right === object;
    return isTest && !isQuoted(parent.left) && !ts.isPrivateIdentifier(parent.left) ? parent.left : undefined;
  }
  if (!ts.isVariableDeclaration(parent) || !ts.isObjectBindingPattern(parent.name)) return undefined;
  const keys = parent.name.elements.flatMap(({ propertyName }) => propertyName ?? []);
  return keys.find(ts.isComputedPropertyName)?.expression;
}

/** `Object.keys` calls nothing. An index by one of those keys is a lookup of its own. */
export function givesOnlyKeys({ kind, node }: Lookup): boolean {
  const { parent } = withWrappers(node);
  return kind === "keys" && ts.isCallExpression(parent) && parent.expression.getText() === "Object.keys";
}

/** Whether a lookup also goes into the objects that its object holds. */
export function showsNestedData({ kind }: Lookup): boolean {
  return kind === "print" || kind === "library" || kind === "payload";
}

export function isArgument(node: ts.Node): boolean {
  const { parent } = node;
  return (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression !== node;
}
