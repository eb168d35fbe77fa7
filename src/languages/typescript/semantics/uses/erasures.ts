// A value can lose its type in one place and be given another elsewhere, with no type in between that names the member:
//
//   registry.set("job", new Backup());        // as unknown
//   (registry.get("job") as Job).run();       // Backup.run and Job.run must agree, and no checker knows
//
// Which value arrives at a cast is not traced. Any that was lost and has all the members that the cast asks for may.

import * as ts from "typescript/ast";
import {
  type Checker,
  SignatureKind,
  SymbolFlags,
  type Symbol as TsSymbol,
  type Type,
  TypeFlags,
} from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import { askEach, type Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { withWrappers } from "../../scopes/access.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { isParameterProperty } from "../../syntax/nodes.js";
import { type DeclarationRef, refsOf } from "../bindings/declaration-refs.js";
import type { Erasure } from "../bindings/flows.js";
import type { Occurrence } from "../bindings/occurrences.js";
import { classRuleOf } from "../class-rules.js";
import { SAYS_NOTHING } from "../type-flags.js";
import { reachTest } from "./holder-test.js";
import { isArgument, type Lookup } from "./lookups.js";
import { decoratorsOf } from "./outside-callers.js";
import type { Uses } from "./search.js";
import { erasuresAround, rivalsOf } from "./shapes.js";

/** How far into the data that a value holds to look for the member. */
const MAX_DEPTH = 3;

/** Functions that only show or test a value, and keep it for no one. */
const KEEPS_NOTHING =
  /^(console|JSON|Array|Object|Reflect|assert)\.|^(String|Boolean|expect|assert)\b|\blog(ger)?\.\w+$|\buse(\w*Effect|Memo|Callback)$/;

/** An erasure of a type that itself has the member. */
interface Holder extends Erasure {
  members: readonly TsSymbol[];
  isOurs: boolean;
  /** Of the member's value. A method cannot stand in for a string. */
  nature: "function" | "primitive" | "other";
}

const ownHolders = new WeakMap<Uses, Holder[]>();

function ownHoldersOf(uses: Uses): Holder[] {
  const holders = ownHolders.get(uses) ?? holdersIn(uses, uses.shapes.erasures).filter(({ isOurs }) => isOurs);
  ownHolders.set(uses, holders);
  return holders;
}

/** Whether a holder of the member is ever taken from an untyped value, or becomes one. */
export function meetsUntyped(uses: Uses): boolean {
  const { isCut, skipped, erasures } = uses.shapes;
  const reaches = reachTest(uses);
  const untyped = erasures.filter((each) => !each.through && mayReachCast(each));
  return isCut || skipped.length > 0 || untyped.some(({ checker, type }) => reaches(checker, type));
}

/** The casts that bear on a member. */
export function castLookups(uses: Uses): Lookup[] {
  const ours = ownHoldersOf(uses);
  if (ours.length === 0) return [];
  const losers = new Set(
    ours.flatMap(({ kind, through, site }) => (kind === "lost" && !through ? [site.getSourceFile()] : [])),
  );
  const recasts = [...recastsOf(uses, ours), ...(losers.size > 0 ? dictionaryReadsOf(uses) : [])];
  // A file that stores this type as unknown and casts it back is taken to get its own value.
  const parsed = ours.filter((each) => !losers.has(each.site.getSourceFile()) && claimsData(uses, each));
  return [
    ...recasts.map((node): Lookup => ({ kind: "recast", node })),
    ...parsed.map(({ site }): Lookup => ({ kind: "parse", node: site })),
  ];
}

/** Where a holder of the member may be taken for another type that has one of its name, or the reverse. */
function recastsOf(uses: Uses, ours: readonly Holder[]): ts.Node[] {
  const { view, references, shapes } = uses;
  const rivals = rivalsOf(references).filter(({ path }) => !isJavaScript(path));
  const fitting = thatMayFit(view, rivals, ours);
  if (fitting.length === 0) return [];
  const theirs = holdersIn(uses, erasuresAround(view, fitting, shapes)).filter(({ isOurs }) => !isOurs);
  return ours.flatMap((own) =>
    theirs
      .filter((other) => other.kind !== own.kind && other.through === own.through && fits(own, other.members))
      .filter(
        (other) =>
          ![own.nature, other.nature].includes("function") || ![own.nature, other.nature].includes("primitive"),
      )
      .map((other) => (own.kind === "claimed" ? own.site : other.site)),
  );
}

/** The reads of the name from a dictionary that the workspace declares. */
function dictionaryReadsOf({ references }: Uses): ts.Node[] {
  const isIndex = ({ path, handle }: DeclarationRef): boolean =>
    path !== undefined && handle.kind === ts.SyntaxKind.IndexSignature;
  return references.candidates
    .filter(({ node, meanings }) => ts.isAccessExpression(node.parent) && meanings.at(-1)?.some(isIndex))
    .map(({ node }) => node);
}

/** Whether the program itself says of an untyped value that it is this plain data. A library's `any` says nothing. */
function claimsData({ view }: Uses, { kind, through, checker, site, members }: Holder): boolean {
  if (kind !== "claimed" || through || isTestPath(view.spanOf(site)?.path ?? "")) return false;
  if (members.some(({ flags }) => flags & SymbolFlags.Method)) return false;
  return (
    ts.isTypePredicateNode(site) ||
    (ts.isExpression(site) && (checker.getTypeAtLocation(site).flags & SAYS_NOTHING) !== 0)
  );
}

/** Whether the lost one of two types has all that the claimed one requires. */
function fits({ kind, members }: Holder, others: readonly TsSymbol[]): boolean {
  const [given, wanted] = kind === "lost" ? [members, others] : [others, members];
  const names = new Set(given.map(({ name }) => name));
  return wanted.every(({ name, flags }) => names.has(name) || flags & SymbolFlags.Optional);
}

/** A rival may be inherited by a type with more members, so only what it requires can rule it out. */
function thatMayFit(view: CompilerView, rivals: readonly Occurrence[], ours: readonly Holder[]): Occurrence[] {
  const verdicts = askEach(view.compiler.api, rivals, function* ({ node: { parent }, project: { checker } }) {
    const owner = isParameterProperty(parent) ? parent.parent.parent : parent.parent;
    const members = yield* checker.getPropertiesOfType.gen(yield* checker.getTypeAtLocation.gen(owner));
    const isLiteral = ts.isObjectLiteralExpression(owner);
    return ours.some((own) =>
      own.kind === "lost" ? !isLiteral && fits(own, members) : !isLiteral || fits(own, members),
    );
  });
  return rivals.filter((_, index) => verdicts[index]);
}

function holdersIn({ view, name, references: { family } }: Uses, erasures: readonly Erasure[]): Holder[] {
  const holders: Holder[] = [];
  const seen = new Map<Type, Set<string>>();
  const isNew = ({ kind, type, through, site }: Erasure): boolean => {
    const ways = seen.get(type) ?? new Set<string>();
    const { size } = ways;
    seen.set(type, ways.add(`${kind} ${through?.id} ${ts.isExpression(site)} ${site.getSourceFile().fileName}`));
    return ways.size > size;
  };
  let level = erasures.filter(mayReachCast);
  for (let depth = 0; depth <= MAX_DEPTH && level.length > 0; depth++) {
    level = askEach(view.compiler.api, level.filter(isNew), function* (erasure): Query<Erasure[]> {
      const { checker, type, through } = erasure;
      if (depth === 0 && (yield* isInjectedByClass(erasure))) return [];
      const members = type.isUnionType() ? [] : yield* checker.getPropertiesOfType.gen(type);
      const member = members.find((each) => each.name === name);
      const refs = refsOf(view, [member]);
      if (member && refs.some(({ path }) => path !== undefined))
        holders.push({ ...erasure, members, isOurs: family.includes(refs), nature: yield* natureOf(checker, member) });
      const parts = through ? [] : yield* partsOf(view, checker, type, members);
      return parts.filter(({ flags }) => !(flags & TypeFlags.Primitive)).map((part) => ({ ...erasure, type: part }));
    }).flat();
  }
  return holders;
}

/** An injector gives a constructor the class that it asks for. A provider that swaps one is a meeting of its own. */
function* isInjectedByClass({ kind, checker, site, type }: Erasure): Query<boolean> {
  if (kind !== "claimed" || !ts.isIdentifier(site)) return false;
  const [taker, wanted] = [
    yield* (yield* checker.getTypeAtLocation.gen(site)).getSymbol.gen(),
    yield* type.getSymbol.gen(),
  ];
  if (!taker || !wanted || taker === wanted || !(taker.flags & wanted.flags & SymbolFlags.Class)) return false;
  const declaration = taker.declarations[0] && ((yield* taker.declarations[0].resolve.gen()) as ts.Node | undefined);
  return declaration !== undefined && decoratorsOf(declaration).some((each) => classRuleOf(each) !== undefined);
}

function* natureOf(checker: Checker, member: TsSymbol): Query<Holder["nature"]> {
  if (member.flags & SymbolFlags.Method) return "function";
  const type = yield* checker.getTypeOfSymbol.gen(member);
  if (type.flags & (TypeFlags.StringLike | TypeFlags.NumberLike | TypeFlags.BooleanLike)) return "primitive";
  return (yield* checker.getSignaturesOfType.gen(type, SignatureKind.Call)).length > 0 ? "function" : "other";
}

function* partsOf(
  view: CompilerView,
  checker: Checker,
  type: Type,
  members: readonly TsSymbol[],
): Query<readonly Type[]> {
  if (type.isUnionType()) return yield* type.getTypes.gen();
  const own = members.filter(({ declarations: [first] }) => first && view.sourcePathOf(first.path) !== undefined);
  // A class that is handed over makes its instances there.
  const prototype = members.find(({ flags }) => flags & SymbolFlags.Prototype);
  if (prototype) return yield* checker.getTypeOfSymbol.gen([prototype]);
  if (own.length === 0) return type.isTypeReference() ? yield* checker.getTypeArguments.gen(type) : [];
  // What an object with methods refers to is not handed over with it.
  return own.some(({ flags }) => flags & SymbolFlags.Method) ? [] : yield* checker.getTypeOfSymbol.gen(own);
}

/** Untyped JavaScript is searched for the name instead, and a cast to `any` is followed to what receives it. */
function mayReachCast({ kind, site, through }: Erasure): boolean {
  if (isJavaScript(site.getSourceFile().fileName)) return false;
  if (through) return true;
  const isCastAway = (node: ts.Node): boolean => ts.isAssertionExpression(node) && ts.isToken(node.type);
  if (kind === "claimed") return !isCastAway(site);
  let value = withWrappers(site);
  if (isCastAway(site.parent) && ts.isAssertionExpression(site.parent.parent)) return false;
  if (ts.isAccessExpression(value.parent)) return false;
  while (ts.isObjectLiteralElement(value.parent) || ts.isArrayLiteralExpression(value.parent))
    value = ts.isArrayLiteralExpression(value.parent) ? value.parent : value.parent.parent;
  return !isArgument(value) || !KEEPS_NOTHING.test((value.parent as ts.CallExpression).expression.getText());
}
