// A loop visits the holes of a sparse array, as `undefined`, and the array methods skip them.

import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import { accessOf } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { settledValueOf } from "../../semantics/effects/callees.js";
import { isAssignmentPattern, nameChildOf, unwrap, walk } from "../../syntax/nodes.js";

/** Spares parsing the files in which nothing can make a hole. */
const MAY_MAKE_HOLES = /\bArray\s*[<(]|[[,]\s*,|\bdelete\s|\.length\s*\+?=[^=]|\]\s*=[^=]/;
const GIVES_NO_HOLES = /^(Array\.(from|of)|Object\.(keys|values|entries))$|\.(filter|flat|flatMap|split|toSorted)$/;

/** No type tells, so a list that comes from elsewhere may have holes if any code makes a sparse list of its type. */
export function mayHaveHoles(context: DraftContext, list: ts.Node): boolean {
  const value = settledValueOf(list);
  const uses = variableOf(unwrap(list))?.uses ?? [];
  if (sparseListAt(value) || uses.some(({ node }) => sparseListAt(node.parent) === node)) return true;
  const isMadeHere =
    ts.isArrayLiteralExpression(value) ||
    (ts.isCallExpression(value) && GIVES_NO_HOLES.test(value.expression.getText()));
  if (isMadeHere && uses.every(({ node: { parent } }) => ts.isAccessExpression(parent) || ts.isForOfStatement(parent)))
    return false;

  const view = viewOf(context);
  const path = view.spanOf(list)?.path ?? "";
  const home = view.layout.ownerOf(path);
  const near = [
    ...view.layout.sources.filter((file) => view.layout.ownerOf(file) === home),
    ...view.graph.importersOf(path),
  ];
  const files = [...new Set(near)].filter((file) =>
    MAY_MAKE_HOLES.test(context.snapshot.tryDocument(file)?.text ?? ""),
  );
  const wanted = elementTypeOf(context, list);
  let found = false;
  for (const { sourceFile } of view.openAll(files)) {
    walk(sourceFile, (node) => {
      const sparse = found ? undefined : sparseListAt(node);
      const element = sparse && elementTypeOf(context, sparse);
      found ||= element !== undefined && (element === wanted || element === "any" || wanted === "any");
      return !found;
    });
  }
  return found;
}

/** The list in which a node may leave a hole: by making it, by deleting, or by assigning past its end. */
function sparseListAt(node: ts.Node): ts.Node | undefined {
  if (ts.isCallOrNewExpression(node)) {
    const isSized =
      ts.isIdentifier(node.expression) && node.expression.text === "Array" && node.arguments?.length === 1;
    const { parent } = node;
    const isFilled =
      nameChildOf(parent)?.getText() === "fill" &&
      ts.isCallExpression(parent.parent) &&
      parent.parent.arguments.length === 1;
    return isSized && !isFilled ? node : undefined;
  }
  if (ts.isArrayLiteralExpression(node))
    return node.elements.some(ts.isOmittedExpression) && !isAssignmentPattern(node) ? node : undefined;
  if (!ts.isAccessExpression(node) || !accessOf(node).writes) return undefined;
  const isEmptied = ts.isBinaryExpression(node.parent) && node.parent.right.getText() === "0";
  return ts.isElementAccessExpression(node) || (node.name.text === "length" && !isEmptied)
    ? node.expression
    : undefined;
}

/** As text, since the files may belong to different projects. Undefined for what is not an array. */
function elementTypeOf(context: DraftContext, list: ts.Node): string | undefined {
  const checker = checkerAt(context, list);
  const type = checker.getTypeAtLocation(list);
  if (type.flags & TypeFlags.Any) return "any";
  const element = checker.isArrayLikeType(type) ? type.getNumberIndexType()?.getNonNullableType() : undefined;
  if (!element) return undefined;
  return element.flags & (TypeFlags.Instantiable | TypeFlags.Unknown)
    ? "any"
    : checker.typeToString(element).replace(/^\{\}$/, "any");
}
