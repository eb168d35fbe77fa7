import * as ts from "typescript/ast";
import { nounFor } from "../../../../model/declaration.js";
import type { FileSymbol } from "../../../../model/file-symbols.js";
import { MortiseError } from "../../../../workspace/errors.js";
import { mayBeBuiltIn } from "../../semantics/effects/built-ins.js";
import { declaringNodeOf, overloadsBefore } from "../../syntax/declarations.js";
import { nameChildOf, unwrap } from "../../syntax/nodes.js";

/** A function, and the syntax around it that names it. */
export interface FunctionSite {
  path: string;
  name: string;
  /** What has the parameters and the body. */
  value: ts.FunctionLikeDeclaration | ts.MethodSignatureDeclaration;
  /** What has the name: the function itself, or the variable, property or assignment that holds it. */
  holder: ts.Node;
  /** The statement or member that the holder fills, or else the holder. */
  outer: ts.Node;
  /** The signatures before an implementation. */
  overloads: ts.Node[];
}

export function functionSiteOf(sourceFile: ts.SourceFile, symbol: FileSymbol): FunctionSite {
  const named = declaringNodeOf(sourceFile, symbol);
  const holder = ts.isFunctionExpression(named) && heldValueOf(named.parent) === named ? named.parent : named;
  const held = heldValueOf(holder);
  const value = held ? (wrappedBy(held) ?? held) : holder;
  if (!ts.isFunctionLikeDeclaration(value) && !ts.isMethodSignatureDeclaration(value)) {
    const members = symbol.children.filter(({ kind }) => ["Method", "Constructor"].includes(kind));
    const remedy = members[0]
      ? `Name one of its members, such as ${members[0].qualifiedName}.`
      : "Change it with text_edit_plan.";
    throw new MortiseError(
      "E_SYMBOL_NOT_METHOD",
      `The ${nounFor(symbol)} ${symbol.qualifiedName} is not a function or method. ${remedy}`,
      { nodeId: symbol.nodeId, kind: symbol.kind },
    );
  }
  return {
    path: symbol.path,
    name: symbol.name,
    value,
    holder,
    outer: outerOf(holder),
    overloads: overloadsBefore(holder),
  };
}

/** The one function in `memo(() => …)` or `memo(forwardRef(function …))`. `items.map(…)` wraps nothing. */
export function wrappedBy(call: ts.Node): ts.Node | undefined {
  if (!ts.isCallExpression(call)) return undefined;
  if (mayBeBuiltIn(nameChildOf(call.expression)?.getText() ?? "", ({ calls }) => calls)) return undefined;
  const [only, ...others] = call.arguments
    .map(unwrap)
    .flatMap((each) => (ts.isArrowFunction(each) || ts.isFunctionExpression(each) ? each : (wrappedBy(each) ?? [])));
  return others.length === 0 ? only : undefined;
}

/** The value of a variable, a property, an assignment or a default export. */
export function heldValueOf(node: ts.Node): ts.Node | undefined {
  if (ts.isBinaryExpression(node)) return unwrap(node.right);
  if (ts.isExportAssignment(node)) return unwrap(node.expression);
  const isHolder = ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node);
  return isHolder && node.initializer ? unwrap(node.initializer) : undefined;
}

function outerOf(holder: ts.Node): ts.Node {
  const { parent } = holder;
  if (ts.isBinaryExpression(holder) && ts.isExpressionStatement(parent)) return parent;
  const isAlone = ts.isVariableDeclarationList(parent) && parent.declarations.length === 1;
  return isAlone && ts.isVariableStatement(parent.parent) ? parent.parent : holder;
}
