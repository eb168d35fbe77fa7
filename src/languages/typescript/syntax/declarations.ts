import * as ts from "typescript/ast";
import type { Declaration } from "../../../model/declaration.js";
import { childrenOf, hasModifier, nameChildOf, nodeAt } from "./nodes.js";

/**
 * The node that an outline's declaration stands for. For `exports.a = …` that is the assignment, and for overloads the
 * last of them, which is the implementation where there is one.
 */
export function declaringNodeOf(
  sourceFile: ts.SourceFile,
  { nameSpan, span }: Pick<Declaration, "nameSpan" | "span">,
): ts.Node {
  const node = nodeAt(sourceFile, nameSpan.start);
  const isName = nameChildOf(node.parent) === node || ts.isModifier(node);
  const named = isName ? node.parent : node;
  if (ts.isPropertyAccessExpression(named) && ts.isBinaryExpression(named.parent)) return named.parent;
  return childrenOf(named.parent).find(({ kind, end }) => kind === named.kind && end === span.end) ?? named;
}

/** The signatures without a body that lead up to a function, method or constructor. */
export function overloadsBefore(node: ts.Node): ts.Node[] {
  const isStatic = (each: ts.Node): boolean => hasModifier(each, ts.SyntaxKind.StaticKeyword);
  const isSignature = (each: ts.Node): boolean =>
    each.kind === node.kind &&
    ts.isFunctionLike(each) &&
    (each as { body?: ts.Node }).body === undefined &&
    nameChildOf(each)?.getText() === nameChildOf(node)?.getText() &&
    isStatic(each) === isStatic(node);
  const siblings = childrenOf(node.parent);
  const before = siblings.slice(0, siblings.indexOf(node));
  return before.slice(before.findLastIndex((each) => !isSignature(each)) + 1);
}
