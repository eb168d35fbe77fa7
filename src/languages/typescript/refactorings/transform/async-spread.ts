import * as ts from "typescript/ast";
import type { Type } from "typescript/sync";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import { isAlwaysModule, isCommonJs } from "../../modules/module-format.js";
import { statementAfter } from "../../rewrite/statements.js";
import { effectsIn } from "../../rewrite/typing.js";
import { withBrackets } from "../../rewrite/values.js";
import { functionOf, isInside, isInType } from "../../scopes/nesting.js";
import { hasSideEffects } from "../../semantics/effects/effects.js";
import { evaluationOf, statementOf } from "../../semantics/flow/order.js";
import { type Concern, type Evidence, objectTo, warnAt } from "../../semantics/objections.js";
import { builtInGiven } from "../../semantics/uses/callbacks.js";
import { callOf, invocationOf, isOnlyTested, throughAliases } from "../../semantics/uses/calls.js";
import { signaturesOf, usesOfOwnName } from "../../semantics/uses/signatures.js";
import { findUses, noUses, objectToEscapes, type SymbolUses } from "../../semantics/uses/symbol-uses.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { hasModifier } from "../../syntax/nodes.js";
import {
  callingNameOf,
  givesPromise,
  isAsync,
  isPromiseType,
  nameOf,
  resultTypesOf,
  returnTypeAround,
} from "./async-signatures.js";
import { isHandler, throwIn } from "./chains.js";
import {
  checkLaterModules,
  checkLaterSetup,
  checkStartedWork,
  endsHandler,
  endsProgram,
  isPlainListener,
  isTemplate,
} from "./new-pauses.js";

