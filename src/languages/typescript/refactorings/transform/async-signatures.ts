import * as ts from "typescript/ast";
import type { Type } from "typescript/sync";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt } from "../../compiler/compiler.js";
import type { Rewriter } from "../../rewrite/rewriter.js";
import { code, withBrackets } from "../../rewrite/values.js";
import { childrenOf, hasModifier, nameChildOf } from "../../syntax/nodes.js";

export function isAsync(node: ts.Node): boolean {
  return hasModifier(node, ts.SyntaxKind.AsyncKeyword);
}

/** The name by which a function is called: its own, or that of the variable or property that holds it. */
export function callingNameOf(signature: ts.Node): ts.Node | undefined {
  const isValue =
    ts.isArrowFunction(signature) || ts.isFunctionExpression(signature) || ts.isFunctionTypeNode(signature);
  if (!isValue) return nameChildOf(signature);
  const { parent } = withBrackets(signature);
  if (ts.isBinaryExpression(parent)) return ts.isPropertyAccessExpression(parent.left) ? parent.left.name : undefined;
  const isHolder =
    ts.isVariableOrPropertyDeclaration(parent) ||
    ts.isPropertyAssignment(parent) ||
    ts.isPropertySignatureDeclaration(parent);
  return isHolder ? parent.name : undefined;
}

export function nameOf(signature: ts.Node): string {
  return (
    callingNameOf(signature)?.getText() ?? (ts.isConstructorDeclaration(signature) ? "the constructor" : "the function")
  );
}

/** The alternatives of what a function returns. */
export function resultTypesOf(context: DraftContext, signature: ts.Node): readonly Type[] {
  const type = checkerAt(context, signature).getSignatureFromDeclaration(signature).getReturnType();
  return type.isUnionType() ? type.getTypes() : [type];
}

export function isPromiseType(type: Type): boolean {
  return /^Promise(?:Like)?$/.test(type.getSymbol()?.name ?? "");
}

export function givesPromise(context: DraftContext, signature: ts.Node): boolean {
  return resultTypesOf(context, signature).some(isPromiseType);
}

export function markAsync(rewriter: Rewriter, signature: ts.Node): void {
  const file = signature.getSourceFile();
  const modifiers = childrenOf(signature).filter((each) => ts.isDecorator(each) || ts.isModifier(each));
  const start = ts.skipTrivia(file.text, modifiers.at(-1)?.end ?? signature.getStart());
  const first = { file, start, end: start + 1 };
  rewriter.replace(first, code`async ${rewriter.textOf(first)}`);
}

/** Makes the declared result, in an annotation or a `@returns` tag, a `Promise` of what it was. */
export function promiseResult(rewriter: Rewriter, signature: ts.SignatureDeclaration): void {
  const { type } = signature;
  if (!type) return;
  const file = signature.getSourceFile();
  const span = { file, start: ts.skipTrivia(file.text, type.pos), end: type.end };
  const written = file.text.slice(span.start, span.end);
  const parts =
    ts.isUnionTypeNode(type) && /\bPromise(?:Like)?</.test(written)
      ? type.types.map((each) => each.getText())
      : [written];
  const settled = [...new Set(parts.map((part) => /^Promise(?:Like)?<(.*)>$/s.exec(part)?.[1] ?? part))].join(" | ");
  const promised = `Promise<${settled}>`;
  if (promised !== written)
    rewriter.replace(span, settled === written ? code`Promise<${rewriter.textOf(span)}>` : promised);
}

/** The `ReturnType<typeof f>` around a use of `f`, unless that is `Awaited` already. */
export function returnTypeAround(use: ts.Node): ts.Node | undefined {
  const isNamed = (node: ts.Node, name: string): boolean =>
    ts.isTypeReferenceNode(node) && node.typeName.getText() === name;
  const query = use.parent.parent;
  return ts.isTypeQueryNode(use.parent) && isNamed(query, "ReturnType") && !isNamed(query.parent, "Awaited")
    ? query
    : undefined;
}
