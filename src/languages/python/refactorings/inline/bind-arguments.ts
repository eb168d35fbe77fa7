import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { type Effect, effectsOf, firstClash, operandEffects, operationOn } from "../../semantics/effects/effects.js";
import { cannotFail, freeNamesIn, isFresh } from "../../semantics/effects/values.js";
import { conditionOn } from "../../semantics/flow/conditions.js";
import type { Call } from "../../semantics/uses/callable.js";
import type { Occurrence } from "../../syntax/names.js";
import { argumentsOf, hasReceiver, isPositional } from "../../syntax/signature.js";
import type { Body } from "./body.js";

export interface Argument {
  parameter: string;
  /** The function's own file, for a default. */
  file: SourceFile;
  node: TreeNode;
  effects: Effect[];
}

/** The value of each parameter, in the order of evaluation. A clause instead, where the call does not tell. */
export function bindArguments(body: Body, { file, node: call, passesReceiver }: Call): Argument[] | string {
  const takesObject = hasReceiver(body.definition) && !passesReceiver;
  const receiver = call.parts[0]?.field("object");
  const given = [...(takesObject && receiver ? [receiver] : []), ...argumentsOf(call)];
  if (given.some((each) => each.is("list_splat", "dictionary_splat"))) return "its arguments are spread";
  if (!takesObject && receiver && effectsOf(file, receiver).some(({ changes }) => changes))
    return "what it is called on has an effect";

  const bound = new Map<string, Argument>();
  for (const [index, each] of given.entries()) {
    const keyword = each.is("keyword_argument") ? each.parts[0]?.text : undefined;
    const parameter = keyword
      ? body.parameters.find(({ name, kind }) => name === keyword && kind !== "positional-only")
      : body.parameters.filter(isPositional)[index];
    const node = keyword ? each.parts[1] : each;
    if (!parameter || !node || bound.has(parameter.name)) return "its arguments do not fit the parameters";
    bound.set(parameter.name, { parameter: parameter.name, file, node, effects: effectsOf(file, node) });
  }
  for (const { name, fallback } of body.parameters.filter((each) => !bound.has(each.name))) {
    if (!fallback) return "its arguments do not fit the parameters";
    if (!isFixed(body.file, fallback)) return `the default of ${name} is evaluated only once`;
    bound.set(name, { parameter: name, file: body.file, node: fallback, effects: [] });
  }
  return [...bound.values()];
}

/** The arguments that must be evaluated into variables first. Each of the others can stand in for its parameter. */
export function argumentsToHoist(body: Body, all: readonly Argument[]): Argument[] {
  const code = [...body.statements, ...body.resultParts];
  const ofBody = [...body.effectsOf(code), ...effectsOnArguments(body, all)];
  const unsettled = all.filter((argument) => {
    const others = all.filter((each) => each !== argument).flatMap(({ effects }) => effects);
    return !fitsEverywhere(body, argument) || !canRunAnyTime(body, argument, [...others, ...ofBody]);
  });
  return runInOrder(body, unsettled, ofBody) ? [] : unsettled;
}

/** What the body's operations do to these very arguments, which the types of the parameters may not show. */
export function effectsOnArguments(body: Body, all: readonly Argument[]): Effect[] {
  return all.flatMap(({ parameter, file, node }) =>
    body
      .occurrencesOf(parameter)
      .flatMap((use) => operationOn(use.node) ?? [])
      .flatMap((operation) => operandEffects(file, operation, node)),
  );
}

function isFixed(file: SourceFile, node: TreeNode): boolean {
  const isSettled = ({ state, changes }: Effect): boolean =>
    !changes && typeof state !== "string" && state.scope === file.names.module && state.writes.length <= 1;
  return !isFresh(file, node) && effectsOf(file, node).every(isSettled);
}

/** Whether the text of an argument means the same at each use of its parameter. */
function fitsEverywhere(body: Body, { parameter, file, node }: Argument): boolean {
  const { names } = body.file;
  const spelled = freeNamesIn(file, node).map(({ name }) => name);
  const isCaptured = ({ scope }: Occurrence): boolean =>
    spelled.some((name) => names.resolve(scope, name).scope.kind === "comprehension");
  const fits = (use: Occurrence): boolean =>
    use.access === "read" &&
    !isCaptured(use) &&
    !(use.node.closest("string") && /["'\\#\r\n]/.test(node.text)) &&
    !(use.node.closest("case_pattern", "type") || (use.scope !== body.scope && /\b(await|yield)\b|:=/.test(node.text)));
  return body.occurrencesOf(parameter).every(fits);
}

function canRunAnyTime(body: Body, { parameter, file, node, effects }: Argument, others: readonly Effect[]): boolean {
  if (effects.some(({ changes }) => changes) || firstClash(effects, others)) return false;
  if (isAtom(node)) return true;
  const [use, ...more] = body.occurrencesOf(parameter);
  // An exception must still come before the body's statements.
  if (!cannotFail(node) && (!use || body.statements.length > 0)) return false;
  if (!use) return true;
  return (
    more.length === 0 && (runsOnce(body, use) || (cannotFail(node) && !isFresh(file, node) && !isRepeated(body, use)))
  );
}

function isAtom(node: TreeNode): boolean {
  if (node.is("attribute", "unary_operator")) return node.parts[0] !== undefined && isAtom(node.parts[0]);
  return (
    node.is("identifier", "integer", "float", "true", "false", "none") ||
    (node.is("string") && !node.child("interpolation"))
  );
}

function runsOnce(body: Body, { node }: Occurrence): boolean {
  const firstChoice = body.branches[0]?.condition.end ?? body.block.end;
  return (
    node.start < firstChoice &&
    node.closest("block") === body.block &&
    !conditionOn(node) &&
    body.earlyReturns.length === 0
  );
}

function isRepeated(body: Body, { node, scope }: Occurrence): boolean {
  const loop = node.closest("for_statement", "while_statement");
  return scope !== body.scope || loop?.lineage().includes(body.block) === true;
}

/** Whether a body that is one expression uses each of these once, in their order, before anything that they could affect. */
function runInOrder(body: Body, unsettled: readonly Argument[], ofBody: readonly Effect[]): boolean {
  if (body.statements.length > 0) return false;
  let reached = 0;
  return unsettled.every((argument) => {
    const [use, ...more] = body.occurrencesOf(argument.parameter);
    if (!use || more.length > 0 || use.start < reached || !runsOnce(body, use) || !fitsEverywhere(body, argument))
      return false;
    reached = use.start;
    const earlier = ofBody.filter(({ node }) => node.end <= use.start);
    return !firstClash(argument.effects, earlier);
  });
}
