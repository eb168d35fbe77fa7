import type { Context } from "../languages/api/language.js";
import { languageOf, languagesPresent, optionalCapability, sourceFilesOf } from "../languages/api/lookup.js";
import { symbolsOf } from "../languages/api/symbols.js";
import { bestMatches, type FileSymbol, type FileSymbols } from "../model/file-symbols.js";
import type { Place } from "../plan/change-set.js";
import { MortiseError } from "../workspace/errors.js";
import { findMentions, findWord } from "../workspace/mentions.js";
import { baseName, isWithin } from "../workspace/paths.js";
import type { Span } from "../workspace/text-file.js";
import { type Choice, chooseSymbol, symbolNotFound } from "./choose-symbol.js";

const FILES_READ_FOR_SUGGESTIONS = 30;

export async function byNameInFile(
  context: Context,
  path: string,
  name: string,
  line: number | undefined,
  choice: Choice,
): Promise<FileSymbol> {
  const symbols = await symbolsOf(context, path);
  const all = matchesIn(symbols, name, choice);
  const matches = line === undefined || all.length === 1 ? all : await narrowToLine(context, all, { path, line, name });
  if (matches.length === 0) throw symbolNotFound(name, path, symbols.all);
  return chooseSymbol(context.snapshot, bestMatches(matches, name), choice);
}

/** In `return { moor }` the member is meant where the kind says so, or where no variable has that qualified name. */
function matchesIn(symbols: FileSymbols, name: string, { kind = "" }: Choice): FileSymbol[] {
  const matches = symbols.matching(name);
  const asksForMember = /^(property|method|field)$/i.test(kind);
  const isMember = ({ kind }: FileSymbol): boolean => kind === "Property" || kind === "Method";
  const mayBeShorthand = asksForMember ? !matches.some(isMember) : matches.length === 0 && name.includes(".");
  const [member] = mayBeShorthand ? symbols.matching(name, symbols.shorthands) : [];
  return member
    ? symbols.matching(name, symbols.shorthands).filter((each) => each === member || each.parent !== member.parent)
    : matches;
}

/** Those declared on the line; else those that hold it; else those that it uses; else those whose container holds it. */
async function narrowToLine(
  context: Context,
  matches: FileSymbol[],
  mention: { path: string; line: number; name: string },
): Promise<FileSymbol[]> {
  const { path, line } = mention;
  const document = context.snapshot.document(path);
  const holds = (span?: Span): boolean =>
    span !== undefined && document.lineAt(span.start) <= line && line <= document.lineAt(span.end);
  const onLine = matches.filter(({ nameSpan, span }) =>
    [nameSpan, span].some(({ start }) => document.lineAt(start) === line),
  );
  if (onLine.length > 0) return onLine;
  const around = matches.filter(({ span }) => holds(span));
  if (around.length > 0) return around;
  const used = await symbolsUsedOn(context, mention);
  if (used.length > 0) return used;
  const inScope = matches.filter(({ parent }) => holds(parent?.span));
  return inScope.length > 0 ? inScope : matches;
}

/** They may be declared in another file. */
async function symbolsUsedOn(
  context: Context,
  { path, line, name }: { path: string; line: number; name: string },
): Promise<FileSymbol[]> {
  const symbolAt = await optionalCapability(languageOf(context.workspace, path), "symbolAt");
  const document = context.snapshot.document(path);
  const used = new Set<FileSymbol>();
  const bare = lastPartOf(name);
  for (const column of findWord(document.lineText(line), bare)) {
    const { definition } = (await symbolAt?.(context, { path, offset: document.lineSpan(line).start + column })) ?? {};
    const symbol =
      definition && (await symbolDeclaredAt(context, { path: definition.path, offset: definition.start }, bare));
    if (symbol && `.${symbol.qualifiedName}`.endsWith(`.${name}`)) used.add(symbol);
  }
  return [...used];
}

function lastPartOf(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

export async function byNameInFolder(
  context: Context,
  folder: string,
  name: string,
  choice: Choice,
): Promise<FileSymbol> {
  const files: string[] = [];
  for (const language of languagesPresent(context)) {
    // A heading in a document that quotes the name is not what a caller means.
    if (!language.capabilities.outline || !language.capabilities.symbolAt) continue;
    files.push(...(await sourceFilesOf(context, language)).filter((file) => isWithin(file, folder)));
  }
  const bare = lastPartOf(name);
  // A component is declared by its file's name, which its text need not spell.
  const namesakes = files.filter(
    (file) =>
      baseName(file)
        .replace(/\..*|-/g, "")
        .toLowerCase() === bare.toLowerCase(),
  );
  const mentions = findMentions(context.snapshot, files, bare).keys();
  const { symbols, failure } = await symbolsIn(context, new Set([...mentions, ...namesakes]));
  const matches = symbols.flatMap((each) => matchesIn(each, name, choice)).filter(({ isImport }) => !isImport);
  if (matches.length > 0) return chooseSymbol(context.snapshot, bestMatches(matches, name), choice);
  if (failure) throw failure;
  const declared = (await symbolsResembling(context, files, bare)).filter(({ isImport }) => !isImport);
  throw symbolNotFound(name, folder || "the workspace", declared);
}

/** A stray file whose language has no server or grammar here must not hide a match in another. */
async function symbolsIn(
  context: Context,
  files: Iterable<string>,
): Promise<{ symbols: FileSymbols[]; failure: MortiseError | undefined }> {
  const symbols: FileSymbols[] = [];
  let failure: MortiseError | undefined;
  for (const file of files) {
    try {
      symbols.push(await symbolsOf(context, file));
    } catch (error) {
      if (!(error instanceof MortiseError) || !["E_NO_LANGUAGE_SERVER", "E_NOT_SUPPORTED"].includes(error.name))
        throw error;
      failure ??= error;
    }
  }
  return { symbols, failure };
}

/** A misspelt name usually keeps one of its halves, which finds the files worth parsing. */
async function symbolsResembling(context: Context, files: readonly string[], name: string): Promise<FileSymbol[]> {
  const halves = [name.slice(0, Math.ceil(name.length / 2)), name.slice(Math.floor(name.length / 2))];
  const readable = files.filter((file) => context.snapshot.tryDocument(file));
  const likely = readable.filter((file) => halves.some((half) => context.snapshot.text(file).includes(half)));
  const { symbols } = await symbolsIn(
    context,
    (likely.length > 0 ? likely : readable).slice(0, FILES_READ_FOR_SUGGESTIONS),
  );
  return symbols.flatMap(({ all }) => all).filter(({ isLocal }) => !isLocal);
}

/** An overload's name lies inside the declaration that stands for all of them. */
export async function symbolDeclaredAt(
  context: Context,
  { path, offset }: Place,
  name: string,
): Promise<FileSymbol | undefined> {
  if (!languageOf(context.workspace, path)?.capabilities.outline) return undefined;
  const symbols = await symbolsOf(context, path);
  return symbols.withNameAt(offset) ?? symbols.enclosing(offset, (symbol) => symbol.name === name);
}
