import * as ts from "typescript/ast";
import type { DraftContext } from "../../api/language.js";
import type { Pieces } from "../../shared/text/indentation.js";
import { viewOf } from "../compiler/compiler.js";
import { childrenOf } from "../syntax/nodes.js";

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

/** Whether a type is the annotation from which `emitDecoratorMetadata` makes a value, as an injector reads it. */
export function isReflected(context: DraftContext, type: ts.Node): boolean {
  const view = viewOf(context);
  if (!view.layout.ownerOf(view.spanOf(type)?.path ?? "")?.config?.options.emitDecoratorMetadata) return false;
  const holder = ts.findAncestor(type.parent, (each) => !ts.isUnionTypeNode(each) && !ts.isParenthesizedTypeNode(each));
  const member = holder && ts.isParameterDeclaration(holder) ? holder.parent : holder;
  if (!member || !ts.isClassElement(member)) return false;
  const decorated = [member, ...childrenOf(member), ...(ts.isConstructorDeclaration(member) ? [member.parent] : [])];
  return decorated.some((each) => childrenOf(each).some(ts.isDecorator));
}
