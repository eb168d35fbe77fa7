// The places that can reach a member or an export without its name, so that no search for the name finds them.

import * as ts from "typescript/ast";
import { type Checker, type Type, TypeFlags } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import type { CompilerView } from "../../compiler/view.js";
import { keepsKeysTyped, takesComponentOptions } from "../../frameworks/typed-libraries.js";
import { memberReadFrom } from "../../modules/member-uses.js";
import { functionReturning, isCallee, withWrappers } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { isAssignment, isQuoted } from "../../syntax/nodes.js";
import { isPlatformFile } from "../effects/built-ins.js";
import { castLookups } from "./erasures.js";
import { isExportsKey } from "./exposure.js";
import { filesWithHolder } from "./holder-files.js";
import { type HolderTest, holderTest, routeTo, testFor } from "./holder-test.js";
import { holdersOf } from "./holders.js";
import { injectionsIn } from "./injections.js";
import { LookupTracer } from "./lookup-tracer.js";
import { isArgument, type Lookup, lookupAt, showsNestedData } from "./lookups.js";
import { lostLookups, lostResults, standInsOf } from "./lost-types.js";
import { isOpaque } from "./opaque-types.js";
import { payloadsIn } from "./payloads.js";
import type { Uses } from "./search.js";
import { ownImplementationOf, valueParametersOf } from "./signatures.js";
import { suspectsIn } from "./suspects.js";
import { installationsOf } from "./test-doubles.js";
import { moduleUsesOf } from "./whole-modules.js";

