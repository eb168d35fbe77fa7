import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt } from "../../compiler/compiler.js";
import { effectsIn } from "../../rewrite/typing.js";
import { isCallee } from "../../scopes/access.js";
import { isInside, isInType } from "../../scopes/nesting.js";
import { isReassigned, usesIn, variableOf } from "../../scopes/variables.js";
import {
  canRepeat,
  canSwap,
  type Effects,
  effectsOf,
  hasSideEffects,
  isConstant,
  joinEffects,
  mustRun,
} from "../../semantics/effects/effects.js";
import { hooksOf } from "../../semantics/effects/implicit-calls.js";
import { convertedBy } from "../../semantics/effects/walker.js";
import { evaluationOf } from "../../semantics/flow/order.js";
import { nameChildOf, unwrap } from "../../syntax/nodes.js";
import type { Callee } from "./callee.js";
import { effectsOfValue, hindranceTo, targetInOtherContext } from "./movement.js";

/** Above this, a value that is needed twice reads better under a name. */
const MAX_REPEATED_LENGTH = 24;

/** A parameter, or a name in the pattern of one whose argument is spelled out. */
export type Slot = (ts.ParameterDeclaration | ts.BindingElement) & { name: ts.BindingName };

/** What one parameter, or the receiver, is at one call. */
export interface Binding {
  /** Undefined for the receiver, and for an argument that no parameter takes. */
  parameter: Slot | undefined;
  /** One argument or none; any number for a rest parameter. */
  args: ts.Node[];
  /** The default value, where it is or may be needed. */
  fallback: ts.Node | undefined;
  uses: ts.Node[];
  effects: Effects;
  /** It gets a variable or a statement ahead of the body. Otherwise it is written at each use. */
  goesAhead: boolean;
}

export interface Preferences {
  /** A variable is better than a long value written twice. */
  mayName: boolean;
  /** An argument that has not the very type of its parameter needs a variable with that type. */
  keepsTypes: boolean;
}

/** In the order in which they run. Undefined where only a real call can bind the arguments as it does. */
export function bindArguments(
  context: DraftContext,
  callee: Callee,
  call: ts.CallExpression,
  preferences: Preferences,
): Binding[] | undefined {
  const bindings = pairUp(context, callee, call, preferences);
  if (!bindings) return undefined;
  const defaults = bindings.flatMap(({ fallback }) => fallback ?? []);
  for (const binding of bindings)
    binding.uses = binding.uses.filter((use) => isInside(use, [callee.body, ...defaults, ...patternsOf(callee)]));

  const hidden = joinEffects(...bindings.map((binding) => conversionsOf(context, binding)));
  for (const [index, binding] of [...bindings.entries()].reverse()) {
    const later = bindings.slice(index + 1);
    const { parameter, fallback } = binding;
    // Defaults and patterns run after all the arguments.
    const runsLate =
      (fallback && !isConstant(effectsIn(context, fallback))) || (parameter && !ts.isIdentifier(parameter.name));
    const isDisturbed = (other: Binding): boolean =>
      other.args.length > 0 &&
      (hasSideEffects(other.effects) || hasSideEffects(binding.effects)) &&
      !isConstant(other.effects);
    if (runsLate && later.some(isDisturbed)) return undefined;
    binding.goesAhead =
      !canSwap(binding.effects, hidden) ||
      needsVariable(context, callee, binding, preferences) ||
      !canGoToUses(context, callee, binding, later);
  }
  return bindings;
}

/** What the body does by turning an argument into a string or number, which the parameter's type may not show. */
function conversionsOf(context: DraftContext, { args, uses }: Binding): Effects {
  if (!uses.some((use) => convertedBy(use.parent).includes(use))) return joinEffects();
  const hooks = args.flatMap((argument) => hooksOf(argument, "convert", checkerAt(context, argument)));
  return joinEffects(
    ...hooks.map((hook) =>
      ts.isFunctionLikeDeclaration(hook) && hook.body
        ? effectsOf(hook.body, checkerAt(context, args[0] ?? hook))
        : { ...joinEffects(), runsUnknownCode: true },
    ),
  );
}

/** Whether a use of a rest parameter spreads it into a list, which can take the arguments themselves. */
export function isSpreadInList({ parent }: ts.Node): boolean {
  return ts.isSpreadElement(parent);
}

