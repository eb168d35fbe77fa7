import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import { listSome } from "../../../workspace/wording.js";
import type { DraftContext } from "../../language.js";
import type { LoadedProject } from "../compiler/loaded-project.js";
import { isInDocComment, isQuoted, nameChildOf } from "../syntax/nodes.js";
import type { Occurrence } from "./occurrences.js";
import type { References } from "./references.js";

/** Makes the plan partial. Any object may reach untyped code, so whether it means this member is beyond the checker. */
export function reportUntyped({ snapshot, draft }: DraftContext, name: string, untyped: readonly Occurrence[]): void {
  const places = new Set(untyped.map(({ path, start }) => `${path}:${snapshot.document(path).lineAt(start)}`));
  if (places.size > 0)
    draft.unchecked.push(`Untyped code may use ${name}, and was left as it is: ${listSome([...places])}.`);
}

/** Whether a mention outside the family may still mean the symbol, for all that the types say. */
export function isUntyped(
  { node, meanings, local, outer, project }: Occurrence,
  { family, origin }: References,
): boolean {
  if (isInDocComment(node) || family.includes(outer) || family.includes(local)) return false;
  const { parent } = node;
  if (isQuoted(node) && !ts.isElementAccessExpression(parent) && nameChildOf(parent) !== node) return false;
  if (origin.isMember && isAssertedOfUnknown(project, parent)) return true;
  const asKey = meanings.at(-1) ?? [];
  if (asKey.length === 0) return !origin.isMember || isKeyPosition(node);
  // As in `expect(order).toEqual({ total: 3 })`: a key that fills no declared member, handed to a call.
  return origin.isMember && asKey.length === 1 && nameChildOf(parent) === node && isInArgument(parent.parent);
}

/** As in `(value as { total?: number }).total`, where the value could be anything. */
function isAssertedOfUnknown({ checker }: LoadedProject, member: ts.Node): boolean {
  const assertion =
    ts.isTypeLiteralNode(member.parent) && ts.findAncestor(member.parent, (node) => !ts.isTypeNode(node));
  if (!assertion || !ts.isAssertionExpression(assertion)) return false;
  return (
    (checker.getTypeAtLocation(assertion.expression).flags &
      (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.NonPrimitive)) !==
    0
  );
}

function isKeyPosition(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isElementAccessExpression(parent)) return isQuoted(node);
  return ts.isBindingElement(parent) || (nameChildOf(parent) === node && !ts.isImportOrExportSpecifier(parent));
}

function isInArgument(literal: ts.Node): boolean {
  if (!ts.isObjectLiteralExpression(literal) && !ts.isArrayLiteralExpression(literal)) return false;
  const { parent } = literal;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return true;
  return isInArgument(ts.isPropertyAssignment(parent) ? parent.parent : parent);
}