const CALLED_BY_THE_LANGUAGE = /^(?:toString|valueOf|toJSON|then|\[.*)$/s;
const ANGULAR_HOOK = /^ng(OnInit|OnChanges|OnDestroy|DoCheck|After(View|Content)(Init|Checked))$/;
const TIMERS = /^(?:setTimeout|setImmediate|queueMicrotask)$/;

const CANNOT_AWAIT: Concern = {
  problem: "A function or caller that would have to be async cannot be.",
  remedy: "Move that call to code that can wait for it.",
};

/** Finds all that has to change when a function becomes async: its relatives, its calls, and their functions. */
export class AsyncSpread {
  /** The functions that gain `async`. */
  readonly marked = new Set<ts.Node>();
  /** The signatures whose result becomes a promise. */
  readonly retyped = new Set<ts.SignatureDeclaration>();
  /** The calls that gain `await`. */
  readonly calls = new Set<ts.Node>();
  /** Each `ReturnType<typeof f>` that gains `Awaited`. */
  readonly resultQueries = new Set<ts.Node>();
  /** Each other `typeof f`, whose meaning changes. */
  readonly typeUses = new Set<ts.Node>();
  readonly #context: DraftContext;

  constructor(context: DraftContext) {
    this.#context = context;
  }

  /** For a function whose callers expect a promise already, or with `isUnwatched`, expect nothing. */
  async addPromising(signature: ts.SignatureDeclaration, isUnwatched = false): Promise<void> {
    if (isAsync(signature) || this.retyped.has(signature)) return;
    const body = ts.isFunctionLikeDeclaration(signature) ? signature.body : undefined;
    if (!body) {
      const implementations = (await this.#usesOf(signature)).declarations.filter(ts.isFunctionLikeDeclaration);
      for (const each of implementations) if (each.body) await this.addPromising(each);
      return;
    }
    this.#mark(signature);
    const context = this.#context;
    const thrower = throwIn(context, body);
    const isMixed =
      !isUnwatched && givesPromise(context, signature) && !resultTypesOf(context, signature).every(isPromiseType);
    if (!thrower && !isMixed && !isUnwatched) return;

    // Only a caller that awaits at once cannot tell a throw from a rejection, or a value from a promise of it.
    const uses = (await this.#usesOf(signature)).uses.filter((use) => !isInType(use));
    const name = nameOf(signature);
    const telling = uses.filter((use) => (isUnwatched ? isAwaited(callOf(use)) || thrower : !isAwaited(callOf(use))));
    const change = thrower
      ? "throws at once, and as an async function would reject"
      : isMixed
        ? "does not always return a promise"
        : "does not wait for its chain";
    const evidence = telling.map((use): Evidence => [use, "would see the difference"]);
    const concern = {
      problem: `${name} ${change}.`,
      remedy: "Make each of these callers await it first, or stop relying on that.",
    };
    if (evidence.length > 0)
      objectTo(context, concern, ...(thrower ? [[thrower, "may throw"] as const] : []), ...evidence);
  }

  /** For a function whose callers expect its value. */
  async addPlain(signature: ts.SignatureDeclaration): Promise<void> {
    if (this.retyped.has(signature)) return;
    const context = this.#context;
    const name = nameOf(signature);
    const found = await this.#usesOf(signature);
    const { declarations, uses, untyped, isTiedToForeign } = found;
    if (!acceptsPromise(context, signature)) objectToEscapes(context, name, found);
    const relatives = new Set([signature, ...declarations.flatMap((each) => signaturesOf(each) ?? [])]);
    for (const each of relatives) this.#mark(each);
    const opaque = declarations.find((each) => !signaturesOf(each));
    if (isTiedToForeign || opaque)
      objectTo(context, CANNOT_AWAIT, [opaque ?? signature, `${name} has to match a type that is declared elsewhere`]);
    for (const use of untyped) {
      if (callOf(use)) objectTo(context, CANNOT_AWAIT, [use, `may call ${name} on a value of unknown type`]);
    }
    if (!callingNameOf(signature)) await this.#addUnnamed(signature);

    for (const use of throughAliases([...uses, ...[...relatives].flatMap(usesOfOwnName)])) {
      const query = returnTypeAround(use);
      if (query) this.resultQueries.add(query);
      else if (isInType(use)) this.typeUses.add(use);
      if (isInType(use) || isOnlyTested(use)) continue;
      const call = invocationOf(use)?.call;
      if (call && !ts.isNewExpression(call)) await this.#addCall(call);
      else if (!acceptsPromise(context, use)) {
        objectTo(context, CANNOT_AWAIT, [use, `hands ${name} to code that would not await it`]);
      }
    }
  }

  async #addCall(call: ts.Node): Promise<void> {
    const context = this.#context;
    if (this.calls.has(call) || isAwaited(call)) return;
    const caller = functionOf(call);
    if (ts.isSourceFile(caller) && !hasTopLevelAwait(context, caller) && endsProgram(context, call)) return;
    if (isTemplate(context, caller)) {
      if (!endsHandler(context, call)) objectTo(context, CANNOT_AWAIT, [call, "is in a template"]);
      return;
    }
    this.calls.add(call);
    checkStartedWork(context, call, caller);
    checkLaterSetup(context, call, caller);
    if (ts.isOptionalChain(call) && ts.isOptionalChain(call.parent) && call.parent.expression === call)
      objectTo(context, CANNOT_AWAIT, [call, "is in the middle of an optional chain"]);
    if (ts.isSourceFile(caller)) {
      if (!hasTopLevelAwait(context, caller))
        objectTo(context, CANNOT_AWAIT, [call, "is at the top of a file that is not an ES module"]);
      else checkLaterModules(context, call);
    } else if (!ts.isFunctionLikeDeclaration(caller) || !caller.body || !isInside(call, caller.body)) {
      objectTo(context, CANNOT_AWAIT, [call, "is in a field, a default value, a static block or a namespace"]);
    } else if (isAsync(caller) || givesPromise(context, caller)) {
      await this.#checkNewPause(call, caller, caller.body);
      await this.addPromising(caller);
    }
    // Once the plan is refused, following every other caller through the workspace would only delay saying so.
    else if (context.draft.objections.length === 0) await this.addPlain(caller);
  }

  /** Up to its first `await`, a function runs before the code that follows a call which does not wait for it. */
  async #checkNewPause(call: ts.Node, caller: ts.Node, body: ts.Node): Promise<void> {
    const context = this.#context;
    const name = nameOf(caller);
    warnAt(context, "new_pause", [call, `${name} now pauses here too, and other tasks may run meanwhile.`]);
    if (
      effectsIn(context, evaluationOf(call, body).before).suspends ||
      !hasSideEffects({ ...effectsIn(context, body), suspends: false })
    )
      return;
    const starts = callingNameOf(caller) ? (await this.#usesOf(caller)).uses : [caller];
    for (const start of starts.flatMap((use) => callOf(use) ?? [])) {
      const holder = statementOf(start);
      const isWaitedFor = ts.findAncestor(start, (node) => (node === holder ? "quit" : ts.isAwaitExpression(node)));
      const next =
        holder && !isWaitedFor && functionOf(holder) === functionOf(start) ? statementAfter(holder) : undefined;
      const effects = next && effectsIn(context, next);
      if (!effects || effects.suspends || !hasSideEffects(effects)) continue;
      const concern = {
        problem: `${name} is started without await, and with a new pause the code after that would overtake it.`,
        remedy: `Await that call of ${name} first.`,
      };
      objectTo(context, concern, [call, "would pause"], [start, "does not wait"]);
    }
  }

  /** A function without a name is called at once, or is a callback. */
  async #addUnnamed(signature: ts.Node): Promise<void> {
    const context = this.#context;
    const call = callOf(signature);
    if (!ts.isArrowFunction(signature) && !ts.isFunctionExpression(signature)) {
      if (hasModifier(signature, ts.SyntaxKind.DefaultKeyword))
        objectTo(context, CANNOT_AWAIT, [signature, "has no name to find its calls by"]);
    } else if (call) await this.#addCall(call);
    else if (!acceptsPromise(context, signature))
      objectTo(context, CANNOT_AWAIT, [signature, "is a callback that nothing would await"]);
  }

  #mark(signature: ts.SignatureDeclaration): void {
    const reason = whyNeverAsync(signature);
    if (reason) objectTo(this.#context, CANNOT_AWAIT, [signature, reason]);
    this.retyped.add(signature);
    if (ts.isFunctionLikeDeclaration(signature) && signature.body && !isAsync(signature)) this.marked.add(signature);
  }

  async #usesOf(signature: ts.Node): Promise<SymbolUses> {
    const name = whyNeverAsync(signature) ? undefined : callingNameOf(signature);
    const site = name && viewOf(this.#context).spanOf(name);
    return site ? findUses(this.#context, site) : noUses();
  }
}

function whyNeverAsync(signature: ts.Node): string | undefined {
  if (ts.isConstructorDeclaration(signature)) return "is a constructor";
  if (ts.isAccessorDeclaration(signature)) return "is a getter or setter";
  const { asteriskToken, type } = signature as { asteriskToken?: ts.Node; type?: ts.Node };
  if (asteriskToken) return "is a generator";
  if (type && ts.isTypePredicateNode(type)) return "narrows a type, which a promise cannot";
  const isMember = !ts.isFunctionDeclaration(signature) && !ts.isVariableDeclaration(signature.parent);
  if (isMember && ANGULAR_HOOK.test(nameOf(signature))) return "is a hook that Angular does not wait for";
  return isMember && CALLED_BY_THE_LANGUAGE.test(nameOf(signature)) ? "is called by the language itself" : undefined;
}

function isAwaited(call: ts.Node | undefined): boolean {
  return call !== undefined && ts.isAwaitExpression(withBrackets(call).parent);
}

/** Whether a function is handed to code that waits for a promise from it, or that has nothing left to do after it. */
function acceptsPromise(context: DraftContext, callback: ts.Node): boolean {
  if (!ts.isExpression(callback)) return false;
  const isTest = isTestBody(callback);
  // Test runners await a test or a hook whatever their types say, unless it takes a `done` callback.
  if (isTest && callback.parameters.length === 0) return true;
  if (isTest && /^_?(done|cb|callback)$/.test(callback.parameters[0]?.name.getText() ?? "")) return false;
  if (isHandler(callback) || TIMERS.test(builtInGiven(context, callback) ?? "")) return true;
  if (isPlainListener(context, callback)) return true;
  const expected = checkerAt(context, callback).getContextualType(callback)?.getNonNullableType();
  const signatures = (expected?.isUnionType() ? expected.getTypes() : [expected]).flatMap(
    (type) => type?.getCallSignatures() ?? [],
  );
  return signatures.some((signature) => {
    const result = signature.getReturnType();
    // Svelte's `onMount` says so where the callback returns its clean-up, which a promise would hide.
    const isAccepted = (type: Type): boolean =>
      isPromiseType(type) && checkerAt(context, callback).typeToString(type) !== "Promise<never>";
    return (result.isUnionType() ? result.getTypes() : [result]).some(isAccepted);
  });
}

function isTestBody(callback: ts.Node): callback is ts.FunctionLikeDeclaration {
  const { parent } = callback;
  const isRunner =
    ts.isCallExpression(parent) &&
    /^(?:it|test|(?:before|after)(?:Each|All)?)(?:\.(?:only|skip))?$/.test(parent.expression.getText());
  return isRunner && ts.isFunctionLikeDeclaration(callback);
}

function hasTopLevelAwait(context: DraftContext, file: ts.SourceFile): boolean {
  const view = viewOf(context);
  const { layout } = view;
  const path = view.sourcePathOf(file.fileName) ?? "";
  if (/\.m[jt]s$/.test(path)) return true;
  if (/\.c[jt]s$/.test(path) || isCommonJs(layout, path, file)) return false;
  const isModulePackage = layout.packageOf(path)?.manifest.type === "module";
  if (isJavaScript(path)) return isModulePackage || file.externalModuleIndicator !== undefined;
  const options = layout.ownerOf(path)?.config?.options;
  if (/^es(5|6|201[56])$/i.test(String(options?.target))) return false;
  const module = String(options?.module ?? "esnext").toLowerCase();
  if (module.startsWith("node")) return isModulePackage;
  return (
    /^(?:es2022|esnext|preserve|system)$/.test(module) &&
    (file.externalModuleIndicator !== undefined || isAlwaysModule(layout, path))
  );
}
