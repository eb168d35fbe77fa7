import * as ts from "typescript/ast";
import { nameChildOf, walk } from "../syntax/nodes.js";

/** One node, or several that run one after another. */
export type Code = ts.Node | readonly ts.Node[];

export function nodesOf(code: Code): readonly ts.Node[] {
  return "kind" in code ? [code] : code;
}

/** Like `walk`, over each node of the code. */
export function walkCode(code: Code, visit: (node: ts.Node) => unknown): void {
  for (const node of nodesOf(code)) walk(node, visit);
}

/** Whether a node is part of the code, or is the code. */
export function isInside(node: ts.Node, code: Code): boolean {
  return nodesOf(code).some(
    (outer) => outer.pos <= node.pos && node.end <= outer.end && outer.getSourceFile() === node.getSourceFile(),
  );
}

/** Whether the code below a node runs as a unit of its own, with its own `return`, `await` and `var`. */
export function isFunctionBoundary(node: ts.Node): boolean {
  return (
    ts.isFunctionLikeDeclaration(node) ||
    ts.isPropertyDeclaration(node) ||
    ts.isClassStaticBlockDeclaration(node) ||
    ts.isModuleBlock(node) ||
    ts.isSourceFile(node)
  );
}

/** The function, field, static block, namespace body or file whose run evaluates a node. */
export function functionOf(node: ts.Node): ts.Node {
  let child = node;
  for (; child.parent; child = child.parent) {
    if (isFunctionBoundary(child.parent) && !isEvaluatedOutside(child)) return child.parent;
  }
  return child;
}

/** A member's computed name and its decorators run with the class, and see none of the member's own names. */
export function isEvaluatedOutside(child: ts.Node): boolean {
  return ts.isDecorator(child) || (ts.isComputedPropertyName(child) && nameChildOf(child.parent) === child);
}

export type StatementList = ts.Block | ts.SourceFile | ts.ModuleBlock | ts.CaseClause | ts.DefaultClause;

export function isStatementList(node: ts.Node): node is StatementList {
  return ts.isBlock(node) || ts.isSourceFile(node) || ts.isModuleBlock(node) || ts.isCaseOrDefaultClause(node);
}

/** Whether a node is, or stands in, something that only the type checker reads. */
export function isInType(node: ts.Node): boolean {
  return ts.findAncestor(node, (each) => isTypeOnly(each) || (ts.isBlock(each) && "quit")) !== undefined;
}

/** Whether nothing is left of a node when the program runs. */
export function isTypeOnly(node: ts.Node): boolean {
  if (ts.isExpressionWithTypeArguments(node) || ts.isExpression(node)) return false;
  if (ts.isHeritageClause(node)) return node.token === ts.SyntaxKind.ImplementsKeyword;
  return (
    ts.isTypeNode(node) ||
    ts.isTypeParameterDeclaration(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isTypeAliasDeclaration(node)
  );
}
