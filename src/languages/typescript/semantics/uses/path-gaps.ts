// What may depend on a moved or removed file, in TypeScript and JavaScript, besides the imports that resolve.

import * as ts from "typescript/ast";
import type { PathSubject } from "../../../../plan/subject.js";
import { baseName, joinPaths, parentOf, rebase } from "../../../../workspace/paths.js";
import type { GapSearch } from "../../../api/gaps.js";
import { listsLoadedCode, WIDEN_GLOB } from "../../../shared/gaps/globs.js";
import { movedPath, relativePath } from "../../../shared/text/relative-paths.js";
import { conventionOf, isUsualEntry } from "../../modules/conventions.js";
import { ignoredImporters } from "../../modules/ignored-importers.js";
import { matchOf, mayMatch, type PathPattern, pathPatternsIn, selectsFiles } from "../../modules/path-patterns.js";
import { entryKindOf, translate } from "../../modules/routes.js";
import { MODULE_ENDING } from "../../modules/specifiers.js";
import { findStubs } from "../../modules/stub-tables.js";
import { type Twin, twinsIn } from "../../modules/twins.js";
import { gapOfImport, mayHide, placeOfImport, unresolvedImports } from "../../modules/unresolved-imports.js";
import { layoutOf } from "../../projects/layouts.js";
import { isDeclarationFile } from "../../syntax/file-types.js";
import { importersOf, isImportedByProgram } from "./importers.js";
import { ofLoadedPaths } from "./loaded-paths.js";
import { inMinifiedFiles } from "./minified-gaps.js";
import { findPathStrings, type PathString } from "./path-strings.js";
import { ofServerOnlyCode } from "./server-only-gaps.js";
import { inSnapshots } from "./snapshot-gaps.js";

const LEAVES = "would no longer match";
const LINT_CONFIG = /eslint|prettier|lint-?staged|stylelint/;

export async function findPathGaps(search: GapSearch, subjects: readonly PathSubject[]): Promise<void> {
  const byPath = new Map(subjects.map((subject) => [subject.path, subject]));
  const files = subjects.filter(({ kind }) => kind === "file");
  await search.task.checkpoint("Looking for other uses of the paths");
  inStrings(search, byPath);
  inUnresolvedImports(search, byPath);
  inPatterns(search, files);
  inMinifiedFiles(search, files);
  for (const stub of findStubs(search)) {
    const subject = byPath.get(stub.target);
    if (subject?.change === "moved" && !byPath.has(stub.path))
      search.mention(subject, stub, "the key of a stub", "twin_file");
  }
  for (const subject of files) {
    ofTwins(search, subject, byPath);
    for (const path of ignoredImporters(search).get(subject.path) ?? [])
      if (!search.changes.touches(path))
        search.gap(subject, { code: "ignored_source", message: `This ignored file imports ${subject.path}.`, path });
  }
  ofServerOnlyCode(search, files);
  inSnapshots(search, files);
  await ofLoadedPaths(search, files);
}

type Subjects = ReadonlyMap<string, PathSubject>;

function inStrings(search: GapSearch, subjects: Subjects): void {
  const holders = [...subjects.values()].filter(({ change }) => change === "moved").map(({ path }) => path);
  for (const found of findPathStrings(search, new Set(subjects.keys()), new Set(holders))) {
    const { path, start, end, kind, target, written } = found;
    if (search.changes.pathAfter(path) === undefined || search.changes.overlapsEdit(found)) continue;
    const subject = subjects.get(target);
    if (subject?.change !== "removed" && (kind === "own folder" || stillLeadsThere(search, found))) continue;
    const holder = subjects.get(path);
    if (subject) {
      search.mention(subject, found, "a path", "path_in_text");
    } else if (holder && kind === "string") {
      const message = `${written} may start from this file's folder, and would no longer lead to ${target}.`;
      search.gap(holder, { code: "path_in_text", message, path, span: { start, end } });
    }
  }
}

