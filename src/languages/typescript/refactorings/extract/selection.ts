import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import type { Snapshot } from "../../../../workspace/snapshot.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { OpenFile } from "../../compiler/view.js";
import { accessOf } from "../../scopes/access.js";
import { isInType, isStatementList } from "../../scopes/nesting.js";
import { useOf } from "../../scopes/variables.js";
import { writtenEndOf } from "../../syntax/comments.js";
import { childrenOf, isAssignmentPattern, isPrologue, nameChildOf, nodeAt, spanOf } from "../../syntax/nodes.js";

/** One expression, or statements that follow one another. */
export interface SelectedCode {
  nodes: readonly [ts.Node, ...ts.Node[]];
  isExpression: boolean;
  /** With the comments that were selected too. */
  span: Span;
}

/** Statements where the selection is such, with or without the last semicolon, and else an expression. */
export function selectCode(snapshot: Snapshot, file: OpenFile, given: Span): SelectedCode {
  const span = codeSpanOf(snapshot, file, given);
  const [first, ...rest] = statementsAround(file.sourceFile, span);
  if (first && first.getStart() === span.start && endsAt(rest.at(-1) ?? first, span.end)) {
    const [inner, ...others] = rest.length === 0 && ts.isBlock(first) ? first.statements : [];
    if (inner) return { nodes: [inner, ...others], isExpression: false, span: insideOf(first) };
    if (!ts.isBlock(first) || rest.length > 0)
      return { nodes: [first, ...rest], isExpression: false, span: trimmed(file.sourceFile.text, given) };
  }
  const expression = expressionAround(file.sourceFile, span);
  if (expression && isExactly(expression, span))
    return { nodes: [expression], isExpression: true, span: spanOf(expression) };
  const statements = first && { start: first.getStart(), end: (rest.at(-1) ?? first).end };
  const nearest =
    expression && !(first && ts.isExpressionStatement(expression.parent)) ? spanOf(expression) : statements;
  throw cutsThrough(snapshot, file.path, "whole statements or one expression", nearest);
}

export function selectExpression(snapshot: Snapshot, file: OpenFile, given: Span): ts.Node {
  const span = codeSpanOf(snapshot, file, given);
  const expression = expressionAround(file.sourceFile, span);
  // Only a literal can be `as const`, so that goes along.
  const isConst = expression && ts.isAsExpression(expression.parent) && ts.isConstTypeReference(expression.parent.type);
  if (expression && isExactly(expression, span)) return isConst ? expression.parent : expression;
  const nearest = expression ?? largestExpressionIn(file.sourceFile, span);
  throw cutsThrough(snapshot, file.path, "one expression", nearest && spanOf(nearest));
}

export function selectType(snapshot: Snapshot, file: OpenFile, given: Span): ts.Node {
  const span = codeSpanOf(snapshot, file, given);
  const isType = (node: ts.Node): boolean =>
    ts.isTypeNode(node) &&
    isInType(node) &&
    !NOT_TYPES.has(node.kind) &&
    !/^(const|unique symbol)$/.test(node.getText());
  const type = ts.findAncestor(
    nodeAt(file.sourceFile, span.start),
    (node) => isType(node) && (covers(node, span) || isExactly(node, span)),
  );
  if (type && isExactly(type, span)) return type;
  throw cutsThrough(snapshot, file.path, "one type", type && spanOf(type));
}

/** Whether a node is an expression that is evaluated for its value, so that a name could stand in its place. */
export function isValue(node: ts.Node): boolean {
  const { parent } = node;
  if (!parent || !ts.isExpression(node) || NOT_VALUES.has(node.kind) || node.flags & ts.NodeFlags.JSDoc) return false;
  if (isInType(node) || accessOf(node).writes || isTagName(node)) return false;
  if (ts.isIdentifier(node)) return useOf(node) !== undefined && !ts.isExportSpecifier(parent);
  if (ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node)) return !isAssignmentPattern(node);
  if (ts.isExpressionStatement(parent)) return !isPrologue(parent);
  if (ts.isTaggedTemplateExpression(parent)) return parent.tag === node;
  if (ts.isBindingElement(parent)) return parent.initializer === node;
  return nameChildOf(parent) !== node && !HOLD_NO_VALUES.has(parent.kind) && !ts.isHeritageClause(parent);
}

const Kind = ts.SyntaxKind;
const NOT_VALUES = new Set([
  Kind.SpreadElement,
  Kind.OmittedExpression,
  Kind.PrivateIdentifier,
  Kind.SuperKeyword,
  Kind.ImportKeyword,
  Kind.JsxExpression,
  Kind.JsxAttributes,
  Kind.JsxOpeningElement,
  Kind.JsxOpeningFragment,
  Kind.JsxClosingFragment,
]);
const NOT_TYPES = new Set([
  Kind.TypePredicate,
  Kind.RestType,
  Kind.OptionalType,
  Kind.NamedTupleMember,
  Kind.TemplateLiteralTypeSpan,
  Kind.ExpressionWithTypeArguments,
]);
const HOLD_NO_VALUES = new Set([
  Kind.ImportDeclaration,
  Kind.ExportDeclaration,
  Kind.ExternalModuleReference,
  Kind.ImportAttribute,
  Kind.ImportSpecifier,
  Kind.ExportSpecifier,
]);

