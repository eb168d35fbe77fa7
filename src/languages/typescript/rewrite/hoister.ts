import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../plan/change-set.js";
import { type Pieces, sliceText } from "../../shared/text/indentation.js";
import { isCallee } from "../scopes/access.js";
import { isFunctionBoundary, isInside, isStatementList } from "../scopes/nesting.js";
import { declaredIn, usesIn } from "../scopes/variables.js";
import { canSwap, type Effects, joinEffects } from "../semantics/effects/effects.js";
import { evaluationOf } from "../semantics/flow/order.js";
import { writtenEndOf } from "../syntax/comments.js";
import { unwrap } from "../syntax/nodes.js";
import { type NewNames, nameFor } from "./new-names.js";
import { type Rewriter, stretchOf } from "./rewriter.js";
import {
  bareBodyOf,
  bracedBody,
  choiceAround,
  guardedStatements,
  inPlaceOf,
  isSimple,
  startWithAnnotations,
  statement,
} from "./statements.js";
import { effectsIn } from "./typing.js";
import { asOperand, code, named, negated, trimmed } from "./values.js";

/** Where statements can go so that they run just as a part of an expression would have. */
export interface Opening {
  /** The statement, or the body of a concise arrow function, that they go ahead of. */
  anchor: ts.Node;
  /** The operands that run earlier, and must be saved in variables to stay earlier. */
  saved: ts.Node[];
}

/** Moves work out of expressions, into statements ahead of them. Use it in the order in which the code runs. */
export class Hoister {
  readonly #rewriter: Rewriter;
  readonly #names: NewNames;
  readonly #ahead = new Map<ts.Node, NewText[]>();
  readonly #dropped = new Set<ts.Node>();
  readonly #growing = new Set<ts.Node>();
  readonly #choices = new Map<ts.Node, ts.BinaryExpression | ts.ConditionalExpression>();
  readonly #remaining = new Map<ts.Node, Effects>();

  constructor(rewriter: Rewriter, names: NewNames) {
    this.#rewriter = rewriter;
    this.#names = names;
  }

  /**
   * For code with these effects that would have run at `site`. Undefined where the site runs conditionally, repeatedly
   * or outside any statement, or where the order cannot be kept.
   */
  openingFor(site: ts.Node, effects: Effects, moving: readonly ts.Node[] = [site]): Opening | undefined {
    const anchor = anchorOf(site);
    if (!anchor) return undefined;
    const { before, barriers } = evaluationOf(site, anchor);
    // In `const a = 1, b = f(a)`, nothing ahead of the statement can see `a`.
    const unborn = new Set(declaredIn(anchor).filter(({ scope }) => isInside(site, scope)));
    const seesUnborn = (node: ts.Node): boolean =>
      usesIn(node).some(({ variable }) => variable && unborn.has(variable));
    if (barriers.length > 0 || moving.some(seesUnborn)) return undefined;

    const saved: ts.Node[] = [];
    let moved = effects;
    for (const operand of before.flatMap(operandsOf).reverse()) {
      const own = this.#effectsOf(operand);
      if (canSwap(own, moved)) continue;
      if (!canBeSaved(operand) || seesUnborn(operand)) return undefined;
      saved.unshift(operand);
      moved = joinEffects(moved, own);
    }
    return { anchor, saved };
  }

