import { type Checker, SymbolFlags, type Type, TypeFlags } from "typescript/sync";
import type { CompilerView } from "../../compiler/view.js";
import { refsOf } from "../bindings/declaration-refs.js";
import { ANY_KEY, type Route } from "./carriers.js";
import type { Uses } from "./search.js";

/** A search through nested data gives up after this many types, and answers that the member may be there. */
const MAX_TYPES = 2000;

/** Whether a value of some type has the member, or with `isDeep` holds data that has it. */
export type HolderTest = (checker: Checker, type: Type, isDeep: boolean) => boolean;

/** With `ofNamesake`, it tests for another member of the same name. */
export function holderTest({ view, name, references: { family } }: Uses, ofNamesake = false): HolderTest {
  const has = (type: Type): boolean => {
    const members = type.flags & TypeFlags.Object ? type.getProperties().filter((each) => each.name === name) : [];
    return members.length > 0 && family.includes(refsOf(view, members)) !== ofNamesake;
  };
  return testFor(view, has);
}

/** Whether a value of some type is one that `has` accepts, or with `isDeep` holds one. */
export function testFor(view: CompilerView, has: (type: Type) => boolean): HolderTest {
  const [shallow, deep] = [new Map<Type, boolean>(), new Map<Type, boolean>()];
  return (checker, root, isDeep) => {
    const known = isDeep ? deep : shallow;
    const reached = new Set([root]);
    for (const type of reached) {
      if (known.get(type) === false) continue;
      if (known.get(type) || reached.size > MAX_TYPES || has(type)) {
        known.set(root, true);
        return true;
      }
      const parts = (isDeep && nestedTypes.get(type)) || partsOf(view, checker, type, isDeep);
      if (isDeep) nestedTypes.set(type, parts);
      for (const part of parts) if (part && !(part.flags & TypeFlags.Primitive)) reached.add(part);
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

const nestedTypes = new WeakMap<Type, readonly (Type | undefined)[]>();

function partsOf(view: CompilerView, checker: Checker, type: Type, isDeep: boolean): readonly (Type | undefined)[] {
  if (type.isUnionType() || type.isIntersectionType()) return type.getTypes();
  if (type.isTypeParameter()) return [type.getConstraint()];
  if (!isDeep || !(type.flags & TypeFlags.Object)) return [];
  const elements = [type.getNumberIndexType(), type.getStringIndexType()];
  const own = type.getProperties().filter(({ declarations: [first] }) => first && view.sourcePathOf(first.path));
  // An object that is mostly methods is a part of the program, and what it refers to is not its data.
  if (own.length === 0 || own.filter(({ flags }) => flags & SymbolFlags.Method).length * 2 > own.length)
    return elements;
  return [...elements, ...checker.getTypeOfSymbol(own.filter(({ flags }) => flags & SymbolFlags.Property))];
}