/** Text without which a file neither indexes nor enumerates anything. */
const MAY_LOOK_UP = /[\w$)\]!.]\[\s*[^\]\d"']|\]\s*:|\b(?:Object|Reflect|JSON)\.|\bfor\s*\([^)]*\bin\b/;

export function escapesOf(uses: Uses): Lookup[] {
  const own = new Set<ts.Node>(uses.renaming ? [] : uses.named.map(({ node }) => node));
  const ofModules = [...new Set(uses.exports.map(({ path }) => path))]
    .flatMap((path) => moduleUsesOf(uses.view, path).whole)
    // What a CommonJS module exports as a whole is itself what `require` gives.
    .filter((node) => !own.has(node))
    .flatMap((node) => moduleLookupsAt(uses, node));
  return [...ofModules, ...(isOnObject(uses) ? memberLookups(uses) : [])];
}

/** What is done with a module that is used as one object. What is not understood may do anything. */
export function moduleLookupsAt(uses: Uses, node: ts.Node): Lookup[] {
  const tracer = tracerFor(uses);
  if (!ts.isExpression(node)) return [{ kind: "unknown", node }];
  if (lookupAt(node)) return tracer.lookupsOf(node);
  const whole = withWrappers(node);
  const { parent } = whole;
  const [first, key] = ts.isCallExpression(parent) ? parent.arguments : [];
  // `spyOn(module, "name")` reaches only what it names.
  if ((first === whole && key && isQuoted(key)) || isOnlyTested(whole) || isInMockFactory(whole)) return [];
  if (isCallee(whole) || (ts.isNewExpression(parent) && parent.expression === whole)) return [];
  const checker = tracer.checkerOf(node);
  const expected = ts.isSpreadAssignment(parent) ? undefined : checker.getContextualType(whole as ts.Expression);
  const received = expected && (checker.getAwaitedType(expected) ?? expected);
  // The members that it meets are followed. A type that is only inferred from the module says nothing.
  const isInferred = received?.getSymbol()?.declarations.some(({ kind }) => kind === ts.SyntaxKind.SourceFile);
  if (!isOpaque(received) && !isInferred && !received?.isTypeParameter())
    return isArgument(whole) ? tracer.lookupsOf(node) : [];
  return isInferred && isOnlyReadByName(uses.view, checker, whole) ? [] : [{ kind: "unknown", node }];
}

/** As in `run(library: typeof all) { library.start(); }`, where the checker binds each member to its export. */
function isOnlyReadByName(view: CompilerView, checker: Checker, argument: ts.Node): boolean {
  const call = isArgument(argument) ? (argument.parent as ts.CallExpression) : undefined;
  const callee = call && ownImplementationOf(view, checker.getResolvedSignature(call).declaration);
  const parameter = callee && valueParametersOf(callee)[call?.arguments.indexOf(argument as ts.Expression) ?? -1];
  const variable = parameter?.type && ts.isTypeQueryNode(parameter.type) ? variableOf(parameter.name) : undefined;
  return variable?.uses.every(({ node }) => memberReadFrom(node) !== undefined) ?? false;
}

function isOnObject({ references: { origin, isFileLocal }, declarations }: Uses): boolean {
  // The value of `module.exports` is declared by its file.
  if (isFileLocal || declarations.some(ts.isSourceFile)) return false;
  const isInNamespace = (node: ts.Node): boolean => ts.findAncestor(node, ts.isModuleBlock) !== undefined;
  return origin.isMember
    ? !declarations.every(isExportsKey) || declarations.length === 0
    : declarations.some(isInNamespace);
}

function tracerFor({ view, name, renaming }: Uses): LookupTracer {
  return new LookupTracer(view, renaming ? [name, renaming.newName] : [name]);
}

function memberLookups(uses: Uses): Lookup[] {
  const { view, references, shapes, declarations } = uses;
  const tracer = tracerFor(uses);
  const holds = holderTest(uses);
  const homes = [references.origin.path, ...references.family.members.flatMap(({ path }) => path ?? [])];
  const near = new Set([...homes, ...shapes.files]);
  const files = filesWithHolder(view, references, homes).filter(
    (path) => near.has(path) || MAY_LOOK_UP.test(view.snapshot.text(path)),
  );
  const standIns = standInsOf(uses);
  const disguised = standIns
    ? lookupsIn(uses, [...new Set([...standIns.files, ...files])], testFor(view, standIns.has), [])
    : [];
  return [
    ...lookupsIn(uses, files, holds, homes),
    // A library that is given a base type asks for nothing that a subclass adds.
    ...disguised.filter(({ kind }) => !["library", "unknown", "parse"].includes(kind)),
    ...castLookups(uses),
    ...lostLookups(uses, tracer, holds),
    ...lostResults(uses, holds),
    ...literalLookups(uses, declarations, tracer),
    ...injectionLookups(uses, holds),
    ...installationsOf(view, declarations).map((node): Lookup => ({ kind: "double", node })),
  ];
}

function lookupsIn(uses: Uses, files: readonly string[], holds: HolderTest, homes: readonly string[]): Lookup[] {
  const { view, name } = uses;
  const tracer = tracerFor(uses);
  return view.openAll(files).flatMap((file) => {
    const { checker } = file.project;
    // Where an object has no type, the name in quotes somewhere in the file is all that there is to go by.
    const quotesName = ["'", '"'].some((quote) => file.sourceFile.text.includes(quote + name + quote));
    return suspectsIn(view, file).flatMap(({ node, type, kind, keys, key }): Lookup[] => {
      const index = key && ({ kind: "index", node, key } as const);
      if (index) return holds(checker, type, false) && tracer.mayFind(index) ? [index] : [];
      if (kind) return keys?.includes(name) !== false && holds(checker, type, true) ? [{ kind, node }] : [];
      const direct = lookupAt(node);
      if (type.flags & TypeFlags.Any) {
        const isMeant = quotesName ? isCallee(withWrappers(node).parent) : uses.assigned && homes.includes(file.path);
        const isSelf = quotesName || node.kind === ts.SyntaxKind.ThisKeyword;
        return direct?.kind === "index" && isMeant && isSelf ? tracer.lookupsOf(node) : [];
      }
      if (holds(checker, type, false)) return tracer.lookupsOf(node);
      if (direct && direct.kind !== "print") return [];
      // Nested data shows only where it is printed, or given to a library outside a test.
      if ((!direct && isTestPath(file.path)) || !holds(checker, type, true)) return [];
      const nested = tracer.lookupsWithin(node, routeTo(holds, checker, type));
      if (nested.some(showsNestedData) || isJavaScript(file.path)) return nested;
      const isPayload = payloadsIn(view, checker, node, type).some((part) => holds(checker, part, true));
      return isPayload ? [...nested, { kind: "payload", node }] : nested;
    });
  });
}

/** The two ends of an injection may each declare the member for themselves. */
function injectionLookups(uses: Uses, holds: HolderTest): Lookup[] {
  const holdsNamesake = holderTest(uses, true);
  // A ref holds its value in a member that is a library's.
  const has = (test: HolderTest, { checker, type }: { checker: Checker; type: Type }): boolean => {
    const value = type.getNonNullableType().getProperty("value");
    return test(checker, type, true) || (!!value && test(checker, checker.getTypeOfSymbol(value), true));
  };
  return injectionsIn(uses.view)
    .flatMap(
      ([given, taken]) =>
        [
          [given, taken],
          [taken, given],
        ] as const,
    )
    .filter(([one, other]) => has(holds, one) && !has(holds, other) && has(holdsNamesake, other))
    .map(([{ node }]) => ({ kind: "unknown", node }));
}

/** A literal that is given a type which does not name the member, as `Record<string, Handler>`, is read by key. */
function literalLookups({ view }: Uses, declarations: readonly ts.Node[], tracer: LookupTracer): Lookup[] {
  if (!declarations.every(({ parent }) => ts.isObjectLiteralExpression(parent))) return [];
  return declarations.flatMap((declaration): Lookup[] => {
    const literal = declaration.parent;
    // Whatever catches it, such as a server's last handler, has no type for it.
    const thrown = holdersOf(literal).find((each) => ts.isThrowStatement(withWrappers(each).parent));
    if (thrown) return [{ kind: "unknown", node: thrown }];
    let outer = withWrappers(literal);
    while (ts.isPropertyAssignment(outer.parent) || ts.isArrayLiteralExpression(outer.parent))
      outer = withWrappers(ts.isPropertyAssignment(outer.parent) ? outer.parent.parent : outer.parent);
    const checker = tracer.checkerOf(literal);
    if (isArgument(outer)) {
      // A library's generic function takes its keys from the literal, as a schema does.
      const callee = checker.getResolvedSignature(outer.parent).declaration?.path;
      const isLibrary = callee !== undefined && view.sourcePathOf(callee) === undefined && !isPlatformFile(callee);
      const option = ts.isPropertyAssignment(literal.parent) ? literal.parent.name.getText() : undefined;
      const called = (outer.parent as ts.CallExpression).expression.getText();
      // An option that Vue does not declare is a plugin's.
      if (outer === withWrappers(literal) && takesComponentOptions(called)) return [{ kind: "library", node: literal }];
      if (isLibrary && keepsKeysTyped(callee, called, option)) return [];
      if (isLibrary) return [{ kind: "library", node: literal }];
      if (callee === undefined || isPlatformFile(callee)) return [];
    }
    const keepsType = ts.isSatisfiesExpression(literal.parent) || isExportsKey(declaration);
    const expected = keepsType ? undefined : checker.getContextualType(literal as ts.Expression);
    if (ts.isFunctionLike(declaration) && expected && isOpaque(expected) && isReturnedToLibrary(view, checker, outer))
      return [{ kind: "library", node: literal }];
    const isByKey =
      expected?.getNonNullableType().getStringIndexType() !== undefined && !(expected.flags & TypeFlags.Any);
    const isStored = expected && isAssignment(outer.parent) && !isJavaScript(literal.getSourceFile().fileName);
    return isByKey || (isStored && isOpaque(expected)) ? [{ kind: "unknown", node: literal }] : [];
  });
}

/** As in `define(() => ({ start() {} }))`, outside a test. */
function isReturnedToLibrary(view: CompilerView, checker: Checker, value: ts.Node): boolean {
  const callback = functionReturning(value);
  if (!callback || !isArgument(callback) || isTestPath(view.spanOf(value)?.path ?? "")) return false;
  const callee = checker.getResolvedSignature(callback.parent).declaration?.path;
  return callee !== undefined && view.sourcePathOf(callee) === undefined && !isPlatformFile(callee);
}

function isOnlyTested({ parent }: ts.Node): boolean {
  if (ts.isBinaryExpression(parent))
    return (
      parent.operatorToken.kind === ts.SyntaxKind.InstanceOfKeyword || ts.isEqualityOperator(parent.operatorToken.kind)
    );
  return ts.isTypeOfExpression(parent) || ts.isIfStatement(parent) || ts.isPrefixUnaryExpression(parent);
}

/** A factory that spreads the real module passes its keys on as they are. */
function isInMockFactory(node: ts.Node): boolean {
  const isMock = (each: ts.Node): boolean =>
    ts.isCallExpression(each) && /\.(?:doM|m)ock$/.test(each.expression.getText());
  return ts.findAncestor(node.parent, isMock) !== undefined;
}
