import { type Symbol as TsSymbol, type Type, TypeFlags } from "typescript/sync";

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

export function isMathConstant(symbol: TsSymbol): boolean {
  return /^(?:Math|NumberConstructor|SymbolConstructor)$/.test(symbol.getParent()?.name ?? "");
}
