// Adds, removes, reorders and gathers a function's parameters, in every signature that has to agree with it and at
// every call.
//
//   function leg(from, to, old) {}     function leg(to, from, via) {}
//   leg("a", "b", 0);                  leg("b", "a", "-");
//   leg(next(), next(), log());        const from = next();
//                                      const to = next();
//                                      log();
//                                      leg(to, from, "-");

import * as ts from "typescript/ast";
import { declarationOf } from "../../../../model/target.js";
import type { DraftContext } from "../../../api/language.js";
import type { Arrangement, SignatureRequest } from "../../../api/signature.js";
import { checkerAt } from "../../compiler/compiler.js";
import { draftWithFallbacks } from "../../rewrite/fallbacks.js";
import { Rewriter } from "../../rewrite/rewriter.js";
import { isInJavaScript, typeTextAt } from "../../rewrite/typing.js";
import { isInType } from "../../scopes/nesting.js";
import { gapAt, objectTo } from "../../semantics/objections.js";
import { callOf, inEvaluationOrder, invocationOf, isOnlyTested } from "../../semantics/uses/calls.js";
import { valueParametersOf } from "../../semantics/uses/signatures.js";
import { arrangementOf } from "./arrangement.js";
import { type Callable, callableAt } from "./callable.js";
import { CallRewriter } from "./calls.js";
import { isInjected, isToken } from "./injected.js";
import { mockUseAt, spiesOnMethod, standInsInFactories } from "./mocks.js";
import { ObjectType } from "./object-type.js";
import { checkRemovedProperties, checkSignature } from "./preconditions.js";
import { isRequired, SignatureRewriter } from "./signatures.js";
import { Snippets } from "./snippets.js";
import { Supplier } from "./supplier.js";

const MOCK_DOUBT = {
  message: "This mock gets the new arguments, and its test may expect the old ones.",
  remedy: "Change what the test expects of its arguments in the same way.",
};
const PLAIN_LITERAL = /^(|-?[\d._]+|true|false|null|undefined|\[\]|\{\}|"[^"]*"|'[^']*')$/;

