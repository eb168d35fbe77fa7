import * as ts from "typescript/ast";
import { type Checker, type Type, TypeFlags } from "typescript/sync";
import type { Pieces } from "../../../indentation.js";
import type { Context } from "../../../language.js";
import { needsBracketsAsOperand } from "../../behaviour/precedence.js";
import { isInside } from "../../behaviour/scopes.js";
import type { OpenFile } from "../../compiler/view.js";
import { isJavaScript } from "../../file-types.js";
import { spanOf, walk } from "../../syntax/nodes.js";
import { type Rewrite, withoutBrackets } from "./rewrite.js";
import { TypeWriter, type WrittenType } from "./type-writer.js";

/** A way to give a declared value the type that it took from its old place. */
export type Typing = "inferred" | "parameters" | "const" | WrittenType;

interface NewVariable {
  name: string;
  expression: ts.Node;
  typing: Typing;
  indent: string;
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
  if (isJavaScript(file.path)) return ["inferred", ...annotations];
  const isLiteral = ts.isObjectLiteralExpression(value) || ts.isArrayLiteralExpression(value);
  // Left alone these would compile, but as `any` or `unknown`.
  if (untypedParametersOf(value).length > 0) return ["parameters", ...annotations, "inferred"];
  if (isOpenContainer(value)) return [...annotations.filter(({ text }) => text !== "never[]"), "inferred"];
  return ["inferred", ...annotations, ...(isLiteral ? (["const", "parameters"] as const) : [])];
}

/** What the place asks for, unless that says nothing. */
export function contextualTypeOf(checker: Checker, expression: ts.Node): Type | undefined {
  const type = checker.getContextualType(expression as ts.Expression);
  return type && !(type.flags & (TypeFlags.Any | TypeFlags.Unknown)) ? type : undefined;
}

/** `const name = expression`, written for a line at `indent`. It takes the expression out of the rewrite. */
export function declarationOf(
  context: Context,
  rewrite: Rewrite,
  { name, expression, typing, indent, isInList }: NewVariable,
): Pieces {
  const value = withoutBrackets(expression);
  if (typing === "parameters") annotateParameters(context, rewrite, value);
  const text = valueText(rewrite, value, indent);
  const type = typeof typing === "string" ? undefined : rewrite.use(typing);
  const isScript = isJavaScript(rewrite.file.path);
  return [
    type && isScript ? `/** @type {${type}} */\n${indent}` : "",
    `${isInList ? "" : "const "}${name}${type && !isScript ? `: ${type}` : ""} = `,
    ...text,
    typing === "const" ? " as const" : "",
  ];
}

/** An expression as it must be written after `=` or `return`. */
export function valueText(rewrite: Rewrite, value: ts.Node, indent: string): Pieces {
  // In an attribute, a backslash is itself and a line break is allowed.
  if (ts.isStringLiteral(value) && ts.isJsxAttribute(value.parent) && /[\\\r\n]/.test(value.getText()))
    return [JSON.stringify(value.getText().slice(1, -1))];
  const isMarkup = ts.isJsxElement(value) || ts.isJsxFragment(value) || ts.isJsxSelfClosingElement(value);
  if (isMarkup && /[\r\n]/.test(value.getText())) {
    const inner = indent + rewrite.style.indentUnit;
    return [`(\n${inner}`, ...rewrite.take(spanOf(value), inner), `\n${indent})`];
  }
  const start = ts.isParenthesizedExpression(value) ? value.getStart(undefined, true) : value.getStart();
  const text = rewrite.take({ start, end: value.end }, indent + hangingIndent(rewrite, value));
  return needsBracketsAsOperand(value, "argument") ? ["(", ...text, ")"] : text;
}

/** Operands that were aligned under the first, on a line of its own, must now hang below the statement. */
function hangingIndent({ style }: Rewrite, value: ts.Node): string {
  const isChain = ts.isBinaryExpression(value);
  const { text } = value.getSourceFile();
  const startsOwnLine = /[\r\n][ \t]*$/.test(text.slice(value.pos, value.getStart()));
  return isChain && startsOwnLine ? style.indentUnit : "";
}

function isOpenContainer(value: ts.Node): boolean {
  if (ts.isArrayLiteralExpression(value)) return value.elements.length === 0;
  const isBare = ts.isNewExpression(value) && !value.typeArguments && !value.arguments?.length;
  return isBare && /^(?:Weak)?(?:Map|Set)$/.test(value.expression.getText());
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

function annotateParameters(context: Context, rewrite: Rewrite, value: ts.Node): void {
  const { file } = rewrite;
  const writer = new TypeWriter(context, file, value);
  for (const parameter of untypedParametersOf(value)) {
    const written = writer.write(file.project.checker.getTypeAtLocation(parameter));
    const isBare = file.sourceFile.text.startsWith("=>", ts.skipTrivia(file.sourceFile.text, parameter.end));
    if (written)
      rewrite.surround(spanOf(parameter), isBare ? "(" : "", `: ${rewrite.use(written)}${isBare ? ")" : ""}`);
  }
}
