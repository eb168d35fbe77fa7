// Reorders a function's parameters, in every signature that has to agree with it and at every call.
//
//   function leg(from, to) {}          function leg(to, from) {}
//   leg("a", "b");                     leg("b", "a");
//   leg(next(), next());               const from = next();
//                                      leg(next(), from);

import type * as ts from "typescript/ast";
import { declarationOf } from "../../../../model/target.js";
import type { DraftContext } from "../../../api/language.js";
import type { ReorderParametersRequest } from "../../../api/refactorings.js";
import { checkerAt } from "../../compiler/compiler.js";
import { draftWithFallbacks } from "../../rewrite/fallbacks.js";
import { Rewriter } from "../../rewrite/rewriter.js";
import { isInJavaScript, typeTextAt } from "../../rewrite/typing.js";
import { isInType } from "../../scopes/nesting.js";
import { objectTo } from "../../semantics/objections.js";
import { valueParametersOf } from "../../semantics/uses/callbacks.js";
import { callOf, inEvaluationOrder, invocationOf, isOnlyTested } from "../../semantics/uses/calls.js";
import { type Callable, callableAt } from "./callable.js";
import { CallReorderer } from "./calls.js";
import { permutationOf } from "./permutation.js";
import { isRequired, reorderSignature } from "./signatures.js";

export async function reorderParameters(
  context: DraftContext,
  { target, order: names }: ReorderParametersRequest,
): Promise<void> {
  const { path, nameSpan } = declarationOf(target);
  const callable = await callableAt(context, { path, ...nameSpan }, target.name);
  const order = permutationOf(callable.signatures, names);
  if (order.reach === 0) {
    context.draft.action = `Leaves the parameters of ${target.name} in the order that they have`;
    return;
  }

  const count = Math.max(...callable.signatures.map((signature) => valueParametersOf(signature).length));
  const hasRest = callable.signatures.some(({ parameters }) => parameters.at(-1)?.dotDotDotToken);
  const isGeneric = callable.signatures.some(({ typeParameters }) => typeParameters);
  const uses = callable.uses.filter((each) => !isInType(each));
  objectToUntypedCalls(context, callable, count);
  await draftWithFallbacks(context, uses, isGeneric ? 1 : 0, (trial, care) => {
    const rewriter = new Rewriter(trial);
    const calls = new CallReorderer(rewriter, order);
    const work = new Map<ts.Node, () => void>();
    for (const use of uses) {
      const { call, args } = invocationOf(use) ?? {};
      if (call && args) {
        if (care(use) > 0) pinTypeArguments(rewriter, use);
        work.set(call, () => calls.reorder(args));
      } else if (!isOnlyTested(use)) {
        work.set(use, () => {
          if (callable.isMember || hasRest || !calls.adapt(use, count)) objectToValue(trial, use, target.name);
        });
      }
    }
    for (const signature of callable.signatures) {
      work.set(signature.parameters.at(-1) ?? signature, () => reorderSignature(rewriter, signature, order));
    }
    for (const node of inEvaluationOrder([...work.keys()])) work.get(node)?.();
    rewriter.commit();
  });
}

/** Type arguments are inferred from left to right, so another order can give others. */
function pinTypeArguments(rewriter: Rewriter, use: ts.Node): void {
  const { context } = rewriter;
  const call = callOf(use);
  if (!call || call.typeArguments || isInJavaScript(call)) return;
  const checker = checkerAt(context, call);
  const types = checker.getTypeArgumentsForResolvedSignature(checker.getResolvedSignature(call));
  if (types.length === 0) return;
  const bracket = { file: call.getSourceFile(), start: call.arguments.pos - 1, end: call.arguments.pos };
  rewriter.replace(bracket, `<${types.map((type) => typeTextAt(context, type, call)).join(", ")}>(`);
}

function objectToValue(context: DraftContext, use: ts.Node, name: string): void {
  const concern = {
    problem: `${name} is used as a value, so not all of its calls can be found.`,
    remedy: "Wrap each such use in an arrow function that calls it, then reorder.",
  };
  objectTo(context, concern, [use, "is handed on or assigned here"]);
}

/** In JavaScript a receiver of unknown type is the rule, and may well be ours. The other untyped calls are gaps. */
function objectToUntypedCalls(context: DraftContext, { untyped, signatures }: Callable, count: number): void {
  const least = Math.min(...signatures.map((each) => valueParametersOf(each).filter(isRequired).length));
  for (const use of untyped) {
    const given = invocationOf(use)?.args.length;
    if (given === 0 || isOnlyTested(use)) continue;
    const reason = `${given ? "calls" : "uses"} a member of that name on a value of unknown type`;
    const isNear = isInJavaScript(use) || signatures.some((each) => each.getSourceFile() === use.getSourceFile());
    if (isNear && given && least <= given && given <= count) {
      const concern = {
        problem: "A call may or may not reach this method, and would keep the old order.",
        remedy: "Give that value a type, so that the compiler can tell.",
      };
      objectTo(context, concern, [use, reason]);
    }
  }
}
