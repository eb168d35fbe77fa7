import type { Context, Language } from "../../languages/api/language.js";
import { languageOf, optionalCapability } from "../../languages/api/lookup.js";
import { symbolsOf } from "../../languages/api/symbols.js";
import { type FileSymbol, FileSymbols } from "../../model/file-symbols.js";
import { MortiseError, toMortiseError } from "../../workspace/errors.js";
import type { TextFile } from "../../workspace/text-file.js";
import { count, listSome } from "../../workspace/wording.js";

const FILES_PER_CHECKPOINT = 100;
/** These would fail for every other file of the language too. */
const LANGUAGE_WIDE: readonly string[] = ["E_NOT_SUPPORTED", "E_NO_LANGUAGE_SERVER", "E_LANGUAGE_SERVER", "E_TIMEOUT"];

export interface Scan<Result> {
  results: Map<string, Result>;
  warnings: string[];
}

/** Reads something from many source files. A file or a language that fails becomes a warning, and the rest go on. */
export async function scanSources<Result>(
  context: Context,
  files: readonly string[],
  capability: "outline" | "importedModules" | "facts",
  read: (path: string, language: Language) => Promise<Result>,
): Promise<Scan<Result>> {
  const results = new Map<string, Result>();
  const failed = new Map<Language, string>();
  const skipped: string[] = [];
  let firstReason = "";
  for (const [index, path] of files.entries()) {
    if (index % FILES_PER_CHECKPOINT === FILES_PER_CHECKPOINT - 1) {
      await context.task.checkpoint(index % 500 === 499 ? `Read ${index + 1} of ${files.length} files` : undefined);
    }
    const language = languageOf(context.workspace, path);
    if (!language?.capabilities[capability] || failed.has(language)) continue;
    try {
      results.set(path, await read(path, language));
    } catch (thrown) {
      const { name, message } = toMortiseError(thrown);
      if (name === "E_CANCELLED") throw thrown;
      if (LANGUAGE_WIDE.includes(name)) failed.set(language, message);
      else if (skipped.push(path) === 1) firstReason = message;
    }
  }
  const warnings = [...failed].map(([{ name }, reason]) => `${name} files were not read. ${reason}`);
  if (skipped.length > 0) {
    warnings.push(`${count(skipped.length, "file")} could not be read: ${listSome(skipped, 3)}. ${firstReason}`);
  }
  return { results, warnings };
}

export function scanSymbols(
  context: Context,
  files: readonly string[],
  needsLocals: boolean,
): Promise<Scan<FileSymbols>> {
  return scanSources(context, files, "outline", (path, language) =>
    needsLocals ? symbolsOf(context, path) : symbolsWithoutLocals(context, path, language),
  );
}

const withoutLocals = new WeakMap<TextFile, { path: string; symbols: FileSymbols }>();

/** The node IDs are those of the full outline, since a local never changes the ID of a symbol that is not one. */
async function symbolsWithoutLocals(context: Context, path: string, language: Language): Promise<FileSymbols> {
  const document = context.snapshot.document(path);
  const cached = withoutLocals.get(document);
  if (cached?.path === path) return cached.symbols;
  const outline = await optionalCapability(language, "outlineWithoutLocals");
  if (!outline) return symbolsOf(context, path);
  const symbols = new FileSymbols(path, await outline(context, path));
  withoutLocals.set(document, { path, symbols });
  return symbols;
}

/** The symbols of a file that an answer only points into, so a failure costs no more than a missing name. */
export async function trySymbolsOf(context: Context, path: string): Promise<FileSymbols | undefined> {
  try {
    return await symbolsOf(context, path);
  } catch (error) {
    if (error instanceof MortiseError && error.name !== "E_CANCELLED") return undefined;
    throw error;
  }
}

/** A file's symbols as people group them: without imports, and a method written outside its type under that type. */
export class SymbolTree {
  readonly roots: FileSymbol[];
  readonly #adopted = new Map<FileSymbol, FileSymbol[]>();

  constructor(symbols: FileSymbols) {
    this.roots = this.#arrange(symbols.roots);
  }

  childrenOf(symbol: FileSymbol): FileSymbol[] {
    const own = symbol.children.length === 0 ? symbol.children : this.#arrange(symbol.children);
    const adopted = this.#adopted.get(symbol);
    return adopted ? [...own, ...adopted] : own;
  }

  #arrange(siblings: readonly FileSymbol[]): FileSymbol[] {
    const shown = siblings.filter(({ isImport }) => !isImport);
    if (!shown.some(({ owner }) => owner !== undefined)) return shown;
    const types = new Map(shown.filter(({ owner }) => owner === undefined).map((type) => [type.name, type]));
    for (const type of types.values()) {
      this.#adopted.set(
        type,
        shown.filter(({ owner }) => owner === type.name),
      );
    }
    return shown.filter(({ owner }) => owner === undefined || !types.has(owner));
  }
}

export function unreadableFolderWarnings({ snapshot }: Context): string[] {
  const { unreadable } = snapshot.disk.listing;
  if (unreadable.length === 0) return [];
  return [`${count(unreadable.length, "folder")} could not be read: ${listSome(unreadable)}. Check the permissions.`];
}
