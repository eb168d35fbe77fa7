import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../plan/change-set.js";
import type { Span } from "../../../workspace/text-file.js";
import { type Pieces, startsLine } from "../../shared/text/indentation.js";
import { endsLine } from "../../shared/text/removal.js";
import { isStatementList } from "../scopes/nesting.js";
import { commentsBetween, isDocComment, leadingCommentsOf, writtenEndOf } from "../syntax/comments.js";
import { continuesLine, needsLeadingSemicolon } from "./precedence.js";
import { joinText, type Rewriter, type Stretch } from "./rewriter.js";
import { styleOf } from "./style.js";
import { code } from "./values.js";

/** One expression statement or jump, which can follow `if (…)` without braces and cannot capture an `else`. */
const SIMPLE = /^(?!(?:const|let|class|function|if|for|while|do|switch|try)\b|\w+:|\/[/*]|\{)[^\n;]*;?$/;

const DIRECTIVE = /@ts-|-ignore\b|-disable-next-line|[@#]__PURE__/;

/** Ends a statement as the file of `at` does. */
export function statement(text: NewText, at: ts.Node): Pieces {
  return code`${text}${styleOf(at.getSourceFile()).semicolon}`;
}

/** Without semicolons, a statement that starts with a bracket would continue the one before. */
export function guardedStatements(statements: readonly NewText[]): NewText[] {
  const present = statements.filter((each) => plainText(each) !== "");
  return present.map((each, index) => {
    const isOpen = index > 0 && !/;[ \t]*(?:\/\/.*)?$|^\/[/*]/.test(plainText(present[index - 1] ?? ""));
    return isOpen && continuesLine(plainText(each)) ? code`;${each}` : each;
  });
}

/** Any number of statements as they can stand in the place of one. */
export function inPlaceOf(rewriter: Rewriter, old: ts.Node, statements: readonly NewText[]): Pieces {
  const all = guardedStatements(statements);
  const texts = all.map(plainText);
  if (!isStatementList(old.parent)) {
    return isSimple(all) ? joinText(all, "") : rewriter.block(all, old);
  }
  const { text } = old.getSourceFile();
  const staysOnLine = !startsLine(text, old.getStart()) && texts.every((each) => /^(?!.*\/\/)[^\n]*;$/.test(each));
  const joined = joinText(all, staysOnLine ? " " : "\n");
  // A closing comment would swallow the rest of the line.
  const swallows = /\/\/.*$/.test(texts.at(-1) ?? "") && !endsLine(text, old.end);
  return code`${needsLeadingSemicolon(plainText(joined), old) ? ";" : ""}${joined}${swallows ? "\n" : ""}`;
}

/** The body of an `if`, a loop or an arrow that has no braces, with the space that braces would close up. */
export function bareBodyOf(body: ts.Node, end = ts.isStatement(body) ? writtenEndOf(body) : body.end): Stretch {
  const file = body.getSourceFile();
  const { parent } = body;
  const isBeforeElse = ts.isIfStatement(parent) && parent.thenStatement === body && parent.elseStatement;
  const gap = isBeforeElse ? /^\s*(?=else)/.exec(file.text.slice(end, parent.end))?.[0] : undefined;
  return { file, start: body.pos, end: end + (gap?.length ?? 0) };
}

/** Statements in braces, to stand in the place of `outer`, which `bareBodyOf` gave. They take in its comments. */
export function bracedBody(rewriter: Rewriter, body: ts.Node, outer: Stretch, statements: readonly NewText[]): Pieces {
  const { text } = outer.file;
  const written = plainText(statements.flat());
  const comments = commentsBetween(text, body.pos, body.getStart())
    .map(({ start, end }) => text.slice(start, end).replace(/\n[ \t]+\*/g, "\n *"))
    .filter((comment) => !written.includes(comment));
  const block = rewriter.block([...comments, ...guardedStatements(statements)], body);
  return code` ${block}${text.startsWith("else", outer.end) ? " " : ""}`;
}

/** Whether statements can follow `if (…)` without braces. */
export function isSimple(statements: readonly NewText[]): boolean {
  const [only, ...others] = statements.map(plainText).filter((each) => each !== "");
  return only !== undefined && others.length === 0 && SIMPLE.test(only) && !only.includes("//");
}

/** Doc comments and directives must stay next to their statement. A plain comment can introduce a new one too. */
export function startWithAnnotations(statement: ts.Node): number {
  const { text } = statement.getSourceFile();
  const comments = leadingCommentsOf(statement);
  const isBound = (comment: Span): boolean =>
    isDocComment(text, comment) || DIRECTIVE.test(text.slice(comment.start, comment.end));
  return comments.some(isBound) ? (comments[0] as Span).start : statement.getStart();
}

/** The `a && b` or `a ? b : c` that is a statement of its own, and so an `if` in all but name, for its `b` or `c`. */
export function choiceAround(branch: ts.Node): ts.BinaryExpression | ts.ConditionalExpression | undefined {
  const { parent } = branch;
  if (!parent.parent || !ts.isExpressionStatement(parent.parent)) return undefined;
  if (ts.isConditionalExpression(parent)) return parent.condition === branch ? undefined : parent;
  const isTest = ts.isBinaryExpression(parent) && ts.isLogicalOperator(parent.operatorToken.kind);
  return isTest && parent.right === branch ? parent : undefined;
}

/** The next statement in the same block. */
export function statementAfter(node: ts.Node): ts.Statement | undefined {
  const { parent } = node;
  return isStatementList(parent) ? parent.statements[parent.statements.indexOf(node as ts.Statement) + 1] : undefined;
}
