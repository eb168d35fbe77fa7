// What may use a declaration through its module unseen: an import that did not resolve, a twin or mock of the module,
// or whatever loads the module by a pattern or a convention.

import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { GapSearch } from "../../../api/gaps.js";
import { parseFile } from "../../compiler/parse.js";
import { ignoredImporters } from "../../modules/ignored-importers.js";
import { gapOfImport, mayHide, placeOfImport, unresolvedImports } from "../../modules/unresolved-imports.js";
import { layoutOf } from "../../projects/layouts.js";
import { ofDirectives } from "./directive-gaps.js";
import { type Exposed, exposedIn, keyOf, spellingIn, withBarrels } from "./exposed.js";
import { importersOf } from "./importers.js";
import { ofHooks, ofLoadedExport, ofLoadedExports } from "./loaded-exports.js";
import { ofDestination, ofLoaders } from "./loader-gaps.js";
import { ofMountedComponent } from "./mounted-gaps.js";
import { ofPageGlobals, settlePageImports } from "./page-gaps.js";
import { ofServerOnlyCode } from "./server-only-gaps.js";
import { inSnapshots } from "./snapshot-gaps.js";
import { inMockFactories, inReadsOfTests, inStubs, inTwins, inTwinsOfDestination } from "./twin-gaps.js";

export async function findModuleGaps(search: GapSearch, subjects: readonly SymbolSubject[]): Promise<void> {
  const byFile = new Map<string, SymbolSubject[]>();
  for (const each of subjects) if (!byFile.get(each.site.path)?.push(each)) byFile.set(each.site.path, [each]);
  const removed = new Set(
    subjects.filter(({ change }) => change === "removed").map((each) => keyOf(each.site.path, each.name)),
  );
  const exposed = [...byFile].flatMap(([path, own]) => {
    if (!layoutOf(search).ownerOf(path) || !search.snapshot.tryDocument(path)) return [];
    const sourceFile = parseFile(search, path);
    for (const subject of own) {
      ofDestination(search, subject);
      inTwinsOfDestination(search, subject);
      ofDirectives(search, subject, sourceFile);
      ofHooks(search, subject, sourceFile);
      ofMountedComponent(search, subject, sourceFile);
    }
    ofPageGlobals(search, sourceFile, own);
    return exposedIn(search, sourceFile, own);
  });
  ofLoadedExports(search, subjects);
  ofServerOnlyCode(search, subjects);
  inSnapshots(search, subjects);
  if (exposed.length === 0) return;
  settlePageImports(search, subjects);
  inUnresolvedImports(search, exposed);
  inMockFactories(search, exposed);
  inReadsOfTests(search, exposed);
  inStubs(search, exposed);
  inIgnoredSources(search, exposed);
  for (const each of exposed) {
    inTwins(search, each, removed);
    ofLoaders(search, each);
    ofLoadedExport(search, each);
  }
}

function inIgnoredSources(search: GapSearch, exposed: readonly Exposed[]): void {
  const importers = ignoredImporters(search);
  if (importers.size === 0) return;
  for (const { subject, path: home, exported, isSpelled } of exposed) {
    const users = [...withBarrels(search, home)].flatMap((file) => importers.get(file) ?? []);
    const isDefault = !isSpelled && /^(default|=)$/.test(exported);
    for (const path of new Set(isDefault ? importers.get(home) : users)) {
      const span = spellingIn(search, path, isSpelled ? subject.name : exported);
      const message = `This ignored file imports ${home}, and may use ${subject.name}.`;
      if (span || isDefault) search.gap(subject, { code: "ignored_source", message, path, span });
    }
  }
}

/** The default import of a CommonJS module holds its exports. That of an icon or an image is only passed on. */
function isTakenApart(text: string, name: string): boolean {
  const isRead = (offset: number): boolean =>
    /^\s*(\??\.|\[|!|as\s)/.test(text.slice(offset + name.length, offset + name.length + 20)) ||
    /\}\s*=\s*$/.test(text.slice(Math.max(0, offset - 20), offset));
  return findWord(text, name).some(isRead);
}

function inUnresolvedImports(search: GapSearch, exposed: readonly Exposed[]): void {
  const imports = unresolvedImports(search).filter(({ path }) => search.changes.pathAfter(path) !== undefined);
  if (imports.length === 0) return;
  const barrels = new Map<string, Set<string>>();
  for (const { subject, path, exported, isSpelled, isInner } of exposed) {
    for (const found of imports) {
      const text = search.snapshot.text(found.path);
      const mentions = isSpelled && text.includes(subject.name);
      const isDirect = found.candidates.includes(path);
      if (found.path === path || (!isDirect && !mentions)) continue;
      // A name that is no known package may be an alias of some tool, for a file that has no other user.
      const mayBeAliased = found.candidates.length === 0 && !isInner && importersOf(search, path).length === 0;
      if (!isDirect && !mayHide(found, path) && !mayBeAliased) {
        if (found.candidates.length === 0) continue;
        const ways = barrels.get(path) ?? withBarrels(search, path);
        barrels.set(path, ways);
        if (!found.candidates.some((file) => ways.has(file))) continue;
      }
      const span = placeOfImport(search, found);
      if (!span) continue;
      // The words between `import` and the specifier. Where there are none, the module is taken whole.
      const clause = /\b(?:import|export)\b([^;"'`()]*)\bfrom\s*.$/.exec(
        text.slice(Math.max(0, span.start - 2000), span.start),
      )?.[1];
      const isWhole = clause === undefined || clause.includes("*");
      const defaultName = /^\s*(?:type\s+)?([\w$]+)\s*(?:,|$)/.exec(clause ?? "")?.[1];
      const takesDefault = defaultName !== undefined;
      const isTaken = isInner
        ? mentions &&
          (isDirect || found.untraced !== undefined || findWord(clause ?? "", exported).length > 0) &&
          spellingIn(search, found.path, subject.name)
        : (isDirect && (isWhole || (takesDefault && /^(default|=)$/.test(exported)))) ||
          findWord(isWhole || (takesDefault && (isDirect || isTakenApart(text, defaultName))) ? text : clause, exported)
            .length > 0;
      if (isTaken) search.gap(subject, gapOfImport(search, found, span, subject.name));
    }
  }
}
