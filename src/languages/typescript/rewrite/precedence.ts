import * as ts from "typescript/ast";
import { isStatementList } from "../scopes/nesting.js";
import { childrenOf, walk } from "../syntax/nodes.js";

const Kind = ts.SyntaxKind;

/** Loosest first. */
enum Level {
  Sequence,
  Assignment,
  Conditional,
  Or,
  And,
  BitwiseOr,
  BitwiseXor,
  BitwiseAnd,
  Equality,
  Relational,
  Shift,
  Additive,
  Multiplicative,
  Exponent,
  Unary,
  Postfix,
  NewWithoutArguments,
  Member,
}

/** The outermost operation of an expression that exists only as text. */
export type Shape = "await" | "call" | "assertion" | "conditional" | "assignment" | "sequence";

/** A place that exists only as text: before `.name` or `(…)`, after `!` or `await`, and so on. */
export type Operand = "member" | "unary" | "argument" | "arrow-body" | "statement";

const SHAPES: Record<Shape, Level> = {
  await: Level.Unary,
  call: Level.Member,
  assertion: Level.Relational,
  conditional: Level.Conditional,
  assignment: Level.Assignment,
  sequence: Level.Sequence,
};

const OPERANDS: Record<Operand, Level> = {
  member: Level.Member,
  unary: Level.Unary,
  argument: Level.Assignment,
  "arrow-body": Level.Assignment,
  statement: Level.Sequence,
};

/** Whether an expression must be put in brackets to keep its meaning when it is written instead of `place`. */
export function needsBrackets(expression: ts.Node | Shape, place: ts.Node): boolean {
  if (typeof expression === "string") {
    return SHAPES[expression] < levelWantedAt(place) || (expression === "call" && isStartOfConstructor(place));
  }
  const start = startedBy(place);
  return (
    levelOf(expression) < levelWantedAt(place) ||
    mixesCoalescing(expression, place.parent) ||
    fusesWithNeighbour(expression, place) ||
    (start !== undefined && isMisreadAtStart(expression, start)) ||
    (ts.isOptionalChain(expression) && wouldExtendChain(place)) ||
    (isStartOfConstructor(place) && leftEdge(expression).some(ts.isCallExpression)) ||
    (isInForInitializer(place) && hasBareIn(expression))
  );
}

export function needsBracketsAsOperand(expression: ts.Node, operand: Operand): boolean {
  if (levelOf(expression) < OPERANDS[operand]) return true;
  if (operand === "member") return ts.isOptionalChain(expression) || isBareInteger(expression);
  return (operand === "statement" || operand === "arrow-body") && isMisreadAtStart(expression, operand);
}

