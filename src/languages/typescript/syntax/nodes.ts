import * as ts from "typescript/ast";
import { partitionPoint } from "../../../workspace/sorted.js";
import type { Span } from "../../../workspace/text-file.js";

/** A node that spells a name: an identifier, or a string where a name can be quoted. */
export type NameNode = ts.Identifier | ts.PrivateIdentifier | ts.StringLiteral | ts.NoSubstitutionTemplateLiteral;

export function isNameNode(node: ts.Node): node is NameNode {
  return ts.isIdentifier(node) || ts.isPrivateIdentifier(node) || isQuoted(node);
}

export function isQuoted(node: ts.Node): node is ts.StringLiteral | ts.NoSubstitutionTemplateLiteral {
  return node.kind === ts.SyntaxKind.StringLiteral || node.kind === ts.SyntaxKind.NoSubstitutionTemplateLiteral;
}

/** Without leading comments. */
export function spanOf(node: ts.Node): Span {
  return { start: node.getStart(), end: node.end };
}

/** Without quotes. */
export function nameSpanOf(node: ts.Node): Span {
  const inset = isQuoted(node) ? 1 : 0;
  return { start: node.getStart() + inset, end: node.end - inset };
}

/** The `name` child, which a few dozen kinds of node have. */
export function nameChildOf(node: ts.Node): ts.Node | undefined {
  return (node as { name?: ts.Node }).name;
}

/** In JavaScript the parser turns JSDoc types into nodes of the tree, out of source order. */
export function isReparsed(node: ts.Node): boolean {
  return (node.flags & ts.NodeFlags.Reparsed) !== 0;
}

/** The children that are really written there, in source order. */
export function childrenOf(node: ts.Node): ts.Node[] {
  const children: ts.Node[] = [];
  node.forEachChild((child) => {
    if (!isReparsed(child)) children.push(child);
  });
  return children;
}

/** Visits a node and all below it, in source order. Return false to skip a node's children. */
export function walk(root: ts.Node, visit: (node: ts.Node) => unknown): void {
  // A stack of its own, since a long chain of `+` is a tree too deep for the call stack.
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) === false) continue;
    const children = childrenOf(node);
    for (let index = children.length - 1; index >= 0; index--) pending.push(children[index] as ts.Node);
  }
}

/** The compiler's lists can only be walked, so a long one is copied to be searched by halves. */
const LONG_LIST = 32;
const copies = new WeakMap<readonly ts.Node[], ts.Node[]>();

function writtenNodesOf(list: readonly ts.Node[]): ts.Node[] {
  const nodes = copies.get(list) ?? [...list].filter((node) => !isReparsed(node));
  copies.set(list, nodes);
  return nodes;
}

/** The innermost node around an offset, doc comments included. In other trivia it is the node that follows. */
export function nodeAt(sourceFile: ts.SourceFile, offset: number): ts.Node {
  const covers = (node: ts.Node): boolean => node.pos <= offset && offset < node.end && !isReparsed(node);
  const search = (list: readonly ts.Node[]): ts.Node | undefined => {
    if (list.length > LONG_LIST) {
      const nodes = writtenNodesOf(list);
      const found = nodes[partitionPoint(nodes, ({ end }) => end <= offset)];
      return found && covers(found) ? found : undefined;
    }
    for (const node of list) if (covers(node)) return node;
    return undefined;
  };
  let node: ts.Node = sourceFile;
  for (;;) {
    const inner: ts.Node | undefined =
      node.jsDoc?.find(covers) ?? node.forEachChild((child) => (covers(child) ? child : undefined), search);
    if (!inner) return node;
    node = inner;
  }
}

/** The name that covers an offset, or ends there. */
export function nameAt(sourceFile: ts.SourceFile, offset: number): NameNode | undefined {
  for (const probe of [offset, offset - 1]) {
    const node = nodeAt(sourceFile, probe);
    if (isNameNode(node) && node.getStart() <= probe) return node;
  }
  return undefined;
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return node.getModifiers()?.some((modifier) => modifier.kind === kind) ?? false;
}

/** Looks through brackets, `as`, `satisfies`, `<T>` and `!`. */
export function unwrap(expression: ts.Node): ts.Node {
  let node = expression;
  while (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node)
  ) {
    node = node.expression;
  }
  return node;
}

/** With a plain `=`. */
export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

/** The two sides of a statement of the form `a = b`. */
export function assignmentIn(statement: ts.Node | undefined): ts.BinaryExpression | undefined {
  const expression = statement && ts.isExpressionStatement(statement) ? statement.expression : undefined;
  return expression && isAssignment(expression) ? expression : undefined;
}

/** Whether an object or array literal is a destructuring target, and not a value. */
export function isAssignmentPattern(literal: ts.Node): boolean {
  const { parent } = literal;
  if (ts.isBinaryExpression(parent))
    return parent.left === literal && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  if (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) return parent.initializer === literal;
  if (ts.isArrayLiteralExpression(parent)) return isAssignmentPattern(parent);
  const isPart = ts.isPropertyAssignment(parent) || ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent);
  return isPart && isAssignmentPattern(parent.parent);
}

/** Whether an expression is CommonJS's `exports` or `module.exports`. */
export function isExportsObject(node: ts.Node): boolean {
  if (ts.isIdentifier(node)) return node.text === "exports";
  return (
    ts.isPropertyAccessExpression(node) &&
    node.name.text === "exports" &&
    ts.isIdentifier(node.expression) &&
    node.expression.text === "module"
  );
}

/** A constructor parameter with `private`, `readonly` or the like, which declares a property too. */
export function isParameterProperty(node: ts.Node): boolean {
  return ts.isParameterDeclaration(node) && ts.isParameterPropertyDeclaration(node, node.parent);
}

export function isInDocComment(node: ts.Node): boolean {
  return (node.flags & ts.NodeFlags.JSDoc) !== 0 || ts.isJSDoc(node);
}

/** Without brackets, but with any type assertions. */
export function bare(expression: ts.Node): ts.Node {
  return ts.isParenthesizedExpression(expression) ? bare(expression.expression) : expression;
}

/** Such as "use strict". */
export function isPrologue(statement: ts.Statement): boolean {
  return ts.isExpressionStatement(statement) && ts.isStringLiteral(statement.expression);
}

/** `this.name`. */
export function isThisProperty(node: ts.Node): node is ts.PropertyAccessExpression {
  return ts.isPropertyAccessExpression(node) && node.expression.kind === ts.SyntaxKind.ThisKeyword;
}
