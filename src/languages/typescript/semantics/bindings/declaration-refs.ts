import * as ts from "typescript/ast";
import { type Checker, type NodeHandle, SymbolFlags, type Symbol as TsSymbol, type Type } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { nodeAt } from "../../syntax/nodes.js";

/** A declaration, named so that every project that loads its file calls it the same. */
export interface DeclarationRef {
  key: string;
  /** Undefined where it is not in a source: in a dependency, the standard library, or generated code. */
  path: string | undefined;
  handle: NodeHandle;
}

export function refsOf(view: CompilerView, symbols: readonly (TsSymbol | undefined)[]): DeclarationRef[] {
  return symbols.flatMap((symbol) =>
    (symbol?.declarations ?? []).map((handle) => {
      const path = view.sourcePathOf(handle.path);
      return { key: `${path ?? handle.path}#${handle.index}`, path, handle };
    }),
  );
}

/** Two projects may each have a tree of one source, and only that of its owner can be put to the owner's checker. */
export function declarationAt(view: CompilerView, handle: NodeHandle): ts.Node | undefined {
  const node = handle.resolve() as ts.Node | undefined;
  const path = view.sourcePathOf(handle.path);
  const tree = path === undefined ? undefined : view.open(path).sourceFile;
  if (!node || !tree || tree === node.getSourceFile()) return node;
  const isSame = ({ kind, pos, end }: ts.Node): boolean => kind === node.kind && pos === node.pos && end === node.end;
  return ts.findAncestor(nodeAt(tree, node.getStart()), isSame);
}

export function isAlias(symbol: TsSymbol | undefined): symbol is TsSymbol {
  return symbol !== undefined && (symbol.flags & SymbolFlags.Alias) !== 0;
}

/** Follows imports and re-exports to the end. What an unresolved import leads to has no declarations. */
export function* finalSymbol(checker: Checker, symbol: TsSymbol | undefined): Query<TsSymbol | undefined> {
  return isAlias(symbol) ? yield* checker.getAliasedSymbol.gen(symbol) : symbol;
}

/** The members of a union, or the type itself. */
export function* alternativesOf(type: Type | undefined): Query<readonly Type[]> {
  if (!type) return [];
  const plain = withoutNoInfer(type);
  return plain.isUnionType() ? (yield* plain.getTypes.gen()).map(withoutNoInfer) : [plain];
}

/** `NoInfer<Order>` stays wrapped after it is instantiated, and shows no members. */
export function withoutNoInfer(type: Type): Type {
  return type.isSubstitutionType() ? type.getBaseType() : type;
}

/** The property of that name in each member of a union that has it. */
export function* propertiesNamed(checker: Checker, types: readonly Type[], name: string): Query<TsSymbol[]> {
  const properties: TsSymbol[] = [];
  for (const type of types) {
    const property = yield* checker.getPropertyOfType.gen(type, name);
    if (property) properties.push(property);
  }
  return properties;
}