export async function changeSignature(context: DraftContext, request: SignatureRequest): Promise<void> {
  const { draft } = context;
  const { target, toObject } = request;
  const { path, nameSpan } = declarationOf(target);
  const snippets = new Snippets(context, path, request.add ?? []);
  const callable = await callableAt(context, { path, ...nameSpan }, target.name);
  const { signatures } = callable;
  const { arrangement, model } = arrangementOf(signatures, request);
  arrangement.describeTo(draft);
  if (arrangement.changesNothing) {
    draft.action = `Leaves the parameters of ${target.name} in the order that they have`;
    return;
  }

  const object = toObject && new ObjectType(context, toObject, arrangement, model, signatures);
  const count = Math.max(...signatures.map((signature) => valueParametersOf(signature).length));
  const hasRest = signatures.some(({ parameters }) => parameters.at(-1)?.dotDotDotToken);
  const isGeneric = signatures.some(({ typeParameters }) => typeParameters) && arrangement.onlyReorders;
  const uses = callable.uses.filter((each) => !isInType(each));
  objectToUntypedCalls(context, callable, arrangement, count);
  await checkRemovedProperties(context, signatures, arrangement);
  // An expectation can name a new value only if each call passes the same one.
  const isUniform = !request.callsIn && arrangement.added.every(({ value = "" }) => PLAIN_LITERAL.test(value));
  const changesCalls = arrangement.firstChanged < count || arrangement.added.some(({ value }) => value !== undefined);
  const spies = changesCalls && callable.isMember ? spiesOnMethod(context, signatures, target.name) : [];
  const mocks = changesCalls ? [...callable.mocks, ...spies] : [];
  const isHandedOn = (use: ts.Node): boolean => {
    if (isHookDependency(use) || (isToken(use) && isInjected(model))) return false;
    return !isOnlyTested(use) || (readsLength(use) && !arrangement.onlyReorders);
  };
  await draftWithFallbacks(context, uses, isGeneric ? 1 : 0, (trial, care) => {
    const rewriter = new Rewriter(trial);
    const supplier = new Supplier(trial, model.getSourceFile(), snippets, { signatures, added: arrangement.added });
    const calls = new CallRewriter(rewriter, arrangement, supplier, object);
    const declarations = new SignatureRewriter(rewriter, arrangement, supplier, object);
    const work = new Map<ts.Node, () => void>();
    for (const use of uses) {
      const { call, args } = invocationOf(use) ?? {};
      const mock = mockUseAt(use) ?? (callable.mocks.includes(use.parent) ? { kind: "harmless" } : undefined);
      if (call && args) {
        if (care(use) > 0) pinTypeArguments(rewriter, use);
        work.set(call, () => calls.rewrite(call, args));
      } else if (mock?.kind === "expectation" && isUniform) {
        work.set(mock.call, () => calls.rewrite(mock.call, mock.args));
      } else if (mock) {
        if (mock.kind !== "harmless" && changesCalls) doubtMock(trial, use);
      } else if (isHandedOn(use)) {
        work.set(use, () => {
          if (callable.isMember || hasRest || !calls.adapt(use, count)) objectToValue(trial, use, target.name);
        });
      }
    }
    for (const mock of mocks) doubtMock(trial, mock);
    for (const signature of signatures)
      work.set(signature.parameters.at(-1) ?? signature, () => declarations.rewrite(signature));
    for (const node of inEvaluationOrder([...work.keys()])) work.get(node)?.();
    for (const signature of signatures) checkSignature(trial, signature, arrangement, calls.dropped);
    rewriter.commit();
    const declare = object?.prepare(trial, supplier);
    supplier.commit([...work.keys()].map((node) => node.getSourceFile()));
    declare?.();
  });
  for (const { path: test, ...span } of changesCalls ? standInsInFactories(context, path, target.name) : [])
    draft.gaps.push({ code: "handed_on", ...MOCK_DOUBT, path: test, span });
  draft.isAuthored ||= snippets.mayAct;
  for (const name of [...arrangement.names, ...arrangement.added.map((each) => each.name)]) draft.bindVariable(name);
  draft.boundNames.add(target.name);
}

function doubtMock(context: DraftContext, node: ts.Node): void {
  gapAt(context, "handed_on", [node, MOCK_DOUBT.message], MOCK_DOUBT.remedy);
}

/** React only compares it with the value of the last render. */
function isHookDependency({ parent: list }: ts.Node): boolean {
  const call = list.parent;
  return (
    ts.isArrayLiteralExpression(list) &&
    ts.isCallExpression(call) &&
    call.arguments[1] === list &&
    /(^|\.)use((Layout|Insertion)?Effect|Memo|Callback)$/.test(call.expression.getText())
  );
}

function readsLength({ parent }: ts.Node): boolean {
  return ts.isPropertyAccessExpression(parent) && parent.name.text === "length";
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
    remedy: "Wrap each such use in an arrow function that calls it, then plan again.",
  };
  objectTo(context, concern, [
    use,
    readsLength(use) ? "has its parameters counted here" : "is handed on or assigned here",
  ]);
}

/** In JavaScript a receiver of unknown type is the rule, and may well be ours. The other untyped calls are gaps. */
function objectToUntypedCalls(
  context: DraftContext,
  { untyped, signatures }: Callable,
  { leastAffected }: Arrangement,
  count: number,
): void {
  const least = Math.min(...signatures.map((each) => valueParametersOf(each).filter(isRequired).length));
  for (const use of untyped) {
    const given = invocationOf(use)?.args.length ?? -1;
    const isNear = isInJavaScript(use) || signatures.some((each) => each.getSourceFile() === use.getSourceFile());
    if (!isNear || given < Math.max(least, leastAffected) || given > count) continue;
    const concern = {
      problem: "A call may or may not reach this method, and would keep its old arguments.",
      remedy: "Give that value a type, so that the compiler can tell.",
    };
    objectTo(context, concern, [use, "calls a member of that name on a value of unknown type"]);
  }
}
