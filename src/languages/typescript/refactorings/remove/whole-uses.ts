import * as ts from "typescript/ast";
import type { Place } from "../../../../plan/change-set.js";
import type { Citation } from "../../../../plan/draft.js";
import type { Context } from "../../../language.js";
import { isInType } from "../../behaviour/scopes.js";
import { findReferences, occurrenceAt, occurrencesOf } from "../../bindings/references.js";
import { viewOf } from "../../compiler/compiler.js";
import { nameChildOf } from "../../syntax/nodes.js";
import { takenFrom, WHOLE_MODULE } from "../../usage/module-links.js";

/**
 * The places that enumerate, index or hand on the object whose name is declared at `place`, and so may use any of its
 * members. With `keys`, also those that do so with the object nested in it under these keys.
 */
export function wholeUsesOf(context: Context, place: Place, keys: readonly string[] = []): Citation[] {
  const view = viewOf(context);
  const origin = occurrenceAt(view, place);
  if (!origin) return [];
  const reachesMembers = (node: ts.Node, depth: number): boolean =>
    takenFrom(node).some(
      ({ name, node: read }) =>
        name === WHOLE_MODULE || (name === keys[depth] && reachesMembers(read.parent, depth + 1)),
    );
  return occurrencesOf(findReferences(view, origin))
    .filter(({ node }) => {
      const { parent } = node;
      const isProperty = ts.isPropertyAccessExpression(parent) && parent.name === node;
      const isDeclared = nameChildOf(parent) === node && !isProperty && !ts.isShorthandPropertyAssignment(parent);
      if (isDeclared || ts.isImportOrExportSpecifier(parent) || isInType(node) || node.flags & ts.NodeFlags.JSDoc)
        return false;
      return reachesMembers(isProperty ? parent : node, 0);
    })
    .map(({ path, start }) => ({ path, offset: start, reason: `uses all of ${origin.node.text}` }));
}
