import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../plan/change-set.js";
import type { Pieces } from "../../shared/text/indentation.js";
import { canCompleteNormally, exitsOf, isLoop } from "../scopes/control-flow.js";
import { isInside, isStatementList } from "../scopes/nesting.js";
import { declaredIn } from "../scopes/variables.js";
import { commentedSpanOf, commentsBetween } from "../syntax/comments.js";
import type { Rewriter, Stretch } from "./rewriter.js";
import { inPlaceOf, statement } from "./statements.js";
import { code, negated, trimmed } from "./values.js";

/** The statements that stand for `return value`, apart from the jump. */
export type Delivery = (value: ts.Expression | undefined) => NewText[];

export function returnsOf(code: ts.Node | readonly ts.Node[]): ts.ReturnStatement[] {
  return exitsOf(code).filter(ts.isReturnStatement);
}

/** The inside of a block, comments included. */
export function insideOf(block: ts.Block): Stretch {
  const file = block.getSourceFile();
  const [from, to] = [block.getStart() + 1, block.end - 1];
  const inside = file.text.slice(from, to);
  const start = from + inside.length - inside.trimStart().length;
  return { file, start, end: Math.max(start, from + inside.trimEnd().length) };
}

/** Replaces one statement with any number, in braces where only one may stand. */
export function replaceStatement(rewriter: Rewriter, old: ts.Statement, statements: readonly NewText[]): void {
  rewriter.replace(old, inPlaceOf(rewriter, old, statements));
}

/** Removes a statement with its line. The line end after the first of a block stays, to be trimmed by the reader. */
export function removeStatement(rewriter: Rewriter, old: ts.Statement): void {
  const { parent } = old;
  const file = old.getSourceFile();
  if (!isStatementList(parent)) {
    const isElse = ts.isIfStatement(parent) && parent.elseStatement === old;
    rewriter.replace(isElse ? { file, start: parent.thenStatement.end, end: old.end } : old, isElse ? "" : "{}");
    return;
  }
  const span = commentedSpanOf(old);
  const opensBody = parent.statements[0] === old && ts.isFunctionLikeDeclaration(parent.parent);
  const start = opensBody ? span.start : file.text.slice(0, span.start).trimEnd().length;
  rewriter.replace({ file, start, end: span.end }, "");
}

/** Turns a function's body into statements that run on into what follows, by rewriting each `return`. */
export class ReturnRemover {
  readonly #rewriter: Rewriter;
  readonly #deliver: Delivery;
  readonly #claimLabel: () => string;
  #label: string | undefined;

  /** `rewriter` has every other edit of the body already. */
  constructor(rewriter: Rewriter, deliver: Delivery, claimLabel: () => string) {
    this.#rewriter = rewriter;
    this.#deliver = deliver;
    this.#claimLabel = claimLabel;
  }

  statementsOf(body: ts.Block): Pieces {
    this.#atEndOfList(body.statements);
    const text = trimmed(this.#rewriter.textOf(insideOf(body)));
    return this.#label ? code`${this.#label}: ${this.#rewriter.block([text], body)}` : text;
  }

  #atEndOfList(statements: readonly ts.Statement[]): void {
    for (const [index, current] of statements.entries()) {
      const rest = statements.slice(index + 1);
      if (rest.length === 0) this.#atEnd(current);
      else if (isGuard(current, rest)) {
        this.#nestUnderGuard(current, rest);
        return;
      } else for (const each of returnsOf(current)) this.#jump(each, this.#breakOut(each));
    }
  }