/** Whether a line that starts with this text continues the one before, unless that has a semicolon. */
export function continuesLine(text: string): boolean {
  return /^(?:[([`<]|\+(?!\+)|-(?!-)|\/(?![/*]))/.test(text);
}

/** Whether text that is written where `place` starts would continue the line before, which has no semicolon. */
export function needsLeadingSemicolon(text: string, place: ts.Node): boolean {
  if (!continuesLine(text)) return false;
  const start = place.getStart();
  const statement = ts.findAncestor(place, (node) => (node.getStart() === start ? ts.isStatement(node) : "quit"));
  if (!statement || !isStatementList(statement.parent)) return false;
  const siblings: readonly ts.Node[] = statement.parent.statements;
  const previous = siblings[siblings.indexOf(statement) - 1];
  return previous !== undefined && isOpenEnded(previous);
}

/** Whether a statement ends only because its line does. */
export function isOpenEnded(statement: ts.Node): boolean {
  const last = statement.getSourceFile().text[statement.end - 1];
  if (last !== "}") return last !== ";";
  if (ts.isExpressionStatement(statement) || ts.isVariableStatement(statement)) return true;
  if (ts.isReturnStatement(statement) || ts.isThrowStatement(statement) || ts.isExportAssignment(statement))
    return true;
  const tail = childrenOf(statement).at(-1);
  return tail !== undefined && tail.end === statement.end && ts.isStatement(tail) && isOpenEnded(tail);
}

function levelOf(node: ts.Node): Level {
  if (ts.isBinaryExpression(node)) return levelOfOperator(node.operatorToken.kind);
  if (ts.isNewExpression(node)) return node.arguments ? Level.Member : Level.NewWithoutArguments;
  if (ts.isPrefixUnaryExpression(node)) return Level.Unary;
  return LEVELS.get(node.kind) ?? Level.Member;
}

const LEVELS = new Map<ts.SyntaxKind, Level>([
  [Kind.YieldExpression, Level.Assignment],
  [Kind.ArrowFunction, Level.Assignment],
  [Kind.ConditionalExpression, Level.Conditional],
  [Kind.AsExpression, Level.Relational],
  [Kind.SatisfiesExpression, Level.Relational],
  [Kind.TypeAssertionExpression, Level.Unary],
  [Kind.AwaitExpression, Level.Unary],
  [Kind.TypeOfExpression, Level.Unary],
  [Kind.VoidExpression, Level.Unary],
  [Kind.DeleteExpression, Level.Unary],
  [Kind.PostfixUnaryExpression, Level.Postfix],
  [Kind.ExpressionWithTypeArguments, Level.Postfix],
  [Kind.JsxElement, Level.Postfix],
  [Kind.JsxSelfClosingElement, Level.Postfix],
  [Kind.JsxFragment, Level.Postfix],
]);

const OPERATORS = new Map<ts.SyntaxKind, Level>([
  [Kind.CommaToken, Level.Sequence],
  [Kind.QuestionQuestionToken, Level.Or],
  [Kind.BarBarToken, Level.Or],
  [Kind.AmpersandAmpersandToken, Level.And],
  [Kind.BarToken, Level.BitwiseOr],
  [Kind.CaretToken, Level.BitwiseXor],
  [Kind.AmpersandToken, Level.BitwiseAnd],
  [Kind.AsteriskAsteriskToken, Level.Exponent],
]);

function levelOfOperator(operator: ts.SyntaxKind): Level {
  if (ts.isEqualityOperator(operator)) return Level.Equality;
  if (ts.isRelationalOperator(operator)) return Level.Relational;
  if (ts.isShiftOperator(operator)) return Level.Shift;
  if (ts.isAdditiveOperator(operator)) return Level.Additive;
  if (ts.isMultiplicativeOperator(operator)) return Level.Multiplicative;
  return OPERATORS.get(operator) ?? Level.Assignment;
}

/** The loosest expression that can stand bare at a place. */
function levelWantedAt(place: ts.Node): Level {
  const { parent } = place;
  if (ts.isBinaryExpression(parent)) {
    const level = levelOfOperator(parent.operatorToken.kind);
    const isLeft = parent.left === place;
    if (level === Level.Assignment) return isLeft ? Level.Member : level;
    // `-a ** b` is a syntax error.
    if (level === Level.Exponent) return isLeft ? Level.Postfix : level;
    return isLeft ? level : level + 1;
  }
  if (ts.isConditionalExpression(parent)) return parent.condition === place ? Level.Or : Level.Assignment;
  // `a + b as T` would parse, but few readers know how.
  if (ts.isAsExpression(parent) || ts.isSatisfiesExpression(parent)) return Level.Unary;
  if (levelOf(parent) === Level.Unary) return Level.Unary;
  if (isHeadOf(parent, place) || ts.isPostfixUnaryExpression(parent) || ts.isDecorator(parent)) return Level.Member;
  if (ts.isForOfStatement(parent) || ts.isExportAssignment(parent)) return Level.Assignment;
  const isDelimited = ts.isParenthesizedExpression(parent) || ts.isElementAccessExpression(parent);
  return isDelimited || ts.isTemplateSpan(parent) || ts.isStatement(parent) ? Level.Sequence : Level.Assignment;
}

/** Whether the child is what is called, constructed, indexed or followed by `.` or `!`. */
function isHeadOf(parent: ts.Node, child: ts.Node): boolean {
  if (ts.isTaggedTemplateExpression(parent)) return parent.tag === child;
  const hasHead =
    ts.isAccessExpression(parent) ||
    ts.isCallOrNewExpression(parent) ||
    ts.isNonNullExpression(parent) ||
    ts.isExpressionWithTypeArguments(parent);
  return hasHead && parent.expression === child;
}

/** `a ?? b || c` is a syntax error, and so is every other bare mix of the two. */
function mixesCoalescing(inner: ts.Node, outer: ts.Node): boolean {
  if (!ts.isBinaryExpression(inner) || !ts.isBinaryExpression(outer)) return false;
  const operators = [inner.operatorToken.kind, outer.operatorToken.kind];
  return operators.includes(Kind.QuestionQuestionToken) && operators.some(ts.isLogicalOperator);
}

/** `1.toFixed()`, `a --b`, `a / /x/`, and `a as T < b`, where two tokens would be read as one construct. */
function fusesWithNeighbour(expression: ts.Node, place: ts.Node): boolean {
  const { parent } = place;
  if (isBareInteger(expression)) return ts.isPropertyAccessExpression(parent);
  const isAssertion = ts.isAsExpression(expression) || ts.isSatisfiesExpression(expression);
  if (isAssertion && ts.isConditionalExpression(parent)) return parent.condition === place;
  if (isAssertion && ts.isBinaryExpression(parent))
    return levelOfOperator(parent.operatorToken.kind) > Level.Assignment;
  const first = expression.getSourceFile().text[expression.getStart()] ?? "";
  return "+-/".includes(first) && place.getSourceFile().text[place.getStart() - 1] === first;
}

function isBareInteger(node: ts.Node): boolean {
  return ts.isNumericLiteral(node) && /^[\d_]+$/.test(node.getText());
}

/** `(a?.b).c` throws where `a?.b.c` gives undefined. */
function wouldExtendChain(place: ts.Node): boolean {
  const { parent } = place;
  if (ts.isNonNullExpression(parent)) return wouldExtendChain(parent);
  const isOptional = (ts.isAccessExpression(parent) || ts.isCallExpression(parent)) && parent.questionDotToken;
  return isHeadOf(parent, place) && !isOptional;
}

/** In `new X.Y()`, the brackets of a call anywhere in `X.Y` would become those of the `new`. */
function isStartOfConstructor(place: ts.Node): boolean {
  const { parent } = place;
  if (!isHeadOf(parent, place) || ts.isCallExpression(parent)) return false;
  return ts.isNewExpression(parent) || isStartOfConstructor(parent);
}

/** The node and those of its descendants that start where it does. */
function leftEdge(expression: ts.Node): ts.Node[] {
  const start = expression.getStart();
  const edge: ts.Node[] = [];
  for (let node: ts.Node | undefined = expression; node?.getStart() === start; [node] = childrenOf(node))
    edge.push(node);
  return edge;
}

type Start = "statement" | "arrow-body" | "default-export";

function startedBy(place: ts.Node): Start | undefined {
  const start = place.getStart();
  for (let node = place; node.parent && node.getStart() === start; node = node.parent) {
    if (ts.isExpressionStatement(node.parent)) return "statement";
    if (ts.isArrowFunction(node.parent)) return "arrow-body";
    if (ts.isExportAssignment(node.parent)) return "default-export";
  }
  return undefined;
}

/** There `{` opens a block, and `function` or `class` a declaration. */
function isMisreadAtStart(expression: ts.Node, start: Start): boolean {
  return leftEdge(expression).some((node) =>
    ts.isObjectLiteralExpression(node)
      ? start !== "default-export"
      : start !== "arrow-body" && (ts.isFunctionExpression(node) || ts.isClassExpression(node)),
  );
}

function isInForInitializer(place: ts.Node): boolean {
  const part = ts.findAncestor(place, (node) =>
    ts.isParenthesizedExpression(node.parent) ? "quit" : ts.isStatement(node.parent),
  );
  return part !== undefined && ts.isForStatement(part.parent) && part.parent.initializer === part;
}

function hasBareIn(expression: ts.Node): boolean {
  let found = false;
  walk(expression, (node) => {
    found ||= node.kind === Kind.InKeyword;
    return !ts.isParenthesizedExpression(node);
  });
  return found;
}
