import * as ts from "typescript/ast";
import type { Span } from "../../../../../workspace/text-file.js";
import { indentAt, type Pieces } from "../../../../indentation.js";
import { needsBracketsAsOperand } from "../../../behaviour/precedence.js";
import { isJavaScript } from "../../../file-types.js";
import { writtenEndOf } from "../../../syntax/comments.js";
import { hasModifier, spanOf } from "../../../syntax/nodes.js";
import { valueText } from "../annotations.js";
import { type Rewrite, withoutBrackets } from "../rewrite.js";
import type { WrittenType } from "../type-writer.js";
import { hasValue } from "./data-flow.js";
import { type Design, outcomesIn } from "./design.js";
import type { Outcome, Protocol } from "./outcomes.js";
import { isStatic } from "./placement.js";

/** The whole function, for a line at `indent`. It takes the code at `span` out of the rewrite. */
export function declarationText(design: Design, name: string, span: Span, indent: string, rewrite: Rewrite): Pieces {
  const { protocol, placement } = design;
  const { indentUnit, semicolon } = rewrite.style;
  const inner = indent + indentUnit;
  const body = protocol
    ? statementBody(design, protocol, span, inner, rewrite)
    : [expressionBody(design, inner, rewrite)];
  const lines = [...localDeclarations(design, rewrite), ...body].flatMap((line) => [`\n${inner}`, ...line]);
  const closing = placement.form === "arrow" ? `}${semicolon}` : "}";
  return [
    docComment(design, indent, rewrite),
    header(design, name, indent, rewrite),
    ...lines,
    `\n${indent}${closing}`,
  ];
}

function header(design: Design, name: string, indent: string, rewrite: Rewrite): string {
  const { facts, placement, receiver, typeParameters, result } = design;
  const { path, sourceFile } = rewrite.file;
  const isScript = isJavaScript(path);
  const typed = (text: string, type: WrittenType | undefined): string =>
    type && !isScript ? `${text}: ${rewrite.use(type)}` : text;
  const parameters = [
    ...(receiver?.type && !isScript ? [typed("this", receiver.type)] : []),
    ...design.parameters.map((each) => typed(each.name, each.type)),
  ];
  // In a .tsx file, `<T>` before an arrow's parameters would open an element.
  const comma = placement.form === "arrow" && path.endsWith("x") && typeParameters.length === 1 ? "," : "";
  const generics =
    typeParameters.length > 0 && !isScript ? `<${typeParameters.map(typeParameterText).join(", ")}${comma}>` : "";
  const [async, star] = [facts.isAsync ? "async " : "", facts.isGenerator ? "*" : ""];
  const start = {
    function: `${async}function${star} ${name}`,
    nested: `${async}function${star} ${name}`,
    method: `${isPrivate(placement.anchor, name, isScript) ? "private " : ""}${isStatic(placement.anchor) ? "static " : ""}${async}${star}${name}`,
    arrow: `const ${name} = ${async}`,
  }[placement.form];
  const end = `${typed(")", result)}${placement.form === "arrow" ? " =>" : ""} {`;
  const line = `${start}${generics}(${parameters.join(", ")}${end}`;
  if (indent.length + line.length <= lineWidthOf(sourceFile.text) || parameters.length === 0) return line;
  const list = parameters.map((each) => `\n${indent}${rewrite.style.indentUnit}${each}`).join(",");
  return `${start}${generics}(${list}${/,\s*\n\s*\)/.test(sourceFile.text) ? "," : ""}\n${indent}${end}`;
}

/** The type of an exported class expression cannot have private members. */
function isPrivate(member: ts.Node, name: string, isScript: boolean): boolean {
  return !isScript && !name.startsWith("#") && ts.isClassDeclaration(member.parent);
}

function typeParameterText(declaration: ts.TypeParameterDeclaration): string {
  const { name, constraint } = declaration;
  const modifier = hasModifier(declaration, ts.SyntaxKind.ConstKeyword) ? "const " : "";
  return `${modifier}${name.text}${constraint ? ` extends ${constraint.getText()}` : ""}`;
}

