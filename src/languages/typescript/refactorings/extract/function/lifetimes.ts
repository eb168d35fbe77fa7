import * as ts from "typescript/ast";
import { type Checker, TypeFlags } from "typescript/sync";
import { withWrappers } from "../../../scopes/access.js";
import { functionOf } from "../../../scopes/nesting.js";
import { type Use, type Variable, variableOf } from "../../../scopes/variables.js";
import { builtInCalledBy, mayBeBuiltIn } from "../../../semantics/effects/built-ins.js";
import { givesValue } from "../../../semantics/flow/liveness.js";
import { hasModifier } from "../../../syntax/nodes.js";

/** Whether a use is in a function, below `top`, that may run after the statement that makes it. */
export function isInKeptClosure({ node, inType }: Use, top: ts.Node, checker: Checker): boolean {
  if (inType) return false;
  for (let closure = functionOf(node); closure !== top && closure.parent; closure = functionOf(closure)) {
    const value = withWrappers(closure);
    const call = value.parent;
    const isGenerator = "asteriskToken" in closure && closure.asteriskToken !== undefined;
    if (isGenerator || hasModifier(closure, ts.SyntaxKind.AsyncKeyword) || !ts.isCallExpression(call)) return true;
    const isCallback = call.arguments[0] === value && callsBackAtOnce(call, checker);
    if (call.expression !== value && !isCallback) return true;
  }
  return false;
}

/** Where nothing gives the receiver a type, the names that only eager methods have are taken at their word. */
function callsBackAtOnce(call: ts.CallExpression, checker: Checker): boolean {
  const callee = call.expression;
  const isEagerName =
    ts.isPropertyAccessExpression(callee) &&
    mayBeBuiltIn(
      callee.name.text,
      ({ callsBack, allocates, mayGiveOld, writes }) => callsBack && !writes && (!allocates || mayGiveOld),
    );
  if (isEagerName && checker.getTypeAtLocation(callee.expression).flags & TypeFlags.Any) return true;
  return builtInCalledBy(call, checker)?.callsBack === true;
}

/** Whether a variable may lack its first value when some code starts. The code may read it later, or not at all. */
export function mayNotExistAt({ kind, declarations, scope }: Variable, code: ts.Node): boolean {
  if (kind !== "let" && kind !== "const" && kind !== "class" && kind !== "var" && kind !== "parameter") return false;
  const isPart = (node: ts.Node): boolean =>
    ts.isIdentifier(node) || ts.isBindingElement(node) || ts.isBindingPattern(node);
  const declaration = ts.findAncestor(declarations[0], (node) => !isPart(node));
  if (!declaration) return false;
  if (declaration.end > code.getStart()) return kind !== "var" || functionOf(declaration) !== functionOf(code);
  const isCalledEarly = (node: ts.Node): boolean =>
    ts.isFunctionDeclaration(node) &&
    node.name !== undefined &&
    (variableOf(node.name)?.uses ?? []).some((use) => !use.inType && use.node.end < declaration.end);
  return ts.findAncestor(code, (node) => (node === scope ? "quit" : isCalledEarly(node))) !== undefined;
}

/** The names at which it gets a new value. A `var` can get one at each of its declarations. */
export function writesOf(variable: Variable): ts.Node[] {
  const { kind, declarations, uses } = variable;
  const declaring = kind === "var" ? declarations.filter((name) => givesValue(name, variable)) : [];
  return [...declaring, ...uses.filter(({ writes }) => writes).map(({ node }) => node)];
}
