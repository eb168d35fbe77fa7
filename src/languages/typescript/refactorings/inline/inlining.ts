import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { accessOf } from "../../scopes/access.js";
import { cannot, objectTo } from "../../semantics/objections.js";
import { objectToEscapes, type SymbolUses } from "../../semantics/uses/symbol-uses.js";

/** What is to be inlined, and where. */
export interface Inlining extends SymbolUses {
  name: string;
  declaration: ts.Node;
  /** Those of `uses` that are replaced, in the order in which they run. */
  sites: ts.Node[];
  /** The declaration goes, with its imports and exports. */
  removes: boolean;
  /** The caller asked for it to stay. */
  keeps: boolean;
}

/** Each use has to mean this one declaration, with the value that it is given there. */
export function assertOneMeaning(context: DraftContext, inlining: Inlining, home: ts.Node): void {
  const { name, declarations, uses, isTiedToForeign, untyped, removes } = inlining;
  const isOverload = (node: ts.Node): boolean => node.parent === home.parent && ts.isSignatureDeclaration(node);
  const rivals = declarations.filter(
    (node) =>
      node !== home && !isOverload(node) && !ts.isTypeAliasDeclaration(node) && !ts.isInterfaceDeclaration(node),
  );
  if (rivals.length > 0 || isTiedToForeign) {
    const isMember = ts.isClassElement(home) || ts.isObjectLiteralElement(home);
    const concern = {
      problem: isMember
        ? `${name} overrides, implements or is overridden by another member, so a use may mean either.`
        : `${name} is declared more than once.`,
      remedy: "Only a name with a single declaration can be inlined.",
    };
    throw cannot(context, concern, ...[home, ...rivals].map((node) => [node, `${name} is declared here`] as const));
  }
  const writes = uses.filter((use) => accessOf(use).writes);
  if (writes.length > 0) {
    const concern = {
      problem: `${name} is assigned again, so its uses do not all see its first value.`,
      remedy: "Give each value a variable of its own first.",
    };
    throw cannot(context, concern, ...writes.map((node) => [node, `${name} is assigned here`] as const));
  }
  if (removes) objectToEscapes(context, name, inlining);
  if (removes && untyped.length > 0) {
    const concern = {
      problem: `${name} may be used through values of unknown type, which would lose it.`,
      remedy: "Give those values a type, or keep the declaration with inline_all: false.",
    };
    objectTo(context, concern, ...untyped.map((node) => [node, `may be a use of ${name}`] as const));
  }
}
