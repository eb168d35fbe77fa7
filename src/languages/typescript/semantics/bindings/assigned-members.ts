import * as ts from "typescript/ast";
import type { CompilerView } from "../../compiler/view.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { isAssignment, nameChildOf } from "../../syntax/nodes.js";
import { type Base, type Holder, Holders, isForeign } from "./holders.js";
import { findOccurrences, keySideOf, type Occurrence } from "./occurrences.js";
import { occurrencesOf, type References } from "./references.js";

/** A member that JavaScript makes by assignment, as in `Router.prototype.use = …`, which the compiler does not bind. */
export interface AssignedMember {
  /** The mentions that the compiler does not bind and that surely mean it. */
  uses: Occurrence[];
  /** Those on an object that could not be traced, which may mean it. */
  untraced: Occurrence[];
  /** What its holders inherit from outside the workspace, which may call or declare it too. */
  foreignBases: Base[];
  /** Where its holders, their bases or their heirs declare another name. */
  declarationsOf(name: string): Occurrence[];
}

/** Undefined for a member that the compiler follows. The bound members that it overrides join the family. */
export function traceAssignedMember(view: CompilerView, references: References): AssignedMember | undefined {
  const { origin, candidates, family } = references;
  const unbound = candidates.filter(isUnbound);
  if (!origin.isMember || unbound.length === 0 || !candidates.some(mayAssign)) return undefined;

  const holders = new Holders(view);
  const lineOf = (holder: Holder): Holder[] => holders.lineOf(holder);
  const holderOf = new Map(
    [...unbound, ...candidates.filter(declares)].map((each) => [each, holders.ofMember(each.node)]),
  );
  const declaring = new Set([...holderOf].flatMap(([each, holder]) => (holder && declares(each) ? [holder] : [])));
  const seeds = [origin, ...candidates.filter(({ local }) => family.includes(local))];
  const ours = new Set(seeds.flatMap((each) => holderOf.get(each) ?? []).filter((holder) => !isForeign(holder)));
  // A base that only uses the name ties its heirs together as well.
  const mentioning = new Set([...holderOf.values()].flatMap((holder) => holder ?? []));
  for (const holder of ours)
    for (const other of mentioning)
      if (lineOf(holder).includes(other) || lineOf(other).includes(holder)) ours.add(other);

  const isOurs = (occurrence: Occurrence): boolean => ours.has(holderOf.get(occurrence) as Holder);
  const declarations = candidates.filter((each) => declares(each) && isOurs(each));
  if (!declarations.some((each) => isUnbound(each) || (holderOf.get(each)?.isInstance && isInLiteral(each))))
    return undefined;

  const isAnothers = (holder: Holder | undefined): boolean =>
    holder !== undefined && (isForeign(holder) || lineOf(holder).some((each) => declaring.has(each)));
  family.adopt(declarations.flatMap(keySideOf));
  const line = new Set([...ours].flatMap(lineOf));
  return {
    uses: unbound.filter(isOurs),
    untraced: unbound.filter((each) => !isOurs(each) && !isAnothers(holderOf.get(each))),
    foreignBases: [...ours].flatMap((holder) => holders.basesOf(holder).filter((base) => !base.holder)),
    declarationsOf: (name) =>
      findOccurrences(view, name, view.layout.sources).filter((each) => {
        const holder = declares(each) ? holders.ofMember(each.node) : undefined;
        return holder && (line.has(holder) || lineOf(holder).some((base) => ours.has(base)));
      }),
  };
}

/** For a member that the compiler does follow, the uses in untyped JavaScript that surely mean it. */
export function traceUntypedUses(view: CompilerView, references: References): Occurrence[] {
  const unbound = references.candidates.filter((each) => isJavaScript(each.path) && isUnbound(each));
  if (unbound.length === 0) return [];
  const holders = new Holders(view);
  const ours = new Set(
    occurrencesOf(references)
      .filter(declares)
      .map(({ node }) => holders.ofMember(node)),
  );
  return unbound.filter(({ node }) => {
    const holder = holders.ofMember(node);
    return holder !== undefined && holders.lineOf(holder).some((each) => ours.has(each));
  });
}

/** Whether it names a property, and the compiler knows no declaration for that. */
function isUnbound({ node, local, outer, shorthand }: Occurrence): boolean {
  const { parent } = node;
  if (ts.isBindingElement(parent))
    return shorthand ? outer.length === 0 : parent.propertyName === node && local.length === 0;
  const isKey = ts.isElementAccessExpression(parent)
    ? !ts.isIdentifier(node)
    : ts.isPropertyAccessExpression(parent) && parent.name === node;
  return isKey && local.length === 0;
}

export function declares(occurrence: Occurrence): boolean {
  const { parent } = occurrence.node;
  if (nameChildOf(parent) !== occurrence.node) return false;
  if (ts.isPropertyAccessExpression(parent)) return isAssignment(parent.parent) && parent.parent.left === parent;
  return ts.isClassElement(parent) || isInLiteral(occurrence);
}

/** Spares most members the tracing. */
function mayAssign(occurrence: Occurrence): boolean {
  const { path, node } = occurrence;
  if (!isJavaScript(path) || !declares(occurrence)) return false;
  return isUnbound(occurrence) || node.getSourceFile().text.includes(".prototype");
}

function isInLiteral({ node }: Occurrence): boolean {
  return ts.isObjectLiteralExpression(node.parent.parent);
}
