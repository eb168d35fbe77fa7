import type * as ts from "typescript/ast";
import { type Checker, SymbolFlags, type Type, TypeFlags } from "typescript/sync";
import { splitTypeList } from "../../../shared/patterns/type-text.js";

const ARRAY = /^(?:readonly\s+)?(.+)\[\]$|^(?:Readonly)?Array(?:<(.+)>)?$/;

/** Whether an expression's value is always of a type that is given as text. Undefined where the checker cannot say. */
export function hasType(checker: Checker, node: ts.Node, wanted: string): boolean | undefined {
  const type = checker.getTypeAtLocation(node);
  if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return /^(any|unknown)$/.test(wanted) || undefined;
  return fits(checker, type, wanted, node);
}

function fits(checker: Checker, type: Type, wanted: string, at: ts.Node): boolean {
  if (/^(any|unknown)$/.test(wanted)) return true;
  if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return false;
  if (checker.typeToString(type) === wanted || type.getAliasSymbol()?.name === wanted) return true;
  if (type.isTypeParameter()) {
    const bound = checker.getBaseConstraintOfType(type);
    return bound !== undefined && !bound.isTypeParameter() && fits(checker, bound, wanted, at);
  }
  if (type.isUnionType()) return type.getTypes().every((each) => fits(checker, each, wanted, at));
  if (type.isIntersectionType()) return type.getTypes().some((each) => fits(checker, each, wanted, at));
  const choices = splitTypeList(wanted.replace(/^\((.*)\)$/, "$1"), "|");
  return choices.some((choice) => fitsOne(checker, type, choice, at));
}

function fitsOne(checker: Checker, type: Type, wanted: string, at: ts.Node): boolean {
  const primitive = primitiveNamed(checker, wanted);
  if (primitive) return checker.isTypeAssignableTo(type, primitive);
  const argumentsOf = (): readonly Type[] => (type.isTypeReference() ? checker.getTypeArguments(type) : []);
  const array = ARRAY.exec(wanted);
  if (array) {
    const isArray = checker.isArrayType(type) || checker.isTupleType(type);
    return isArray && argumentsOf().every((each) => fits(checker, each, array[1] ?? array[2] ?? "any", at));
  }
  const [, name = wanted, list] = /^([^<]+)<(.+)>$/.exec(wanted) ?? [];
  if (type.getSymbol()?.name === name || checker.typeToString(type) === wanted) {
    const given = argumentsOf();
    const wantedArguments = list === undefined ? [] : splitTypeList(list, ",");
    return wantedArguments.every((each, index) => given[index] && fits(checker, given[index], each, at));
  }
  if (list !== undefined) return false;
  const declared = type.isTypeReference() ? type.getTarget() : type;
  if (declared.isClassOrInterface() && checker.getBaseTypes(declared).some((base) => fits(checker, base, wanted, at)))
    return true;
  // An interface or alias that is in scope is met by shape. A class is not, or any empty one would match all.
  const symbol = checker.resolveName(name, SymbolFlags.Type, at);
  const target = symbol && (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  if (!target || !(target.flags & (SymbolFlags.Interface | SymbolFlags.TypeAlias))) return false;
  return checker.isTypeAssignableTo(type, checker.getDeclaredTypeOfSymbol(target));
}

function primitiveNamed(checker: Checker, name: string): Type | undefined {
  const getters: Record<string, () => Type> = {
    string: () => checker.getStringType(),
    number: () => checker.getNumberType(),
    boolean: () => checker.getBooleanType(),
    bigint: () => checker.getBigIntType(),
    symbol: () => checker.getESSymbolType(),
    null: () => checker.getNullType(),
    undefined: () => checker.getUndefinedType(),
    object: () => checker.getNonPrimitiveType(),
  };
  return Object.hasOwn(getters, name) ? getters[name]?.() : undefined;
}
