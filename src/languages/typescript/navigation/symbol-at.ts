import * as ts from "typescript/ast";
import type { Place } from "../../../plan/change-set.js";
import type { Context, SymbolSite } from "../../api/language.js";
import { viewOf } from "../compiler/compiler.js";
import { traitsOf } from "../outline/outline.js";
import type { DeclarationRef } from "../semantics/bindings/declaration-refs.js";
import { occurrenceAt } from "../semantics/bindings/references.js";
import { isQuoted } from "../syntax/nodes.js";
import { namePlaceOf } from "../verification/rebindings.js";

export async function symbolAt(context: Context, place: Place): Promise<SymbolSite | undefined> {
  const occurrence = occurrenceAt(viewOf(context), place);
  if (!occurrence || (isQuoted(occurrence.node) && occurrence.local.length === 0)) return undefined;
  const { node, start, end, local, outer, meanings, shorthand } = occurrence;
  const name = node.text;
  const isSpelledTheSame = (ref: DeclarationRef): boolean => {
    const declared = namePlaceOf(ref);
    return (
      declared !== undefined &&
      context.snapshot.text(declared.path).startsWith(name, declared.offset) &&
      declared.offset >= 0
    );
  };
  const finals = meanings[0] ?? [];
  // What a dependency exports under this very name is declared there, whatever import stands between.
  const isExternal =
    finals.length > 0 && finals.every(({ path }) => path === undefined) && isImportedAsIs(local, shorthand);
  const declaration = isExternal ? undefined : [...finals, ...local, ...outer].find(isSpelledTheSame);
  const declared = declaration && namePlaceOf(declaration);
  const declaringNode = (declaration ?? finals[0])?.handle.resolve();
  return {
    name,
    kind: (declaringNode && traitsOf(declaringNode)?.kind) ?? (occurrence.isMember ? "Property" : "Variable"),
    span: { start, end },
    definition: declared && { path: declared.path, start: declared.offset, end: declared.offset + name.length },
  };
}

function isImportedAsIs(local: readonly DeclarationRef[], shorthand: string | undefined): boolean {
  if (shorthand === "import" || shorthand === "export") return true;
  return local.every(({ path, handle }) => {
    const node = path === undefined ? undefined : handle.resolve();
    return !node || (ts.isImportSpecifier(node) && !node.propertyName);
  });
}
