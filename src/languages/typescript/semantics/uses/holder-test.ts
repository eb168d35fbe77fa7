import { type Checker, SymbolFlags, type Symbol as TsSymbol, type Type, TypeFlags } from "typescript/sync";
import type { CompilerView } from "../../compiler/view.js";
import { refsOf } from "../bindings/declaration-refs.js";
import { ANY_KEY, type Route } from "./carriers.js";
import type { Uses } from "./search.js";

/** A search through nested data gives up after this many types, and answers that the member may be there. */
const MAX_TYPES = 2000;

/** Whether a value of some type has the member, or with `isDeep` holds data that has it. */
export type HolderTest = (checker: Checker, type: Type, isDeep: boolean) => boolean;

/** With `ofNamesake`, it tests for another member of the same name. */
export function holderTest(uses: Uses, ofNamesake = false): HolderTest {
  return testFor(uses.view, memberTest(uses, ofNamesake));
}

/** Whether a value of some type is one that `has` accepts, or with `isDeep` holds one. */
export function testFor(view: CompilerView, has: (type: Type) => boolean): HolderTest {
  const shallow = searchFor(has, (checker, type) => partsOf(view, checker, type, false));
  const deep = searchFor(has, (checker, type) => {
    const parts = nestedTypes.get(type) ?? partsOf(view, checker, type, true);
    nestedTypes.set(type, parts);
    return parts;
  });
  return (checker, root, isDeep) => (isDeep ? deep : shallow)(checker, root);
}

type TypeSearch = (checker: Checker, root: Type) => boolean;

const reachTests = new WeakMap<Uses, TypeSearch>();

/** Whether code that has a value can get to the member at all: through its data, its fields and what it returns. */
export function reachTest(uses: Uses): TypeSearch {
  const test = reachTests.get(uses) ?? searchFor(memberTest(uses, false), (...each) => offeredBy(uses.view, ...each));
  reachTests.set(uses, test);
  return test;
}

function memberTest({ view, name, references: { family } }: Uses, ofNamesake: boolean): (type: Type) => boolean {
  return (type) => {
    const members = type.flags & TypeFlags.Object ? type.getProperties().filter((each) => each.name === name) : [];
    return members.length > 0 && family.includes(refsOf(view, members)) !== ofNamesake;
  };
}

function searchFor(has: (type: Type) => boolean, next: (checker: Checker, type: Type) => Parts): TypeSearch {
  const known = new Map<Type, boolean>();
  return (checker, root) => {
    const reached = new Set([root]);
    for (const type of reached) {
      if (known.get(type) === false) continue;
      if (known.get(type) || reached.size > MAX_TYPES || has(type)) {
        known.set(root, true);
        return true;
      }
      for (const part of next(checker, type)) if (part && !(part.flags & TypeFlags.Primitive)) reached.add(part);
    }
    for (const type of reached) known.set(type, false);
    return false;
  };
}

/** For a type that has the member or holds it. */
export function routeTo(holds: HolderTest, checker: Checker, type: Type): Route {
  if (holds(checker, type, false)) return [];
  const element = type.getNonNullableType().getNumberIndexType();
  return element && holds(checker, element, false) ? [ANY_KEY] : undefined;
}

type Parts = readonly (Type | undefined)[];

const nestedTypes = new WeakMap<Type, Parts>();

function partsOf(view: CompilerView, checker: Checker, type: Type, isDeep: boolean): Parts {
  if (type.isUnionType() || type.isIntersectionType()) return type.getTypes();
  if (type.isTypeParameter()) return [type.getConstraint()];
  if (!isDeep || !(type.flags & TypeFlags.Object)) return [];
  const elements = [type.getNumberIndexType(), type.getStringIndexType()];
  const own = ownMembersOf(view, type);
  // An object that is mostly methods is a part of the program, and what it refers to is not its data.
  if (own.length === 0 || own.filter(({ flags }) => flags & SymbolFlags.Method).length * 2 > own.length)
    return elements;
  return [...elements, ...checker.getTypeOfSymbol(own.filter(({ flags }) => flags & SymbolFlags.Property))];
}

function offeredBy(view: CompilerView, checker: Checker, type: Type): Parts {
  if (!(type.flags & TypeFlags.Object)) return partsOf(view, checker, type, false);
  const signatures = [...type.getCallSignatures(), ...type.getConstructSignatures()];
  return [
    type.getNumberIndexType(),
    type.getStringIndexType(),
    ...(type.isTypeReference() ? checker.getTypeArguments(type) : []),
    ...checker.getTypeOfSymbol(ownMembersOf(view, type)),
    ...signatures.map((each) => each.getReturnType()),
  ];
}

function ownMembersOf(view: CompilerView, type: Type): TsSymbol[] {
  return type.getProperties().filter(({ declarations: [first] }) => first && view.sourcePathOf(first.path));
}
