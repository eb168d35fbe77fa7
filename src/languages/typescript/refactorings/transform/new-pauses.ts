// Up to its first `await`, code runs ahead of all that is waiting. These are the checks for code that gains one.

import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import { isGeneratedAt, virtualCodeIn } from "../../components/virtual-files.js";
import { statementAfter } from "../../rewrite/statements.js";
import { effectsIn } from "../../rewrite/typing.js";
import { withWrappers } from "../../scopes/access.js";
import { contextUsesOf } from "../../scopes/context-uses.js";
import { isGuardedByTry, isTailOf } from "../../scopes/control-flow.js";
import { functionOf, isFunctionBoundary, walkCode } from "../../scopes/nesting.js";
import { hasSideEffects } from "../../semantics/effects/effects.js";
import { LoadOrder } from "../../semantics/effects/load-order.js";
import { evaluationOf } from "../../semantics/flow/order.js";
import { objectTo } from "../../semantics/objections.js";
import { isReparsed } from "../../syntax/nodes.js";
import { callsImportedFrom } from "../../verification/build-rules/rule.js";
import { isPromiseType } from "./async-signatures.js";

/** Objects where work that `body` has left running would now come before the rest of it. */
export function checkStartedWork(context: DraftContext, call: ts.Node, body: ts.Node): void {
  const started: ts.Node[] = [];
  walkCode(evaluationOf(call, body).before, (node) => {
    if (isFunctionBoundary(node)) return false;
    if (!ts.isExpressionStatement(node)) return true;
    const work = ts.isVoidExpression(node.expression) ? node.expression.expression : node.expression;
    if (ts.isCallExpression(work) && startsWork(context, work)) started.push(work);
    return false;
  });
  const last = started.at(-1);
  const isWaitedOut = contextUsesOf(evaluationOf(call, body).before).await.some(({ end }) => last && end > last.end);
  if (!last || isWaitedOut || !hasSideEffects(effectsIn(context, last))) return;
  const concern = {
    problem: "Work that was started without await would overtake the code after a new pause.",
    remedy: "Await that work first, or start it later.",
  };
  objectTo(context, concern, [last, "is left running"], [call, "would pause"]);
}

/** These find their component or injector in a global, which is set only until the first pause. */
const NEEDS_OWNER =
  /^(inject|provide|effect|toSignal|takeUntilDestroyed|watch\w*|getCurrent\w+|[gs]etContext|on[A-Z]\w+|use[A-Z]\w+)$/;

/** Objects where a function that sets up a component would go on after the framework has left it. */
export function checkLaterSetup(context: DraftContext, call: ts.Node, caller: ts.Node): void {
  if (ts.isSourceFile(caller) || contextUsesOf(evaluationOf(call, caller).before).await.length > 0) return;
  const late = callsImportedFrom(
    call.getSourceFile(),
    /^(vue|vue-router|svelte|@angular\/core(\/.*)?|#imports|#app)$/,
  ).find((each) => NEEDS_OWNER.test(each.name) && each.call.end > call.end && functionOf(each.call) === caller);
  if (!late) return;
  const concern = {
    problem: `After a pause, ${late.name} would no longer know which component or injector it belongs to.`,
    remedy: `Call ${late.name} first.`,
  };
  objectTo(context, concern, [call, "would pause"], [late.call, "would run after that"]);
}

/** Objects where a module that gains its first top-level `await` would be overtaken by one that loads after it. */
export function checkLaterModules(context: DraftContext, call: ts.Node): void {
  const view = viewOf(context);
  const path = view.spanOf(call)?.path;
  if (path === undefined || contextUsesOf(call.getSourceFile().statements).await.length > 0) return;
  if (virtualCodeIn(context.snapshot, path)?.instanceScript) {
    const concern = {
      problem: "With a top-level await in its script, the component would not be shown until something waits for it.",
      remedy: "Move that call into a function, such as the one that runs when the component is mounted.",
    };
    objectTo(context, concern, [call, "would pause"]);
  }
  const loads = new LoadOrder(context);
  for (const entry of view.graph.dependentsOf([path])) {
    const order = loads.runOrder([entry]);
    const overtaker = order
      .slice(order.indexOf(path) + 1 || order.length)
      .find((other) => loads.dependsOnOrder(path, other) && !loads.runOrder([other]).includes(path));
    if (overtaker === undefined) continue;
    const concern = {
      problem: `With a top-level await in ${path}, ${overtaker} would run before that module has finished.`,
      remedy: "Move that call into a function.",
    };
    objectTo(context, concern, [call, "would pause"]);
    return;
  }
}

/** Whether a script does nothing after a call, and nothing loads it, so that nobody needs to wait for that call. */
export function endsProgram(context: DraftContext, call: ts.Node): boolean {
  const view = viewOf(context);
  const last = call.getSourceFile().statements.findLast((each) => !ts.isFunctionDeclaration(each) && !isReparsed(each));
  const isLast = last && ts.isExpressionStatement(call.parent) && !isGuardedByTry(call) && isTailOf(call.parent, last);
  return Boolean(isLast) && view.graph.importersOf(view.spanOf(call)?.path ?? "").length === 0;
}

function startsWork(context: DraftContext, call: ts.CallExpression): boolean {
  const isQueued = /^(?:queueMicrotask|process\.nextTick)$/.test(call.expression.getText());
  return isQueued || isPromiseType(checkerAt(context, call).getTypeAtLocation(call));
}

/** The function that a component's template is written as. */
export function isTemplate(context: DraftContext, caller: ts.Node): boolean {
  const span = ts.isFunctionDeclaration(caller) ? viewOf(context).spanOf(caller) : undefined;
  return span !== undefined && isGeneratedAt(context.snapshot, span.path, span.start);
}

/**
 * As in `onClick={save}` on an element, and `@click="save"`. One that takes the event may act on it too late after a
 * pause, as with `preventDefault`.
 */
export function isPlainListener(context: DraftContext, callback: ts.Expression): boolean {
  const { parent } = withWrappers(callback);
  const attribute = ts.isJsxExpression(parent) && ts.isJsxAttribute(parent.parent) ? parent.parent : undefined;
  const listens = attribute
    ? /^on[A-Z]/.test(attribute.name.getText()) && /^<[a-z][\w-]*\s/.test(attribute.parent.parent.getText())
    : ts.isCallExpression(parent) && /^(__on\(|\(null! as __Listen<)/.test(parent.expression.getText());
  if (!listens) return false;
  const [signature] = checkerAt(context, callback).getTypeAtLocation(callback).getCallSignatures();
  return signature?.parameters.length === 0 && (signature.getReturnType().flags & TypeFlags.Void) !== 0;
}

/** As in `@click="save()"`. A result would count, since `false` cancels the event in Angular. */
export function endsHandler(context: DraftContext, call: ts.Node): boolean {
  const { parent: statement } = withWrappers(call);
  const next = ts.isExpressionStatement(statement) ? statementAfter(statement) : undefined;
  if (!next || !(ts.isReturnStatement(next) || ts.isThrowStatement(next))) return false;
  return (checkerAt(context, call).getTypeAtLocation(call).flags & (TypeFlags.Void | TypeFlags.Undefined)) !== 0;
}
