import * as ts from "typescript/ast";
import { accessOf, isCallee, withWrappers } from "../../scopes/access.js";
import { isInside } from "../../scopes/nesting.js";
import { useOf, variableOf } from "../../scopes/variables.js";
import { nameChildOf, walk } from "../../syntax/nodes.js";
import { builtInSpelledBy, mayBeBuiltIn } from "./built-ins.js";

/** Methods that are called for their effect, going by their names, since their code is often a dependency's. */
const ACTING_METHOD =
  /^(next|on|once|emit|dispatch\w*|add\w*Listener|subscribe|register\w*|use|define|listen|setItem|append\w*)$/;

/** The functions and classes that a call is known to reach. */
export type Callees = (call: ts.CallExpression | ts.NewExpression) => readonly ts.Node[];

/**
 * Whether the code around a name, or `this`, changes the object in it: by assigning to it, by calling a method or
 * closure of it that keeps state, or by handing it to a function that does one of these.
 */
export function isMutated(root: ts.Node, calleesOf: Callees, seen = new Set<ts.Node>()): boolean {
  if (seen.has(root)) return false;
  seen.add(root);
  const isChanged = (name: ts.Node): boolean => isMutated(name, calleesOf, seen);
  let node = withWrappers(root);
  while (ts.isAccessExpression(node.parent) && node.parent.expression === node) {
    const isActing = isCallee(node.parent) && ACTING_METHOD.test(nameChildOf(node.parent)?.getText() ?? "");
    if (isActing || changesObject(node.parent)) return true;
    node = withWrappers(node.parent);
  }
  const call = node.parent;
  if (!ts.isCallOrNewExpression(call)) return false;
  if (call.expression === node) {
    if (ts.isIdentifier(node) && !variableOf(node)) return builtInSpelledBy(node)?.acts === true;
    return isCallee(node) && calleesOf(call).some((callee) => keepsState(callee, isChanged));
  }
  const index = call.arguments?.indexOf(node as ts.Expression) ?? -1;
  if (index === 0 && builtInSpelledBy(call.expression)?.writesArgument) return true;
  return calleesOf(call).some((callee) => {
    const receiver = ts.isClassLikeDeclaration(callee) ? callee.members.find(ts.isConstructorDeclaration) : callee;
    const name = receiver && ts.isFunctionLikeDeclaration(receiver) ? receiver.parameters[index]?.name : undefined;
    return name !== undefined && (variableOf(name)?.uses ?? []).some((use) => isChanged(use.node));
  });
}

/** Whether a node is the `a.b` of an assignment, or of a call such as `a.push()`, which may change `a`. */
export function changesObject(node: ts.Node): node is ts.PropertyAccessExpression | ts.ElementAccessExpression {
  if (!ts.isAccessExpression(node)) return false;
  if (!isCallee(node)) return accessOf(node).writes;
  return ts.isPropertyAccessExpression(node) && mayBeBuiltIn(node.name.text, ({ writes }) => writes);
}

/** Whether a function changes its `this`, or a local of the function that made it. */
function keepsState(callee: ts.Node, isChanged: (name: ts.Node) => boolean): boolean {
  if (!ts.isFunctionLikeDeclaration(callee)) return false;
  let found = false;
  walk(callee, (node) => {
    const variable = ts.isIdentifier(node) ? useOf(node)?.variable : undefined;
    const isClosedOver = variable && !ts.isSourceFile(variable.scope) && !isInside(variable.scope, callee);
    if (isClosedOver || node.kind === ts.SyntaxKind.ThisKeyword) found ||= accessOf(node).writes || isChanged(node);
    const hasOwnThis = ts.isClassLikeDeclaration(node) || (ts.isFunctionLike(node) && !ts.isArrowFunction(node));
    return !found && (node === callee || !hasOwnThis);
  });
  return found;
}
