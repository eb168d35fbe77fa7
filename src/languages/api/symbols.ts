import { type FileSymbol, FileSymbols } from "../../model/file-symbols.js";
import type { Target } from "../../model/target.js";
import type { TextFile } from "../../workspace/text-file.js";
import type { Context } from "./language.js";
import { capabilityAt } from "./lookup.js";

// Keyed by content, so an entry lives as long as the file is unchanged.
const cache = new WeakMap<TextFile, { path: string; symbols: FileSymbols }>();

export async function symbolsOf(context: Context, path: string): Promise<FileSymbols> {
  const document = context.snapshot.document(path);
  const cached = cache.get(document);
  if (cached?.path === path) return cached.symbols;
  const outline = await capabilityAt(context, path, "outline");
  const symbols = new FileSymbols(path, await outline(context, path));
  cache.set(document, { path, symbols });
  return symbols;
}

/** For a refactoring that runs another one on a declaration. */
export function targetAt(symbol: FileSymbol): Target {
  const { name, kind, path, nameSpan } = symbol;
  return { name, kind, site: { path, ...nameSpan }, symbol, atDeclaration: true, resolvedVia: "position" };
}
