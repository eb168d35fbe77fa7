// Makes a function async. One that gives a promise has its chains written with `await`; any other has its callers
// await it, and become async in turn.
//
//   function label() {                          async function label() {
//     return load().then((n) => `#${n}`);         const n = await load();
//   }                                             return `#${n}`;
//                                               }

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { draftWithFallbacks } from "../../rewrite/fallbacks.js";
import { Hoister } from "../../rewrite/hoister.js";
import { NewNames } from "../../rewrite/new-names.js";
import { isLastInFunction, returnsOf } from "../../rewrite/returns.js";
import { Rewriter } from "../../rewrite/rewriter.js";
import { annotationOf, effectsIn } from "../../rewrite/typing.js";
import { awaited, code, named, withBrackets } from "../../rewrite/values.js";
import { isGuardedByTry } from "../../scopes/control-flow.js";
import { isReassigned, variableOf } from "../../scopes/variables.js";
import { objectTo, warnAt } from "../../semantics/objections.js";
import { inEvaluationOrder } from "../../semantics/uses/calls.js";
import { givesPromise, isAsync, markAsync, nameOf, promiseResult } from "./async-signatures.js";
import { AsyncSpread } from "./async-spread.js";
import { ChainWriter, type Sink } from "./chain-writer.js";
import { chainsIn, linkOf } from "./chains.js";

export async function toAsync(context: DraftContext, signature: ts.SignatureDeclaration): Promise<void> {
  const name = nameOf(signature);
  const body = ts.isFunctionLikeDeclaration(signature) ? signature.body : undefined;
  const chains = body ? chainsIn(body) : [];
  const endsInChain = !isAsync(signature) && chains.some((chain) => isLeftRunning(chain) && linkOf(context, chain));
  const isPromised = isAsync(signature) || givesPromise(context, signature) || chains.some(isReturned);
  const spread = new AsyncSpread(context);
  if (isPromised || endsInChain) await spread.addPromising(signature, !isPromised);
  else await spread.addPlain(signature);

  const sites = isPromised || endsInChain ? chains.filter((chain) => canBeAwaited(context, chain, !isPromised)) : [];
  const left = chains.filter((chain) => !sites.includes(chain));
  if (sites.length === 0 && left[0] && isPromised) {
    const concern = {
      problem: `No promise chain of ${name} can be awaited without changing when code runs or where errors go.`,
      remedy: "Return or await the chain outside any try, with its handlers written in place.",
    };
    objectTo(context, concern, ...left.map((chain) => [chain, "has to stay a chain"] as const));
  } else {
    const message = "This chain stays, since awaiting it would change when code runs or where errors go.";
    for (const chain of left) warnAt(context, "chain_kept", [chain, message]);
  }
  context.draft.action = isAsync(signature)
    ? `${sites.length > 0 ? "Awaits the promise chains of" : "Finds no promise chain to await in"} ${name}`
    : `Makes ${name} async`;

  const doubtful = [...sites, ...spread.typeUses];
  await draftWithFallbacks(context, doubtful, doubtful.length > 0 ? 1 : 0, (trial, care) => {
    const rewriter = new Rewriter(trial);
    const names = new NewNames();
    const hoister = new Hoister(rewriter, names);
    for (const each of spread.marked) markAsync(rewriter, each);
    for (const each of spread.resultQueries) rewriter.replace(each, code`Awaited<${rewriter.textOf(each)}>`);
    for (const each of spread.retyped) promiseResult(rewriter, each);
    for (const call of inEvaluationOrder([...spread.calls])) rewriter.put(call, awaited(rewriter.valueAt(call)));
    for (const chain of sites) writeChain(rewriter, hoister, names, chain, care(chain) > 0);
    rewriter.commit();
  });
}

function canBeAwaited(context: DraftContext, chain: ts.Node, mayBeLeftRunning: boolean): boolean {
  if (!linkOf(context, chain)) return false;
  const { parent } = withBrackets(chain);
  if (!ts.isAwaitExpression(parent))
    return (isReturned(chain) || (mayBeLeftRunning && isLeftRunning(chain))) && !isGuardedByTry(chain);
  const hoister = new Hoister(new Rewriter(context), new NewNames());
  return hoister.openingFor(parent, effectsIn(context, parent), []) !== undefined;
}

function writeChain(rewriter: Rewriter, hoister: Hoister, names: NewNames, chain: ts.Node, keepsTypes: boolean): void {
  const inner = withBrackets(chain);
  const isAwaited = ts.isAwaitExpression(inner.parent);
  const place = isAwaited || ts.isVoidExpression(inner.parent) ? withBrackets(inner.parent) : inner;
  const opening = hoister.openingFor(place, effectsIn(rewriter.context, place), []);
  if (!opening) return;
  const whole = sinkOfStatement(rewriter, place, isAwaited);
  const name = whole ? "" : names.claim("result", place);
  const sink = whole ?? { kind: "declare", head: `const ${name}`, name };
  hoister.hoist(opening, new ChainWriter(rewriter, names, chain, keepsTypes).statementsFor(chain, sink));
  if (whole) hoister.drop(opening.anchor);
  else rewriter.put(place, named(name));
}

/** Where the statement around a chain does nothing but take its outcome. */
function sinkOfStatement(rewriter: Rewriter, place: ts.Node, isAwaited: boolean): Sink | undefined {
  const { parent } = place;
  if (ts.isExpressionStatement(parent)) return { kind: "discard" };
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent))
    return { kind: "return", awaits: isAwaited && isGuardedByTry(place), isLast: isLastInFunction(parent) };
  if (!ts.isVariableDeclaration(parent) || !ts.isVariableDeclarationList(parent.parent)) return undefined;
  const list = parent.parent;
  const variable = variableOf(parent.name);
  const isPlain =
    list.declarations.length === 1 && ts.isVariableStatement(list.parent) && !(list.flags & ts.NodeFlags.Using);
  if (!isPlain || !variable || variable.kind === "var") return undefined;
  const annotation = annotationOf(parent);
  const type = annotation && rewriter.textOf(annotation);
  const head = code`${isReassigned(variable) ? "let" : "const"} ${variable.name}${type ? code`: ${type}` : ""}`;
  return { kind: "declare", head, name: variable.name, type };
}

function isReturned(chain: ts.Node): boolean {
  const { parent } = withBrackets(chain);
  return ts.isReturnStatement(parent) || ts.isArrowFunction(parent);
}

/** The last thing that a function does is to start the chain, so awaiting it holds nothing up. */
function isLeftRunning(chain: ts.Node): boolean {
  const { parent } = withBrackets(chain);
  const holder = ts.isVoidExpression(parent) ? parent.parent : parent;
  return (
    ts.isExpressionStatement(holder) &&
    isLastInFunction(holder) &&
    returnsOf(holder.parent).every(({ expression }) => !expression)
  );
}
