import * as ts from "typescript/ast";
import { isEndless, isLoop, type Loop, targetOf } from "../../scopes/control-flow.js";
import { type Code, isInside, nodesOf } from "../../scopes/nesting.js";
import type { Variable } from "../../scopes/variables.js";
import { evaluationOf } from "./order.js";

/** Whether a variable's value may still be read, from each way in which a piece of code can end. */
export interface Continuations {
  next: boolean;
  /** After a `return`, or a jump that leaves the code. */
  exit: boolean;
  thrown: boolean;
}

/**
 * Where in some statements the value of one variable may be read before it is replaced. A closure counts as reading
 * where it is made, so the caller must think of those that were made earlier.
 */
export class Liveness {
  readonly atStart: boolean;
  readonly #variable: Variable;
  readonly #before = new Set<ts.Node>();
  readonly #after = new Set<ts.Node>();
  readonly #onThrow = new Set<ts.Node>();
  readonly #atBreak = new Map<ts.Node, boolean>();
  readonly #atContinue = new Map<ts.Node, boolean>();
  readonly #atExit: boolean;

  constructor(variable: Variable, statements: Code, { next, exit, thrown }: Continuations) {
    this.#variable = variable;
    this.#atExit = exit;
    this.atStart = this.#list(nodesOf(statements), next, thrown);
  }

  isLiveBefore(statement: ts.Node): boolean {
    return this.#before.has(statement);
  }

  isLiveAfter(statement: ts.Node): boolean {
    return this.#after.has(statement);
  }

  /** Whether a `catch` or `finally` around the statement, or what follows one, may read it. */
  isLiveOnThrow(statement: ts.Node): boolean {
    return this.#onThrow.has(statement);
  }

  #list(statements: readonly ts.Node[], next: boolean, thrown: boolean): boolean {
    return statements.reduceRight((live, statement) => this.#statement(statement, live, thrown), next);
  }

  #statement(node: ts.Node, next: boolean, thrown: boolean): boolean {
    if (next) this.#after.add(node);
    if (thrown) this.#onThrow.add(node);
    this.#atBreak.set(node, next);
    const live = this.#flow(node, next, thrown);
    if (live) this.#before.add(node);
    return live || thrown;
  }

  #flow(node: ts.Node, next: boolean, thrown: boolean): boolean {
    const run = (part: ts.Node | undefined): boolean => (part ? this.#statement(part, next, thrown) : next);
    if (ts.isBlock(node)) return this.#list(node.statements, next, thrown);
    if (ts.isLabeledStatement(node)) return run(node.statement);
    if (ts.isIfStatement(node))
      return this.#step(node.expression, [node.thenStatement, node.elseStatement].map(run).includes(true));
    if (isLoop(node)) return this.#loop(node, next, thrown);
    if (ts.isSwitchStatement(node)) return this.#switch(node, next, thrown);
    if (ts.isTryStatement(node)) return this.#try(node, next, thrown);
    if (ts.isReturnStatement(node)) return this.#step(node, this.#atExit);
    if (ts.isThrowStatement(node)) return this.#step(node, thrown);
    if (!ts.isBreakOrContinueStatement(node)) return this.#step(node, next);
    const target = targetOf(node);
    return (target && (ts.isBreakStatement(node) ? this.#atBreak : this.#atContinue).get(target)) ?? this.#atExit;
  }

  #loop(loop: Loop, next: boolean, thrown: boolean): boolean {
    const leave = next && !isEndless(loop);
    const body = (atContinue: boolean): boolean => {
      this.#atContinue.set(loop, atContinue);
      return this.#statement(loop.statement, atContinue, thrown);
    };
    const round = (again: boolean): boolean => {
      if (ts.isDoStatement(loop)) return body(this.#step(loop.expression, again || leave));
      if (ts.isWhileStatement(loop)) return this.#step(loop.expression, body(again) || leave);
      if (ts.isForStatement(loop))
        return this.#step(loop.condition, body(this.#step(loop.incrementor, again)) || leave);
      return this.#step(loop.initializer, body(again)) || leave;
    };
    // What is live at the top of a round is live at the end of the one before.
    const atTop = round(false) && round(true);
    if (ts.isForStatement(loop)) return this.#step(loop.initializer, atTop);
    return ts.isForOfStatement(loop) || ts.isForInStatement(loop) ? this.#step(loop.expression, atTop) : atTop;
  }

  #switch({ expression, caseBlock: { clauses } }: ts.SwitchStatement, next: boolean, thrown: boolean): boolean {
    let live = next && !clauses.some(ts.isDefaultClause);
    let fallingThrough = next;
    for (const clause of [...clauses].reverse()) {
      fallingThrough = this.#list(clause.statements, fallingThrough, thrown);
      live ||= fallingThrough || (ts.isCaseClause(clause) && this.#step(clause.expression, false));
    }
    return this.#step(expression, live);
  }

  #try({ tryBlock, catchClause, finallyBlock }: ts.TryStatement, next: boolean, thrown: boolean): boolean {
    const after = finallyBlock ? this.#statement(finallyBlock, next, thrown) : next;
    const uncaught = finallyBlock ? this.#statement(finallyBlock, thrown, thrown) : thrown;
    const caught = catchClause && this.#statement(catchClause.block, after, uncaught);
    return this.#statement(tryBlock, after, caught || uncaught);
  }

  /** Code with no jumps of its own: any read in it counts, and only a write that is sure to happen. */
  #step(code: ts.Node | undefined, next: boolean): boolean {
    if (!code) return next;
    const { uses, declarations } = this.#variable;
    const inside = uses.filter(({ node }) => isInside(node, code));
    if (inside.some(({ reads }) => reads)) return true;
    const writes = [
      ...inside.filter((use) => use.writes).map(({ node }) => node),
      ...declarations.filter((name) => isInside(name, code) && givesValue(name, this.#variable)),
    ];
    return next && !writes.some((name) => evaluationOf(name, code).barriers.length === 0);
  }
}

/** `var a;` leaves the value as it was. */
export function givesValue({ parent }: ts.Identifier, { kind }: Variable): boolean {
  if (kind !== "var" || !ts.isVariableDeclaration(parent) || parent.initializer) return true;
  return ts.isForOfStatement(parent.parent.parent) || ts.isForInStatement(parent.parent.parent);
}