function isTagName(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isPropertyAccessExpression(parent)) return isTagName(parent);
  return (ts.isJsxOpeningLikeElement(parent) || ts.isJsxClosingElement(parent)) && parent.tagName === node;
}

function trimmed(text: string, { start, end }: Span): Span {
  const selected = text.slice(start, end);
  return { start: end - selected.trimStart().length, end: start + selected.trimEnd().length };
}

function insideOf(block: ts.Node): Span {
  return trimmed(block.getSourceFile().text, { start: block.getStart() + 1, end: block.end - 1 });
}

/** The selection without the white space and comments at its ends. */
function codeSpanOf(snapshot: Snapshot, { path, sourceFile }: OpenFile, given: Span): Span {
  const { text } = sourceFile;
  let { start, end } = trimmed(text, given);
  // In code without semicolons, the one in `;[a, b] = c` ends the statement before.
  if (text[start] === ";") start++;
  if (start < end) {
    const first = ts.getTokenAtPosition(sourceFile, start);
    start =
      first.flags & ts.NodeFlags.JSDoc ? ts.skipTrivia(text, docAround(first).pos) : Math.max(start, first.getStart());
    const last = ts.getTokenAtPosition(sourceFile, end - 1);
    if (last.flags & ts.NodeFlags.JSDoc) end = docAround(last).parent.pos;
    else if (end <= last.getStart()) end = last.pos;
  }
  if (start < end) return { start, end };
  const nearest = expressionAround(sourceFile, { start: given.start, end: given.start });
  throw cutsThrough(snapshot, path, "any code", nearest && spanOf(nearest));
}

function docAround(node: ts.Node): ts.Node {
  return ts.findAncestor(node, ts.isJSDoc) ?? node;
}

function covers(node: ts.Node, { start, end }: Span): boolean {
  return node.getStart() <= start && end <= node.end;
}

function endsAt(node: ts.Node, end: number): boolean {
  const { text } = node.getSourceFile();
  if (end === node.end || end === writtenEndOf(node)) return true;
  return text[node.end - 1] === ";" && ts.skipTrivia(text, end) === node.end - 1;
}

/** A semicolon or comma after the expression is forgiven. */
function isExactly(node: ts.Node, { start, end }: Span): boolean {
  return (
    node.getStart() === start && /^\s*[;,]?$/.test(node.getSourceFile().text.slice(node.end, end)) && end >= node.end
  );
}

/** The smallest expression that holds the span. */
function expressionAround(sourceFile: ts.SourceFile, span: Span): ts.Node | undefined {
  return ts.findAncestor(nodeAt(sourceFile, span.start), (node) => {
    if (isValue(node) && (covers(node, span) || isExactly(node, span))) return true;
    return ts.isBlock(node) && covers(node, span) && "quit";
  });
}

function largestExpressionIn(node: ts.Node, span: Span): ts.Node | undefined {
  if (node.end <= span.start || span.end <= node.pos) return undefined;
  if (isValue(node) && span.start <= node.getStart()) return node;
  const found = childrenOf(node).flatMap((child) => largestExpressionIn(child, span) ?? []);
  return found.sort((a, b) => b.getWidth() - a.getWidth())[0];
}

/** The shortest run of statements that holds the span. */
function statementsAround(sourceFile: ts.SourceFile, span: Span): ts.Node[] {
  for (let node: ts.Node | undefined = nodeAt(sourceFile, span.start); node; node = node.parent) {
    if (isStatementList(node)) {
      const run = node.statements.filter((each) => span.start < each.end && each.getStart() < span.end);
      const [first, last] = [run[0], run.at(-1)];
      if (first && last && first.getStart() <= span.start && span.end <= last.end) return run;
    }
    if (ts.isStatement(node) && covers(node, span)) return [node];
  }
  return [];
}

function cutsThrough(snapshot: Snapshot, path: string, wanted: string, nearest: Span | undefined): MortiseError {
  const problem = `The selection is not ${wanted}.`;
  if (!nearest) return new MortiseError("E_INVALID_ARGUMENT", `${problem} Select ${wanted} in ${path}.`, { path });
  const document = snapshot.document(path);
  const range = document.range(nearest);
  const text = document.text.slice(nearest.start, nearest.end).replace(/\s+/g, " ");
  const shown = text.length > 80 ? `${text.slice(0, 40)} … ${text.slice(-40)}` : text;
  return new MortiseError(
    "E_INVALID_ARGUMENT",
    `${problem} The nearest valid range in ${path} is ${JSON.stringify(range)}: ${shown}`,
    { path, range },
  );
}
