// The places where code says what type outside data has, and nothing checks it.
//
//   const user: User = JSON.parse(text);       fetch(url).then((reply) => reply.json()).then(setUser);
//   await api<User>("/me")                     (request: Request<Params>) => …

import * as ts from "typescript/ast";
import { type Checker, type Signature, SignatureKind, SymbolFlags, type Type, TypeFlags } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { ENVELOPE, READS_OUTSIDE } from "../../frameworks/data-libraries.js";
import { withWrappers } from "../../scopes/access.js";
import { typeParametersIn, uncheckedTypeParametersOf } from "../../scopes/type-parameters.js";
import { isQuoted, unwrap } from "../../syntax/nodes.js";
import { alternativesOf } from "../bindings/declaration-refs.js";
import { isPlatformFile } from "../effects/built-ins.js";
import { UNTYPED } from "../type-flags.js";
import { ADDRESS, bringsData, isFetch, sourceOf } from "./outside-data.js";

const CONTAINER = /^(?:Promise(?:Like)?|(?:Readonly)?Array|Observable)$/;

/** The type that a value of `type` is taken for, where that type says nothing and the value comes from outside. */
export function* claimedOfValue(
  view: CompilerView,
  checker: Checker,
  node: ts.Node,
  type: Type,
  isProgram: boolean,
): Query<Type[]> {
  if (!(yield* isLoose(checker, type))) return [];
  const whole = withWrappers(node);
  const cast = whole === node ? undefined : yield* checker.getTypeAtLocation.gen(whole);
  const isCast = cast !== undefined && !(yield* isLoose(checker, cast));
  const claimed = isCast ? cast : yield* checker.getContextualType.gen(whole as ts.Expression);
  return claimed ? yield* ifFromOutside(view, checker, node, claimed, isProgram) : [];
}

/** The defaults that outside data overrides by their keys, as in `{ ...defaults, ...JSON.parse(text) }`. */
export function* claimedOfSpread(view: CompilerView, checker: Checker, spread: ts.SpreadAssignment): Query<Type[]> {
  const literal = spread.parent as ts.ObjectLiteralExpression;
  const earlier = literal.properties.filter(({ end }) => end <= spread.pos);
  if (earlier.length === 0) return [];
  if (!(yield* isLoose(checker, yield* checker.getTypeAtLocation.gen(unwrap(spread.expression))))) return [];
  if (!(yield* sourceOf(view, checker, spread.expression))) return [];
  return yield* checker.getTypeAtLocation.gen(
    earlier.map((each) => (ts.isSpreadAssignment(each) ? each.expression : literal)),
  );
}

/** The types that a call claims for the data that it brings, in its type arguments. */
export function* claimedOfCall(view: CompilerView, checker: Checker, call: ts.CallExpression): Query<readonly Type[]> {
  if (call.typeArguments && isFetch(call)) return yield* checker.getTypeAtLocation.gen([...call.typeArguments]);
  if (call.arguments.length === 0 && !call.typeArguments) return [];
  const signature = yield* checker.getResolvedSignature.gen(call);
  const handle = signature.target === undefined ? undefined : signature.declaration;
  const isOwn = handle !== undefined && view.sourcePathOf(handle.path) !== undefined;
  if (!handle || isPlatformFile(handle.path) || !(isOwn || call.typeArguments)) return [];
  if (!isOwn && READS_OUTSIDE.test(call.expression.getText())) return yield* signature.getTypeArguments.gen();
  const callee = handle.resolve() as ts.Node | undefined;
  if (!callee || !ts.isSignatureDeclaration(callee) || call.arguments.length === 0) return [];

  const claims = uncheckedTypeParametersOf(callee);
  if (claims.length === 0) return [];
  const takesAddress = ADDRESS.test(callee.parameters[0]?.name.getText() ?? "");
  if (!takesAddress && !bringsData(callee) && !(yield* isAsynchronous(checker, signature))) return [];
  return (yield* signature.getTypeArguments.gen()).filter((_, index) => claims.includes(index));
}

export function isEnvelope(node: ts.Node): node is ts.TypeReferenceNode {
  return ts.isTypeReferenceNode(node) && node.typeArguments !== undefined && ENVELOPE.test(node.typeName.getText());
}

/** What a library's `Request<Params>` is said to carry. The workspace's own generic types are checked. */
export function* claimedOfEnvelope(view: CompilerView, checker: Checker, node: ts.TypeReferenceNode): Query<Type[]> {
  const [envelope, ...carried] = yield* checker.getTypeAtLocation.gen([node, ...(node.typeArguments ?? [])]);
  const symbol = envelope && (yield* envelope.getSymbol.gen());
  return symbol?.declarations.some(({ path }) => view.sourcePathOf(path) !== undefined) ? [] : carried;
}