function pairUp(
  context: DraftContext,
  callee: Callee,
  call: ts.CallExpression,
  { keepsTypes }: Preferences,
): Binding[] | undefined {
  const bind = (parameter: Binding["parameter"], args: ts.Node[], uses: ts.Node[], fallback?: ts.Node): Binding => {
    const effects = joinEffects(...[...args, fallback ?? []].flat().map((node) => effectsOfValue(context, node)));
    effects.allocates ||= parameter?.dotDotDotToken !== undefined && !uses.every(isSpreadInList);
    return { parameter, args, fallback, uses, effects, goesAhead: false };
  };
  const target = unwrap(call.expression);
  const bindings =
    callee.isMethod && ts.isAccessExpression(target) ? [bind(undefined, [target.expression], callee.selves)] : [];
  const args: ts.Node[] = [...call.arguments];
  const pairs = callee.parameters.flatMap((parameter): [Slot | undefined, ts.Node[]][] => {
    const taken = args.splice(0, parameter.dotDotDotToken ? args.length : 1);
    return (keepsTypes ? undefined : pairFields(parameter, taken[0])) ?? [[parameter, taken]];
  });
  for (const [parameter, taken] of pairs) {
    if (!parameter) {
      bindings.push(bind(undefined, taken, []));
      continue;
    }
    const [argument] = taken;
    const uses = variableOf(parameter.name)?.uses.map(({ node }) => node) ?? [];
    if (!parameter.dotDotDotToken && argument && ts.isSpreadElement(argument)) return undefined;
    if (!parameter.initializer) bindings.push(bind(parameter, taken, uses));
    else if (!argument || argument.getText() === "undefined")
      bindings.push(bind(parameter, [], uses, parameter.initializer));
    else
      bindings.push(
        bind(parameter, taken, uses, mayBe(context, argument, TypeFlags.VoidLike) ? parameter.initializer : undefined),
      );
  }
  return args.some(ts.isSpreadElement)
    ? undefined
    : [...bindings, ...args.map((extra) => bind(undefined, [extra], []))];
}

/** For `{ a, b }` and the argument `{ b: 1, a }`, each name with its value, in the order in which those run. */
function pairFields(
  { name: pattern, dotDotDotToken }: ts.ParameterDeclaration,
  argument: ts.Node | undefined,
): [Slot | undefined, ts.Node[]][] | undefined {
  if (dotDotDotToken || !ts.isObjectBindingPattern(pattern) || !argument || !ts.isObjectLiteralExpression(argument))
    return undefined;
  const slots = new Map<string, Slot>();
  for (const element of pattern.elements) {
    const { name, propertyName: key = name, initializer } = element;
    const isPlain = name && key && ts.isIdentifier(name) && ts.isIdentifier(key) && !element.dotDotDotToken;
    if (!isPlain || slots.has(key.text) || usesIn(initializer ?? []).length > 0) return undefined;
    slots.set(key.text, element as Slot);
  }
  const fields = new Map<string, ts.Node>();
  for (const field of argument.properties) {
    const value = ts.isPropertyAssignment(field)
      ? field.initializer
      : ts.isShorthandPropertyAssignment(field) && field.name;
    const key = nameChildOf(field);
    if (!value || !key || !ts.isIdentifier(key) || fields.has(key.text)) return undefined;
    fields.set(key.text, value);
  }
  return [...new Set([...fields.keys(), ...slots.keys()])].map((key) => [
    slots.get(key),
    [fields.get(key) ?? []].flat(),
  ]);
}

/** Whether the value of an expression may be of a kind. Without strict null checks the types do not say. */
export function mayBe(context: DraftContext, expression: ts.Node, kind: TypeFlags): boolean {
  const node = unwrap(expression);
  if (ts.isLiteralExpression(node) || ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node))
    return false;
  const checker = checkerAt(context, expression);
  const type = checker.getTypeAtLocation(node);
  const open = kind | TypeFlags.Any | TypeFlags.Unknown | TypeFlags.TypeParameter;
  const isLoose = checker.isTypeAssignableTo(checker.getUndefinedType(), checker.getNumberType());
  // Reading past the end of a list is typed as if it could not happen.
  const isUnchecked =
    ts.isElementAccessExpression(node) ||
    (isLoose && (ts.isIdentifier(node) || ts.isAccessExpression(node) || ts.isCallExpression(node)));
  if (isUnchecked && kind === TypeFlags.VoidLike) return true;
  return (type.isUnionType() ? type.getTypes() : [type]).some(({ flags }) => flags & open) || (isLoose && isUnchecked);
}

