// Exports that are read by whatever loads their file through a pattern or a convention.

import * as ts from "typescript/ast";
import { isTestPath } from "../../../../model/test-conventions.js";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import { isWithin, parentOf } from "../../../../workspace/paths.js";
import type { GapSearch } from "../../../api/gaps.js";
import type { Context } from "../../../api/language.js";
import { listsLoadedCode, WIDEN_GLOB } from "../../../shared/gaps/globs.js";
import { viewOf } from "../../compiler/compiler.js";
import { conventionOf, isConfigOfTool, isUsualEntry, whyTakenUp } from "../../modules/conventions.js";
import { describeLoading, loadedFilesIn } from "../../modules/loaded-files.js";
import { mayMatch, type PathPattern, pathPatternsIn, selectsFiles } from "../../modules/path-patterns.js";
import { isHelper } from "../../modules/route-urls.js";
import { entryKindOf } from "../../modules/routes.js";
import { unknownLoaderOf } from "../../modules/unknown-loaders.js";
import { layoutOf } from "../../projects/layouts.js";
import { functionReturning, isCallee } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { nameChildOf, nodeAt } from "../../syntax/nodes.js";
import { ANY_KEY } from "./carriers.js";
import { findLoadingConfig } from "./config-strings.js";
import { doubtAsLoaded, type Exposed, resultOf, spellingIn } from "./exposed.js";
import { importersOf, isImportedByProgram } from "./importers.js";
import { isInType } from "./loaded-exports.js";
import { LookupTracer } from "./lookup-tracer.js";
import { LISTS_KEYS } from "./lookups.js";
import { ofNewSuite } from "./test-collection.js";

/** Routers read these from a module even when other code imports it too. */
const ROUTE_EXPORT =
  /^([A-Z]{3,7}|load|loader|actions?|handlers?|config|meta|metadata|links|headers|middleware|prerender|ssr|revalidate|runtime|dynamic|ErrorBoundary|(get|generate)(Static|Server|Meta|View)\w+)$/;

