import type { Context } from "../languages/api/language.js";
import { capabilityAt } from "../languages/api/lookup.js";
import { symbolsOf } from "../languages/api/symbols.js";
import type { FileSymbol } from "../model/file-symbols.js";
import type { Target } from "../model/target.js";
import type { Place } from "../plan/change-set.js";
import { MortiseError } from "../workspace/errors.js";
import { type Choice, chooseSymbol, symbolNotFound } from "./choose-symbol.js";
import { parseNodeId } from "./node-id.js";
import { byNameInFile, byNameInFolder, symbolDeclaredAt } from "./resolve-name.js";
import { offsetAt } from "./resolve-selection.js";

export interface TargetArguments {
  nodeId?: string | undefined;
  path?: string | undefined;
  line?: number | undefined;
  character?: number | undefined;
  symbol?: string | undefined;
  symbol_kind?: string | undefined;
}

export type TargetOptions = Pick<Choice, "distinct">;

/** Turns any form of target into the symbol that it names. It never guesses, and never takes a neighbour. */
export async function resolveTarget(
  context: Context,
  args: TargetArguments,
  options: TargetOptions = {},
): Promise<Target> {
  const { nodeId, line, character, symbol } = args;
  const choice = { ...options, kind: args.symbol_kind, label: symbol ?? `Line ${line}` };
  if (nodeId !== undefined) return toTarget(context, await byNodeId(context, nodeId, options), "flowspaceId");

  const given = args.path === undefined ? "" : context.snapshot.resolveExisting(args.path);
  if (symbol !== undefined && !context.snapshot.isFile(given)) {
    return toTarget(context, await byNameInFolder(context, given, symbol, choice), "symbolName");
  }
  if (args.path !== undefined) {
    const path = context.snapshot.resolveFile(args.path);
    if (line !== undefined && character !== undefined) {
      const offset = offsetAt(context.snapshot, path, { line, character });
      return crossChecked(await targetAt(context, { path, offset }), symbol);
    }
    if (symbol !== undefined)
      return toTarget(context, await byNameInFile(context, path, symbol, line, choice), "symbolName");
    if (line !== undefined) return toTarget(context, await byLine(context, path, line, choice), "position");
  }
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    "No symbol was named. Give symbol (with path if the name is not unique), nodeId, or path with line and character.",
  );
}

async function toTarget(context: Context, symbol: FileSymbol, resolvedVia: Target["resolvedVia"]): Promise<Target> {
  const { name, kind, path, nameSpan } = symbol;
  if (symbol.isImport) return { ...(await targetAt(context, { path, offset: nameSpan.start })), resolvedVia };
  return { name, kind, site: { path, ...nameSpan }, symbol, atDeclaration: true, resolvedVia };
}

async function targetAt(context: Context, place: Place): Promise<Target> {
  const { path, offset } = place;
  const declared = (await symbolsOf(context, path)).withNameAt(offset);
  if (declared && !declared.isImport && offset < declared.nameSpan.end) return toTarget(context, declared, "position");

  const site = await (await capabilityAt(context, path, "symbolAt"))(context, place);
  if (!site) {
    const introduced = await symbolIntroducedAt(context, place);
    if (introduced) return toTarget(context, introduced, "position");
    const { line, character } = context.snapshot.document(path).position(offset);
    throw new MortiseError(
      "E_SYMBOL_NOT_FOUND",
      `There is no symbol in ${path} at line ${line}, character ${character}. Lines count from 1 and characters from 0; or name the symbol.`,
      { path, line, character, preview: context.snapshot.document(path).preview(offset) },
    );
  }
  const { name, kind, span, definition } = site;
  const symbol =
    definition && (await symbolDeclaredAt(context, { path: definition.path, offset: definition.start }, name));
  const atDeclaration = definition?.path === path && definition.start === span.start;
  return { name, kind: symbol?.kind ?? kind, site: { path, ...span }, symbol, atDeclaration, resolvedVia: "position" };
}

/** The keywords before a name, as in `export async function load`, stand for it. */
async function symbolIntroducedAt(context: Context, { path, offset }: Place): Promise<FileSymbol | undefined> {
  const symbol = (await symbolsOf(context, path)).enclosing(offset);
  if (!symbol || symbol.isImport || offset >= symbol.nameSpan.start) return undefined;
  return /^([a-z]+[ \t*]+)+$/.test(context.snapshot.text(path).slice(offset, symbol.nameSpan.start))
    ? symbol
    : undefined;
}

function crossChecked(target: Target, symbol: string | undefined): Target {
  if (symbol === undefined || symbol === target.name || symbol.endsWith(`.${target.name}`)) return target;
  throw new MortiseError(
    "E_SYMBOL_NOT_FOUND",
    `The symbol at that position is ${target.name}, not ${symbol}. Correct the position, or leave it out.`,
    { symbol, found: target.name },
  );
}

async function byNodeId(context: Context, nodeId: string, options: TargetOptions): Promise<FileSymbol> {
  const { kind, path, name } = parseNodeId(context.snapshot, nodeId);
  const symbols = await symbolsOf(context, path);
  const equalsOf = (wanted: string): readonly FileSymbol[] => {
    const exact = symbols.withQualifiedName(wanted);
    return exact.length > 0 ? exact : symbols.named(wanted);
  };
  const candidates = equalsOf(name);
  const named = candidates.find((symbol) => symbol.nodeId === `${kind}:${path}:${name}`);
  if (named) return named;
  if (candidates.length > 0) return chooseSymbol(context.snapshot, candidates, { ...options, kind, label: nodeId });
  const [, bare = "", ordinal] = /^(.+)#(\d+)$/s.exec(name) ?? [];
  const picked = equalsOf(bare)[Number(ordinal) - 1];
  if (!picked) throw symbolNotFound(name, path, symbols.all);
  return picked;
}

async function byLine(context: Context, path: string, line: number, choice: Choice): Promise<FileSymbol> {
  const document = context.snapshot.document(path);
  const startsHere = (symbol: FileSymbol | undefined): boolean =>
    symbol !== undefined && [symbol.span, symbol.nameSpan].some(({ start }) => document.lineAt(start) === line);
  const candidates = (await symbolsOf(context, path)).all.filter(
    (symbol) => startsHere(symbol) && !startsHere(symbol.parent),
  );
  if (candidates.length > 0) return chooseSymbol(context.snapshot, candidates, choice);
  throw new MortiseError(
    "E_SYMBOL_NOT_FOUND",
    `No declaration starts at ${path}:${line}. Lines count from 1; or name the symbol.`,
    { path, line },
  );
}
