import * as ts from "typescript/ast";
import { type Checker, type Symbol as TsSymbol, type Type, TypeFlags } from "typescript/sync";
import { isGuardedByTry } from "../../scopes/control-flow.js";
import { unwrap } from "../../syntax/nodes.js";

const PRIMITIVES =
  TypeFlags.StringLike |
  TypeFlags.NumberLike |
  TypeFlags.BigIntLike |
  TypeFlags.BooleanLike |
  TypeFlags.VoidLike |
  TypeFlags.Null |
  TypeFlags.Never;

/** Whether every value of a type is compared by value and cannot change. */
export function isPrimitive(type: Type): boolean {
  return (type.flags & PRIMITIVES) !== 0 || (type.isUnionType() && type.getTypes().every(isPrimitive));
}

/**
 * Whether reading a property of a value may throw: an assertion hides that it may be null, or nothing vouches for it
 * and a `try` is there to catch the failure.
 */
export function mayBeNull(value: ts.Node, checker: Checker): boolean {
  const inner = unwrap(value);
  const isTried = isGuardedByTry(value);
  if (inner === value && !isTried) return false;
  if (ts.isElementAccessExpression(inner) && (isTried || ts.isNonNullExpression(value))) return true;
  const type = checker.getTypeAtLocation(inner);
  const open = TypeFlags.Null | TypeFlags.VoidLike | (isTried ? TypeFlags.Any | TypeFlags.Unknown : 0);
  return (type.isUnionType() ? type.getTypes() : [type]).some(({ flags }) => flags & open);
}

export function isMathConstant(symbol: TsSymbol): boolean {
  return /^(?:Math|NumberConstructor|SymbolConstructor)$/.test(symbol.getParent()?.name ?? "");
}
