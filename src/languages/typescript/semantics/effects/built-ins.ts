import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { dottedName } from "../../modules/module-references.js";
import { functionOf } from "../../scopes/nesting.js";
import { variableOf } from "../../scopes/variables.js";
import { isQuoted, unwrap } from "../../syntax/nodes.js";
import { settledValueOf } from "./callees.js";
import { isContainerLiteral } from "./walker.js";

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
  /** It only calls the functions that it is given, before it returns or after. */
  calls?: "now" | "later";
  /** It turns its receiver or arguments into strings or numbers, or reads all their properties. */
  converts?: true;
  /** The contents of its first argument. */
  writesArgument?: true;
  /** It starts or registers something. */
  acts?: true;
  /** It may do more than the table says, and so counts as unknown code. */
  isOpen?: true;
}

const MAX_TEXT_DEPTH = 8;

const PURE: BuiltIn = {};
const READS: BuiltIn = { reads: true };
const BUILDS: BuiltIn = { reads: true, allocates: true };
const CHANGES: BuiltIn = { reads: true, writes: true };
const CONVERTS: BuiltIn = { converts: true };
const VISITS: BuiltIn = { reads: true, callsBack: true, calls: "now" };
const LISTS = "Array ReadonlyArray";
const COLLECTIONS = "Map ReadonlyMap WeakMap Set ReadonlySet WeakSet";

/** The interfaces that declare them (`global` for plain functions and `new`), their names, and what they do. */
const TABLE: readonly [owners: string, names: string, BuiltIn][] = [
  ["Math", "random", { outputs: true }],
  ["Math", "*", CONVERTS],
  ["Console", "*", { reads: true, outputs: true, converts: true }],
  ["DateConstructor", "now", { outputs: true }],
  ["String", "split", { allocates: true }],
  ["String", "match matchAll search", BUILDS],
  ["String", "replace replaceAll", { ...BUILDS, converts: true, calls: "now" }],
  ["String", "repeat", { mayThrow: true }],
  ["String Number Boolean BigInt NumberConstructor StringConstructor", "*", CONVERTS],
  ["global", "Boolean", PURE],
  ["global", "Number isNaN isFinite parseInt parseFloat encodeURIComponent encodeURI", CONVERTS],
  ["global", "String", { reads: true, converts: true }],
  ["global", "Map Set WeakMap WeakSet Array", BUILDS],
  ["global", "Symbol Error TypeError RangeError", { ...BUILDS, converts: true }],
  ["global", "Date", { allocates: true, outputs: true, converts: true }],
  ["ArrayConstructor", "isArray", PURE],
  ["ObjectConstructor", "is", PURE],
  ["ObjectConstructor", "keys", BUILDS],
  ["ObjectConstructor", "values entries", { ...BUILDS, converts: true }],
  ["ObjectConstructor Object", "hasOwn hasOwnProperty", READS],
  ["JSON", "stringify", { reads: true, converts: true }],
  ["JSON", "parse", { allocates: true, mayThrow: true, converts: true }],
  [LISTS, "at includes indexOf lastIndexOf", READS],
  [LISTS, "join toString", { reads: true, converts: true }],
  [LISTS, "slice concat flat toReversed keys values entries", BUILDS],
  [LISTS, "some every find findIndex findLast findLastIndex forEach", VISITS],
  [LISTS, "map filter flatMap", { ...VISITS, allocates: true }],
  [LISTS, "toSorted", { ...VISITS, allocates: true, converts: true }],
  [LISTS, "reduce reduceRight", { ...VISITS, allocates: true, mayGiveOld: true }],
  ["Array", "sort", { ...VISITS, writes: true, converts: true }],
  ["RegExp", "test exec", { ...BUILDS, converts: true }],
  ["Array", "push pop shift unshift reverse fill splice copyWithin", CHANGES],
  [COLLECTIONS, "get has", READS],
  [COLLECTIONS, "keys values entries", BUILDS],
  [COLLECTIONS, "set add delete clear", CHANGES],
  ["Date", "getTime getFullYear getMonth getDate getDay getHours getMinutes getSeconds valueOf", READS],

  ["ArrayConstructor", "from", { isOpen: true, calls: "now" }],
  ["ObjectConstructor MapConstructor", "groupBy", { isOpen: true, calls: "now" }],
  ["global", "Promise", { isOpen: true, calls: "now" }],
  ["Promise", "then catch finally", { isOpen: true, calls: "later" }],
  ["global", "setTimeout setInterval setImmediate queueMicrotask", { isOpen: true, calls: "later", acts: true }],
  ["global", "addEventListener fetch", { isOpen: true, acts: true }],
  ["ObjectConstructor Reflect", "defineProperty setPrototypeOf", { isOpen: true, writesArgument: true }],
  ["ObjectConstructor", "assign defineProperties freeze seal", { isOpen: true, writesArgument: true }],
  ["Reflect", "set deleteProperty", { isOpen: true, writesArgument: true }],
];

/** The globals and Node modules whose functions touch nothing but what they are given. */
export const QUIET_GLOBAL =
  /^(undefined|NaN|Infinity|Object|Array|Symbol|Map|Set|WeakMap|WeakSet|Math|Number|String|Boolean|BigInt|JSON|RegExp|\w*Error|console|module|exports|require)$/;