  /** `remaining` is what the site still does in its place, once the statements have gone ahead. */
  hoist({ anchor, saved }: Opening, statements: readonly NewText[], site?: ts.Node, remaining?: Effects): void {
    const lines = this.#linesAhead(anchor);
    for (const operand of saved) lines.push(this.save(operand, this.#names.claim(nameFor(operand), anchor)));
    lines.push(...statements.map(trimmed));
    if (site && remaining) this.#remaining.set(site, remaining);
  }

  /** The statements ahead of the anchor are all that is left of it. */
  drop(anchor: ts.Node): void {
    this.#linesAhead(anchor);
    this.#dropped.add(anchor);
  }

  /** Puts a name in the place of an operand, and gives the declaration that has to go ahead. */
  save(operand: ts.Node, name: string): Pieces {
    const value = asOperand(this.#rewriter.valueAt(operand), "argument");
    this.#rewriter.put(operand, named(name));
    this.#remaining.set(operand, joinEffects());
    return statement(code`const ${name} = ${value}`, operand);
  }

  #effectsOf(operand: ts.Node): Effects {
    return this.#remaining.get(operand) ?? effectsIn(this.#rewriter.context, operand);
  }

  #linesAhead(anchor: ts.Node): NewText[] {
    const known = this.#ahead.get(anchor);
    if (known) return known;
    const lines: NewText[] = [];
    this.#ahead.set(anchor, lines);
    const choice = choiceAround(anchor);
    if (choice) {
      this.#linesAhead(choice.parent);
      this.#choices.set(choice.parent, choice);
      return lines;
    }
    if (isStatementList(anchor.parent)) this.#writeInList(anchor, lines);
    else this.#writeAsBody(anchor, lines);
    if (ts.isBlock(anchor.parent)) this.#letGrow(anchor.parent);
    return lines;
  }

  /** A block on one line is opened up if it comes to hold several. */
  #letGrow(block: ts.Block): void {
    if (block.getText().includes("\n") || this.#growing.has(block)) return;
    this.#growing.add(block);
    this.#rewriter.wrap(block, (own) => {
      const text = plainText(own);
      return text.includes("\n") ? this.#rewriter.block([trimmed(sliceText(own, 1, text.length - 1))], block) : own;
    });
  }

  #writeInList(anchor: ts.Node, lines: readonly NewText[]): void {
    const rewriter = this.#rewriter;
    const whole = { ...stretchOf(anchor), start: startWithAnnotations(anchor) };
    const annotations = trimmed(rewriter.textOf({ ...whole, end: anchor.getStart() }));
    const write = (own: Pieces): Pieces => {
      const rest = this.#restOf(anchor, own);
      return inPlaceOf(rewriter, anchor, [rest === own ? "" : annotations, ...lines, rest]);
    };
    rewriter.wrap(anchor, write, whole);
  }

  #writeAsBody(anchor: ts.Node, lines: readonly NewText[]): void {
    const rewriter = this.#rewriter;
    const inner = { ...stretchOf(anchor), end: ts.isStatement(anchor) ? writtenEndOf(anchor) : anchor.end };
    const outer = bareBodyOf(anchor);
    const lead = rewriter.textOf({ ...outer, end: inner.start });
    const tail = outer.file.text.slice(inner.end, outer.end).replace(/\r?\n[ \t]*/, "\n");
    const write = (own: Pieces): Pieces => {
      const statements = [...lines, this.#restOf(anchor, own)];
      return ts.isStatement(anchor) && isSimple(statements)
        ? code`${lead}${statements.flat()}${tail}`
        : bracedBody(rewriter, anchor, outer, statements);
    };
    rewriter.wrap(anchor, write, inner, outer);
  }

  /** What is left of the anchor, as a statement. */
  #restOf(anchor: ts.Node, own: Pieces): NewText {
    if (this.#dropped.has(anchor)) return "";
    if (!ts.isStatement(anchor)) return statement(code`return ${this.#rewriter.valueAt(anchor).text}`, anchor);
    const choice = this.#choices.get(anchor);
    return choice ? this.#writeAsIf(choice) : own;
  }

  /** `a && b();` becomes an `if`, so that statements can go ahead of `b`. */
  #writeAsIf(choice: ts.BinaryExpression | ts.ConditionalExpression): Pieces {
    const rewriter = this.#rewriter;
    const blockOf = (branch: ts.Node): Pieces => {
      const own = this.#dropped.has(branch) ? "" : statement(asOperand(rewriter.valueAt(branch), "statement"), branch);
      return rewriter.block(guardedStatements([...(this.#ahead.get(branch) ?? []), own]), branch);
    };
    if (ts.isConditionalExpression(choice))
      return code`if (${rewriter.valueAt(choice.condition).text}) ${blockOf(choice.whenTrue)} else ${blockOf(choice.whenFalse)}`;
    const isAnd = choice.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
    const test = isAnd ? rewriter.valueAt(choice.left) : negated(choice.left, (node) => rewriter.valueAt(node));
    return code`if (${test.text}) ${blockOf(choice.right)}`;
  }
}

/** The statement of which an expression is a part, or what stands for one: a concise body, or the `b` of `a && b;`. */
function anchorOf(site: ts.Node): ts.Node | undefined {
  let anchor = ts.findAncestor(site, (node) => {
    if (ts.isStatement(node) || choiceAround(node) || (ts.isArrowFunction(node.parent) && node.parent.body === node))
      return true;
    return isFunctionBoundary(node.parent) || ts.isClassLikeDeclaration(node.parent) || ts.isEnumMember(node)
      ? "quit"
      : false;
  });
  while (anchor && ts.isLabeledStatement(anchor.parent)) anchor = anchor.parent;
  return anchor;
}

/** Looking up a method is not counted, since the receiver is all that could be saved. */
function operandsOf(node: ts.Node): ts.Node[] {
  if (ts.isPropertyAccessExpression(node) && isCallee(node)) return [node.expression];
  if (ts.isTemplateSpan(node)) return [node.expression];
  if (ts.isPropertyAssignment(node) && !ts.isComputedPropertyName(node.name)) return [node.initializer];
  return ts.isShorthandPropertyAssignment(node) ? [node.name] : [node];
}

function canBeSaved(node: ts.Node): boolean {
  if (!ts.isExpression(node) || ts.isSpreadElement(node) || ts.isOptionalChain(node.parent)) return false;
  const { parent } = node;
  const isAssigned = ts.isBinaryExpression(parent) && ts.isAssignmentOperator(parent.operatorToken.kind);
  return !isAssigned && !(isCallee(node) && ts.isAccessExpression(unwrap(node)));
}
