import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { isGuardedByTry } from "../../../scopes/control-flow.js";
import { functionOf, isInside } from "../../../scopes/nesting.js";
import { freshName, lookUp, type Use } from "../../../scopes/variables.js";
import { composeType, type TypeWriter, type WrittenType } from "../type-writer.js";
import type { CodeFacts } from "./analysis.js";
import type { Crossing } from "./data-flow.js";
import { mayBePromise, type Outcome, type Protocol, protocolOf } from "./outcomes.js";
import { isVisibleFrom, type Placement } from "./placement.js";
import { annotationOf, Signature, typeParametersFor } from "./signature.js";

/** The choices that leave behaviour alone, but decide whether the result compiles and how it reads. */
export interface Choices {
  types: "plain" | "exact" | "none";
  result: "declared" | "inferred" | "asserts";
  /** Pass the variables that the function could see for itself, where their narrowed types matter. */
  passesVisible?: boolean;
  hasTypeArguments?: boolean;
}

export interface Parameter {
  name: string;
  argument: string;
  type: WrittenType | undefined;
}

/** A variable of the caller that the function declares for itself. */
export interface Local {
  name: string;
  type: WrittenType | undefined;
  uses: readonly Use[];
  /** The parameter that it starts from, whose type is narrower. */
  initial?: string;
}

/** All that is decided about a new function, short of its text. */
export interface Design {
  facts: CodeFacts;
  placement: Placement;
  choices: Choices;
  /** Undefined for an expression. */
  protocol: Protocol | undefined;
  /** An expression's value comes back as `{ value }`, since an async function would adopt a promise. */
  isBoxed: boolean;
  /** It is called with `.call(this)`. */
  receiver: { type: WrittenType | undefined } | undefined;
  parameters: Parameter[];
  locals: Local[];
  typeParameters: ts.TypeParameterDeclaration[];
  hasTypeArguments: boolean;
  result: WrittenType | undefined;
  /** The names of a result's own fields. */
  keys: { exit: string; value: string };
  /** The declared types of the outputs that come back narrowed. */
  widened: Map<Crossing, WrittenType>;
}

export interface Tools {
  checker: Checker;
  writer: TypeWriter;
  quote: string;
}

/** A result type longer than this is better left to inference. */
const MAX_RESULT_TYPE = 160;

