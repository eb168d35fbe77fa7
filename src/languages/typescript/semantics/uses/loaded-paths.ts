// What a file's place means to the tools that load it, when the file is moved or removed.

import type { PathSubject } from "../../../../plan/subject.js";
import { baseName, joinPaths, parentOf, rebase } from "../../../../workspace/paths.js";
import { listSome } from "../../../../workspace/wording.js";
import type { GapSearch } from "../../../api/gaps.js";
import { searchedFiles } from "../../../shared/gaps/searched-files.js";
import { fileKindOf } from "../../../shared/text/file-kinds.js";
import { movedPath } from "../../../shared/text/relative-paths.js";
import { findWords } from "../../../shared/text/word-search.js";
import { virtualCodeIn } from "../../components/virtual-files.js";
import { collectedSuffixOf, conventionOf, isConfigOfTool, whyTakenUp } from "../../modules/conventions.js";
import { describeLoading, loadedFilesIn } from "../../modules/loaded-files.js";
import { companionsOf, isHelper, PARAMETER, rivalsOf, routeOf, wrappersOf } from "../../modules/route-urls.js";
import { MODULE_ENDING } from "../../modules/specifiers.js";
import type { Loading } from "../../modules/tool-in-use.js";
import { twinsIn } from "../../modules/twins.js";
import { unknownLoaderOf } from "../../modules/unknown-loaders.js";
import { layoutOf } from "../../projects/layouts.js";
import { isDeclarationFile } from "../../syntax/file-types.js";
import { resultOf } from "./exposed.js";
import { importersOf, isImportedByProgram } from "./importers.js";
import { whyMayBeLoaded } from "./loader-gaps.js";
import { ofMovedSuite } from "./test-collection.js";

const HAS_EXPORTS = /\bexports?\b/;

export async function ofLoadedPaths(search: GapSearch, files: readonly PathSubject[]): Promise<void> {
  const oldUrls = new Map<string, PathSubject>();
  let movedAway: PathSubject | undefined;
  for (const subject of files) {
    const { path, destination } = subject;
    const text = search.snapshot.tryDocument(path)?.text ?? "";
    const loadingsAt = (context: Parameters<typeof loadedFilesIn>[0], file: string): Loading[] =>
      loadedFilesIn(context)
        .needed(file)
        .filter((loading) => !isHelper(loading, file, text));
    const before = loadingsAt(search, path);
    const hasTools = loadedFilesIn(search).tools.length > 0;
    const after = destination !== undefined && hasTools ? loadingsAt(resultOf(search), destination) : [];
    if (before.length + after.length > 0) ofKnownTools(search, subject, before, after);
    else if (layoutOf(search).ownerOf(path)) ofSigns(search, subject, text);
    if (hasTools && destination !== undefined) ofMovedSuite(search, subject, destination);
    if (before.length > 0 && destination !== undefined) movedAway ??= subject;

    const from = before.length > 0 && routeOf(search, path, text);
    const to = from && destination !== undefined && routeOf(resultOf(search), destination, text);
    if (!from || !to) continue;
    if (from.url !== to.url) oldUrls.set(from.url, subject);
    const rivals = from.url === to.url ? [] : rivalsOf(resultOf(search), destination, to);
    if (rivals.length > 0 && rivals.length > rivalsOf(search, path, from).length)
      doubt(search, subject, `${listSome(rivals)} would answer ${to.url} too`);
    const [was, is] = [from, to].map(({ url }) => url.split("/").filter((name) => PARAMETER.test(name)));
    if (String(was?.sort()) !== String(is?.sort()))
      doubt(search, subject, `${from.url} would become ${to.url}, and get other parameters`);
    const wrappers = wrappersOf(search, path, from.loading).map((file) => movedPath(search.changes, file));
    const later = wrappersOf(resultOf(search), destination, to.loading);
    const changed = [...wrappers, ...later].filter((file) => wrappers.includes(file) !== later.includes(file));
    if (changed.length > 0) doubt(search, subject, `${path} would leave or come under ${listSome(changed)}`);
    const companions = companionsOf(search, path, from.loading).map((file) => movedPath(search.changes, file));
    const joined = companionsOf(resultOf(search), destination, to.loading);
    const parted = [...companions, ...joined].filter((file) => companions.includes(file) !== joined.includes(file));
    if (parted.length > 0) doubt(search, subject, `${path} would part from or join ${listSome(parted)}`);
  }
  if (movedAway) ofFilesLeftBehind(search, movedAway);
  if (oldUrls.size > 0) await inLinks(search, oldUrls);
}