function stillLeadsThere(search: GapSearch, { path, from, target, written }: PathString): boolean {
  const { changes } = search;
  const now = movedPath(changes, target);
  if (from === undefined) return `/${now}`.endsWith(`/${written}`);
  const isFromOwnFolder = from === parentOf(path) && (written.startsWith(".") || from !== homeOf(search, path));
  const start = isFromOwnFolder ? parentOf(movedPath(changes, path)) : movedPath(changes, from);
  // The path may leave out an extension or name a built file, so it is the way to the target that is compared.
  return relativePath(start, now) === relativePath(from, target);
}

function homeOf(search: GapSearch, path: string): string {
  return layoutOf(search).packageOf(path)?.directory ?? "";
}

function inUnresolvedImports(search: GapSearch, subjects: Subjects): void {
  const files = [...subjects.values()].filter(({ kind }) => kind === "file");
  for (const found of unresolvedImports(search)) {
    if (subjects.get(found.path)?.change === "removed") continue;
    const named = found.candidates.flatMap((file) => subjects.get(file) ?? []);
    // The source of an entry that was not traced, or of a computed alias, is among those that nothing imports.
    const hidden = files
      .filter(({ change }) => found.isComputed || (found.untraced && change === "removed"))
      .filter(({ path }) => path !== found.path && mayHide(found, path) && isOrphan(search, path));
    const span = named.length + hidden.length > 0 ? placeOfImport(search, found) : undefined;
    if (!span || search.changes.overlapsEdit({ ...span, path: found.path })) continue;
    for (const subject of [...named, ...hidden]) {
      const isSameModule = subject.destination?.replace(MODULE_ENDING, "") === subject.path.replace(MODULE_ENDING, "");
      if (!isSameModule) search.gap(subject, gapOfImport(search, found, span, subject.path));
    }
  }
}

function isOrphan(search: GapSearch, path: string): boolean {
  const layout = layoutOf(search);
  const isModule = layout.ownerOf(path) !== undefined && conventionOf(search, path) !== "collected";
  return isModule && importersOf(search, path).length === 0;
}

function inPatterns(search: GapSearch, files: readonly PathSubject[]): void {
  const layout = layoutOf(search);
  const removed = new Set(files.filter(({ change }) => change === "removed").map(({ path }) => path));
  for (const path of layout.sources) {
    if (removed.has(path) || LINT_CONFIG.test(baseName(path))) continue;
    for (const pattern of pathPatternsIn(search, path)) {
      for (const subject of files) {
        const effect =
          subject.path === path || isDeclarationFile(subject.path) ? undefined : effectOn(search, pattern, subject);
        if (effect === undefined) continue;
        const { start, end, kind } = pattern;
        const text = search.snapshot.text(path).slice(start, end).replace(/\s+/g, " ").slice(0, 100);
        const code = kind !== "computed" && text.includes("*") ? "glob_match" : "computed_path";
        const gap = { code, message: `${subject.path} ${effect} ${text}.`, path, span: { start, end } } as const;
        if (effect === LEAVES && isOnlyWayIn(pattern)) search.refuse(subject, { ...gap, remedy: WIDEN_GLOB }, start);
        else search.gap(subject, gap);
      }
    }
  }
}

/** A glob that certainly loads what it matches, and has no other beside it that might take over. */
function isOnlyWayIn({ kind, node, start }: PathPattern): boolean {
  if (ts.isArrayLiteralExpression(node.parent) && node.parent.elements.length > 1) return false;
  const { text } = node.getSourceFile();
  return kind === "glob" ? listsLoadedCode(text, start) : kind === "loader" && node.getText().includes("*");
}

