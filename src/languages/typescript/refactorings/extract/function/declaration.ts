import * as ts from "typescript/ast";
import type { NewText } from "../../../../../plan/change-set.js";
import type { Span } from "../../../../../workspace/text-file.js";
import type { Pieces } from "../../../../shared/text/indentation.js";
import { indentOf } from "../../../rewrite/indentation.js";
import { needsBracketsAsOperand } from "../../../rewrite/precedence.js";
import { withoutBrackets } from "../../../rewrite/values.js";
import { writtenEndOf } from "../../../syntax/comments.js";
import { isJavaScript } from "../../../syntax/file-types.js";
import { assignmentIn, hasModifier } from "../../../syntax/nodes.js";
import { valueText } from "../annotations.js";
import type { ExtractRewriter } from "../extract-rewriter.js";
import type { WrittenType } from "../type-writer.js";
import { hasValue } from "./data-flow.js";
import { type Design, outcomesIn } from "./design.js";
import type { Outcome, Protocol } from "./outcomes.js";
import { isStatic } from "./placement.js";

/** The whole function, in parts that can each be indented. `span` is the code that becomes its body. */
export function declarationText(design: Design, name: string, span: Span, rewriter: ExtractRewriter): NewText[] {
  const { protocol, placement } = design;
  const locals = localDeclarations(design, rewriter);
  const body = protocol ? statementBody(design, protocol, span, rewriter) : [expressionBody(design, rewriter)];
  return [
    docComment(design, rewriter),
    header(design, name, rewriter),
    rewriter.block([...locals, ...body], placement.anchor),
    placement.form === "arrow" ? rewriter.style.semicolon : "",
  ];
}

function header(design: Design, name: string, rewriter: ExtractRewriter): string {
  const { facts, placement, receiver, typeParameters, result } = design;
  const { path, sourceFile } = rewriter.file;
  const isScript = isJavaScript(sourceFile.fileName);
  const typed = (text: string, type: WrittenType | undefined): string =>
    type && !isScript ? `${text}: ${rewriter.use(type)}` : text;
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
  const end = `${typed(")", result)}${placement.form === "arrow" ? " =>" : ""} `;
  const line = `${start}${generics}(${parameters.join(", ")}${end}`;
  if (indentOf(placement.anchor).length + line.length < lineWidthOf(sourceFile.text) || parameters.length === 0)
    return line;
  const list = parameters.map((each) => `\n${rewriter.style.indentUnit}${each}`).join(",");
  return `${start}${generics}(${list}${/,\s*\n\s*\)/.test(sourceFile.text) ? "," : ""}\n${end}`;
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
function docComment({ parameters, receiver, result }: Design, rewriter: ExtractRewriter): string {
  if (!isJavaScript(rewriter.file.sourceFile.fileName)) return "";
  const tag = (name: string, type: WrittenType | undefined, rest = ""): string[] =>
    type ? [`@${name} {${rewriter.use(type)}}${rest}`] : [];
  const tags = [
    ...tag("this", receiver?.type),
    ...parameters.flatMap(({ name, type }) => tag("param", type, ` ${name}`)),
    ...tag("returns", result?.text === "void" ? undefined : result),
  ];
  return tags.length > 0 ? ["/**", ...tags.map((each) => ` * ${each}`), " */", ""].join("\n") : "";
}

/** Those that the code does not start by assigning. The others are declared by that assignment. */
function localDeclarations(design: Design, rewriter: ExtractRewriter): Pieces[] {
  const { code, exits } = design.facts;
  return design.locals.flatMap(({ name, type, initial, uses }) => {
    const [first, second] = uses;
    const found = initial ? undefined : code.nodes.map(assignmentIn).find((each) => each && each.left === first?.node);
    const isAheadOfAll = found && [second?.node, exits[0]].every((node) => !node || node.pos >= found.end);
    const assignment = isAheadOfAll ? found : undefined;
    if (assignment && assignment === finalAssignmentOf(design)) return [];
    const isConstant = assignment && uses.filter(({ writes }) => writes).length === 1;
    const start = `${isConstant ? "const" : "let"} ${name}`;
    const text = type && rewriter.use(type);
    const typed = isJavaScript(rewriter.file.sourceFile.fileName)
      ? `/** @type {${text}} */ ${start}`
      : `${start}: ${text}`;
    const declaration = text ? typed : start;
    if (!assignment) return [[`${declaration}${initial ? ` = ${initial}` : ""}${rewriter.style.semicolon}`]];
    rewriter.replace(assignment.left, declaration);
    return [];
  });
}

/** A last statement `a = value` that can be `return value`, since `a` is all that the function hands back. */
function finalAssignmentOf({ facts, protocol }: Design): ts.BinaryExpression | undefined {
  if (protocol?.form !== "single" || protocol.isBoxed) return undefined;
  const [output] = protocol.outcome.outputs;
  const assignment = assignmentIn(facts.code.nodes.at(-1));
  if (
    !assignment ||
    !output ||
    output.isDeclared ||
    output.uses.findLast(({ writes }) => writes)?.node !== assignment.left
  )
    return undefined;
  const gap = assignment.getSourceFile().text.slice(assignment.left.end, assignment.right.getStart());
  return gap.trim() === "=" ? assignment : undefined;
}

function expressionBody({ facts, isBoxed }: Design, rewriter: ExtractRewriter): Pieces {
  const value = valueText(rewriter, withoutBrackets(facts.code.nodes[0]));
  return ["return ", ...(isBoxed ? ["{ value: ", ...value, " }"] : value), rewriter.style.semicolon];
}

function statementBody(design: Design, protocol: Protocol, span: Span, rewriter: ExtractRewriter): Pieces[] {
  const { semicolon } = rewriter.style;
  const { sourceFile: file } = rewriter.file;
  const ending: Pieces[] = [];
  for (const outcome of outcomesIn(protocol)) {
    const [before, after] = answerFor(design, protocol, outcome, rewriter);
    const whole = `${before}${outcome.hasValue && after ? "undefined" : ""}${after}`;
    for (const exit of outcome.exits) {
      if (hasValue(exit)) {
        const [open, close] = after && needsBracketsAsOperand(exit.expression, "argument") ? ["(", ")"] : ["", ""];
        rewriter.surround(exit.expression, before + open, close + after);
      } else {
        const end = writtenEndOf(exit);
        rewriter.replace(
          { file, start: exit.getStart(), end },
          `return${whole && ` ${whole}`}${file.text[end - 1] === ";" ? ";" : ""}`,
        );
      }
    }
    const final = finalAssignmentOf(design);
    if (final) rewriter.replace({ file, start: final.getStart(), end: final.right.getStart() }, "return ");
    else if (outcome.isAtEnd && whole) ending.push([`return ${whole}${semicolon}`]);
  }
  return [rewriter.textOf({ file, ...span }), ...ending];
}

/** What the function returns for an outcome: the text before its value, if it has one, and the text after. */
function answerFor(design: Design, protocol: Protocol, outcome: Outcome, rewriter: ExtractRewriter): [string, string] {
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
    case "box-or-next":
      return outcome === protocol.other ? boxed() : ["undefined", ""];
    case "outputs-or-exit":
      return outcome === protocol.other ? ["undefined", ""] : boxed();
    case "tagged": {
      const { quote } = rewriter.style;
      const pin = result || isJavaScript(rewriter.file.sourceFile.fileName) ? "" : " as const";
      return boxed(`${keys.exit}: ${quote}${outcome.action}${quote}${pin}`);
    }
  }
}
