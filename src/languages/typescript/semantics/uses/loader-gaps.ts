// Exports that are read by whatever loads their file through a pattern or a convention.

import * as ts from "typescript/ast";
import { isTestPath } from "../../../../model/test-conventions.js";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { GapSearch } from "../../../api/gaps.js";
import { parseFile } from "../../compiler/parse.js";
import { conventionOf, mayBeLoadedByDependency } from "../../modules/conventions.js";
import { mayMatch, pathPatternsIn, selectsFiles } from "../../modules/path-patterns.js";
import { entryKindOf } from "../../modules/routes.js";
import { layoutOf } from "../../projects/layouts.js";
import { nodeAt } from "../../syntax/nodes.js";
import { type Exposed, resultOf, spellingIn } from "./exposed.js";
import { importersOf, isImportedByProgram } from "./importers.js";

/** Routers read these from a module even when other code imports it too. */
const ROUTE_EXPORT =
  /^([A-Z]{3,7}|load|loader|actions?|handlers?|config|meta|metadata|links|headers|middleware|prerender|ssr|revalidate|runtime|dynamic|ErrorBoundary|(get|generate)(Static|Server|Meta|View)\w+)$/;

/** An export that no file of the program takes, in a file that something else loads. */
export function ofLoaders(search: GapSearch, { subject, path, exported, isInner }: Exposed): void {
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
export function ofDestination(search: GapSearch, subject: SymbolSubject, sourceFile: ts.SourceFile): void {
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