export const QUIET_WHEN_CALLED =
  /^(Date|Promise|Proxy|Reflect|Intl|URL|URLSearchParams|WeakRef|structuredClone|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?|Text(En|De)coder|Buffer|\w+Array|ArrayBuffer)$/;
export const QUIET_MODULE = /^(node:)?(path|url|module|util|os|events|buffer)(\/|$)/;

const PURE_MARK = /[#@]__PURE__\s*\*\/[\s(]*$/;
const MAKES_A_VALUE =
  /^(Symbol\.for|RegExp|BigInt|Object\.create|Promise\.resolve|Text(En|De)coder|(Big)?(Uint|Int|Float)\d+Array)$/;

const BUILT_INS = new Map(
  TABLE.flatMap(([owners, names, builtIn]) =>
    owners.split(" ").flatMap((owner) => names.split(" ").map((name) => [`${owner}.${name}`, builtIn] as const)),
  ),
);

/** Whether some built-in of that name has a trait. Without a type that is a guess, so never conclude safety from it. */
export function mayBeBuiltIn(name: string, test: (builtIn: BuiltIn) => unknown): boolean {
  return TABLE.some(([, names, builtIn]) => names.split(" ").includes(name) && test(builtIn));
}

/** For a callee that is spelled `setTimeout` or `Object.assign`, where the file does not declare that name. */
export function builtInSpelledBy(callee: ts.Node): BuiltIn | undefined {
  const root = ts.isPropertyAccessExpression(callee) ? callee.expression : callee;
  if (!ts.isIdentifier(root) || variableOf(root)) return undefined;
  if (!ts.isPropertyAccessExpression(callee)) return BUILT_INS.get(`global.${root.text}`);
  const { text } = callee.name;
  return BUILT_INS.get(`${root.text}Constructor.${text}`) ?? BUILT_INS.get(`${root.text}.${text}`);
}

/** Whether a call is marked as pure, or is one of the standard library's that do nothing but make a value. */
export function onlyMakesAValue(call: ts.CallExpression | ts.NewExpression): boolean {
  const start = call.getStart();
  if (PURE_MARK.test(call.getSourceFile().text.slice(Math.max(0, start - 40), start))) return true;
  const name = dottedName(call.expression) ?? "";
  if (variableOf(call.expression)) return false;
  // In a function, building one from an argument may be how that argument is checked.
  const isCheck = !ts.isSourceFile(functionOf(call)) && /^(RegExp|BigInt)$/.test(name);
  const mayCallThen = name === "Promise.resolve";
  if ((isCheck || mayCallThen) && !call.arguments?.every(ts.isLiteralExpression)) return false;
  // Freezing an object that others hold changes it.
  const first = call.arguments?.[0] && unwrap(call.arguments[0]);
  return MAKES_A_VALUE.test(name) || (!!first && isContainerLiteral(first) && /^Object\.(freeze|seal)$/.test(name));
}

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
  if (owner === "global" && symbol.name === "RegExp") return patternOf(call) ? BUILDS : undefined;
  if (owner === "ObjectConstructor" && symbol.name === "freeze")
    return first && isContainerLiteral(first) ? PURE : undefined;
  const builtIn = BUILT_INS.get(`${owner}.${symbol.name}`) ?? BUILT_INS.get(`${owner}.*`);
  return builtIn?.isOpen ? undefined : builtIn;
}

/** With the `g` or `y` flag, a pattern remembers where its last match ended. */
export function isStateless(pattern: ts.Node): boolean {
  if (ts.isCallOrNewExpression(pattern) && pattern.expression.getText() === "RegExp")
    return !/[gy]/.test(patternOf(pattern)?.flags ?? "g");
  return (
    ts.isRegularExpressionLiteral(pattern) && !/[gy][a-z]*$/.test(pattern.text.slice(pattern.text.lastIndexOf("/")))
  );
}

/** What a call of `RegExp` makes. Undefined where its arguments are not constant, or it would throw. */
function patternOf(call: ts.CallExpression | ts.NewExpression): RegExp | undefined {
  const texts = (call.arguments ?? []).map((argument) => constantTextOf(argument, 0));
  try {
    return texts.includes(undefined) ? undefined : new RegExp(texts[0] ?? "", texts[1]);
  } catch {
    return undefined;
  }
}

function constantTextOf(expression: ts.Node, depth: number): string | undefined {
  const node = settledValueOf(expression);
  if (isQuoted(node)) return node.text;
  if (depth > MAX_TEXT_DEPTH) return undefined;
  const textOf = (part: ts.Node): string | undefined => constantTextOf(part, depth + 1);
  let parts: (string | undefined)[] = [undefined];
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken)
    parts = [textOf(node.left), textOf(node.right)];
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.flatMap(({ expression, literal }) => {
      const value = settledValueOf(expression);
      return [ts.isNumericLiteral(value) ? value.text : textOf(expression), literal.text];
    });
    parts = [node.head.text, ...spans];
  }
  return parts.includes(undefined) ? undefined : parts.join("");
}

/** Whether a compiler file name is that of a file of the standard library, or of Node's own types. */
export function isPlatformFile(fileName: string): boolean {
  return /\/lib\.[\w.]*d\.ts$|\/@types\/node\//.test(fileName);
}
