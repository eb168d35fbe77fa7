// The types that take an object whatever its keys are, so that no checker sees what is done with them.

import * as ts from "typescript/ast";
import { type Checker, type Type, TypeFlags } from "typescript/sync";
import { typeParametersIn } from "../../scopes/type-parameters.js";
import { SAYS_NOTHING, UNTYPED } from "../type-flags.js";
import { valueParametersOf } from "./signatures.js";

/** How far into nested options to look. */
const MAX_DEPTH = 3;

export function isOpaque(type: Type | undefined): boolean {
  if (!type || type.flags & SAYS_NOTHING) return true;
  if (type.isUnionType() || type.isIntersectionType()) return type.getTypes().some(isOpaque);
  if (!(type.flags & TypeFlags.Object)) return false;
  return type.getStringIndexType() !== undefined || (type.getProperties().length === 0 && !isCallable(type));
}

export function isCallable(type: Type): boolean {
  return type.getCallSignatures().length + type.getConstructSignatures().length > 0;
}

export function isOpaqueList(type: Type): boolean {
  const element = type.getNonNullableType().getNumberIndexType();
  return element !== undefined && isOpaque(element);
}

/** The types of the members that lose their type, as `user` does where `{ body: user }` is a `{ body?: unknown }`. */
export function untypedMembersOf(checker: Checker, given: Type, expected: Type, depth = MAX_DEPTH): Type[] {
  if (depth === 0 || given === expected || given.flags & TypeFlags.Primitive) return [];
  if (given.isUnionType()) return given.getTypes().flatMap((each) => untypedMembersOf(checker, each, expected, depth));
  if (expected.isUnionType())
    return expected.getTypes().flatMap((each) => untypedMembersOf(checker, given, each, depth));
  if (expected.flags & TypeFlags.Primitive || given.getNumberIndexType()) return [];
  const options = new Map(expected.getProperties().map((option) => [option.name, option]));
  return given.getProperties().flatMap((member) => {
    const option = options.get(member.name);
    if (!option) return [];
    const [value, wanted] = [checker.getTypeOfSymbol(member), checker.getTypeOfSymbol(option)];
    return wanted.flags & UNTYPED ? [value] : untypedMembersOf(checker, value, wanted, depth - 1);
  });
}

/**
 * Whether a library's generic parameter is no better than `unknown`. `write<Row>(rows: Row[]): Sheet` cannot hand the
 * rows back under their type, so it must look into them itself. `queue.add(data: Data): Promise<Job<Data>>` can, but
 * what takes data and no callback, and answers later, has sent or stored it.
 */
export function isOpaqueGeneric(checker: Checker, call: ts.CallExpression | ts.NewExpression, at: number): boolean {
  const signature = checker.getResolvedSignature(call);
  const callee = signature.declaration?.resolve() as ts.Node | undefined;
  if (!callee || !ts.isSignatureDeclaration(callee) || !ts.isCallExpression(call)) return false;
  const given = valueParametersOf(callee).slice(0, call.arguments.length);
  const parameter = given[at] ?? given.findLast(({ dotDotDotToken }) => dotDotDotToken);
  const generics = typeParametersIn(parameter).filter(
    ({ constraint }) => !constraint || isOpaque(checker.getTypeAtLocation(constraint)),
  );
  if (generics.length === 0) return false;
  const tied = new Set([callee.type, ...given.filter((each) => each !== parameter)].flatMap(typeParametersIn));
  if (generics.some((each) => each.parent === callee && !tied.has(each))) return true;
  const takesCallback = checker.getTypeAtLocation([...call.arguments]).some(isCallable);
  return !takesCallback && signature.getReturnType().getProperty("then") !== undefined;
}
