import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../plan/change-set.js";
import { type Pieces, sliceText } from "../../shared/text/indentation.js";
import { isCallee } from "../scopes/access.js";
import { bare, isQuoted, unwrap } from "../syntax/nodes.js";
import { needsBrackets, needsBracketsAsOperand, type Operand, type Shape } from "./precedence.js";

/** An expression as text, and its outermost operation, which decides where it needs brackets. */
export interface Value {
  text: Pieces;
  shape: ts.Node | Shape | "name" | "member" | "binary";
}

const OPENS_STATEMENT = /^(?:\{|(?:async\s+)?function\b|class\b)/;
const BARE_SHAPES: Record<Operand, readonly string[]> = {
  member: ["name", "member", "call"],
  unary: ["name", "member", "call", "await"],
  argument: ["name", "member", "call", "await", "assertion", "binary", "conditional", "assignment"],
  "arrow-body": ["name", "member", "call", "await", "assertion", "binary", "conditional", "assignment"],
  statement: ["name", "member", "call", "await", "assertion", "binary", "conditional", "assignment", "sequence"],
};

/** Puts code together from text, pieces and values, as in code`${a} = ${b}`. It adds no brackets. */
export function code(strings: TemplateStringsArray, ...parts: readonly NewText[]): Pieces {
  return strings.flatMap((text, index) => [text, ...[parts[index] ?? []].flat()]).filter((piece) => piece !== "");
}

export function named(name: string): Value {
  return { text: [name], shape: "name" };
}

export function called(text: Pieces): Value {
  return { text, shape: "call" };
}

export function awaited(value: Value): Value {
  return { text: code`await ${asOperand(value, "unary")}`, shape: "await" };
}

/** The opposite of a condition. Only equality is turned round, since `a >= b` is not `!(a < b)` for NaN. */
export function negated(condition: ts.Node, valueAt: (node: ts.Node) => Value): Value {
  const value = valueAt(condition);
  const { shape } = value;
  if (typeof shape !== "string" && ts.isPrefixUnaryExpression(shape) && shape === bare(condition)) {
    if (shape.operator === ts.SyntaxKind.ExclamationToken) return valueAt(shape.operand);
  }
  if (shape === bare(condition) && ts.isBinaryExpression(shape) && ts.isEqualityOperator(shape.operatorToken.kind)) {
    const operator = shape.operatorToken.getText().replace(/^./, (first) => (first === "!" ? "=" : "!"));
    const [left, right] = [shape.left, shape.right].map((side) => {
      const place = ts.isParenthesizedExpression(side) ? side : undefined;
      return textAt(place ?? side, valueAt(side));
    });
    return { text: code`${left ?? ""} ${operator} ${right ?? ""}`, shape };
  }
  return { text: code`!${asOperand(value, "unary")}`, shape: "await" };
}

/** The text of a value that is to stand in the place of a node. */
export function textAt(place: ts.Node, { text, shape }: Value): Pieces {
  if (shape === "name") return text;
  if (shape === "member") return isCallee(place) && !ts.isAccessExpression(place) ? code`(0, ${text})` : text;
  if (typeof shape !== "string" && isCallee(place) && !ts.isAccessExpression(place) && wouldGainThis(shape))
    return code`(0, ${text})`;
  const { parent } = place;
  // `a as T === b` would parse, but few readers know how.
  const isOperand = ts.isBinaryExpression(parent)
    ? !ts.isAssignmentOperator(parent.operatorToken.kind)
    : ts.isConditionalExpression(parent) && parent.condition === place;
  const needs =
    needsBrackets(shape === "binary" ? "conditional" : shape, place) ||
    (shape === "assertion" && isOperand) ||
    isMisreadAt(place, plainText(text));
  return needs ? code`(${text})` : text;
}

/** The text of a value that is to stand in a place that exists only as text. */
export function asOperand({ text, shape }: Value, operand: Operand | "condition"): Pieces {
  if (operand === "condition") {
    const isTight =
      shape === "binary" ||
      (typeof shape !== "string" && ts.isBinaryExpression(shape) && isTighterThanConditional(shape));
    return isTight ? text : asOperand({ text, shape }, "unary");
  }
  const start = OPENS_STATEMENT.exec(plainText(text))?.[0];
  const isMisread = operand === "statement" ? start !== undefined : operand === "arrow-body" && start === "{";
  const isLoose =
    typeof shape === "string" ? !BARE_SHAPES[operand].includes(shape) : needsBracketsAsOperand(shape, operand);
  return isMisread || isLoose ? code`(${text})` : text;
}

/** What replaces `${place}` where the value is a string or a whole number, which reads better as part of the template's own text. */
export function mergedIntoTemplate(place: ts.Node, { text, shape }: Value): Pieces | undefined {
  const { parent } = place;
  if (!ts.isTemplateSpan(parent) || ts.isTaggedTemplateExpression(parent.parent.parent)) return undefined;
  if (typeof shape === "string") return undefined;
  const source = place.getSourceFile().text;
  const written = plainText(text);
  const isTight = place.pos === place.getStart() && source[place.end] === "}" && source[place.pos - 3] !== "$";
  if (isTight && /^(?:0|[1-9]\d{0,14})$/.test(written) && source[place.pos - 4] !== "\\") return text;
  if (!isQuoted(shape) && !ts.isTemplateExpression(shape)) return undefined;
  const hazard = ts.isStringLiteral(shape) ? /[`$\\]/ : /[\r\n]|\$.$/;
  return isTight && !hazard.test(written) ? sliceText(text, 1, written.length - 1) : undefined;
}

function isTighterThanConditional({ operatorToken: { kind } }: ts.BinaryExpression): boolean {
  return kind !== ts.SyntaxKind.CommaToken && !ts.isAssignmentOperator(kind);
}

function wouldGainThis(expression: ts.Node): boolean {
  const node = unwrap(expression);
  return ts.isAccessExpression(node) && !/^(?:console|Math|JSON|Object|Number)$/.test(node.expression.getText());
}

/** The text may start with something other than its shape does, where its first name was replaced. */
function isMisreadAt(place: ts.Node, text: string): boolean {
  const before = place.getSourceFile().text[place.getStart() - 1];
  if (/^[+-]/.test(text) && before === text[0]) return true;
  if (!OPENS_STATEMENT.test(text)) return false;
  const start = place.getStart();
  const opensBody = ({ parent }: ts.Node): boolean =>
    ts.isExpressionStatement(parent) || (ts.isArrowFunction(parent) && text.startsWith("{"));
  return (
    ts.findAncestor(place, (node) => (node.parent && node.getStart() === start ? opensBody(node) : "quit")) !==
    undefined
  );
}

export function trimmed(text: NewText): Pieces {
  const written = plainText(text);
  return sliceText(text, written.length - written.trimStart().length, written.trimEnd().length);
}

/** An expression with the brackets around it, apart from those of a type cast in JavaScript. */
export function withBrackets(node: ts.Node): ts.Node {
  return ts.isParenthesizedExpression(node.parent) && !isCast(node.parent) ? withBrackets(node.parent) : node;
}

/** Without the brackets that can go. Those of a cast, or with a comment inside, cannot. */
export function withoutBrackets(node: ts.Node): ts.Node {
  return isPlainBrackets(node) ? withoutBrackets(node.expression) : node;
}

export function isPlainBrackets(node: ts.Node): node is ts.ParenthesizedExpression {
  if (!ts.isParenthesizedExpression(node) || isCast(node)) return false;
  const { text } = node.getSourceFile();
  const { expression } = node;
  return (text.slice(expression.pos, expression.getStart()) + text.slice(expression.end, node.end - 1)).trim() === "";
}

function isCast(brackets: ts.ParenthesizedExpression): boolean {
  return /@(?:type|satisfies)\b/.test(brackets.getSourceFile().text.slice(brackets.pos, brackets.getStart()));
}

export function choose(condition: Value, whenTrue: Value, whenFalse: Value): Value {
  const test = plainText(condition.text);
  if (test === "true" || test === "false") return test === "true" ? whenTrue : whenFalse;
  const [yes, no] = [asOperand(whenTrue, "argument"), asOperand(whenFalse, "argument")];
  return { text: code`${asOperand(condition, "condition")} ? ${yes} : ${no}`, shape: "conditional" };
}
