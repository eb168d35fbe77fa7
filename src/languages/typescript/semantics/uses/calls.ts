import * as ts from "typescript/ast";
import { isExported, isGlobalVariable, isReassigned, variableOf } from "../../scopes/variables.js";

/** The call of which an expression is the callee, looking through brackets and `!`. */
export function callOf(use: ts.Node): ts.CallExpression | undefined {
  let callee = use;
  while (ts.isParenthesizedExpression(callee.parent) || ts.isNonNullExpression(callee.parent)) callee = callee.parent;
  return ts.isCallExpression(callee.parent) && callee.parent.expression === callee ? callee.parent : undefined;
}

/** The arguments of `f(…)`, `new F(…)`, `f.call(self, …)`, `f.apply(self, […])` and `f.bind(self)(…)`. */
export function invocationOf(use: ts.Node): { call: ts.Node; args: readonly ts.Node[] } | undefined {
  const { parent } = use;
  if (ts.isNewExpression(parent) && parent.expression === use) return { call: parent, args: parent.arguments ?? [] };
  const direct = callOf(use);
  if (direct) return { call: direct, args: direct.arguments };
  if (!ts.isPropertyAccessExpression(parent)) return undefined;

  const call = callOf(parent);
  const [self, ...args] = call?.arguments ?? [];
  if (!call || !self || ts.isSpreadElement(self)) return undefined;
  if (parent.name.text === "call") return { call, args };
  if (parent.name.text === "bind") return args.length === 0 ? invocationOf(call) : undefined;
  const [list] = args;
  const isSpelledOut = parent.name.text === "apply" && list && ts.isArrayLiteralExpression(list);
  return isSpelledOut ? { call, args: list.elements } : undefined;
}

/** As in `if (a.f)`, `typeof f`, `x instanceof F` and `F.name`, which lead to no call. */
export function isOnlyTested(use: ts.Node): boolean {
  const { parent } = use;
  if (ts.isPropertyAccessExpression(parent)) return !/^(?:call|apply|bind)$/.test(parent.name.text);
  if (ts.isConditionalExpression(parent)) return parent.condition === use;
  if (!ts.isBinaryExpression(parent)) {
    return ts.isIfStatement(parent) || ts.isTypeOfExpression(parent) || ts.isPrefixUnaryExpression(parent);
  }
  const { kind } = parent.operatorToken;
  if (kind === ts.SyntaxKind.AmpersandAmpersandToken) return parent.left === use || isOnlyTested(parent);
  return kind === ts.SyntaxKind.InstanceOfKeyword || ts.isEqualityOperator(kind);
}

/** Inner before outer, then left to right: the order in which they finish running. */
export function inEvaluationOrder<Node extends ts.Node>(nodes: readonly Node[]): Node[] {
  return [...nodes].sort((a, b) => a.end - b.end || b.pos - a.pos);
}

/** The uses, with those of `g` in the place of the `f` of a plain `const g = f` or `const { f } = a`. */
export function throughAliases(uses: readonly ts.Node[]): ts.Node[] {
  const reached = new Set(uses);
  const aliasing = new Set<ts.Node>();
  for (const use of reached) {
    const { parent } = use;
    const isCopied = ts.isVariableDeclaration(parent) && parent.initializer === use && !parent.type;
    const isTaken = ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === use && !parent.initializer;
    const alias = (isCopied || isTaken) && parent.name ? variableOf(parent.name) : undefined;
    if (!alias || alias.kind === "parameter" || isReassigned(alias) || isExported(alias) || isGlobalVariable(alias))
      continue;
    aliasing.add(use);
    for (const { node } of alias.uses) reached.add(node);
  }
  return [...reached].filter((use) => !aliasing.has(use));
}