/** As Next.js looks for its middleware beside app/, wherever that is. */
function ofFilesLeftBehind(search: GapSearch, subject: PathSubject): void {
  const [before, after] = [loadedFilesIn(search), loadedFilesIn(resultOf(search))];
  for (const path of layoutOf(search).sources.filter((file) => search.changes.pathAfter(file) === file)) {
    const [loading] = before.needed(path);
    if (!loading || after.needed(path).length > 0) continue;
    const message = `${describeLoading(path, loading)}, and would no longer look there.`;
    search.gap(subject, { code: "loaded_by_convention", message, remedy: "Move it too, in the same chain.", path });
  }
}

function doubt(search: GapSearch, subject: PathSubject, problem: string): void {
  search.gap(subject, { code: "loaded_by_convention", message: `${problem}.`, path: subject.path });
}

function ofKnownTools(search: GapSearch, subject: PathSubject, before: Loading[], after: Loading[]): void {
  const { path, destination } = subject;
  const isAlike = (a: Loading, b: Loading): boolean => a.rule === b.rule;
  for (const loading of before) {
    const { naming, rule, tool } = loading;
    if (naming && search.changes.pathAfter(naming.path) === undefined) continue;
    const lead = describeLoading(path, loading);
    const kept = after.find((each) => isAlike(each, loading));
    if (destination === undefined || (!kept && !naming)) {
      const message = destination === undefined ? `${lead}.` : `${lead}, and would not find it as ${destination}.`;
      const remedy = `${destination === undefined ? "Keep it" : "Choose a place where it looks"}, or pass force if that is meant.`;
      search.refuse(subject, { code: "loaded_by_convention", message, remedy, path }, 0);
      return;
    }
    const [was, is] = [tool.stemOf(path), kept?.tool.stemOf(destination)].map((stem) => stem?.replace(/\/index$/, ""));
    if (!kept && naming)
      search.gap(subject, { code: "path_in_text", message: `${lead}.`, path: naming.path, span: naming });
    else if (naming || was === is) continue;
    else if (rule.goesByName) doubt(search, subject, `${lead}, and may go by its name`);
    else if (rule.wraps && !movesWithItsFolder(search, subject)) doubt(search, subject, `${lead} for its folder`);
    else if ((!rule.route || rule.route.by === "folder") && baseName(was ?? "") !== baseName(is ?? ""))
      doubt(search, subject, `${lead}, and gives its new name another meaning`);
  }
  const [gained] = after.filter((each) => !each.naming && !before.some((other) => isAlike(each, other)));
  if (gained && destination !== undefined) doubt(search, subject, describeLoading(destination, gained));
}

function movesWithItsFolder({ changes }: GapSearch, { path, destination = "" }: PathSubject): boolean {
  return movedPath(changes, parentOf(path)) === parentOf(destination) && baseName(path) === baseName(destination);
}

