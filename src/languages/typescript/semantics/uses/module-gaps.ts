// What may use a declaration through its module unseen: an import that did not resolve, a twin or mock of the module,
// or whatever loads the module by a pattern or a convention.

import * as ts from "typescript/ast";
import { isTestPath } from "../../../../model/test-conventions.js";
import { replay } from "../../../../plan/replay.js";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { GapSearch } from "../../../api/gaps.js";
import type { Context } from "../../../language.js";
import { exportEntriesOf, namesDeclaredBy } from "../../imports/export-entries.js";
import { linkFiles } from "../../imports/resolution.js";
import { entryKindOf } from "../../imports/routes.js";
import { conventionOf, mayBeLoadedByDependency } from "../../modules/conventions.js";
import { mayMatch, pathPatternsIn, selectsFiles } from "../../modules/path-patterns.js";
import { twinsIn } from "../../modules/twins.js";
import { gapOfImport, mayHide, placeOfImport, unresolvedImports } from "../../modules/unresolved-imports.js";
import { layoutOf } from "../../projects/layouts.js";
import { nameChildOf, nodeAt, walk } from "../../syntax/nodes.js";
import { parseFile } from "../../syntax/parse.js";
import { importersOf, isImportedByProgram } from "./importers.js";

/** Routers read these from a module even when other code imports it too. */
const ROUTE_EXPORT =
  /^([A-Z]{3,7}|load|loader|actions?|handlers?|config|meta|metadata|links|headers|middleware|prerender|ssr|revalidate|runtime|dynamic|ErrorBoundary|(get|generate)(Static|Server|Meta|View)\w+)$/;
