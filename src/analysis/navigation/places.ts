import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Context } from "../../languages/api/language.js";
import type { Location } from "../../languages/api/navigation.js";
import type { SymbolKind } from "../../model/declaration.js";
import type { FileSymbol } from "../../model/file-symbols.js";
import type { Target } from "../../model/target.js";
import { isProtected, toPosix } from "../../workspace/paths.js";
import type { Range } from "../../workspace/text-file.js";
import { trySymbolsOf } from "./outlines.js";

// How symbols and places appear in the results of queries.

export interface FileAddress {
  uri: string;
  /** Relative to the root. Absolute for a file outside it, such as one of a standard library. */
  file: string;
}

export interface SiteResult {
  line: number;
  character: number;
  range: Range;
  preview: string;
}

export interface PlaceResult extends FileAddress, SiteResult {
  /** The symbol that is declared here, else the one that holds this place. Absent at the top level of a file. */
  symbolName?: string;
  nodeId?: string;
}

export interface SymbolResult {
  name: string;
  kind: SymbolKind;
  container: string | undefined;
  /** Absent for a symbol that is declared outside the workspace. */
  nodeId: string | undefined;
}

export function addressOf(root: string, file: string): FileAddress {
  return { uri: pathToFileURL(path.resolve(root, file)).href, file: toPosix(file) };
}

export function describeTarget({ name, kind, symbol }: Target): SymbolResult {
  return { name, kind, container: symbol?.container, nodeId: symbol?.nodeId };
}

export function describeSite({ document, start, end }: Location): SiteResult {
  const range = document.range({ start, end });
  return { ...range.start, range, preview: document.preview(start) };
}

export async function describePlaces<Item extends Location>(
  context: Context,
  locations: readonly Item[],
): Promise<PlaceResult[]> {
  const addresses = new Map<string, FileAddress>();
  const places: PlaceResult[] = [];
  for (const location of locations) {
    const address = addresses.get(location.path) ?? addressOf(context.workspace.root, location.path);
    addresses.set(location.path, address);
    const symbol = await symbolAround(context, location);
    places.push({
      ...address,
      ...describeSite(location),
      ...(symbol && { symbolName: symbol.name, nodeId: symbol.nodeId }),
    });
  }
  return places;
}

/** The symbol whose name a location is, else the innermost one around it that is not a local value. */
export async function symbolAround(context: Context, location: Location): Promise<FileSymbol | undefined> {
  const { path: file, start, isExternal } = location;
  const symbols = isExternal || isProtected(file) ? undefined : await trySymbolsOf(context, file);
  const declared = symbols?.withNameAt(start);
  if (declared && !declared.isImport && start < declared.nameSpan.end) return declared;
  return symbols?.enclosing(start, ({ isImport, isLocal, kind }) => !isImport && !(isLocal && isValue(kind)));
}

function isValue(kind: SymbolKind): boolean {
  return kind === "Variable" || kind === "Constant" || kind === "TypeParameter";
}
