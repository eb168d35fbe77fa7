import type { Context } from "../languages/api/language.js";
import { languageOf } from "../languages/api/lookup.js";
import { symbolsOf } from "../languages/api/symbols.js";
import type { Comparison } from "../languages/api/verifier.js";
import type { FileSymbol } from "../model/file-symbols.js";
import type { Target } from "../model/target.js";
import type { ChangeSet, Move } from "../plan/change-set.js";
import type { Draft } from "../plan/draft.js";
import type { PathSubject, Subject, SymbolSubject } from "../plan/subject.js";
import { isWithin } from "../workspace/paths.js";

export function subjectOf({ name, site, symbol }: Target, change: SymbolSubject["change"]): SymbolSubject {
  return { kind: "symbol", change, name, site: symbol ? { path: symbol.path, ...symbol.nameSpan } : site };
}

/**
 * What a step changes: what it was aimed at, and whatever else its edits show. They are read from the edits so that
 * no refactoring can forget one, and so that raw writes have them too.
 */
export async function subjectsOf(comparison: Comparison, draft: Draft): Promise<Subject[]> {
  const keyOf = ({ site }: SymbolSubject): string => `${site.start}:${site.path}`;
  const named = new Set(draft.subjects.map(keyOf));
  const { guarantee } = draft;
  const mayChange = guarantee === undefined || guarantee === "keeps signatures";
  const changed = mayChange ? await changedDeclarations(comparison, editedFiles(draft.changes)) : [];
  const shown = changed.filter(({ change }) => change !== "signature" || guarantee === undefined);
  // The overrides of a method change as it does.
  for (const each of shown) each.affectedCalls = draft.subjects.find(({ name }) => name === each.name)?.affectedCalls;
  return [...draft.subjects, ...shown.filter((each) => !named.has(keyOf(each))), ...changedPaths(draft.changes)];
}

export function changedPaths(changes: ChangeSet): PathSubject[] {
  const { snapshot } = changes;
  const named = new Set([...changes.moves.map(({ from }) => from), ...changes.deleted]);
  const folders = new Set([...named].filter((path) => snapshot.isDirectory(path)));
  const paths = new Set([...named, ...[...folders].flatMap((folder) => snapshot.filesIn(folder))]);
  return [...paths].flatMap((path): PathSubject[] => {
    const kind = folders.has(path) ? "folder" : "file";
    const destination = changes.pathAfter(path);
    if (destination === path || (kind === "file" && !snapshot.isFile(path))) return [];
    if (destination !== undefined) return [{ kind, change: "moved", path, destination }];
    // A file that another takes the place of is rewritten, and whatever names it still finds one.
    return changes.moves.some(({ to }) => isWithin(path, to)) ? [] : [{ kind, change: "removed", path }];
  });
}

function editedFiles(changes: ChangeSet): Move[] {
  return changes.editedFiles().flatMap((from) => {
    const to = changes.pathAfter(from);
    return to === undefined ? [] : { from, to };
  });
}

/** The declarations that are gone from some files, or have another signature there. A file may keep its path. */
export async function changedDeclarations(
  { before, after }: Comparison,
  files: readonly Move[],
): Promise<SymbolSubject[]> {
  const subjects: SymbolSubject[] = [];
  const gone: FileSymbol[] = [];
  const arrivals = new Map<string, string>();
  for (const { from: path, to: now } of files) {
    const [old, fresh] = [await declarationsIn(before, path), await declarationsIn(after, now)];
    for (const name of fresh.keys()) if (!old.has(name)) arrivals.set(name, now);
    for (const [name, equals] of old) {
      const details = new Set(fresh.get(name)?.map(({ detail }) => detail));
      const changed = equals.find(({ detail }) => !details.has(detail));
      if (!changed) continue;
      if (details.size === 0) gone.push(changed);
      else if (isCalled(changed)) subjects.push(subjectAt(changed, "signature"));
    }
  }
  // Members go with what holds them.
  const holders = new Set<FileSymbol | undefined>(gone);
  for (const symbol of gone.filter(({ parent }) => !holders.has(parent))) {
    const destination = arrivals.get(symbol.qualifiedName);
    subjects.push({ ...subjectAt(symbol, destination === undefined ? "removed" : "moved"), destination });
  }
  return subjects;
}

/** By qualified name, without locals and imports. */
async function declarationsIn(context: Context, path: string): Promise<Map<string, FileSymbol[]>> {
  const byName = new Map<string, FileSymbol[]>();
  const { outline, symbolAt } = languageOf(context.workspace, path)?.capabilities ?? {};
  if (!outline || !symbolAt || !context.snapshot.tryDocument(path)) return byName;
  for (const symbol of (await symbolsOf(context, path)).all) {
    if (symbol.isLocal || symbol.isImport) continue;
    if (!byName.get(symbol.qualifiedName)?.push(symbol)) byName.set(symbol.qualifiedName, [symbol]);
  }
  return byName;
}

function isCalled({ kind }: FileSymbol): boolean {
  return kind === "Function" || kind === "Method" || kind === "Constructor";
}

function subjectAt({ name, path, nameSpan }: FileSymbol, change: SymbolSubject["change"]): SymbolSubject {
  return { kind: "symbol", change, name, site: { path, ...nameSpan } };
}
