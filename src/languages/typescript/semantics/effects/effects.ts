import type { ElementAccessExpression, Node, PropertyAccessExpression } from "typescript/ast";
import type { Checker } from "typescript/sync";
import { type Code, nodesOf } from "../../scopes/nesting.js";
import { isCaptured, type Use, type Variable } from "../../scopes/variables.js";
import { ANY_PROPERTY, EffectCollector } from "./collector.js";

/**
 * What running some code may do. Types are trusted: a property that is not declared as an accessor is plain data,
 * and a value whose type excludes null is not null. Code that cannot be read, or lies past the bound, is unknown code.
 */
export interface Effects {
  /** Only variables whose value can change. Whether a constant is declared yet is a matter of scope, not of effects. */
  reads: Set<Variable>;
  writes: Set<Variable>;
  /** By name, on any object; `*` is any property. Globals and other modules' variables count as properties. */
  readsProperties: Set<string>;
  writesProperties: Set<string>;
  /** It calls something that could do anything, except touch the variables that no other function sees. */
  runsUnknownCode: boolean;
  /** It awaits or yields, and any code can run meanwhile. */
  suspends: boolean;
  /** It prints, or asks for the time or a random number: the order matters, but the program's state stays. */
  outputs: boolean;
  mayThrow: boolean;
  /** It may throw by reading from null, as `user!.name` does. Only its first run can, so it may be repeated. */
  mayReadNull: boolean;
  /** It makes an object or function, so two runs give values that are not `===`. */
  allocates: boolean;
}

/** The body of a function counts only where the code calls it. */
export function effectsOf(code: Code, checker: Checker): Effects {
  return collect(code, checker).effects;
}

/** The functions that the code is known to call, however indirectly. Undefined if it may call others too. */
export function functionsCalledBy(code: Code, checker: Checker): Node[] | undefined {
  const { effects, entered } = collect(code, checker);
  return isOpaque(effects) ? undefined : [...entered];
}

/** What code may reach, where `Effects` would only say that it runs unknown code. */
export interface Reach {
  /** The assignments and method calls that may change an object which was there before. */
  changes: (PropertyAccessExpression | ElementAccessExpression)[];
  /** The calls that could not be followed, and the functions past the bound. */
  unread: Node[];
}

export function reachOf(code: Code, checker: Checker): Reach & { functions: Node[] } {
  const reach: Reach = { changes: [], unread: [] };
  const { entered } = collect(code, checker, reach);
  return { ...reach, functions: [...entered] };
}

function collect(code: Code, checker: Checker, reach?: Reach): EffectCollector {
  const collector = new EffectCollector(checker, joinEffects(), reach);
  for (const node of nodesOf(code)) collector.add(node);
  return collector;
}

export function joinEffects(...all: readonly Effects[]): Effects {
  return {
    reads: new Set(all.flatMap(({ reads }) => [...reads])),
    writes: new Set(all.flatMap(({ writes }) => [...writes])),
    readsProperties: new Set(all.flatMap(({ readsProperties }) => [...readsProperties])),
    writesProperties: new Set(all.flatMap(({ writesProperties }) => [...writesProperties])),
    runsUnknownCode: all.some(({ runsUnknownCode }) => runsUnknownCode),
    suspends: all.some(({ suspends }) => suspends),
    outputs: all.some(({ outputs }) => outputs),
    mayThrow: all.some(({ mayThrow }) => mayThrow),
    mayReadNull: all.some(({ mayReadNull }) => mayReadNull),
    allocates: all.some(({ allocates }) => allocates),
  };
}

/** Whether it matters that the code runs, even if its value is not used. */
export function hasSideEffects(effects: Effects): boolean {
  const { writes, writesProperties, outputs, mayThrow } = effects;
  return isOpaque(effects) || outputs || mayThrow || writes.size + writesProperties.size > 0;
}

/** Whether leaving it out could change what the program does. */
export function mustRun(effects: Effects): boolean {
  return hasSideEffects(effects) || effects.mayReadNull;
}

/** Whether running it twice in a row is the same as running it once and using the value twice. */
export function canRepeat(effects: Effects): boolean {
  return !hasSideEffects(effects) && !effects.allocates;
}

/** Whether it has the same value whenever and however often it runs. */
export function isConstant(effects: Effects): boolean {
  return canRepeat(effects) && !effects.mayReadNull && effects.reads.size + effects.readsProperties.size === 0;
}

/** Whether the two can run in either order. */
export function canSwap(a: Effects, b: Effects): boolean {
  return !disturbs(a, b) && !disturbs(b, a);
}

/** Whether `value` reads the same state before and after `between` runs. */
export function isUnchangedBy(value: Effects, between: Effects): boolean {
  if (overlap(between.writes, value.reads) || shareProperty(between.writesProperties, value.readsProperties))
    return false;
  if (isOpaque(value) && (isOpaque(between) || writesSharedState(between))) return false;
  if (!isOpaque(between)) return true;
  // A call can assign only through a closure. During a pause, the function that owns a variable may go on too.
  const isExposed = (use: Use): boolean => isCaptured(use) && (use.writes || between.suspends);
  return value.readsProperties.size === 0 && ![...value.reads].some(({ uses }) => uses.some(isExposed));
}

function disturbs(a: Effects, b: Effects): boolean {
  if (!isUnchangedBy(b, a)) return true;
  if (overlap(a.writes, b.writes) || shareProperty(a.writesProperties, b.writesProperties)) return true;
  if (a.outputs && b.outputs) return true;
  // If one throws, the other has or has not happened.
  return (a.mayThrow || a.mayReadNull || isOpaque(a)) && hasSideEffects(b);
}

function isOpaque({ runsUnknownCode, suspends }: Effects): boolean {
  return runsUnknownCode || suspends;
}

function writesSharedState({ writes, writesProperties }: Effects): boolean {
  return writesProperties.size > 0 || [...writes].some(({ uses }) => uses.some(isCaptured));
}

function overlap<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): boolean {
  return [...a].some((item) => b.has(item));
}

function shareProperty(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  if (a.size === 0 || b.size === 0) return false;
  return a.has(ANY_PROPERTY) || b.has(ANY_PROPERTY) || overlap(a, b);
}
