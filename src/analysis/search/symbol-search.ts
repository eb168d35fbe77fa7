import type { Context } from "../../languages/api/language.js";
import { languagesPresent, sourceFilesOf } from "../../languages/api/lookup.js";
import type { Answer } from "../../languages/api/navigation.js";
import { kebabKind, SYMBOL_KINDS, type SymbolKind } from "../../model/declaration.js";
import type { FileSymbol } from "../../model/file-symbols.js";
import { MortiseError } from "../../workspace/errors.js";
import { isWithin } from "../../workspace/paths.js";
import type { Range } from "../../workspace/text-file.js";
import { compareText, nearestNames } from "../../workspace/wording.js";
import { type SymbolTree, scanSymbols, unreadableFolderWarnings } from "../navigation/outlines.js";
import { addressOf, type FileAddress } from "../navigation/places.js";
import { matchRank, textFilterFor } from "./name-match.js";

export const MOST_SYMBOLS = 10_000;

export interface SymbolEntry {
  name: string;
  kind: SymbolKind;
  containerName: string | undefined;
  detail: string | undefined;
  /** Of its name. */
  location: FileAddress & { line: number; character: number };
  /** Of all of it. */
  range: Range;
  nodeId: string;
  children?: SymbolEntry[];
}

export interface SymbolQuery {
  query: string;
  /** Empty for all. */
  kinds: readonly SymbolKind[];
  /** A file or a folder. */
  within: string;
}

/** Reads kinds in any case, as `EnumMember` or `enum-member`. */
export function parseKinds(given: readonly string[]): SymbolKind[] {
  const folded = (kind: string): string => kebabKind(kind).replaceAll("-", "");
  return given.map((name) => {
    const kind = SYMBOL_KINDS.find((each) => folded(each) === folded(name));
    if (kind) return kind;
    const nearest = nearestNames(name, SYMBOL_KINDS, 3).join(", ");
    throw new MortiseError("E_INVALID_ARGUMENT", `${name} is not a symbol kind. The nearest are ${nearest}.`, {
      kinds: SYMBOL_KINDS,
    });
  });
}

/** The declarations whose names match, in every language, best first. Locals and imports are left out. */
export async function searchSymbols(
  context: Context,
  { query, kinds, within }: SymbolQuery,
): Promise<Answer<FileSymbol>> {
  const mayMatch = textFilterFor(query.slice(query.lastIndexOf(".") + 1));
  const isWorthReading = (path: string): boolean => {
    const document = isWithin(path, within) ? context.snapshot.tryDocument(path) : null;
    // An unreadable file goes on to the scan, which reports it.
    return document === undefined || (document !== null && mayMatch(document.text));
  };
  const sources = await Promise.all(languagesPresent(context).map((language) => sourceFilesOf(context, language)));
  const { results, warnings } = await scanSymbols(context, sources.flat().filter(isWorthReading), false);

  const matches = new Map<string, { symbol: FileSymbol; rank: number }>();
  for (const symbol of [...results.values()].flatMap(({ all }) => all)) {
    if (symbol.isLocal || symbol.isImport || (kinds.length > 0 && !kinds.includes(symbol.kind))) continue;
    const rank = rankOf(symbol, query);
    if (rank === undefined) continue;
    const identity = symbol.mergeKey ? `${symbol.mergeKey} ${symbol.path} ${symbol.qualifiedName}` : symbol.nodeId;
    if (!matches.has(identity)) matches.set(identity, { symbol, rank });
  }
  const ranked = [...matches.values()].sort((a, b) => a.rank - b.rank || compareEquals(a.symbol, b.symbol));
  if (ranked.length > MOST_SYMBOLS) {
    warnings.push(`${ranked.length} symbols match, and only the best ${MOST_SYMBOLS} are listed. Narrow the query.`);
  }
  const items = ranked.slice(0, MOST_SYMBOLS).map(({ symbol }) => symbol);
  return { items, warnings: [...unreadableFolderWarnings(context), ...warnings] };
}

export function describeSymbol({ workspace, snapshot }: Context, symbol: FileSymbol): SymbolEntry {
  const { name, kind, container, detail, path, nameSpan, span, nodeId } = symbol;
  const document = snapshot.document(path);
  const location = { ...addressOf(workspace.root, path), ...document.position(nameSpan.start) };
  return { name, kind, containerName: container, detail, location, range: document.range(span), nodeId };
}

/** A file's declarations and their members, nested. What holds a symbol of a wanted kind is kept for it. */
export function describeOutline(
  context: Context,
  tree: SymbolTree,
  kinds: readonly SymbolKind[],
  symbols = tree.roots,
): SymbolEntry[] {
  return symbols.flatMap((symbol) => {
    if (symbol.isLocal) return [];
    const children = describeOutline(context, tree, kinds, tree.childrenOf(symbol));
    if (children.length > 0) return [{ ...describeSymbol(context, symbol), children }];
    return kinds.length === 0 || kinds.includes(symbol.kind) ? [describeSymbol(context, symbol)] : [];
  });
}

/** `Users.fi` asks for a member of something whose name ends in `Users`. */
function rankOf({ name, container }: FileSymbol, query: string): number | undefined {
  const dot = query.lastIndexOf(".");
  const isInContainer = dot > 0 && container?.toLowerCase().endsWith(query.slice(0, dot).toLowerCase());
  return matchRank(name, isInContainer ? query.slice(dot + 1) : query);
}

/** Code before prose, a file's own declarations before members, and short names before long ones. */
function compareEquals(a: FileSymbol, b: FileSymbol): number {
  const standing = ({ noun, container }: FileSymbol): number =>
    noun === "heading" ? 2 : Number(container !== undefined);
  return (
    standing(a) - standing(b) ||
    a.name.length - b.name.length ||
    compareText(a.name, b.name) ||
    compareText(a.path, b.path) ||
    a.span.start - b.span.start
  );
}
