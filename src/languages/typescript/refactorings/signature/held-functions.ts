// A function that an object holds is called by the member's name too, as the actions of a store or a hook are.
//
//   function useCounter() {
//     const add = (step) => {};
//     return { add };
//   }
//   useCounter().add(1);

import * as ts from "typescript/ast";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import { withWrappers } from "../../scopes/access.js";
import { isReassigned, variableOf } from "../../scopes/variables.js";
import { isOpaque } from "../../semantics/uses/opaque-types.js";
import { findUses, type SymbolUses } from "../../semantics/uses/symbol-uses.js";
import { holdsMock } from "./mocks.js";

/** A member of an object literal that is given a plain name: `{ add }` or `{ plus: add }`. */
interface Holder {
  member: ts.Node;
  key: ts.Identifier;
  value: ts.Identifier;
}

/** The uses of a function, with those of each member that holds it and of each other function that such a member holds. */
export async function findUsesThroughMembers(context: DraftContext, site: FileSpan): Promise<SymbolUses> {
  const view = viewOf(context);
  const all = await findUses(context, site);
  const followed = new Set<ts.Node>();
  const seen = new Set<ts.Node>();
  for (let holders = holdersIn(all); holders.some(({ member }) => !seen.has(member)); holders = holdersIn(all)) {
    for (const { member, key, value } of holders) {
      const [keySite, valueSite] = [view.spanOf(key), view.spanOf(value)];
      if (seen.has(member)) continue;
      seen.add(member);
      const expected = checkerAt(context, member).getContextualType(member.parent as ts.Expression);
      // Whoever takes any object can call its members in any way.
      if (!keySite || !valueSite || (expected && isOpaque(expected))) continue;
      const sides = [await findUses(context, keySite, true), await findUses(context, valueSite)];
      // What a library calls is handed on, like any callback.
      if (sides.some(({ isTiedToForeign }) => isTiedToForeign)) continue;
      for (const part of ["declarations", "uses", "untyped", "escapes"] as const)
        all[part] = [...new Set([all, ...sides].flatMap((each) => each[part]))];
      followed.add(member).add(value);
      context.draft.subjects.push(
        { kind: "symbol", change: "signature", name: key.text, site: keySite, isKey: true },
        { kind: "symbol", change: "signature", name: value.text, site: valueSite },
      );
    }
  }
  const isLeft = (node: ts.Node): boolean => !followed.has(node);
  return { ...all, declarations: all.declarations.filter(isLeft), uses: all.uses.filter(isLeft) };
}

function holdersIn({ declarations, uses }: SymbolUses): Holder[] {
  return [...declarations, ...uses.map(({ parent }) => parent)].flatMap((member) => {
    if (!ts.isShorthandPropertyAssignment(member) && !ts.isPropertyAssignment(member)) return [];
    const key = member.name;
    const value = ts.isPropertyAssignment(member) ? member.initializer : key;
    if (!ts.isIdentifier(key) || !ts.isIdentifier(value) || !isReturnedOrStored(member.parent)) return [];
    const variable = holdsMock(member) ? undefined : variableOf(value);
    return variable && variable.kind !== "parameter" && !isReassigned(variable) ? [{ member, key, value }] : [];
  });
}

/** An object that is an argument hands its functions on, to code that may call them as it likes. */
function isReturnedOrStored(literal: ts.Node): boolean {
  const { parent } = withWrappers(literal);
  return ts.isReturnStatement(parent) || ts.isArrowFunction(parent) || ts.isVariableDeclaration(parent);
}
