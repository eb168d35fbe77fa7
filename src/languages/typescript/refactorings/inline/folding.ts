import * as ts from "typescript/ast";
import { plainText } from "../../../../plan/change-set.js";
import { insideOf, removeStatement, returnsOf } from "../../rewrite/returns.js";
import type { Rewriter } from "../../rewrite/rewriter.js";
import { named, type Value } from "../../rewrite/values.js";
import { isStatementList } from "../../scopes/nesting.js";
import { declaredIn } from "../../scopes/variables.js";
import { inEvaluationOrder } from "../../semantics/uses/calls.js";
import { bare, isQuoted } from "../../syntax/nodes.js";

const Kind = ts.SyntaxKind;

type Literal = { is: string | number | boolean | null | undefined };

/**
 * Works out the tests that literals now settle, since nobody writes `undefined ?? 3` or `if ("a" === "b")`, and the
 * compiler accepts neither. Call it when all the values are in their places.
 */
export function foldAround(rewriter: Rewriter, places: readonly ts.Node[]): void {
  const pending = new Set(places);
  while (pending.size > 0) {
    // Inner first, so that a part is finished before it is copied.
    const [next] = inEvaluationOrder([...pending].map(({ parent }) => parent)) as [ts.Node];
    const changed = [...pending].filter(({ parent }) => parent === next);
    for (const each of changed) pending.delete(each);
    if (ts.isIfStatement(next)) foldIf(rewriter, next);
    else if (ts.isParenthesizedExpression(next) || foldStep(rewriter, next)) pending.add(next);
  }
}

function foldStep(rewriter: Rewriter, node: ts.Node): boolean {
  const folded = fold(rewriter, node);
  let whole = node;
  while (ts.isParenthesizedExpression(whole.parent)) whole = whole.parent;
  if (folded) rewriter.put(whole, folded);
  return folded !== undefined;
}

/** One that returns keeps its shape, which the rewriting of returns relies on, unless it goes altogether. */
function foldIf(rewriter: Rewriter, node: ts.IfStatement): void {
  const known = literalOf(rewriter.valueAt(node.expression));
  if (!known || declaredIn(node).some(({ kind }) => kind === "var")) return;
  const taken = known.is ? node.thenStatement : node.elseStatement;
  if (!taken) removeStatement(rewriter, node);
  else if (returnsOf(node).length === 0) {
    const isOpen =
      ts.isBlock(taken) && isStatementList(node.parent) && !declaredIn(taken).some(({ scope }) => scope === taken);
    rewriter.replace(node, rewriter.textOf(isOpen ? insideOf(taken) : taken));
  }
}

function fold(rewriter: Rewriter, node: ts.Node): Value | undefined {
  const literalAt = (operand: ts.Node): Literal | undefined => literalOf(rewriter.valueAt(operand));

  if (ts.isPrefixUnaryExpression(node)) {
    const known = node.operator === Kind.ExclamationToken ? literalAt(node.operand) : undefined;
    return known && named(`${!known.is}`);
  }
  if (ts.isConditionalExpression(node)) {
    const known = literalAt(node.condition);
    return known && rewriter.valueAt(known.is ? node.whenTrue : node.whenFalse);
  }
  if (!ts.isBinaryExpression(node)) return undefined;

  const [left, right] = [literalAt(node.left), literalAt(node.right)];
  const { kind } = node.operatorToken;
  if (!left) return undefined;
  const choose = (takesLeft: boolean): Value => rewriter.valueAt(takesLeft ? node.left : node.right);
  if (kind === Kind.QuestionQuestionToken) return choose(left.is !== null && left.is !== undefined);
  if (kind === Kind.BarBarToken) return choose(Boolean(left.is));
  if (kind === Kind.AmpersandAmpersandToken) return choose(!left.is);
  if (!right || !ts.isEqualityOperator(kind)) return undefined;
  const isLoose = kind === Kind.EqualsEqualsToken || kind === Kind.ExclamationEqualsToken;
  const [a, b] = [left.is, right.is].map((each) => (isLoose ? (each ?? null) : each));
  if (isLoose && a !== null && b !== null && typeof a !== typeof b) return undefined;
  return named(`${(a === b) === (kind === Kind.EqualsEqualsToken || kind === Kind.EqualsEqualsEqualsToken)}`);
}

const WORDS = new Map<string, Literal>([
  ["true", { is: true }],
  ["false", { is: false }],
  ["null", { is: null }],
  ["undefined", { is: undefined }],
]);

function literalOf({ text, shape }: Value): Literal | undefined {
  const node = typeof shape === "string" ? undefined : bare(shape);
  if (node && isQuoted(node)) return { is: node.text };
  if (node && ts.isNumericLiteral(node)) return { is: Number(node.text) };
  return WORDS.get(plainText(text));
}
