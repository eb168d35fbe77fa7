import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { isDeclarationFile } from "../file-types.js";
import { walk } from "../syntax/nodes.js";
import { accessOf, isCallee } from "./access.js";

const MAX_FUNCTIONS = 30;
const CHANGES_CONTENTS = /^(?:push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|add|set|delete|clear)$/;

/** Visits some code, and the bodies of the workspace's functions that it calls, however indirectly. */
export function walkReached(
  code: ts.Node,
  checker: Checker,
  visit: (node: ts.Node, body: ts.Node) => unknown,
): ts.Node[] {
  const reached = new Set([code]);
  for (const body of reached) {
    walk(body, (node) => {
      if (visit(node, body) === false) return false;
      if (!ts.isCallOrNewExpression(node) || reached.size > MAX_FUNCTIONS) return true;
      const handle = checker.getResolvedSignature(node).declaration;
      const callee = handle && !isDeclarationFile(handle.path) ? (handle.resolve() as ts.Node | undefined) : undefined;
      if (callee && ts.isFunctionLikeDeclaration(callee) && callee.body) reached.add(callee.body);
      return true;
    });
  }
  return [...reached];
}

/** Whether a node is the `a.b` of an assignment, or of a call such as `a.push()`, which changes `a`. */
export function changesObject(node: ts.Node): node is ts.PropertyAccessExpression | ts.ElementAccessExpression {
  if (!ts.isAccessExpression(node)) return false;
  return isCallee(node)
    ? ts.isPropertyAccessExpression(node) && CHANGES_CONTENTS.test(node.name.text)
    : accessOf(node).writes;
}