function effectOn(search: GapSearch, pattern: PathPattern, { path, destination }: PathSubject): string | undefined {
  const { changes } = search;
  const layout = layoutOf(search);
  if (pattern.readings.length === 0) {
    const isNear = pattern.kind === "loader" && layout.packageOf(path) === layout.packageOf(pattern.path);
    return isNear && isOrphan(search, path) && !isEntry(search, path)
      ? "is imported nowhere, and may be loaded by"
      : undefined;
  }
  if (destination === undefined) {
    const isLoaded = pattern.kind === "loader" || conventionOf(search, path) !== "collected";
    return isLoaded && selectsFiles(pattern) && mayMatch(pattern, path) ? "may be loaded through" : undefined;
  }
  const isMended = changes.overlapsEdit(pattern);
  const ownFolder = parentOf(pattern.path);
  const before = pattern.readings.flatMap((reading) => matchOf(reading, path) ?? [])[0];
  const after = pattern.readings.flatMap((reading) => {
    const carried = reading.isFromOwnFolder
      ? joinPaths(parentOf(movedPath(changes, pattern.path)), relativePath(ownFolder, reading.folder))
      : joinPaths(
          movedPath(changes, homeOf(search, pattern.path)),
          rebase(reading.folder, homeOf(search, pattern.path), ""),
        );
    return matchOf({ ...reading, folder: isMended ? movedPath(changes, reading.folder) : carried }, destination) ?? [];
  })[0];
  if (before === undefined) return after === undefined || pattern.kind === "computed" ? undefined : "would newly match";
  if (after === undefined) return LEAVES;
  const isFilledIn = (): boolean => isOrphanOrAsset(search, path) || isQuotedNear(search, pattern.path, before);
  const goesByName = pattern.kind === "loader" || (pattern.kind === "computed" && isFilledIn());
  return goesByName && before !== after ? "would have another name in" : undefined;
}

/** Whether the code that computes a path, or a file that imports it, has the computed part in quotes. */
function isQuotedNear(search: GapSearch, holder: string, below: string): boolean {
  const parts = [below, baseName(below)].flatMap((each) => [each, each.replace(MODULE_ENDING, "")]);
  const quoted = parts.flatMap((part) => ["'", '"', "`"].map((quote) => quote + part + quote));
  return [holder, ...importersOf(search, holder)].some((file) => {
    const text = search.snapshot.tryDocument(file)?.text ?? "";
    return quoted.some((each) => text.includes(each));
  });
}

function isOrphanOrAsset(search: GapSearch, path: string): boolean {
  return !layoutOf(search).ownerOf(path) || isOrphan(search, path);
}

function isEntry(search: GapSearch, path: string): boolean {
  const layout = layoutOf(search);
  return isUsualEntry(layout, path) || isDeclarationFile(path) || entryKindOf(layout, path) === "named";
}

function ofTwins(search: GapSearch, subject: PathSubject, subjects: Subjects): void {
  const { path, destination } = subject;
  const twins = twinsIn(search);
  const own = twins.placeOf(path);
  for (const twin of twins.of(path)) {
    // A manifest names its conditional targets, and follows them.
    if ((twin.kind === "conditional target" && !twin.patterns) || subjects.get(twin.path)?.change === "removed")
      continue;
    if (destination === undefined) {
      // A mock that outlives its module does no harm. A snapshot goes with its test, and is written anew without it.
      const isStandIn = twin.patterns || (twin.kind === "platform variant" && isImportedByProgram(search, twin.path));
      if ((own.kind === undefined && !isStandIn) || own.kind === "snapshot") continue;
      const message = `${path} is a ${own.kind ?? twin.kind} of ${twin.path}, and is loaded in its place.`;
      search.gap(subject, { code: "twin_file", message, path, remedy: "Remove them together." });
      return;
    }
    const [now, other] = [twins.placeOf(destination), twins.placeOf(movedPath(search.changes, twin.path))];
    const keepsSnapshot =
      twin.kind !== "snapshot" || baseName(destination) === baseName(path) || subjects.has(twin.path);
    const staysTied = twin.patterns
      ? translate(destination, ...twin.patterns) === movedPath(search.changes, twin.path) || isRespelled(search, twin)
      : now.stem === other.stem && now.kind === own.kind && keepsSnapshot;
    if (staysTied) continue;
    const message = `${twin.path} and ${path} belong together, as a file and its ${twin.kind}, and would part.`;
    search.gap(subject, { code: "twin_file", message, path: twin.path });
  }
}

/** The pattern of a conditional target follows the folder that it starts in. */
function isRespelled({ changes }: GapSearch, { patterns }: Twin): boolean {
  return patterns?.some((pattern) => movedPath(changes, pattern) !== pattern) ?? false;
}
