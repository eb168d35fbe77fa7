import type * as ts from "typescript/ast";
import type { Citation, Objection } from "../../../plan/draft.js";
import type { GapCode } from "../../../plan/gap.js";
import { refusal } from "../../../plan/refusal.js";
import type { WarningCode } from "../../../plan/warning.js";
import type { ErrorName, MortiseError } from "../../../workspace/errors.js";
import type { DraftContext } from "../../api/language.js";
import { viewOf } from "../compiler/compiler.js";

/** What would go wrong and what to do instead, a sentence each. */
export interface Concern {
  problem: string;
  remedy: string;
  name?: ErrorName;
}

/** A node and what is wrong there. */
export type Evidence = readonly [node: ts.Node, reason: string];

/** Records a broken precondition that `force` may overrule. Evidence for the same problem is listed together. */
export function objectTo(context: DraftContext, concern: Concern, ...evidence: Evidence[]): void {
  const objection = objectionOf(context, concern, evidence);
  const known = context.draft.objections.find(({ problem }) => problem === concern.problem);
  if (known) known.places = [...known.places, ...objection.places];
  else context.draft.object(objection);
}

/** The error to throw where nothing can be drafted. */
export function cannot(context: DraftContext, concern: Concern, ...evidence: Evidence[]): MortiseError {
  return refusal(context.snapshot, objectionOf(context, concern, evidence));
}

export function warnAt(context: DraftContext, code: WarningCode, [node, message]: Evidence): void {
  context.draft.warn(code, message, citationsOf(context, [[node, message]])[0]);
}

/** Records a doubt about what the result does, which makes the plan `partial`. */
export function gapAt(context: DraftContext, code: GapCode, [node, message]: Evidence, remedy?: string): void {
  const span = viewOf(context).spanOf(node);
  if (span)
    context.draft.gaps.push({ code, message, remedy, path: span.path, span: { start: span.start, end: span.end } });
}

function objectionOf(context: DraftContext, concern: Concern, evidence: readonly Evidence[]): Objection {
  return { name: "E_UNSAFE_REFACTORING", ...concern, places: citationsOf(context, evidence) };
}

function citationsOf(context: DraftContext, evidence: readonly Evidence[]): Citation[] {
  return evidence.flatMap(([node, reason]) => {
    const span = viewOf(context).spanOf(node);
    return span ? [{ path: span.path, offset: span.start, reason }] : [];
  });
}
