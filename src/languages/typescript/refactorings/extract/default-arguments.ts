import * as ts from "typescript/ast";
import type { Checker, Type } from "typescript/sync";
import type { Span } from "../../../../workspace/text-file.js";
import { isPlatformFile } from "../../semantics/effects/built-ins.js";
import { walk } from "../../syntax/nodes.js";

const MAX_TYPES_VISITED = 60;

/** The type arguments in a printed type that only repeat their defaults: `Schema<unknown, unknown>` is `Schema`. */
export function defaultArgumentSpans(printed: ts.SourceFile, type: Type, checker: Checker): Span[] {
  const generics = genericsIn(type, checker);
  const spans: Span[] = [];
  walk(printed, (node) => {
    if (spans.some(({ start, end }) => start <= node.pos && node.end <= end)) return false;
    const name = ts.isTypeReferenceNode(node) ? node.typeName : ts.isImportTypeNode(node) ? node.qualifier : undefined;
    const args = [...((node as ts.TypeReferenceNode).typeArguments ?? [])];
    const parameters = name && generics.get(bare(name.getText()));
    if (!name || !parameters || args.length === 0) return true;
    const given = new Map(parameters.map(({ name: { text } }, index) => [text, bare(args[index]?.getText() ?? "")]));
    const isDefault = (index: number): boolean => {
      const fallback = parameters[index]?.defaultType?.getText();
      const filled = fallback && bare(fallback).replace(/[\w$]+/g, (word) => given.get(word) ?? word);
      return filled === bare(args[index]?.getText() ?? "");
    };
    const kept = args.findLastIndex((_, index) => !isDefault(index));
    const start = args[kept]?.end ?? name.end;
    if (kept < args.length - 1) spans.push({ start, end: kept === -1 ? node.end : node.end - 1 });
    return true;
  });
  return spans;
}

/** Without white space, and without the module or namespace before each name. */
function bare(text: string): string {
  return text.replace(/import\([^)]*\)\.|[\w$]+\.(?=[\w$])|\s/g, "");
}

/** The type parameters of the generic types that a type is made of, by the type's name. */
function genericsIn(root: Type, checker: Checker): Map<string, readonly ts.TypeParameterDeclaration[]> {
  const generics = new Map<string, readonly ts.TypeParameterDeclaration[]>();
  const types = new Set([root]);
  for (const type of types) {
    if (types.size > MAX_TYPES_VISITED) break;
    const alias = type.getAliasSymbol();
    const symbol = alias ?? (type.isTypeReference() ? type.getSymbol() : undefined);
    const isCompound = type.isUnionType() || type.isIntersectionType();
    const parts = alias
      ? type.getAliasTypeArguments()
      : type.isTypeReference()
        ? checker.getTypeArguments(type)
        : isCompound
          ? type.getTypes()
          : [];
    for (const part of parts) types.add(part);
    // The standard library is too large to fetch for this, and its defaults are few.
    const handles = symbol?.declarations.filter(({ path }) => !isPlatformFile(path)) ?? [];
    const [parameters] = handles.flatMap((handle) => {
      const { typeParameters } = (handle.resolve() ?? {}) as Partial<ts.InterfaceDeclaration>;
      return typeParameters ? [[...typeParameters]] : [];
    });
    if (symbol && parameters) generics.set(symbol.name, parameters);
  }
  return generics;
}
