import * as ts from "typescript/ast";
import type { DraftContext } from "../../api/language.js";
import type { Pieces } from "../../shared/text/indentation.js";
import { viewOf } from "../compiler/compiler.js";
import { isReflected } from "../modules/decorator-metadata.js";

/** How tightly a type binds, loosest first. */
const [LOOSE, UNION, INTERSECTION, PREFIX, PRIMARY] = [0, 1, 2, 3, 4];

function tightnessOf(type: ts.Node): number {
  if (ts.isFunctionTypeNode(type) || ts.isConstructorTypeNode(type) || ts.isConditionalTypeNode(type)) return LOOSE;
  if (ts.isUnionTypeNode(type)) return UNION;
  if (ts.isIntersectionTypeNode(type)) return INTERSECTION;
  return ts.isTypeOperatorNode(type) || ts.isInferTypeNode(type) || ts.isTypeQueryNode(type) ? PREFIX : PRIMARY;
}

function tightnessAt(place: ts.Node): number {
  const { parent } = place;
  if (ts.isArrayTypeNode(parent) || ts.isOptionalTypeNode(parent)) return PRIMARY;
  if (ts.isIndexedAccessTypeNode(parent)) return parent.objectType === place ? PRIMARY : LOOSE;
  if (ts.isTypeOperatorNode(parent)) return PREFIX;
  if (ts.isIntersectionTypeNode(parent)) return INTERSECTION;
  if (ts.isConditionalTypeNode(parent))
    return parent.checkType === place || parent.extendsType === place ? UNION : LOOSE;
  return ts.isUnionTypeNode(parent) || ts.isArrowFunction(parent) ? UNION : LOOSE;
}

/** The text of `type`, with the brackets that it needs in the place of another. */
export function typeTextIn(place: ts.Node, type: ts.Node, text: Pieces): Pieces {
  const hasLeadingBar = /^[|&]/.test(type.getText()) && tightnessAt(place) > LOOSE;
  return hasLeadingBar || tightnessOf(type) < tightnessAt(place) ? ["(", ...text, ")"] : text;
}

/** Whether an injector may read this annotation as a value. */
export function isReadAtRunTime(context: DraftContext, type: ts.Node): boolean {
  const view = viewOf(context);
  return isReflected(view.layout, view.spanOf(type)?.path ?? "", type);
}
