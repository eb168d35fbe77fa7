import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../../plan/change-set.js";
import { type Pieces, startsLine } from "../../../indentation.js";
import { endsLine } from "../../../removal.js";
import { needsLeadingSemicolon } from "../../behaviour/precedence.js";
import { isStatementList } from "../../behaviour/scopes.js";
import { styleOf } from "../../syntax/style.js";
import { joinText, type Rewriter } from "./rewriter.js";
import { code } from "./values.js";

/** One expression statement or jump, which can follow `if (…)` without braces and cannot capture an `else`. */
const SIMPLE = /^(?!(?:const|let|class|function|if|for|while|do|switch|try)\b|\w+:|\/[/*]|\{)[^\n;]*;?$/;

/** Ends a statement as the file of `at` does. */
export function statement(text: NewText, at: ts.Node): Pieces {
  return code`${text}${styleOf(at.getSourceFile()).semicolon}`;
}

/** Without semicolons, a statement that starts with a bracket would continue the one before. */
export function guardedStatements(statements: readonly NewText[]): NewText[] {
  const present = statements.filter((each) => plainText(each) !== "");
  return present.map((each, index) => {
    const isOpen = index > 0 && !/;[ \t]*(?:\/\/.*)?$|^\/[/*]/.test(plainText(present[index - 1] ?? ""));
    return isOpen && /^[([`]/.test(plainText(each)) ? code`;${each}` : each;
  });
}

/** Any number of statements as they can stand in the place of one. */
export function inPlaceOf(rewriter: Rewriter, old: ts.Node, statements: readonly NewText[]): Pieces {
  const all = guardedStatements(statements);
  const texts = all.map(plainText);
  if (!isStatementList(old.parent)) {
    const isSimple = texts.length === 1 && SIMPLE.test(texts[0] ?? "") && !texts[0]?.includes("//");
    return isSimple ? joinText(all, "") : rewriter.block(all, old);
  }
  const { text } = old.getSourceFile();
  const staysOnLine = !startsLine(text, old.getStart()) && texts.every((each) => /^(?!.*\/\/)[^\n]*;$/.test(each));
  const joined = joinText(all, staysOnLine ? " " : "\n");
  // A closing comment would swallow the rest of the line.
  const swallows = /\/\/.*$/.test(texts.at(-1) ?? "") && !endsLine(text, old.end);
  return code`${needsLeadingSemicolon(plainText(joined), old) ? ";" : ""}${joined}${swallows ? "\n" : ""}`;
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