/** Links, redirects and requests that still spell a route's old URL. */
async function inLinks(search: GapSearch, oldUrls: ReadonlyMap<string, PathSubject>): Promise<void> {
  const { sources, others } = await searchedFiles(search);
  const files = [...sources, ...others.filter((file) => fileKindOf(file) !== "prose")];
  for (const [url, subject] of oldUrls) {
    const segments = url.replace(/\.(get|post|put|patch|delete)$/, "").split("/");
    const fixed = segments.slice(0, segments.findLastIndex((name) => !PARAMETER.test(name)) + 1);
    const word = fixed.at(-1);
    if (!word) continue;
    const path = fixed.map((name) => (PARAMETER.test(name) ? "[^/\\s]+" : name.replace(/\W/g, "\\$&"))).join("/");
    const start = new RegExp(`(?:["'\`}=(]|^|\\s|//[\\w.:-]+)${path}$`);
    // A longer path belongs to another route, unless this one goes on with a parameter.
    const end = fixed.length < segments.length ? /^\/|^["'`]\s*\+/ : /^\/?(["'`?#)\s]|$|\$\{|:\w+\*)/;
    for (const { path: file, document, offsets } of findWords(search.snapshot, files, [word])) {
      for (const offset of offsets) {
        const place = { path: file, start: offset, end: offset + word.length };
        const lead = document.text.slice(document.text.lastIndexOf("\n", offset) + 1, place.end).slice(-300);
        const isRemark = /^\s*(\/\/|\/?\*|#|<!--)/.test(lead);
        if (
          start.test(lead) &&
          end.test(document.text.slice(place.end, place.end + 20)) &&
          !isRemark &&
          !search.isEdited(place)
        )
          search.gap(subject, {
            code: "path_in_text",
            message: `This may lead to ${url}, which moves.`,
            path: file,
            span: place,
          });
      }
    }
  }
}

function ofSigns(search: GapSearch, subject: PathSubject, text: string): void {
  const sign = signOf(search, subject, text);
  if (sign !== undefined) doubt(search, subject, `${subject.path} ${sign}`);
}

function signOf(search: GapSearch, { path, destination }: PathSubject, text: string): string | undefined {
  // Whatever gets it without an import has one in its virtual code.
  if (virtualCodeIn(search.snapshot, path)?.automaticName || loadedFilesIn(search).autoImported(path) === "module")
    return undefined;
  const convention = isDeclarationFile(path) ? undefined : conventionOf(search, path, text);
  if (destination !== undefined) {
    const home = layoutOf(search).packageOf(path)?.directory ?? "";
    const carried = joinPaths(movedPath(search.changes, home), rebase(path, home, ""));
    if (destination.replace(MODULE_ENDING, "") === carried.replace(MODULE_ENDING, "")) return undefined;
    if (convention === "collected") {
      const mocked = (file: string): string | undefined => file.replace(MODULE_ENDING, "").split("__mocks__/")[1];
      const isOfPackage = twinsIn(search).of(path).length === 0 && importersOf(search, path).length === 0;
      if (isOfPackage && mocked(path) !== undefined && mocked(path) !== mocked(destination))
        return "mocks the package that it is named after";
      const suffix = collectedSuffixOf(path);
      const isCollected = suffix
        ? collectedSuffixOf(destination) === suffix
        : conventionOf(search, destination) === "collected";
      return isCollected || importersOf(search, path).length > 0
        ? undefined
        : "would no longer be named as a runner expects";
    }
    const reason = whyTakenUp(search, path) === undefined ? whyTakenUp(search, destination) : undefined;
    if (reason !== undefined) return `would become ${destination}, and ${reason}`;
    const isLikeRoute = /(^|\/)(\+\w|[^/]*\[.+\][^/]*$)/.test(baseName(destination));
    if (!convention && isLikeRoute && !loadedFilesIn(search).isAccountedFor(path)) return "would be named like a route";
  }
  // A variant is loaded through the imports of its twin.
  const twins = twinsIn(search).of(path);
  if (convention === "collected" || twins.some((twin) => isImportedByProgram(search, twin.path))) return undefined;
  if (isConfigOfTool(layoutOf(search), path)) return "is the config of a tool, which finds it by its name";
  if (convention)
    return isImportedByProgram(search, path)
      ? undefined
      : "is imported nowhere, and lies where a framework or tool looks";
  // A clean-up asks before it has edits, and weighs unknown loaders itself, since it may be given the entry points.
  if (!search.changes.touches(path) || !HAS_EXPORTS.test(text)) return undefined;
  const reason = whyMayBeLoaded(search, path);
  if (reason !== undefined) return `is imported nowhere, and ${reason}`;
  // Without such a sign a file is more often dead than loaded. One that is moved is meant to go on working.
  return destination !== undefined && unknownLoaderOf(search, path)?.isOpen && importersOf(search, path).length === 0
    ? "is imported nowhere, so a dependency may find it by its place"
    : undefined;
}