const MOCK_CALL = /\b(mock|doMock|module|unstable_mockModule|setMock)\s*\(/;

/** A subject that code outside its file can reach. */
interface Exposed {
  subject: SymbolSubject;
  path: string;
  /** The name under which it, or what holds it, is exported. */
  exported: string;
  /** Its own name is the one that other files spell. */
  isSpelled: boolean;
  /** It is a member or a parameter of the export. */
  isInner: boolean;
}

export async function findModuleGaps(search: GapSearch, subjects: readonly SymbolSubject[]): Promise<void> {
  const byFile = new Map<string, SymbolSubject[]>();
  for (const each of subjects) if (!byFile.get(each.site.path)?.push(each)) byFile.set(each.site.path, [each]);
  const removed = new Set(
    subjects.filter(({ change }) => change === "removed").map((each) => keyOf(each.site.path, each.name)),
  );
  const exposed = [...byFile].flatMap(([path, own]) => {
    if (!layoutOf(search).ownerOf(path) || !search.snapshot.tryDocument(path)) return [];
    const sourceFile = parseFile(search, path);
    for (const subject of own) ofDestination(search, subject, sourceFile);
    return exposedIn(search, sourceFile, own);
  });
  if (exposed.length === 0) return;
  inUnresolvedImports(search, exposed);
  inMockFactories(search, exposed);
  for (const each of exposed) {
    inTwins(search, each, removed);
    ofLoaders(search, each);
  }
}

function keyOf(path: string, name: string): string {
  return `${path}\n${name}`;
}

function exposedIn(search: GapSearch, sourceFile: ts.SourceFile, subjects: readonly SymbolSubject[]): Exposed[] {
  const entries = exportEntriesOf(sourceFile);
  return subjects.flatMap((subject) => {
    const { name, site, change } = subject;
    const node = nodeAt(sourceFile, site.start);
    const statement = ts.findAncestor(node, (each) => each.parent === sourceFile);
    if (!statement || ts.findAncestor(node, ts.isBlock) || ts.isParameterDeclaration(node.parent)) return [];
    const declared = namesDeclaredBy(ts.findAncestor(node, ts.isVariableDeclaration) ?? statement);
    const holds = ({ pos, end }: ts.Node): boolean => pos <= site.start && site.start < end;
    const own = entries.filter(
      ({ local, node: entry }) =>
        declared.some(({ text }) => text === local) ||
        (holds(entry) && (local === undefined || entry !== statement || declared.length === 0)),
    );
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

const results = new WeakMap<GapSearch, Context>();

function resultOf(search: GapSearch): Context {
  const { workspace, task, snapshot, changes } = search;
  const result = results.get(search) ?? { workspace, task, snapshot: replay(snapshot, [changes.toWorkspaceEdit()]) };
  results.set(search, result);
  return result;
}

function staysExported(search: GapSearch, path: string, name: string): boolean {
  const now = search.changes.pathAfter(path);
  if (now === undefined || search.changes.editedSpans(path).length === 0) return false;
  const result = resultOf(search);
  if (findWord(result.snapshot.text(now), name).length === 0) return false;
  return exportEntriesOf(parseFile(result, now)).some(({ exported }) => exported === name);
}

/** The first place where a file spells a name in its code, and the step leaves it so. */
function spellingIn(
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
function withBarrels(search: GapSearch, path: string): Set<string> {
  const found = new Set([path]);
  for (const file of found) {
    for (const importer of importersOf(search, file))
      if (/\bexport\s+(type\s+)?[*{]|\bmodule\.exports\b/.test(search.snapshot.tryDocument(importer)?.text ?? ""))
        found.add(importer);
  }
  return found;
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
      if (!isDirect && !mayHide(found, path)) {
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
      const takesDefault = /^\s*(type\s+)?[\w$]+\s*(,|$)/.test(clause ?? "");
      const isTaken = isInner
        ? mentions &&
          (isDirect || found.untraced !== undefined || findWord(clause ?? "", exported).length > 0) &&
          spellingIn(search, found.path, subject.name)
        : (isDirect && (isWhole || (takesDefault && /^(default|=)$/.test(exported)))) ||
          findWord(isWhole || takesDefault ? text : clause, exported).length > 0;
      if (isTaken) search.gap(subject, gapOfImport(search, found, span, subject.name));
    }
  }
}

function inTwins(
  search: GapSearch,
  { subject, path, exported, isSpelled, isInner }: Exposed,
  removed: ReadonlySet<string>,
): void {
  const twins = twinsIn(search.snapshot, layoutOf(search));
  const { name, change, site } = subject;
  for (const twin of twins.of(path)) {
    if (twin.kind === "snapshot" || removed.has(keyOf(twin.path, name))) continue;
    if (twin.kind === "conditional target" && isSpelled) inUsersOfTwin(search, subject, twin.path);
    const place = spellingIn(search, twin.path, isSpelled ? name : exported);
    if (
      !place ||
      (!isInner && !exportEntriesOf(parseFile(search, twin.path)).some((each) => each.exported === exported))
    )
      continue;
    if (change !== "removed") {
      const message = `${twin.path} stands in for ${path} as a ${twin.kind}, or the reverse, and has ${name} too.`;
      search.gap(subject, { code: "twin_file", message, path: twin.path, span: place });
    } else if (twins.placeOf(path).kind !== undefined || twin.kind === "conditional target") {
      // The uses of a variant are those of the module that the compiler sees. What a variant has too much does no harm.
      const message = `${path} is loaded in the place of ${twin.path}, which keeps ${name}.`;
      search.gap(subject, { code: "twin_file", message, path, span: site });
    }
  }
}

/** Imports are resolved to one of a specifier's conditional targets, and another may be the one that has the name. */
function inUsersOfTwin(search: GapSearch, subject: SymbolSubject, twin: string): void {
  if (findWord(search.snapshot.tryDocument(twin)?.text ?? "", subject.name).length > 0) return;
  const users = importersOf(search, twin).filter((path) => search.snapshot.text(path).includes(subject.name));
  for (const { path, references } of linkFiles(search, users)) {
    const byName = references.find(({ specifier, targets }) => !specifier.startsWith(".") && targets.includes(twin));
    const span = byName && spellingIn(search, path, subject.name);
    const message = `"${byName?.specifier}" leads to ${subject.site.path} under some conditions, and was not followed there.`;
    if (span && !search.changes.touches(path)) search.gap(subject, { code: "twin_file", message, path, span });
  }
}

/** `vi.mock("./mail.js", () => ({ send }))` gives the module's exports anew, and no compiler ties the two. */
function inMockFactories(search: GapSearch, exposed: readonly Exposed[]): void {
  const changed = exposed.filter(
    ({ subject, isSpelled }) => isSpelled && /^(renamed|moved|inlined|searched)$/.test(subject.change),
  );
  if (changed.length === 0) return;
  const mayMock = (text = ""): boolean =>
    changed.some(({ subject }) => subject.change === "moved" || text.includes(subject.name)) && MOCK_CALL.test(text);
  const files = layoutOf(search).sources.filter((file) => mayMock(search.snapshot.tryDocument(file)?.text));
  for (const { path, kind, node, targets, start, end } of linkFiles(search, files).flatMap(
    ({ references }) => references,
  )) {
    if (kind !== "mock" || !ts.isCallExpression(node) || !MOCK_CALL.test(`${nameChildOf(node.expression)?.getText()}(`))
      continue;
    const factory = node.arguments[1];
    for (const { subject, path: home, isInner } of changed) {
      const isDirect = targets.includes(home);
      const place = factory && keyIn(search, path, factory, subject.name);
      if (place && (isDirect || targets.some((target) => withBarrels(search, home).has(target)))) {
        const message = `A mock of ${home} gives its own ${subject.name}.`;
        search.gap(subject, {
          code: "twin_file",
          message,
          path,
          span: place,
          remedy: "Change the mock in the same way.",
        });
      } else if (isDirect && !isInner && !factory && /^(moved|inlined)$/.test(subject.change)) {
        const message = `The mock of ${home} would no longer cover ${subject.name}.`;
        search.gap(subject, {
          code: "twin_file",
          message,
          path,
          span: { start, end },
          remedy: "Check what the test mocks.",
        });
      }
    }
  }
}

function keyIn(search: GapSearch, path: string, factory: ts.Node, name: string): ReturnType<typeof spellingIn> {
  let found: ReturnType<typeof spellingIn>;
  walk(factory, (node) => {
    const key = ts.isObjectLiteralExpression(node.parent) || ts.isClassElement(node) ? nameChildOf(node) : undefined;
    if (key?.getText().replace(/["']/g, "") === name) found ??= spellingIn(search, path, name, key);
  });
  return found;
}

/** An export that no file of the program takes, in a file that something else loads. */
function ofLoaders(search: GapSearch, { subject, path, exported, isInner }: Exposed): void {
  const { snapshot, changes } = search;
  const layout = layoutOf(search);
  const { name, site, change } = subject;
  const convention = conventionOf(layout, path, snapshot.text(path));
  const isRouteExport = convention === "router" && ROUTE_EXPORT.test(exported);
  const mentions = (file: string, word: string): boolean =>
    findWord(snapshot.tryDocument(file)?.text ?? "", word).length > 0;
  // An edit elsewhere shows an importer, and spares finding them all.
  const isTaken =
    (change === "renamed" && !isInner && changes.editedFiles().some((file) => file !== path && !isTestPath(file))) ||
    importersOf(search, path).some((file) => !isTestPath(file) && (exported === "default" || mentions(file, exported)));

  for (const file of layout.sources) {
    if (file === path || ((isTaken || isInner) && !snapshot.tryDocument(file)?.text.includes(name))) continue;
    const pattern = pathPatternsIn(search, file).find((each) => selectsFiles(each) && mayMatch(each, path));
    if (!pattern || changes.pathAfter(file) === undefined) continue;
    // A tool that is given a glob takes all that the files export, under any name.
    const goesByName = pattern.kind === "loader" && (spellingIn(search, file, name) ?? !(isTaken || isInner));
    if (!goesByName && (isTaken || isInner || change === "renamed")) continue;
    const message = `${path} is loaded through a pattern, by code that may use ${name}.`;
    search.gap(subject, {
      code: "computed_path",
      message,
      path: file,
      span: { start: pattern.start, end: pattern.end },
    });
    return;
  }

  if (convention === "collected" || (isTaken && !isRouteExport) || entryKindOf(layout, path) === "named") return;
  if (isInner && !isRouteExport && !(convention && exported === "default")) return;
  const isLoaded = convention
    ? (isRouteExport && !(isTaken && /^[A-Z]+$|^config$/.test(exported))) || !isImportedByProgram(search, path)
    : change !== "removed" && mayBeLoadedByDependency(layout, path) && importersOf(search, path).length === 0;
  if (!isLoaded || isOnlyType(search, subject)) return;
  const message = `A framework or tool may load ${path} by its place, and read ${name} from it.`;
  search.gap(subject, { code: "loaded_by_convention", message, path, span: change === "searched" ? site : undefined });
}

function isOnlyType(search: GapSearch, { site }: SymbolSubject): boolean {
  const node = nodeAt(parseFile(search, site.path), site.start);
  return !!ts.findAncestor(node, (each) => ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each));
}

/** A directive such as "use server" gives a meaning to all that a file declares, and a router reads all that it exports. */
function ofDestination(search: GapSearch, subject: SymbolSubject, sourceFile: ts.SourceFile): void {
  const { name, destination } = subject;
  const result = subject.change === "moved" && destination !== undefined ? resultOf(search) : undefined;
  if (destination === undefined || !result?.snapshot.tryDocument(destination) || isOnlyType(search, subject)) return;
  const [was, is] = [directiveOf(sourceFile), directiveOf(parseFile(result, destination))];
  const isRoute =
    search.snapshot.isFile(destination) &&
    conventionOf(layoutOf(search), destination, search.snapshot.text(destination)) === "router" &&
    !isImportedByProgram(search, destination);
  const message =
    was !== is
      ? `${name} would ${is ? `come under "${is}"` : `leave "${was}"`}, which a bundler acts on.`
      : `A framework may load ${destination} by its place, and read ${name} from it.`;
  if (was !== is || isRoute)
    search.gap(subject, {
      code: "loaded_by_convention",
      message,
      path: subject.site.path,
      remedy: "Choose another destination, or build the project to check.",
    });
}

function directiveOf({ statements }: ts.SourceFile): string | undefined {
  for (const statement of statements) {
    if (!ts.isExpressionStatement(statement) || !ts.isStringLiteral(statement.expression)) return undefined;
    if (statement.expression.text !== "use strict") return statement.expression.text;
  }
  return undefined;
}