function needsVariable(
  context: DraftContext,
  callee: Callee,
  binding: Binding,
  { mayName, keepsTypes }: Preferences,
): boolean {
  const { parameter, args, fallback, uses, effects } = binding;
  const variable = parameter && variableOf(parameter.name);
  if (parameter && (!variable || isReassigned(variable))) return true;
  if (uses.length === 0) return mustRun(effects);
  const [value = fallback] = args;
  if (uses.some(isInType) && !(value && ts.isIdentifier(value))) return true;
  if (keepsTypes && parameter && mayName && !hasTypeOfParameter(context, binding)) return true;
  // `f((x) => x + 1)` would call the arrow in place.
  const isCalledLiteral = value && ts.isFunctionLikeDeclaration(unwrap(value)) && uses.some(isCallee);
  const isTakenApart =
    value && ts.isObjectLiteralExpression(unwrap(value)) && uses.some(({ parent }) => ts.isAccessExpression(parent));
  const isWorkedOut = !callee.choice && value !== undefined && ts.isBinaryExpression(unwrap(value));
  const length = [...args, fallback ?? []].flat().reduce((sum, node) => sum + node.getText().length, 0);
  const isName = value !== undefined && !(fallback && args.length > 0) && ts.isIdentifier(value);
  const isHeavy =
    !isName &&
    (isWorkedOut ||
      length > MAX_REPEATED_LENGTH ||
      /\w\(/.test(value?.getText() ?? "") ||
      !canRepeat(effects) ||
      (fallback && args.length > 0));
  return mayName && Boolean(isCalledLiteral || isTakenApart || (uses.length > 1 && isHeavy));
}

export function hasTypeOfParameter(context: DraftContext, { parameter, args: [argument], uses }: Binding): boolean {
  if (!parameter || !argument || parameter.dotDotDotToken) return false;
  const [here, there] = [checkerAt(context, argument), checkerAt(context, parameter)];
  const given = here.getTypeAtLocation(argument);
  const types = there.getTypeAtLocation(uses);
  const isNarrowable = ts.isIdentifier(argument) && !here.isContextSensitive(argument);
  return (
    here === there &&
    (isNarrowable
      ? there.getTypeAtLocation(parameter) === given
      : types.every((type) => type === given) && ts.isAccessExpression(argument))
  );
}

/** Whether writing the value at its uses keeps the count and order of effects. */
function canGoToUses(context: DraftContext, callee: Callee, binding: Binding, later: readonly Binding[]): boolean {
  const { effects, uses, args, fallback } = binding;
  const { body } = callee;
  const [value = fallback] = args;
  if (!value || uses.length === 0) return true;
  if (args.some((argument) => targetInOtherContext(argument, body, uses))) return false;
  if (isConstant(effects)) return true;
  // With a default, the argument is tested and then used.
  const isTested = fallback && args.length > 0 && mayBe(context, value, TypeFlags.Null);
  if ((isTested && !canRepeat(effects)) || !uses.every((use) => isInside(use, body))) return false;

  const ahead = uses.flatMap((use) => evaluationOf(use, body).before);
  const runsFirst = (other: Binding): boolean =>
    other.goesAhead ||
    other.uses.some((use) => !isInside(use, body) || isInside(use, ahead) || isInSameLoop(use, uses, body));
  const passes = joinEffects(...later.filter(runsFirst).map((other) => other.effects));
  const move = {
    value: binding.parameter?.dotDotDotToken ?? value,
    effects,
    root: body,
    from: body.pos,
    targets: uses,
    uses,
    stays: false,
    passes,
  };
  return hindranceTo(context, move) === undefined;
}

function isInSameLoop(node: ts.Node, uses: readonly ts.Node[], body: ts.Node): boolean {
  const loops = uses.flatMap((use) => evaluationOf(use, body).barriers).filter(({ kind }) => kind !== "conditional");
  return loops.some((loop) => isInside(node, loop.node));
}

function patternsOf({ parameters }: Callee): ts.Node[] {
  return parameters.map(({ name }) => name).filter(ts.isBindingPattern);
}
