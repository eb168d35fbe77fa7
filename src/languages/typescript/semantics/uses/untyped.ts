import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { LoadedProject } from "../../compiler/loaded-project.js";
import { variableOf } from "../../scopes/variables.js";
import { isEnumerated } from "../../syntax/enumeration.js";
import { isInDocComment, isQuoted, nameChildOf } from "../../syntax/nodes.js";
import type { Occurrence } from "../bindings/occurrences.js";
import type { References } from "../bindings/references.js";
import { SAYS_NOTHING } from "../type-flags.js";
import { isArgument } from "./lookups.js";
import { isOpaque } from "./opaque-types.js";

/** SvelteKit types the data of a page from a copy of its `load`, whose keys stand for those of the original. */
const GENERATED_COPY = /\/\.svelte-kit\/types\/.*\/proxy\+[^/]*$/;

/** Whether a mention outside the family may still mean the symbol, for all that the types say. */
export function isUntyped(
  { node, meanings, local, outer, project }: Occurrence,
  { family, origin }: References,
): boolean {
  if (isInDocComment(node) || family.includes(outer) || family.includes(local)) return false;
  const { parent } = node;
  const isLabel = (parent as { label?: ts.Node }).label === node;
  if (isLabel || (ts.isNamedTupleMember(parent) && parent.name === node)) return false;
  if (isQuoted(node) && isKeyTest(parent, node)) return local.length === 0;
  if (isQuoted(node) && !ts.isElementAccessExpression(parent) && nameChildOf(parent) !== node) return false;
  if (origin.isMember && isAssertedOfUnknown(project, parent)) return true;
  const asKey = meanings.at(-1) ?? [];
  if (asKey.some(({ handle }) => GENERATED_COPY.test(handle.path))) return origin.isMember;
  if (asKey.length === 0) return !origin.isMember || isKeyPosition(node);
  // As in `expect(order).toEqual({ total: 3 })`: a key that fills no declared member, handed to a call.
  // A generic parameter takes its type from the literal, so a nested key fills itself.
  if (!origin.isMember || new Set(asKey.map(({ key }) => key)).size !== 1 || nameChildOf(parent) !== node) return false;
  const literal = outermostLiteralOf(parent.parent);
  if (!literal) return false;
  return isArgument(literal) ? !isEnumerated(literal) : isTakenForTyped(project, literal);
}

/** As in `const order: any = { total: 3 }`, before `charge(order)`. */
function isTakenForTyped({ checker }: LoadedProject, { parent }: ts.Node): boolean {
  if (!ts.isVariableDeclaration(parent) || !/\b(any|unknown)\b/.test(parent.type?.getText() ?? "")) return false;
  return (variableOf(parent.name)?.uses ?? []).some(({ node }) => {
    let value: ts.Node = node;
    while (ts.isAccessExpression(value.parent) && value.parent.expression === value) value = value.parent;
    const expected = checker.getContextualType(value as ts.Expression);
    return !isOpaque(expected) && ((expected?.getNonNullableType().flags ?? 0) & TypeFlags.Primitive) === 0;
  });
}

/** As in `"total" in value`, after which the compiler lets `total` be read from anything. */
function isKeyTest(test: ts.Node, key: ts.Node): boolean {
  if (ts.isBinaryExpression(test)) return test.left === key && test.operatorToken.kind === ts.SyntaxKind.InKeyword;
  return (
    ts.isCallExpression(test) && /\b(hasOwnProperty(\.call)?|hasOwn|Reflect\.\w+)$/.test(test.expression.getText())
  );
}

/** As in `value as { total?: number }` and `value is { total: number }`, where the value could be anything. */
function isAssertedOfUnknown({ checker }: LoadedProject, member: ts.Node): boolean {
  if (!ts.isTypeLiteralNode(member.parent)) return false;
  const claim = ts.findAncestor(member.parent, (node) => ts.isTypePredicateNode(node) || !ts.isTypeNode(node));
  if (!claim || !ts.isAssertionExpression(claim)) return claim !== undefined && ts.isTypePredicateNode(claim);
  if (claim.expression.getText().endsWith(".constructor")) return true;
  return (checker.getTypeAtLocation(claim.expression).flags & (SAYS_NOTHING | TypeFlags.TypeParameter)) !== 0;
}

function isKeyPosition(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isElementAccessExpression(parent)) return isQuoted(node);
  return ts.isBindingElement(parent) || (nameChildOf(parent) === node && !ts.isImportOrExportSpecifier(parent));
}

function outermostLiteralOf(node: ts.Node): ts.Node | undefined {
  if (!ts.isObjectLiteralExpression(node) && !ts.isArrayLiteralExpression(node)) return undefined;
  const { parent } = node;
  return outermostLiteralOf(ts.isPropertyAssignment(parent) ? parent.parent : parent) ?? node;
}
