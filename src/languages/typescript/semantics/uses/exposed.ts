// Which of the declarations that a step changes can be reached through their module.

import * as ts from "typescript/ast";
import { replay } from "../../../../plan/replay.js";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { GapSearch } from "../../../api/gaps.js";
import type { Context } from "../../../api/language.js";
import { parseFile } from "../../compiler/parse.js";
import { type ExportEntry, exportEntriesOf, namesDeclaredBy } from "../../modules/export-entries.js";
import { layoutOf } from "../../projects/layouts.js";
import { variableOf } from "../../scopes/variables.js";
import { nameChildOf, nodeAt } from "../../syntax/nodes.js";
import { holdersOf } from "./holders.js";
import { importersOf } from "./importers.js";

/** A subject that code outside its file can reach. */
export interface Exposed {
  subject: SymbolSubject;
  path: string;
  /** The name under which it, or what holds it, is exported. */
  exported: string;
  /** Its own name is the one that other files spell. */
  isSpelled: boolean;
  /** It is a member or a parameter of the export. */
  isInner: boolean;
}

export function keyOf(path: string, name: string): string {
  return `${path}\n${name}`;
}

export function exposedIn(search: GapSearch, sourceFile: ts.SourceFile, subjects: readonly SymbolSubject[]): Exposed[] {
  const entries = exportEntriesOf(sourceFile);
  return subjects.flatMap((subject) => {
    const { name, site, change } = subject;
    const node = nodeAt(sourceFile, site.start);
    const isParameter = variableOf(node)?.kind === "parameter" || ts.isParameterDeclaration(node.parent);
    if (isParameter) return [];
    const declared = declaredAround(node);
    const holds = ({ pos, end }: ts.Node): boolean => pos <= site.start && site.start < end;
    // A key of a literal is also reached through whatever the literal is put in or returned from.
    const literal = node.parent?.parent;
    const isKey = literal && ts.isObjectLiteralExpression(literal) && nameChildOf(node.parent) === node;
    const places = [node, ...(isKey && (subject.isKey || !variableOf(node)) ? holdersOf(literal) : [])];
    const own = [...new Set(places.flatMap((place) => entriesAround(entries, place)))];
    const isInner = !declared.some(holds) && !own.some(({ exported }) => exported === name);
    return own.flatMap(({ exported, local }): Exposed[] => {
      if (!isInner && exported !== name && local !== name) return [];
      const isSpelled = isInner || exported === name;
      // Other files do not see the inner name of `export { a as b }`, nor miss an export that stays in some form.
      const isHidden = change === "renamed" && !isSpelled;
      if (isHidden || (!isInner && change !== "signature" && staysExported(search, site.path, exported))) return [];
      return [{ subject, path: site.path, exported, isSpelled, isInner }];
    });
  });
}

function declaredAround(node: ts.Node): readonly ts.Identifier[] {
  const statement = ts.findAncestor(node, ({ parent }) => parent && ts.isSourceFile(parent));
  if (!statement || ts.findAncestor(node, ts.isBlock)) return [];
  return namesDeclaredBy(ts.findAncestor(node, ts.isVariableDeclaration) ?? statement);
}

/** The exports of the top-level code that holds a node, outside any block. */
function entriesAround(entries: readonly ExportEntry[], node: ts.Node): ExportEntry[] {
  if (ts.findAncestor(node, ts.isBlock)) return [];
  const declared = declaredAround(node);
  const start = node.getStart();
  return entries.filter(
    ({ local, node: entry }) =>
      declared.some(({ text }) => text === local) ||
      (entry.pos <= start &&
        start < entry.end &&
        (local === undefined || !ts.isSourceFile(entry.parent) || declared.length === 0)),
  );
}

/** A tool that loads the subject's file may use it. A query lists the declaration itself. */
export function doubtAsLoaded(search: GapSearch, subject: SymbolSubject, message: string): void {
  const { site, change } = subject;
  const span = change === "searched" ? site : undefined;
  search.gap(subject, { code: "loaded_by_convention", message, path: site.path, span });
}

const results = new WeakMap<GapSearch, Context>();

export function resultOf(search: GapSearch): Context {
  const { workspace, task, snapshot, changes } = search;
  const result = results.get(search) ?? { workspace, task, snapshot: replay(snapshot, [changes.toWorkspaceEdit()]) };
  results.set(search, result);
  return result;
}

export function staysExported(search: GapSearch, path: string, name: string): boolean {
  const now = search.changes.pathAfter(path);
  if (now === undefined || search.changes.editedSpans(path).length === 0) return false;
  const result = resultOf(search);
  if (findWord(result.snapshot.text(now), name).length === 0) return false;
  return exportEntriesOf(parseFile(result, now)).some(({ exported }) => exported === name);
}

/** The first place where a file spells a name in its code, and the step leaves it so. */
export function spellingIn(
  search: GapSearch,
  path: string,
  name: string,
  within?: ts.Node,
): { path: string; start: number; end: number } | undefined {
  const offsets = findWord(search.snapshot.tryDocument(path)?.text ?? "", name);
  if (offsets.length === 0) return undefined;
  const sourceFile = within?.getSourceFile() ?? (layoutOf(search).ownerOf(path) && parseFile(search, path));
  return offsets
    .map((start) => ({ path, start, end: start + name.length }))
    .find((place) => {
      if (search.isEdited(place) || (within && (place.start < within.pos || place.start >= within.end))) return false;
      const node = sourceFile && nodeAt(sourceFile, place.start);
      return !node || (!(node.flags & ts.NodeFlags.JSDoc) && [0, 1].includes(place.start - node.getStart()));
    });
}

/** A file, and the barrels that pass on what it exports. */
export function withBarrels(search: GapSearch, path: string): Set<string> {
  const found = new Set([path]);
  for (const file of found) {
    for (const importer of importersOf(search, file))
      if (/\bexport\s+(type\s+)?[*{]|\bmodule\.exports\b/.test(search.snapshot.tryDocument(importer)?.text ?? ""))
        found.add(importer);
  }
  return found;
}