/** The types that a listener gives its parameters, where the function that calls it has none for them. */
export function* claimedOfListener(view: CompilerView, checker: Checker, listener: ts.Node, type: Type): Query<Type[]> {
  const own = type.flags & TypeFlags.Object ? yield* callSignatureOf(checker, type) : undefined;
  if (!own) return [];
  const whole = withWrappers(listener);
  const call = whole.parent as ts.CallExpression;
  const expected = yield* callSignatureOf(checker, yield* checker.getContextualType.gen(whole as ts.Expression));
  if (!expected) return [];
  const isUnchecked = yield* isTypedOnlyByListener(view, checker, call, whole);
  const claimed: Type[] = [];
  for (const position of own.parameters.keys()) {
    const given = yield* checker.getParameterType.gen(expected, position);
    const taken = yield* checker.getParameterType.gen(own, position);
    // The checker gives `any` for a parameter that the caller does not have.
    const isGiven = position < expected.parameters.length || expected.hasRestParameter;
    if (given && taken && isGiven && (isUnchecked || (yield* isLoose(checker, given))))
      claimed.push(...(yield* ifFromOutside(view, checker, call, taken, true)));
  }
  return claimed;
}

/** As in `listen<T>(channel: string, listener: (message: T) => void): void`, of a library. */
function* isTypedOnlyByListener(
  view: CompilerView,
  checker: Checker,
  call: ts.CallExpression,
  listener: ts.Node,
): Query<boolean> {
  const [channel] = call.arguments;
  if (!channel || !isQuoted(channel)) return false;
  const { declaration, target } = yield* checker.getResolvedSignature.gen(call);
  if (target === undefined || !declaration || view.sourcePathOf(declaration.path) !== undefined) return false;
  const callee = declaration.resolve() as ts.Node | undefined;
  if (!callee || !ts.isSignatureDeclaration(callee)) return false;
  const parameter = callee.parameters[call.arguments.indexOf(listener as ts.Expression)];
  const tied = [callee.type, ...callee.parameters.filter((each) => each !== parameter)].flatMap(typeParametersIn);
  return typeParametersIn(parameter).some((each) => each.parent === callee && !tied.includes(each));
}

/** The first signature that has parameters. */
export function* callSignatureOf(checker: Checker, callback: Type | undefined): Query<Signature | undefined> {
  for (const type of yield* alternativesOf(callback)) {
    const [signature] = yield* checker.getSignaturesOfType.gen(type, SignatureKind.Call);
    if (signature?.parameters.length) return signature;
  }
  return undefined;
}

/** What a library gives for a class with methods is an instance that it kept, and so is what it gives to a test. */
function* ifFromOutside(
  view: CompilerView,
  checker: Checker,
  value: ts.Node,
  claimed: Type,
  isProgram: boolean,
): Query<Type[]> {
  if (claimed.flags & UNTYPED) return [];
  const source = yield* sourceOf(view, checker, value);
  if (!source) return [];
  const type = (yield* checker.getAwaitedType.gen(claimed)) ?? claimed;
  if (source === "data") return [type];
  const isMethod = ({ flags, declarations }: { flags: number; declarations: readonly { path: string }[] }): boolean =>
    (flags & SymbolFlags.Method) !== 0 && declarations.some(({ path }) => view.sourcePathOf(path) !== undefined);
  return isProgram && !(yield* checker.getPropertiesOfType.gen(type)).some(isMethod) ? [type] : [];
}

/** Whether a type names no keys: `any` or `unknown`, a promise or list of those, or a dictionary of no object type. */
function* isLoose(checker: Checker, type: Type): Query<boolean> {
  if (type.flags & TypeFlags.Primitive) return false;
  for (const each of yield* alternativesOf(type)) {
    if (each.flags & UNTYPED) return true;
    if (!(each.flags & TypeFlags.Object)) continue;
    const [held] = each.isTypeReference() ? yield* checker.getTypeArguments.gen(each) : [];
    if (held && held.flags & UNTYPED && CONTAINER.test((yield* each.getSymbol.gen())?.name ?? "")) return true;
    const value = yield* each.getStringIndexType.gen();
    const values = yield* alternativesOf(value);
    if (values.some(({ flags }) => flags & (UNTYPED | TypeFlags.String))) return true;
  }
  return false;
}

/** Whether it gives a promise or an observable. */
function* isAsynchronous(checker: Checker, signature: Signature): Query<boolean> {
  const result = yield* signature.getReturnType.gen();
  const has = (name: string): Query<unknown> => checker.getPropertyOfType.gen(result, name);
  return Boolean((yield* has("then")) ?? ((yield* has("pipe")) && (yield* has("subscribe"))));
}