/** An export that no file of the program takes, in a file that something else loads. */
export function ofLoaders(search: GapSearch, { subject, path, exported, isInner }: Exposed): void {
  const { snapshot, changes } = search;
  const layout = layoutOf(search);
  const { name, change } = subject;
  const convention = conventionOf(search, path, snapshot.text(path));
  const isRouteExport = convention === "router" && ROUTE_EXPORT.test(exported);
  const mentions = (file: string, word: string): boolean =>
    findWord(snapshot.tryDocument(file)?.text ?? "", word).length > 0;
  // An edit elsewhere shows an importer, and spares finding them all.
  const isTaken =
    (change === "renamed" && !isInner && changes.editedFiles().some((file) => file !== path && !isTestPath(file))) ||
    importersOf(search, path).some((file) => !isTestPath(file) && (exported === "default" || mentions(file, exported)));

  if (change === "moved" && !isInner) ofLoadingGlobs(search, subject);
  for (const file of layout.sources) {
    const text = file === path ? "" : (snapshot.tryDocument(file)?.text ?? "");
    const mayList = !isInner && LISTS_KEYS.test(text);
    if (text === "" || ((isTaken || isInner) && !mayList && !text.includes(name))) continue;
    const pattern = pathPatternsIn(search, file).find((each) => selectsFiles(each) && mayMatch(each, path));
    if (!pattern || changes.pathAfter(file) === undefined) continue;
    // A tool that is given a glob takes all that the files export, under any name.
    const goesByName =
      pattern.kind === "loader" &&
      (spellingIn(search, file, name) ?? (!(isTaken || isInner) || (mayList && listsExports(search, pattern, name))));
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

  // A tool takes the default export whole, and so all of `module.exports`.
  const isInWhole = exported === "default" || (isInner && /\bmodule\.exports\s*=/.test(snapshot.text(path)));
  const isOnlyNamed = (!isInner || isInWhole) && !isImportedByProgram(search, path);
  const naming = isOnlyNamed && loadedFilesIn(search).needed(path).length === 0 && findLoadingConfig(search, path);
  if (naming && entryKindOf(layout, path) !== "named" && !isInType(search, subject)) {
    const message = `This config hands ${path} to a tool, which may use ${name}.`;
    search.gap(subject, { code: "loaded_by_convention", message, path: naming.path, span: naming });
    return;
  }

  if (isInWhole && isConfigOfTool(layout, path) && !isInType(search, subject)) {
    doubtAsLoaded(search, subject, `${path} is the config of a tool, which may read ${name} from it.`);
    return;
  }
  if (convention === "collected" || (isTaken && !isRouteExport) || entryKindOf(layout, path) === "named") return;
  if (isInner && !isRouteExport && !(convention && isInWhole)) return;
  if (loadedFilesIn(search).needed(path).length > 0) return;
  const isLoaded = convention
    ? (isRouteExport && !(isTaken && /^[A-Z]+$|^config$/.test(exported))) || !isImportedByProgram(search, path)
    : change === "removed"
      ? changes.touches(path) && whyMayBeLoaded(search, path) !== undefined
      : importersOf(search, path).length === 0 &&
        (unknownLoaderOf(search, path)?.isOpen || whyMayBeLoaded(search, path) !== undefined);
  if (!isLoaded || isInType(search, subject)) return;
  doubtAsLoaded(search, subject, `A framework or tool may load ${path} by its place, and read ${name} from it.`);
}

/** As in `Object.keys(await load(name))`, which notices an export whoever else imports it. */
function listsExports(context: Context, { path, start }: PathPattern, name: string): boolean {
  const view = viewOf(context);
  const load = ts.findAncestor(nodeAt(view.open(path).sourceFile, start), ts.isCallExpression);
  if (!load) return false;
  const route = /\.glob/.test(load.expression.getText()) ? [ANY_KEY] : [];
  const wrapper = functionReturning(ts.isAwaitExpression(load.parent) ? load.parent : load);
  const wrapperName = wrapper && (nameChildOf(wrapper) ?? nameChildOf(wrapper.parent));
  const calls = ((wrapperName && variableOf(wrapperName)?.uses) ?? []).flatMap(({ node }) =>
    isCallee(node) ? node.parent : [],
  );
  const tracer = new LookupTracer(view, [name]);
  return [load, ...calls]
    .flatMap((value) => tracer.lookupsOfUntyped(value, route))
    .some(({ kind }) => kind === "keys" || kind === "values");
}

/**
 * Why a dependency may load a file that nothing imports. A dead file mostly lies among live ones, while a folder that
 * is loaded by its place has no file that the rest of the program imports. That sign, or one that the dependency runs
 * the application, is enough. Where the application is otherwise explained, it takes both.
 */
export function whyMayBeLoaded(context: Context, path: string): string | undefined {
  const loader = unknownLoaderOf(context, path);
  if (!loader || isImportedByProgram(context, path)) return undefined;
  // Tests are all the users that their own helpers need.
  if (/(^|\/)(testing|test-?(utils|helpers|support))[/.]/i.test(path) && importersOf(context, path).length > 0)
    return undefined;
  const { name, sign, runsIt, isOpen } = loader;
  if (!(isOpen && runsIt) && !isApart(context, parentOf(path))) return undefined;
  return `${sign ?? "its package depends on"} ${name}, which may load it by its place`;
}

/** Whether no file directly in a folder is an entry, or imported by the program outside it. */
export function isApart(context: Context, folder: string): boolean {
  const layout = layoutOf(context);
  const isEntered = (file: string): boolean =>
    isUsualEntry(layout, file) ||
    importersOf(context, file).some((user) => !isWithin(user, folder) && !isTestPath(user));
  return !layout.sources.some((file) => parentOf(file) === folder && isEntered(file));
}

/** A router reads all that a file exports. */
export function ofDestination(search: GapSearch, subject: SymbolSubject): void {
  const { name, destination, change } = subject;
  if (change !== "moved" || destination === undefined) return;
  ofScannedClasses(search, subject, destination);
  if (!search.snapshot.tryDocument(destination)) {
    ofNewFile(search, subject, destination);
    return;
  }
  if (conventionOf(search, destination, search.snapshot.text(destination)) !== "router") return;
  if (isImportedByProgram(search, destination) || isInType(search, subject)) return;
  search.gap(subject, {
    code: "loaded_by_convention",
    message: `A framework may load ${destination} by its place, and read ${name} from it.`,
    path: subject.site.path,
    remedy: "Choose another destination, or build the project to check.",
  });
}

/** An ORM takes every class that its `entities` match, whoever else imports it. */
function ofLoadingGlobs(search: GapSearch, subject: SymbolSubject): void {
  const { name, site, destination } = subject;
  const isClass = /(?<!abstract )\bclass\s+$/.test(
    search.snapshot.text(site.path).slice(Math.max(0, site.start - 20), site.start),
  );
  if (destination === undefined || !isClass) return;
  for (const file of layoutOf(search).sources) {
    const globs = pathPatternsIn(search, file).filter(({ kind }) => kind === "glob");
    const left = globs.find(
      (each) => listsLoadedCode(search.snapshot.text(file), each.start) && mayMatch(each, site.path),
    );
    if (!left || globs.some((each) => mayMatch(each, destination))) continue;
    const message = `${name} would leave the files that this glob loads.`;
    search.gap(subject, {
      code: "glob_match",
      message,
      remedy: WIDEN_GLOB,
      path: file,
      span: { start: left.start, end: left.end },
    });
  }
}

/** A file that a move makes may lie where a framework looks. */
function ofNewFile(search: GapSearch, subject: SymbolSubject, destination: string): void {
  const reason = whyTakenUp(search, destination);
  if (reason !== undefined) {
    const message = `${destination} would be new, and ${reason}.`;
    search.gap(subject, { code: "loaded_by_convention", message, path: subject.site.path });
  }
  if (loadedFilesIn(search).tools.length === 0) return;
  ofNewSuite(search, subject, destination);
  const result = resultOf(search);
  const text = result.snapshot.tryDocument(destination)?.text ?? "";
  const loading = loadedFilesIn(result)
    .needed(destination)
    .find((each) => !each.naming && !isHelper(each, destination, text));
  if (!loading) return;
  const message = `${describeLoading(destination, loading)}.`;
  const remedy = "Choose another destination, or build the project to check.";
  search.gap(subject, { code: "loaded_by_convention", message, remedy, path: subject.site.path });
}

/** Tailwind writes rules only for the classes in the files that its `content` matches. */
function ofScannedClasses(search: GapSearch, subject: SymbolSubject, destination: string): void {
  for (const config of layoutOf(search).sources.filter((file) => /(^|\/)tailwind\.config\./.test(file))) {
    const patterns = pathPatternsIn(search, config);
    const left = patterns.find((each) => mayMatch(each, subject.site.path));
    if (!left || patterns.some((each) => mayMatch(each, destination))) continue;
    if (
      !/\bclass(Name)?\b\s*[=:]|\b(cva|clsx|cn|tv)\(/.test(
        resultOf(search).snapshot.tryDocument(destination)?.text ?? "",
      )
    )
      continue;
    const message = `${destination} is not among the files that Tailwind reads classes from.`;
    search.gap(subject, { code: "glob_match", message, path: config, span: { start: left.start, end: left.end } });
  }
}
