// Functions of the workspace that code runs without a call that names them.

import * as ts from "typescript/ast";
import { type Checker, SymbolFlags, type Symbol as TsSymbol, type Type, TypeFlags } from "typescript/sync";
import { variableOf } from "../../scopes/variables.js";
import { isDeclarationFile } from "../../syntax/file-types.js";
import { unwrap } from "../../syntax/nodes.js";
import { convertersIn } from "./callees.js";
import { isPrimitive } from "./primitives.js";

/** What is done to a value: it becomes a primitive, all its properties are read, or it is the type in `instanceof`. */
export type Hook = "convert" | "read" | "test";

const RUNS: Record<Hook, (member: TsSymbol) => boolean> = {
  convert: ({ name }) => /^(toString|valueOf|toJSON|__@toPrimitive\b.*)$/.test(name),
  read: ({ flags }) => (flags & SymbolFlags.GetAccessor) !== 0,
  test: ({ name }) => name.startsWith("__@hasInstance"),
};
const OPEN = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.NonPrimitive | TypeFlags.TypeParameter;

/** The declarations of the members that this runs on a value, or on the elements of a list. */
export function hooksOf(value: ts.Node, hook: Hook, checker: Checker): ts.Node[] {
  const hooks: ts.Node[] = [];
  const types = new Set<Type>([checker.getTypeAtLocation(value)]);
  for (const type of types) {
    if (isPrimitive(type)) continue;
    if (type.isUnionType()) for (const each of type.getTypes()) types.add(each);
    else if (!(type.flags & OPEN) && checker.isArrayLikeType(type)) types.add(type.getNumberIndexType() ?? type);
    else {
      const members = type.getProperties().filter(RUNS[hook]).flatMap(ownDeclarationsOf);
      hooks.push(...members.filter((each) => !ts.isSetAccessorDeclaration(each)).map(functionIn));
      if (hook === "convert" && members.length === 0) hooks.push(...convertersBehind(type, value.getSourceFile()));
    }
  }
  return hooks;
}

/** An interface or an untyped value may be any object, so each converter of the file may be its own. */
function convertersBehind(type: Type, file: ts.SourceFile): readonly ts.Node[] {
  const converters = convertersIn(file);
  if (converters.length === 0 || type.flags & OPEN) return converters;
  const symbol = type.getSymbol();
  const isShape = symbol && symbol.flags & (SymbolFlags.Interface | SymbolFlags.TypeLiteral);
  return isShape && ownDeclarationsOf(symbol).length > 0 ? converters : [];
}

/** Whether a name holds a `new Proxy(…)`. Its type is that of its target, and shows no trap. */
export function holdsProxy(symbol: TsSymbol | undefined): boolean {
  const handle = symbol?.valueDeclaration;
  if (handle?.kind !== ts.SyntaxKind.VariableDeclaration || isDeclarationFile(handle.path)) return false;
  const value = (handle.resolve() as ts.VariableDeclaration | undefined)?.initializer;
  const made = value && unwrap(value);
  return made !== undefined && ts.isNewExpression(made) && made.expression.getText() === "Proxy";
}

/**
 * The function that the types say a call runs, though it could be overridden. None for a library's, which reaches only
 * what it is given. Undefined for a callback, an interface's method or an untyped call.
 */
export function likelyCalleesOf(call: ts.CallExpression | ts.NewExpression, checker: Checker): ts.Node[] | undefined {
  if (variableOf(unwrap(call.expression))?.kind === "parameter") return undefined;
  const handle = checker.getResolvedSignature(call).declaration;
  if (!handle) return ts.isNewExpression(call) ? [] : undefined;
  if (isDeclarationFile(handle.path)) return [];
  const callee = handle.resolve() as ts.Node | undefined;
  return callee && ts.isFunctionLikeDeclaration(callee) && callee.body ? [callee] : undefined;
}

function ownDeclarationsOf({ declarations }: TsSymbol): ts.Node[] {
  return declarations
    .filter(({ path }) => !isDeclarationFile(path))
    .flatMap((handle) => (handle.resolve() as ts.Node | undefined) ?? []);
}

function functionIn(member: ts.Node): ts.Node {
  if (ts.isBinaryExpression(member)) return unwrap(member.right);
  const hasValue = ts.isPropertyAssignment(member) || ts.isPropertyDeclaration(member);
  return hasValue && member.initializer ? unwrap(member.initializer) : member;
}