/** The longest line of code, within the widths that formatters use. */
function lineWidthOf(text: string): number {
  const longest = text
    .split("\n")
    .reduce((most, line) => (/^\s*(?:\/?\*|\/\/)/.test(line) ? most : Math.max(most, line.length)), 0);
  return Math.min(140, Math.max(100, longest));
}

/** JavaScript's place for types. */
function docComment({ parameters, receiver, result }: Design, indent: string, rewrite: Rewrite): string {
  if (!isJavaScript(rewrite.file.path)) return "";
  const tag = (name: string, type: WrittenType | undefined, rest = ""): string[] =>
    type ? [`@${name} {${rewrite.use(type)}}${rest}`] : [];
  const tags = [
    ...tag("this", receiver?.type),
    ...parameters.flatMap(({ name, type }) => tag("param", type, ` ${name}`)),
    ...tag("returns", result?.text === "void" ? undefined : result),
  ];
  return tags.length > 0 ? ["/**", ...tags.map((each) => ` * ${each}`), " */", ""].join(`\n${indent}`) : "";
}

function localDeclarations({ locals }: Design, rewrite: Rewrite): Pieces[] {
  return locals.map(({ name, type, initial }) => {
    const text = type && rewrite.use(type);
    const declaration = !text
      ? `let ${name}`
      : isJavaScript(rewrite.file.path)
        ? `/** @type {${text}} */ let ${name}`
        : `let ${name}: ${text}`;
    return [`${declaration}${initial ? ` = ${initial}` : ""}${rewrite.style.semicolon}`];
  });
}

function expressionBody({ facts, isBoxed }: Design, indent: string, rewrite: Rewrite): Pieces {
  const value = valueText(rewrite, withoutBrackets(facts.code.nodes[0]), indent);
  return ["return ", ...(isBoxed ? ["{ value: ", ...value, " }"] : value), rewrite.style.semicolon];
}

function statementBody(design: Design, protocol: Protocol, span: Span, indent: string, rewrite: Rewrite): Pieces[] {
  const { semicolon } = rewrite.style;
  const { text } = rewrite.file.sourceFile;
  const ending: Pieces[] = [];
  for (const outcome of outcomesIn(protocol)) {
    const [before, after] = answerFor(design, protocol, outcome, rewrite);
    const whole = `${before}${outcome.hasValue && after ? "undefined" : ""}${after}`;
    for (const exit of outcome.exits) {
      if (hasValue(exit)) {
        const [open, close] = after && needsBracketsAsOperand(exit.expression, "argument") ? ["(", ")"] : ["", ""];
        rewrite.surround(spanOf(exit.expression), before + open, close + after);
      } else {
        const end = writtenEndOf(exit);
        rewrite.replace(
          { start: exit.getStart(), end },
          `return${whole && ` ${whole}`}${text[end - 1] === ";" ? ";" : ""}`,
        );
      }
    }
    if (outcome.isAtEnd && whole) ending.push([`return ${whole}${semicolon}`]);
  }
  const [first] = design.facts.code.nodes;
  return [rewrite.take(span, indent, indentAt(text, first.getStart())), ...ending];
}

/** What the function returns for an outcome: the text before its value, if it has one, and the text after. */
function answerFor(design: Design, protocol: Protocol, outcome: Outcome, rewrite: Rewrite): [string, string] {
  const { keys, result } = design;
  const names = outcome.outputs.map(({ variable }) => variable.name);
  const boxed = (...fields: string[]): [string, string] =>
    outcome.hasValue
      ? [`{ ${[...fields, keys.value].join(", ")}: `, " }"]
      : [`{ ${[...fields, ...names].join(", ")} }`, ""];
  switch (protocol.form) {
    case "never":
      return ["", ""];
    case "single":
      return protocol.isBoxed ? boxed() : [names.join(""), ""];
    case "flag":
      return [String(outcome === protocol.other), ""];
    case "value-or-next":
      return [outcome === protocol.other ? "" : "undefined", ""];
    case "outputs-or-exit":
      return outcome === protocol.other ? ["undefined", ""] : boxed();
    case "tagged": {
      const { quote } = rewrite.style;
      const pin = result || isJavaScript(rewrite.file.path) ? "" : " as const";
      return boxed(`${keys.exit}: ${quote}${outcome.action}${quote}${pin}`);
    }
  }
}
