// A value keeps its keys where its type no longer lists them, so what is done with it there still reaches a member:
//
//   class Entity { toPlain() { return { ...this }; } }        // also for each field of a subclass
//   users.map(serialize);                                     // serialize(value: unknown)

import * as ts from "typescript/ast";
import { type Checker, SignatureKind, type Type } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import { findWord } from "../../../../workspace/mentions.js";
import { functionReturning, withWrappers } from "../../scopes/access.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { hasModifier, isParameterProperty } from "../../syntax/nodes.js";
import { refsOf } from "../bindings/declaration-refs.js";
import { heritageOf } from "../bindings/heritage.js";
import { type HolderTest, holderTest, routeTo } from "./holder-test.js";
import { holdersOf } from "./holders.js";
import type { LookupTracer } from "./lookup-tracer.js";
import { isArgument, LISTS_KEYS, type Lookup, type LookupKind, showsNestedData } from "./lookups.js";
import { isCallable, isOpaque } from "./opaque-types.js";
import type { Uses } from "./search.js";
import { ownImplementationOf, valueParametersOf } from "./signatures.js";

const PLATFORM_CALLBACKS: [RegExp, LookupKind][] = [
  [/^(JSON\.stringify|console\.\w+)$/, "print"],
  [/^Object\.(keys|entries)$/, "keys"],
  [/^Object\.values$/, "values"],
];

/** The workspace's types that lack the member, though a value of theirs may have it. */
export interface StandIns {
  has(type: Type): boolean;
  /** Those that declare them, or that name one and list or serialize something. */
  files: string[];
}

/** The bases of its classes, the narrower types that receive a holder, and the parameters of generic classes. */
export function standInsOf(uses: Uses): StandIns | undefined {
  const { view, name, shapes, declarations } = uses;
  const holds = holderTest(uses);
  const owners = declarations
    .filter((each) => !hasModifier(each, ts.SyntaxKind.StaticKeyword))
    .map((each) => (isParameterProperty(each) ? each.parent.parent : each.parent))
    .filter(ts.isClassLikeDeclaration);
  const bases = owners
    .flatMap((owner) => heritageOf(view, owner).classes.slice(1))
    .map((base) => view.projectOf(view.spanOf(base)?.path ?? "").checker.getTypeAtLocation(base))
    .filter((type) => !type.getProperty(name));
  const receivers = shapes.erasures.flatMap(({ kind, checker, type, through }) =>
    kind === "lost" && through && isOwn(through) && holds(checker, type, false) ? [through] : [],
  );
  const refs = [...bases, ...receivers].flatMap((type) => refsOf(view, [type.getSymbol()]));
  const keys = new Set(refs.map(({ key }) => key));
  if (keys.size === 0) return undefined;
  const homes = refs.flatMap(({ path }) => path ?? []);
  const names = new Set([...bases, ...receivers].flatMap((type) => type.getSymbol()?.name ?? []));
  const users = [...view.graph.dependentsOf(homes)].filter((path) => {
    const text = view.layout.ownerOf(path) ? (view.snapshot.tryDocument(path)?.text ?? "") : "";
    return LISTS_KEYS.test(text) && [...names].some((each) => findWord(text, each).length > 0);
  });
  return {
    has: (type) => refsOf(view, [type.getSymbol()]).some(({ key }) => keys.has(key)),
    files: [...homes, ...users],
  };

  function isOwn(type: Type): boolean {
    return refsOf(view, [type.getSymbol()]).some(({ path }) => path !== undefined);
  }
}

/** What happens to a holder that a function returns without a type, or that a callback takes without one. */
export function lostLookups({ view, shapes }: Uses, tracer: LookupTracer, holds: HolderTest): Lookup[] {
  return shapes.erasures.flatMap(({ kind, checker, site, type, through }): Lookup[] => {
    const path = kind === "lost" && !through ? view.spanOf(site)?.path : undefined;
    if (path === undefined || isJavaScript(path)) return [];
    if (isDeclaredResult(site))
      return !isTestPath(path) && holds(checker, type, true) ? [{ kind: "payload", node: site }] : [];
    const isCallback = isArgument(site) && !ts.isFunctionLike(site) && !ts.isObjectLiteralExpression(site);
    if (!isCallback || !holds(checker, type, true)) return [];
    const callback = checker.getTypeAtLocation(site);
    const [signature] = callback === type ? [] : checker.getSignaturesOfType(callback, SignatureKind.Call);
    const callee = ownImplementationOf(view, signature?.declaration);
    const route = routeTo(holds, checker, type);
    if (callee)
      return valueParametersOf(callee).flatMap(({ name }, at) =>
        tracer.isUntyped(name) ? tracer.lookupsOfParameter(callee, at, route) : [],
      );
    return PLATFORM_CALLBACKS.filter(([name]) => name.test(site.getText()))
      .map(([, kind]) => ({ kind, node: site }))
      .filter((lookup) => route?.length === 0 || showsNestedData(lookup));
  });
}

/**
 * Where a function that returns a literal with the member is taken for one that may return any keys:
 *
 *   const same = (group) => (differs(group) ? { mismatch: true } : null);       new FormGroup(controls, same);
 */
export function lostResults({ view, shapes, declarations }: Uses, holds: HolderTest): Lookup[] {
  if (!declarations.every(({ parent }) => ts.isObjectLiteralExpression(parent))) return [];
  const holders = declarations.flatMap(({ parent }) => {
    const all = holdersOf(parent);
    const maker = all.findIndex(ts.isFunctionLike);
    return maker === -1 ? [] : all.slice(maker).map(withWrappers);
  });
  return shapes.erasures.flatMap(({ kind, checker, site, type, through }): Lookup[] => {
    if (kind !== "lost" || !holders.includes(withWrappers(site)) || isTestPath(view.spanOf(site)?.path ?? ""))
      return [];
    if (!isInArgument(site) || (!isCallable(checker.getTypeAtLocation(site)) && !isOptions(checker, site))) return [];
    const isLost = through ? isOpaque(through) && !through.isTypeParameter() : true;
    return isLost && (holds(checker, type, true) || isCallable(type)) ? [{ kind: "library", node: site }] : [];
  });
}

function isInArgument(value: ts.Node): boolean {
  const node = withWrappers(value);
  const { parent } = node;
  if (ts.isArrayLiteralExpression(parent)) return isInArgument(parent);
  return ts.isObjectLiteralElement(parent) ? isInArgument(parent.parent) : isArgument(node);
}

/** An object or a list that has a function in it, and is no result of that function. */
function isOptions(checker: Checker, value: ts.Node): boolean {
  const type = checker.getTypeAtLocation(value);
  const object = type.getNumberIndexType() ?? type;
  const options = object.isUnionType() ? object.getTypes() : [object];
  return options.some((each) => checker.getTypeOfSymbol([...each.getProperties()]).some(isCallable));
}

function isDeclaredResult(value: ts.Node): boolean {
  return /^(\w+<)?(any|unknown|object)\b/.test(functionReturning(value)?.type?.getText() ?? "");
}
