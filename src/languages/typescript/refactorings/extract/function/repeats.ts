// Which copies of the selected code can call its new function: those whose own extraction would give that function.
//
//   function a(net) { return net * 1.2; }          function a(net) { return gross(net); }
//   function b(net) { log(net * 1.2); }      →     function b(net) { log(gross(net)); }

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../../api/language.js";
import type { OpenFile } from "../../../compiler/view.js";
import { withBrackets, withoutBrackets } from "../../../rewrite/values.js";
import { functionOf, isInside } from "../../../scopes/nesting.js";
import type { Variable } from "../../../scopes/variables.js";
import { writtenEndOf } from "../../../syntax/comments.js";
import { isReplaceable, runsLike } from "../copies.js";
import { isValue, type SelectedCode } from "../selection.js";
import { analyzeFunction, type FunctionAnalysis } from "./analysis.js";
import { type Design, designFunction, outcomesIn, type Tools } from "./design.js";
import { isStatic, type Placement } from "./placement.js";

/** The function's design, with the facts of a copy. */
export interface CallDesign extends Design {
  /** Whether the copy's variables have the types of the parameters. */
  hasSameTypes: boolean;
}

/** The code elsewhere in the file that is written like `model`. */
export function repeatsOf(context: DraftContext, file: OpenFile, model: SelectedCode): FunctionAnalysis[] {
  const { isExpression } = model;
  return runsLike(isExpression ? [withoutBrackets(model.nodes[0])] : model.nodes).flatMap(([first, ...rest]) => {
    if (isExpression && !isValue(first)) return [];
    const nodes = [isExpression ? withBrackets(first) : first, ...rest] as const;
    const last = nodes.at(-1) ?? first;
    const span = { start: nodes[0].getStart(), end: isExpression ? last.end : writtenEndOf(last) };
    const analysis = analyzeFunction({ nodes, isExpression, span }, file.project.checker);
    const isWhole = analysis.code.nodes[0] === nodes[0] && analysis.code.nodes.length === nodes.length;
    const canChange = isWhole && isReplaceable(context, file, model.nodes, nodes);
    return [canChange ? analysis : { ...analysis, placements: [] }];
  });
}

/** How a copy calls the function that `design` describes. Undefined where that would not do what the copy does. */
export function designOfCall(copy: FunctionAnalysis, design: Design, tools: Tools): CallDesign | undefined {
  if (copy.obstacles.length > 0 || !canReach(copy, design)) return undefined;
  const own = designFunction(copy, design.placement, design.choices, tools);
  if (!own || shapeOf(own) !== shapeOf(design)) return undefined;
  const [ours, theirs] = [seenBy(design), seenBy(own)];
  if (ours.length !== theirs.length || ours.some((variable) => !theirs.includes(variable))) return undefined;
  const hasSameTypes = design.parameters.every(({ argument, type }) =>
    own.parameters.some((each) => each.argument === argument && each.type?.text === type?.text),
  );
  return { ...design, facts: copy, protocol: own.protocol, widened: own.widened, hasSameTypes };
}

function canReach({ code, placements }: FunctionAnalysis, { placement, facts }: Design): boolean {
  const { form, scope, anchor } = placement;
  const [first] = code.nodes;
  const isAlike = (own: Placement): boolean =>
    own.form === form && own.scope === scope && (form !== "method" || isStatic(own.anchor) === isStatic(anchor));
  if (form === "function" || form === "method") return placements.some(isAlike);
  // A local function exists from its line on, and shares `this` and `arguments` with the function around it.
  return (
    placements.some((own) => own.form === form) &&
    functionOf(first) === functionOf(facts.code.nodes[0]) &&
    first.pos >= anchor.pos &&
    isInside(first, ts.isCaseOrDefaultClause(anchor.parent) ? anchor.parent : scope)
  );
}

/** All that the function's text and its calls depend on, but for types. */
function shapeOf({ facts, parameters, locals, protocol, isBoxed, receiver, keys }: Design): string {
  const outcomes = (protocol ? outcomesIn(protocol) : []).map(({ action, hasValue, isAtEnd, exits, outputs }) => [
    [action, hasValue, isAtEnd],
    exits.map((exit) => facts.exits.indexOf(exit)),
    outputs.map(({ variable }) => variable.name).sort(),
  ]);
  return JSON.stringify([
    [facts.isAsync, facts.isGenerator, isBoxed, receiver !== undefined, keys],
    parameters.map(({ argument }) => argument).sort(),
    locals.map(({ name }) => name).sort(),
    [protocol?.form, protocol?.form === "single" && protocol.isBoxed, outcomes],
  ]);
}

/** The outer variables that the function uses without being given them. */
function seenBy({ facts, parameters, locals }: Design): Variable[] {
  const own = new Set([...parameters.map(({ argument }) => argument), ...locals.map(({ name }) => name)]);
  return facts.crossings
    .filter(({ variable, isDeclared }) => !isDeclared && !own.has(variable.name) && variable.kind !== "type-parameter")
    .map(({ variable }) => variable);
}