  /** For a statement after which the function has nothing left to do. */
  #atEnd(node: ts.Statement): void {
    if (ts.isReturnStatement(node)) this.#jump(node, undefined);
    else if (ts.isBlock(node)) this.#atEndOfList(node.statements);
    else if (ts.isIfStatement(node)) {
      for (const branch of [node.thenStatement, node.elseStatement]) if (branch) this.#atEnd(branch);
    } else if (ts.isTryStatement(node) && returnsOf(node.finallyBlock ?? []).length === 0) {
      for (const block of [node.tryBlock, node.catchClause?.block]) if (block) this.#atEnd(block);
    } else {
      for (const each of returnsOf(node)) {
        const nearest = ts.findAncestor(each, (above) => isLoop(above) || ts.isSwitchStatement(above));
        this.#jump(each, nearest === node ? statement("break", node) : this.#breakOut(each));
      }
    }
  }

  /** `if (a) return; b();` becomes `if (!a) { b(); }`, and with a value, an `if` with an `else`. */
  #nestUnderGuard(guard: ts.IfStatement, rest: readonly ts.Statement[]): void {
    const rewriter = this.#rewriter;
    const file = guard.getSourceFile();
    const { thenStatement } = guard;
    const [first, last] = [rest[0], rest.at(-1)] as [ts.Statement, ts.Statement];
    const start = commentsBetween(file.text, guard.end, first.getStart())[0]?.start ?? first.getStart();
    const { end } = commentedSpanOf(last);
    const test = plainText(rewriter.valueAt(guard.expression).text);
    if (test !== "false") this.#atEnd(thenStatement);
    this.#atEndOfList(rest);

    const taken = trimmed(rewriter.textOf(ts.isBlock(thenStatement) ? insideOf(thenStatement) : thenStatement));
    const remainder = trimmed(rewriter.textOf({ file, start, end }));
    if (test === "false" || (test === "true" && declaredIn(thenStatement).length === 0)) {
      rewriter.replace({ file, start: guard.getStart(), end }, test === "true" ? taken : remainder);
      return;
    }
    const isChained =
      start === first.getStart() && ts.isIfStatement(first) && (rest.length === 1 || isGuard(first, rest.slice(1)));
    const otherwise = rewriter.block([remainder], guard);
    const isEmpty = /^(?:\{\})?$/.test(plainText(taken).trim());
    const text = isEmpty
      ? code`if (${negated(guard.expression, (node) => rewriter.valueAt(node)).text}) ${otherwise}`
      : code`if (${rewriter.textOf(guard.expression)}) ${rewriter.block([taken], guard)} else ${isChained ? remainder : otherwise}`;
    rewriter.replace({ file, start: guard.getStart(), end }, text);
  }

  #breakOut(at: ts.Node): Pieces {
    this.#label ??= this.#claimLabel();
    return statement(`break ${this.#label}`, at);
  }

  #jump(old: ts.ReturnStatement, jump: NewText | undefined): void {
    const statements = [...this.#deliver(old.expression), ...(jump ? [jump] : [])];
    if (statements.length > 0) replaceStatement(this.#rewriter, old, statements);
    else removeStatement(this.#rewriter, old);
  }
}

/** An `if` that returns, where the rest can move into a block without hiding a name from the code before. */
function isGuard(node: ts.Statement, rest: readonly ts.Statement[]): node is ts.IfStatement {
  if (!ts.isIfStatement(node) || node.elseStatement || canCompleteNormally(node.thenStatement)) return false;
  const staysVisible = declaredIn(rest).every(({ uses }) => uses.every((use) => isInside(use.node, rest)));
  return returnsOf(node).length > 0 && staysVisible;
}

/** A body up to its closing `return`, with the comments on that. */
export function leadOf(body: ts.Block): Stretch {
  const inside = insideOf(body);
  const last = body.statements.at(-1);
  if (!last || !ts.isReturnStatement(last)) return inside;
  return { ...inside, end: Math.max(inside.start, inside.file.text.slice(0, last.getStart()).trimEnd().length) };
}

/** Whether a function ends after a statement. An arrow function stands for its concise body. */
export function isLastInFunction(node: ts.Node): boolean {
  const { parent } = node;
  return (
    ts.isArrowFunction(node) ||
    (ts.isBlock(parent) && ts.isFunctionLikeDeclaration(parent.parent) && parent.statements.at(-1) === node)
  );
}
