// Which copies of an expression have the same value, so that one name can stand for them all.
//
//   const a = side * 2;            const span = side * 2;
//   const b = side * 2;      →     const a = span;
//   side += 2;                     const b = span;
//   return side * 2;               side += 2;
//                                  return side * 2;

import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import type { DraftContext } from "../../../api/language.js";
import type { OpenFile } from "../../compiler/view.js";
import { withBrackets, withoutBrackets } from "../../rewrite/values.js";
import { functionOf, isInside, isStatementList } from "../../scopes/nesting.js";
import { freeUsesIn } from "../../scopes/variables.js";
import { type Effects, effectsOf, hasSideEffects, isUnchangedBy } from "../../semantics/effects/effects.js";
import { isPrimitive } from "../../semantics/effects/primitives.js";
import { evaluationOf } from "../../semantics/flow/order.js";
import { walk } from "../../syntax/nodes.js";
import { copiesOf, isReplaceable } from "./copies.js";
import { obstaclesOfPlace } from "./obstacles.js";
import { isValue } from "./selection.js";
import { analyzeVariable, scopeAt } from "./variable-analysis.js";

export interface Occurrences {
  /** The declaration goes right ahead of this. */
  anchor: ts.Node;
  /** In source order, with their brackets. */
  places: ts.Node[];
}

/** The copies under `root`. Where each run acts, or makes a new object, only the expression itself. */
export function repeatableCopiesOf(context: DraftContext, file: OpenFile, place: ts.Node, root: ts.Node): ts.Node[] {
  const { checker } = file.project;
  const effects = effectsOf(place, checker);
  if (hasSideEffects(effects) || (effects.allocates && !isPrimitive(checker.getTypeAtLocation(place)))) return [place];
  return copiesOf(withoutBrackets(place), root)
    .filter(isValue)
    .map(withBrackets)
    .filter(
      (each) =>
        each === place ||
        (obstaclesOfPlace(each).length === 0 &&
          !ts.isExpressionStatement(each.parent) &&
          isReplaceable(context, file, [place], [each])),
    );
}

/** The most copies that one variable can stand for. Undefined where that is no more than the selected one. */
export function occurrencesOf(context: DraftContext, file: OpenFile, place: ts.Node): Occurrences | undefined {
  const { checker } = file.project;
  const root = functionOf(place);
  const copies = repeatableCopiesOf(context, file, place, root);
  if (copies.length < 2) return undefined;
  const effects = effectsOf(place, checker);
  const anchors = new Set<ts.Node>();
  for (const copy of copies.filter((each) => each.pos <= place.pos && functionOf(each) === root).reverse()) {
    const { anchor, obstacles } = analyzeVariable(copy, checker);
    if (obstacles.length === 0) anchors.add(anchor);
    if (!canRunUnasked(place, checker)) continue;
    for (let node = copy; node !== root; node = node.parent)
      if (ts.isStatement(node) && isStatementList(node.parent) && seesAllNames(place, node)) anchors.add(node);
  }
  const groups = [...anchors].map((anchor) => ({
    anchor,
    places: copies.filter((copy) => keepsValue(copy, anchor, effects, checker)),
  }));
  const [best] = groups
    .filter(({ places }) => places.includes(place))
    .sort((a, b) => b.places.length - a.places.length);
  return best && best.places.length > 1 ? best : undefined;
}

/** Arithmetic on numbers and strings cannot throw, so it may run where none of its copies would have. */
function canRunUnasked(expression: ts.Node, checker: Checker): boolean {
  let isSafe = true;
  walk(expression, (node) => {
    if (ts.isIdentifier(node))
      isSafe &&= /^(string|number|boolean)$/.test(
        checker.typeToString(checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(node))),
      );
    isSafe &&= !ts.isAccessExpression(node) && !ts.isCallOrNewExpression(node) && !ts.isTaggedTemplateExpression(node);
  });
  return isSafe;
}

function seesAllNames(expression: ts.Node, statement: ts.Node): boolean {
  return freeUsesIn(expression).every(
    ({ variable }) =>
      variable &&
      isInside(statement.parent, variable.scope) &&
      variable.declarations.every(({ end }) => end <= statement.pos),
  );
}

/** Whether a copy always runs after the anchor, with nothing between that could change its value. */
function keepsValue(copy: ts.Node, anchor: ts.Node, effects: Effects, checker: Checker): boolean {
  // Another case of a switch can be reached without passing the declaration.
  const scope = ts.isCaseOrDefaultClause(anchor.parent) ? anchor.parent : scopeAt(anchor);
  if (!isInside(copy, scope) || copy.pos < anchor.pos) return false;
  const { before, barriers } = evaluationOf(copy, scope);
  const deferring = barriers.filter(({ kind }) => kind === "later");
  const isFixed = effects.reads.size + effects.readsProperties.size === 0;
  // A function declaration can be called from above the anchor.
  if (deferring.length > 0) return isFixed && !deferring.some(({ node }) => ts.isFunctionDeclaration(node));
  const loops = barriers.flatMap(({ kind, node }) => (kind === "repeated" ? node : []));
  const passed = [...before.filter(({ end }) => end > anchor.pos), ...loops];
  return passed.every((node) => isUnchangedBy(effects, effectsOf(node, checker)));
}
