import * as ts from "typescript/ast";
import { type Checker, type Type, TypeFlags } from "typescript/sync";
import { findWord } from "../../../../workspace/mentions.js";
import type { Context } from "../../../api/language.js";
import type { Pieces } from "../../../shared/text/indentation.js";
import { startsLine } from "../../../shared/text/indentation.js";
import type { OpenFile } from "../../compiler/view.js";
import { asOperand, code, withoutBrackets } from "../../rewrite/values.js";
import { isInside } from "../../scopes/nesting.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { walk } from "../../syntax/nodes.js";
import type { ExtractRewriter } from "./extract-rewriter.js";
import { jsxStringText } from "./jsx-strings.js";
import { TypeWriter, type WrittenType } from "./type-writer.js";

/** A way to give a declared value the type that it took from its old place. */
export type Typing = "inferred" | "parameters" | "const" | WrittenType;

interface NewVariable {
  name: string;
  expression: ts.Node;
  typing: Typing;
  /** It joins other declarators, and so needs no keyword. */
  isInList?: boolean;
}

/** The ways to type `const name = expression` in `scope`, best first. */
export function typingsFor(context: Context, file: OpenFile, expression: ts.Node, scope: ts.Node): Typing[] {
  const { checker } = file.project;
  const writer = new TypeWriter(context, file, expression);
  const value = withoutBrackets(expression);
  const types = [contextualTypeOf(checker, expression), checker.getTypeAtLocation(expression)];
  const annotations = [...new Set(types)]
    .flatMap((type) => (type && writer.write(type)) ?? [])
    .filter(({ names }) => names.every((name) => isInside(scope, name.scope)));
  if (isJavaScript(file.sourceFile.fileName)) return ["inferred", ...annotations];
  const isLiteral = ts.isObjectLiteralExpression(value) || ts.isArrayLiteralExpression(value);
  // Left alone these would compile, but as `any` or `unknown`.
  if (untypedParametersOf(value).length > 0) return ["parameters", ...annotations, "inferred"];
  if (isOpenContainer(value) || infersFromPlace(checker, value))
    return [...annotations.filter(({ text }) => text !== "never[]"), "inferred"];
  return ["inferred", ...annotations, ...(isLiteral ? (["const", "parameters"] as const) : [])];
}

/** What the place asks for, unless that says nothing. */
export function contextualTypeOf(checker: Checker, expression: ts.Node): Type | undefined {
  const type = checker.getContextualType(expression as ts.Expression);
  return type && !(type.flags & (TypeFlags.Any | TypeFlags.Unknown)) ? type : undefined;
}

/** `const name = expression`. */
export function declarationOf(rewriter: ExtractRewriter, { name, expression, typing, isInList }: NewVariable): Pieces {
  const value = withoutBrackets(expression);
  if (typing === "parameters") annotateParameters(rewriter, value);
  const text = valueText(rewriter, value);
  const type = typeof typing === "string" ? undefined : rewriter.use(typing);
  const isScript = isJavaScript(rewriter.file.sourceFile.fileName);
  return [
    type && isScript ? `/** @type {${type}} */\n` : "",
    `${isInList ? "" : "const "}${name}${type && !isScript ? `: ${type}` : ""} = `,
    ...text,
    typing === "const" ? " as const" : "",
  ];
}

/** An expression as it must be written after `=` or `return`. */
export function valueText(rewriter: ExtractRewriter, value: ts.Node): Pieces {
  const attribute = jsxStringText(rewriter.context, value);
  if (attribute !== undefined) return [attribute];
  const isMarkup = ts.isJsxElement(value) || ts.isJsxFragment(value) || ts.isJsxSelfClosingElement(value);
  const own = rewriter.valueAt(value);
  if (isMarkup && /[\r\n]/.test(value.getText()))
    return code`(\n${rewriter.style.indentUnit}${rewriter.indented(own.text, value)}\n)`;
  return asOperand(hangs(value) ? { ...own, text: rewriter.indented(own.text, value) } : own, "argument");
}

/** Operands that were aligned under the first, on a line of its own, must now hang below the statement. */
function hangs(value: ts.Node): boolean {
  return ts.isBinaryExpression(value) && startsLine(value.getSourceFile().text, value.getStart());
}

function isOpenContainer(value: ts.Node): boolean {
  if (ts.isArrayLiteralExpression(value)) return value.elements.length === 0;
  const isBare = ts.isNewExpression(value) && !value.typeArguments && !value.arguments?.length;
  return isBare && /^(?:Weak)?(?:Map|Set)$/.test(value.expression.getText());
}

/** Whether it calls something generic with a type parameter that no parameter mentions, and the place filled in. */
function infersFromPlace(checker: Checker, value: ts.Node): boolean {
  if (!ts.isCallExpression(value) || value.typeArguments || !contextualTypeOf(checker, value)) return false;
  const declaration = checker.getResolvedSignature(value).declaration?.resolve() as ts.Node | undefined;
  if (!declaration || !ts.isFunctionLike(declaration)) return false;
  const written = [...declaration.parameters].map((parameter) => parameter.getText()).join();
  return [...(declaration.typeParameters ?? [])]
    .filter(ts.isTypeParameterDeclaration)
    .some(({ name }) => findWord(written, name.text).length === 0);
}

/** Those of the value itself, or of the functions that it is made of, which only its place gives a type. */
function untypedParametersOf(value: ts.Node): ts.ParameterDeclaration[] {
  const parameters: ts.ParameterDeclaration[] = [];
  walk(value, (node) => {
    if (ts.isFunctionLikeDeclaration(node))
      parameters.push(...node.parameters.filter(({ type, initializer }) => !type && !initializer));
    return (
      ts.isObjectLiteralExpression(node) ||
      ts.isPropertyAssignment(node) ||
      ts.isArrayLiteralExpression(node) ||
      ts.isParenthesizedExpression(node)
    );
  });
  return parameters;
}

function annotateParameters(rewriter: ExtractRewriter, value: ts.Node): void {
  const { context, file } = rewriter;
  const writer = new TypeWriter(context, file, value);
  for (const parameter of untypedParametersOf(value)) {
    const written = writer.write(file.project.checker.getTypeAtLocation(parameter));
    const isBare = file.sourceFile.text.startsWith("=>", ts.skipTrivia(file.sourceFile.text, parameter.end));
    if (written) rewriter.surround(parameter, isBare ? "(" : "", `: ${rewriter.use(written)}${isBare ? ")" : ""}`);
  }
}