/** Undefined where the choices cannot be carried out at that place. */
export function designFunction(
  facts: CodeFacts,
  placement: Placement,
  choices: Choices,
  tools: Tools,
): Design | undefined {
  const { checker, writer, quote } = tools;
  const { code, context, crossings } = facts;
  const isTyped = choices.types !== "none";
  const signature = new Signature(facts, checker, writer, choices.types === "exact");
  const isType = ({ variable, uses }: Crossing): boolean =>
    variable.kind === "type" ||
    variable.kind === "type-parameter" ||
    uses.some(({ node, inType }) => inType && !ts.isTypeQueryNode(node.parent));
  const isPassed = (crossing: Crossing): boolean => {
    const { variable, sharing, isWritten } = crossing;
    if (sharing || isType(crossing)) return false;
    if (!isVisibleFrom(placement, variable) || variable.declarations.some((name) => isInside(name, code.nodes)))
      return true;
    const isData = variable.kind === "const" || variable.kind === "let" || variable.kind === "parameter";
    return choices.passesVisible === true && isData && (isWritten || signature.isNarrowedAtStart(crossing));
  };
  const passed = crossings.filter((crossing) => !crossing.isDeclared && isPassed(crossing));
  const handedBack = crossings.filter((crossing) => crossing.isDeclared || passed.includes(crossing));
  const protocol = code.isExpression ? undefined : protocolOf(facts, handedBack, checker);
  if (protocol && outcomesIn(protocol).some(isHiddenAtExit)) return undefined;

  const parameters: Parameter[] = [];
  const locals: Local[] = [];
  for (const crossing of passed) {
    const { variable, needsValue, isWritten, uses } = crossing;
    const { name } = variable;
    const typeOf = (): WrittenType | undefined => (isTyped ? signature.declaredType(variable) : undefined);
    if (!needsValue) {
      const isRedeclared = variable.declarations.some((each) => isInside(each, code.nodes));
      const isEvolving = variable.declarations.some(
        (each) => ts.isVariableDeclaration(each.parent) && !each.parent.initializer && !annotationOf(each),
      );
      if (!isRedeclared) locals.push({ name, uses, type: isEvolving ? undefined : typeOf() });
      continue;
    }
    const isSplit = choices.types === "exact" && isWritten && signature.isNarrowedAtStart(crossing);
    const own = isSplit ? freshName(`initial${name[0]?.toUpperCase()}${name.slice(1)}`, code.nodes[0]) : name;
    parameters.push({ name: own, argument: name, type: isTyped ? signature.parameterType(crossing) : undefined });
    if (isSplit) locals.push({ name, uses, type: typeOf(), initial: own });
  }
  if (isTyped && parameters.some(({ type }) => !type)) return undefined;

  const isFunction = placement.form === "function" || placement.form === "nested";
  const receiver =
    isFunction && context.this.length > 0 ? { type: isTyped ? signature.thisType() : undefined } : undefined;
  const taken = new Set(handedBack.map(({ variable }) => variable.name));
  const keys = { exit: unusedKey("exit", taken), value: unusedKey("value", taken) };
  const isBoxed =
    code.isExpression && facts.isAsync && !isAwaitedAnyway(code.nodes[0]) && mayBePromise(code.nodes[0], checker);
  const widened = new Map(
    handedBack.flatMap((crossing) => {
      const [name] = crossing.variable.declarations;
      const type =
        choices.types === "exact" &&
        crossing.isDeclared &&
        name &&
        annotationOf(name) &&
        signature.declaredType(crossing.variable);
      return type ? [[crossing, type] as const] : [];
    }),
  );

  const isWritable = (type: WrittenType): boolean =>
    (!type.mentionsThis || !isFunction) &&
    typeParametersFor(type.names, placement) !== undefined &&
    !type.names.some(({ declarations }) => declarations.some((name) => isInside(name, code.nodes)));
  let result: WrittenType | undefined;
  if (isTyped && choices.result === "asserts") {
    result = protocol && assertionOf(facts, protocol, passed, signature);
    if (!result) return undefined;
  } else if (isTyped && choices.result === "declared") {
    result = protocol ? signature.result(protocol, keys, quote) : signature.expressionResult(isBoxed);
  }
  if (result && (!isWritable(result) || (result.text.length > MAX_RESULT_TYPE && choices.types === "plain")))
    result = undefined;

  const given = [...parameters, ...(receiver ? [receiver] : [])].flatMap(({ type }) => type ?? []);
  const written = [...given, ...locals.flatMap(({ type }) => type ?? []), ...(result ? [result] : [])];
  const named = crossings
    .filter((crossing) => isType(crossing) && !crossing.isDeclared)
    .map(({ variable }) => variable);
  const typeParameters = typeParametersFor([...named, ...written.flatMap(({ names }) => names)], placement);
  if (!typeParameters || !written.every(isWritable)) return undefined;
  const isInferable = ({ name }: ts.TypeParameterDeclaration): boolean =>
    given.some(({ names }) => names.some(({ declarations }) => declarations.includes(name)));
  const hasTypeArguments =
    typeParameters.length > 0 && (choices.hasTypeArguments === true || !typeParameters.every(isInferable));
  return {
    facts,
    placement,
    choices,
    protocol,
    isBoxed,
    receiver,
    parameters,
    locals,
    typeParameters,
    hasTypeArguments,
    result,
    keys,
    widened,
  };
}

export function outcomesIn(protocol: Protocol): Outcome[] {
  if (protocol.form === "never") return [];
  if (protocol.form === "single") return [protocol.outcome];
  return protocol.form === "tagged" ? protocol.outcomes : [protocol.other, protocol.next];
}

/** An inner variable of the same name would be handed back instead. */
function isHiddenAtExit({ exits, outputs }: Outcome): boolean {
  return exits.some((exit) => outputs.some(({ variable }) => lookUp(variable.name, exit) !== variable));
}

function unusedKey(key: string, taken: ReadonlySet<string>): string {
  return taken.has(key) ? unusedKey(`_${key}`, taken) : key;
}

function isAwaitedAnyway(place: ts.Node): boolean {
  const { parent } = place;
  const isReturned = ts.isReturnStatement(parent) || parent === functionOf(place);
  return ts.isAwaitExpression(parent) || (isReturned && !isGuardedByTry(place));
}

/** `asserts a is T`, for code that only throws unless one variable is of some type. */
function assertionOf(
  facts: CodeFacts,
  protocol: Protocol,
  passed: readonly Crossing[],
  signature: Signature,
): WrittenType | undefined {
  const isPlain = protocol.form === "single" && protocol.outcome.outputs.length === 0 && facts.exits.length === 0;
  if (!isPlain || facts.isAsync || facts.isGenerator) return undefined;
  for (const crossing of passed.filter(({ isWritten }) => !isWritten)) {
    const proved = signature.provedType(crossing);
    if (proved) return composeType([proved], ([text]) => `asserts ${crossing.variable.name} is ${text}`);
  }
  return undefined;
}
