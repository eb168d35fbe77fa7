import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { isQuoted, unwrap } from "../syntax/nodes.js";
import { settledValueOf } from "./callees.js";
import { isContainerLiteral } from "./implicit-work.js";
import { variableOf } from "./variables.js";

/** What a function of the standard library does, besides calling the functions that it is given. */
export interface BuiltIn {
  /** The contents of its receiver or arguments. */
  reads?: true;
  /** The contents of its receiver. */
  writes?: true;
  allocates?: true;
  /** Despite `allocates`, its result may be an object that was there before. */
  mayGiveOld?: true;
  outputs?: true;
  mayThrow?: true;
  /** Its first argument is a function that it calls before it returns. */
  callsBack?: true;
}

const PURE: BuiltIn = {};
const READS: BuiltIn = { reads: true };
const BUILDS: BuiltIn = { reads: true, allocates: true };
const CHANGES: BuiltIn = { reads: true, writes: true };
const LISTS = "Array ReadonlyArray";
const COLLECTIONS = "Map ReadonlyMap WeakMap Set ReadonlySet WeakSet";

/** The interfaces that declare them (`global` for plain functions and `new`), their names, and what they do. */
const TABLE: readonly [owners: string, names: string, BuiltIn][] = [
  ["Math", "random", { outputs: true }],
  ["Math", "*", PURE],
  ["Console", "*", { reads: true, outputs: true }],
  ["DateConstructor", "now", { outputs: true }],
  ["String", "split", { allocates: true }],
  ["String", "match matchAll replace replaceAll search", { reads: true, allocates: true }],
  ["String", "repeat", { mayThrow: true }],
  ["String Number Boolean BigInt NumberConstructor StringConstructor", "*", PURE],
  ["global", "Number Boolean isNaN isFinite parseInt parseFloat encodeURIComponent encodeURI", PURE],
  ["global", "String", READS],
  ["global", "Symbol Error TypeError RangeError Map Set WeakMap WeakSet Array", BUILDS],
  ["global", "Date", { allocates: true, outputs: true }],
  ["ArrayConstructor", "isArray", PURE],
  ["ObjectConstructor", "is", PURE],
  ["ObjectConstructor", "keys values entries", BUILDS],
  ["ObjectConstructor Object", "hasOwn hasOwnProperty", READS],
  ["JSON", "stringify", READS],
  ["JSON", "parse", { allocates: true, mayThrow: true }],
  [LISTS, "at includes indexOf lastIndexOf join toString", READS],
  [LISTS, "slice concat flat toReversed keys values entries", BUILDS],
  [LISTS, "some every find findIndex findLast findLastIndex forEach", { reads: true, callsBack: true }],
  [LISTS, "map filter flatMap toSorted", { reads: true, allocates: true, callsBack: true }],
  [LISTS, "reduce reduceRight", { reads: true, allocates: true, mayGiveOld: true, callsBack: true }],
  ["Array", "sort", { ...CHANGES, callsBack: true }],
  ["RegExp", "test exec", BUILDS],
  ["Array", "push pop shift unshift reverse fill splice", CHANGES],
  [COLLECTIONS, "get has", READS],
  [COLLECTIONS, "keys values entries", BUILDS],
  [COLLECTIONS, "set add delete clear", CHANGES],
  ["Date", "getTime getFullYear getMonth getDate getDay getHours getMinutes getSeconds valueOf", READS],
];

const BUILT_INS = new Map(
  TABLE.flatMap(([owners, names, builtIn]) =>
    owners.split(" ").flatMap((owner) => names.split(" ").map((name) => [`${owner}.${name}`, builtIn] as const)),
  ),
);

/** Undefined where the call is not sure to be one of a function in the table. */
export function builtInCalledBy(call: ts.CallExpression | ts.NewExpression, checker: Checker): BuiltIn | undefined {
  const callee = unwrap(call.expression);
  const isMember = ts.isPropertyAccessExpression(callee);
  if (!isMember && (!ts.isIdentifier(callee) || variableOf(callee))) return undefined;
  const symbol = checker.getSymbolAtLocation(isMember ? callee.name : callee);
  if (!symbol?.declarations.some(({ path }) => isPlatformFile(path))) return undefined;
  const owner = isMember ? symbol.getParent()?.name : "global";
  if (isMember && owner === "RegExp" && !isStateless(settledValueOf(callee.expression))) return undefined;
  const [first] = call.arguments ?? [];
  if (owner === "global" && symbol.name === "RegExp") return call.arguments?.every(isQuoted) ? BUILDS : undefined;
  if (owner === "ObjectConstructor" && symbol.name === "freeze")
    return first && isContainerLiteral(first) ? PURE : undefined;
  return BUILT_INS.get(`${owner}.${symbol.name}`) ?? BUILT_INS.get(`${owner}.*`);
}

/** With the `g` or `y` flag, a pattern remembers where its last match ended. */
export function isStateless(pattern: ts.Node): boolean {
  if (ts.isNewExpression(pattern) && pattern.expression.getText() === "RegExp") {
    const [source, flags] = pattern.arguments ?? [];
    return source !== undefined && isQuoted(source) && (!flags || (isQuoted(flags) && !/[gy]/.test(flags.text)));
  }
  return (
    ts.isRegularExpressionLiteral(pattern) && !/[gy][a-z]*$/.test(pattern.text.slice(pattern.text.lastIndexOf("/")))
  );
}

/** Whether a compiler file name is that of a file of the standard library, or of Node's own types. */
export function isPlatformFile(fileName: string): boolean {
  return /\/lib\.[\w.]*d\.ts$|\/@types\/node\//.test(fileName);
}
