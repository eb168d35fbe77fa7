// The places where code says what type outside data has, and nothing checks it.
//
//   const user: User = JSON.parse(text);       fetch(url).then((reply) => reply.json()).then(setUser);
//   await api<User>("/me")                     (request: Request<Params>) => …

import * as ts from "typescript/ast";
import { type Checker, type Signature, SignatureKind, SymbolFlags, type Type, TypeFlags } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { withWrappers } from "../../scopes/access.js";
import { usesIn } from "../../scopes/variables.js";
import { alternativesOf } from "../bindings/declaration-refs.js";
import { isPlatformFile } from "../effects/built-ins.js";
import { ADDRESS, bringsData, isFetch, sourceOf } from "./outside-data.js";

export const UNTYPED = TypeFlags.Any | TypeFlags.Unknown;

/** The generic functions of libraries that read a setting, an address or a store. */
const READS_OUTSIDE =
  /(?:params|search|LoaderData|ActionData|Query|Body)$|(?:config|storage|cookie|cache)\w*(?:\.get\w*)?$/i;
const TAKES_LISTENER = /^(?:then|subscribe|on|once|addListener|listen|handle|process|consume|forEach|map)$/;
const CONTAINER = /^(?:Promise(?:Like)?|(?:Readonly)?Array|Observable)$/;
/** The generic types whose arguments say what a request, a reply or a message carries. */
const ENVELOPE = /(?:Request|RequestHandler|Response|Reply|MessageEvent|Job)$/;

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

/** The types that a call claims for the data that it brings, in its type arguments or its listener's parameter. */
export function* claimedOfCall(view: CompilerView, checker: Checker, call: ts.CallExpression): Query<readonly Type[]> {
  if (call.typeArguments && isFetch(call)) return yield* checker.getTypeAtLocation.gen([...call.typeArguments]);
  const heard = takesListener(call) ? yield* claimedByListener(view, checker, call) : [];
  if (heard.length > 0) return heard;
  if (call.arguments.length === 0 && !call.typeArguments) return [];
  const signature = yield* checker.getResolvedSignature.gen(call);
  const handle = signature.target === undefined ? undefined : signature.declaration;
  const isOwn = handle !== undefined && view.sourcePathOf(handle.path) !== undefined;
  if (!handle || isPlatformFile(handle.path) || !(isOwn || call.typeArguments)) return [];
  if (!isOwn && READS_OUTSIDE.test(call.expression.getText())) return yield* signature.getTypeArguments.gen();
  const callee = handle.resolve() as ts.Node | undefined;
  if (!callee || !ts.isSignatureDeclaration(callee) || call.arguments.length === 0) return [];

  // No argument can show that a type parameter is right which no parameter has.
  const checked = new Set(usesIn([...callee.parameters]).map(({ node }) => node.text));
  const isClaim = (callee.typeParameters ?? []).map(({ name }) => !checked.has(name.text));
  if (!isClaim.includes(true)) return [];
  const takesAddress = ADDRESS.test(callee.parameters[0]?.name.getText() ?? "");
  if (!takesAddress && !bringsData(callee) && !(yield* isAsynchronous(checker, signature))) return [];
  return (yield* signature.getTypeArguments.gen()).filter((_, index) => isClaim[index]);
}

export function takesListener({ expression, arguments: given }: ts.CallExpression): boolean {
  return given.length > 0 && ts.isPropertyAccessExpression(expression) && TAKES_LISTENER.test(expression.name.text);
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

function* claimedByListener(view: CompilerView, checker: Checker, call: ts.CallExpression): Query<Type[]> {
  const listener = call.arguments.find((each) => !ts.isStringLiteral(each));
  const isInferred = listener && ts.isFunctionLikeDeclaration(listener) && !listener.parameters[0]?.type;
  if (!listener || isInferred) return [];
  const given = yield* firstParameterOf(checker, yield* checker.getContextualType.gen(listener));
  if (!given || !(yield* isLoose(checker, given))) return [];
  const claimed = yield* firstParameterOf(checker, yield* checker.getTypeAtLocation.gen(listener));
  return claimed ? yield* ifFromOutside(view, checker, call, claimed, true) : [];
}

export function* firstParameterOf(checker: Checker, callback: Type | undefined): Query<Type | undefined> {
  for (const type of yield* alternativesOf(callback)) {
    const [signature] = yield* checker.getSignaturesOfType.gen(type, SignatureKind.Call);
    if (signature?.parameters.length) return yield* checker.getParameterType.gen(signature, 0);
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
