// What comes to hold an object within its file, by the syntax alone. A function or a class holds what it makes.
//
//   function pages() { return [{ url }]; }       export default pages;

import * as ts from "typescript/ast";
import { functionReturning, withWrappers } from "../../scopes/access.js";
import { type Carrier, carriersAfter, carriersOfName } from "./carriers.js";

/** The calls that give back their argument, what it returns, or a function that does. */
const WRAPS = /(^|\.)(hoisted|fn|of|ref|reactive|computed|signal|writable|readable|\$state)$/;

/** The methods whose result holds what their callback returns. */
const COLLECTS = /\.(map|flatMap|reduce|then|from)$/;

/** The object itself comes first. Where only a part of a holder is read, that place does not count. */
export function holdersOf(object: ts.Node): ts.Node[] {
  const reached = new Map<ts.Node, Carrier>([[object, { node: object, route: [] }]]);
  for (const carrier of reached.values())
    for (const next of holdersAfter(carrier)) if (!reached.has(next.node)) reached.set(next.node, next);
  const isOnlyRead = ({ parent }: ts.Node): boolean =>
    ts.isAccessExpression(parent) || ts.isJsxExpression(parent) || ts.isJsxSpreadAttribute(parent);
  return [...reached.keys()].filter((node) => !isOnlyRead(withWrappers(node)));
}

function holdersAfter({ node, route }: Carrier): Carrier[] {
  if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node))
    return node.name ? carriersOfName(node.name, route) : [];
  if (ts.isMethodDeclaration(node) || ts.isGetAccessorDeclaration(node))
    return [{ node: node.parent, route: undefined }];
  const value = withWrappers(node);
  const { parent } = value;
  if (ts.isPropertyDeclaration(parent)) return [{ node: parent.parent, route: undefined }];
  const isCall = ts.isCallExpression(parent) || ts.isNewExpression(parent);
  if (isCall && (parent.expression === value || WRAPS.test(parent.expression.getText())))
    return [{ node: parent, route }];
  if (isCall && ts.isFunctionLike(node) && COLLECTS.test(parent.expression.getText()))
    return [{ node: parent, route: undefined }];
  const maker = functionReturning(value);
  return maker ? [{ node: maker, route }] : carriersAfter({ node, route });
}
