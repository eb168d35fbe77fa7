import { type Node as JsonNode, parseTree } from "jsonc-parser";
import { baseName, isWithin, joinPaths, parentOf, rebase } from "../../../../../workspace/paths.js";
import type { FileSpan } from "../../../../../workspace/text-file.js";
import type { DraftContext } from "../../../../api/language.js";
import { isRelative, movedPath, respellPath } from "../../../../shared/text/relative-paths.js";
import { fileAt } from "../../../modules/resolution.js";
import { MODULE_ENDING } from "../../../modules/specifiers.js";
import { layoutOf } from "../../../projects/layouts.js";

/** A string of a JSON file, with the keys that lead to it joined by spaces. */
interface JsonString {
  keys: string;
  value: string;
  start: number;
  end: number;
}

const TSCONFIG_PATH =
  /^(files|include|exclude|references path|compilerOptions (baseUrl|outDir|outFile|declarationDir|rootDirs?|typeRoots|tsBuildInfoFile))$/;
const TSCONFIG_PATH_OR_PACKAGE = /^(extends|compilerOptions types)$/;
const PACKAGE_ENTRY =
  /^(publishConfig )?(main|module|types|typings|source|unpkg|jsdelivr|es2015|react-native|svelte|style|bin|typesVersions|exports|browser$)( |$)/;
const PACKAGE_PATH = /^(files|man|directories|sideEffects|workspaces)( |$)/;
const SCRIPT_PATH =
  /(?<=^|[\s=]|\\")!?[\w@.*-]*[./][\w@.*/{},[\]-]*(?=$|[\s;&|)]|\\")|(?<=')[\w@.*/-]*\/[\w@.*/{},-]*(?=')/g;

/** Keeps the paths in each tsconfig and package.json leading to the same files, whether those or the config move. */
export function mendConfigs(context: DraftContext): void {
  const { snapshot } = context;
  const layout = layoutOf(context);
  for (const path of new Set(layout.configs.flatMap(({ sources }) => sources)))
    if (snapshot.isListed(path)) mendTsConfig(context, path);
  for (const { directory } of layout.packages) mendPackage(context, joinPaths(directory, "package.json"));
}

function mendTsConfig(context: DraftContext, path: string): void {
  const { changes } = context.draft;
  const { configs } = layoutOf(context);
  const config = configs.find((each) => each.path === path) ?? configs.find(({ sources }) => sources.includes(path));
  const baseUrl = config?.options.baseUrl;
  const own: Bases = [parentOf(path), parentOf(movedPath(changes, path))];
  for (const string of stringsOf(context, path)) {
    const { keys, value } = string;
    const isAlias = keys.startsWith("compilerOptions paths ");
    if (!isAlias && !TSCONFIG_PATH.test(keys) && !(TSCONFIG_PATH_OR_PACKAGE.test(keys) && isRelative(value))) continue;
    // It stands for the folder of whichever config extends this one.
    if (value.startsWith("$")) continue;
    const bases: Bases = isAlias && typeof baseUrl === "string" ? [baseUrl, movedPath(changes, baseUrl)] : own;
    const mayOmitEnding = isAlias || TSCONFIG_PATH_OR_PACKAGE.test(keys);
    rewrite(
      context,
      path,
      string,
      follow(value, bases, (place) => (mayOmitEnding ? moduleAfter(context, place) : movedPath(changes, place))),
    );
  }
}

function mendPackage(context: DraftContext, path: string): void {
  const { snapshot, draft } = context;
  const bases: Bases = [parentOf(path), parentOf(movedPath(draft.changes, path))];
  const plain = (place: string): string => movedPath(draft.changes, place);
  for (const string of stringsOf(context, path)) {
    const { keys, value, start, end } = string;
    const entry = (place: string): string => entryAfter(context, { path, start, end }, place);
    if (PACKAGE_ENTRY.test(keys) || (/^(imports|browser) /.test(keys) && isRelative(value))) {
      rewrite(context, path, string, follow(value, bases, entry));
    } else if (PACKAGE_PATH.test(keys)) {
      rewrite(context, path, string, follow(value, bases, plain));
    } else if (/^\w*[dD]ependencies /.test(keys) && /^(file|link|portal):/.test(value)) {
      rewrite(
        context,
        path,
        string,
        value.replace(/(?<=:).*/, (written) => follow(written, bases, plain)),
      );
    } else if (keys.startsWith("scripts ") && !/\bcd\s/.test(value)) {
      for (const { 0: word, index } of snapshot.text(path).slice(start, end).matchAll(SCRIPT_PATH)) {
        const fixed = joinPaths(bases[0], word.replace(/^!|[^/]*[*{].*/g, ""));
        const exists = !fixed.startsWith("..") && (snapshot.isFile(fixed) || snapshot.isDirectory(fixed));
        if (!exists && !MODULE_ENDING.test(word)) continue;
        const span = { value: word, start: start + index, end: start + index + word.length };
        rewrite(context, path, span, follow(word, bases, exists && !MODULE_ENDING.test(word) ? plain : entry));
      }
    }
  }
}

/** The folder that a path starts from, before and after the move. */
type Bases = [before: string, after: string];

function follow(value: string, [before, after]: Bases, placeAfter: (place: string) => string): string {
  if (value.startsWith("!")) return `!${follow(value.slice(1), [before, after], placeAfter)}`;
  if (/^([a-z]+:|[\\/]|\*\*|$)/i.test(value)) return value;
  const written = value.replaceAll("\\", "/");
  const respelled = respellPath(written, after, placeAfter(joinPaths(before, written)));
  return respelled === written ? value : respelled;
}

/** Like `movedPath`, for a path that may leave out its extension or index, or say ".js" for ".ts". */
export function moduleAfter({ snapshot, draft: { changes } }: DraftContext, place: string): string {
  const carried = movedPath(changes, place);
  const file = carried !== place || place.startsWith("..") ? undefined : fileAt(snapshot, place);
  const moved = file === undefined ? file : movedPath(changes, file);
  if (moved === undefined || moved === file) return carried;
  const stem = moved.replace(MODULE_ENDING, "");
  if (MODULE_ENDING.test(place)) return stem + endingLike(place, moved);
  return baseName(stem) === "index" ? parentOf(stem) : stem.replace(/\.json$/, "");
}

/** An entry often names a built file, which will be where its source moves to: dist/a.js follows src/a.ts. */
function entryAfter(context: DraftContext, at: FileSpan, place: string): string {
  const { draft } = context;
  const direct = moduleAfter(context, place);
  if (
    direct !== place &&
    !isWithin(at.path, draft.changes.moves.find(({ from }) => isWithin(place, from))?.from ?? "/")
  )
    return direct;
  const { tracer } = layoutOf(context);
  const source = place.includes("*")
    ? tracer.tracePattern(parentOf(at.path), place)
    : tracer.traceFile(parentOf(at.path), place);
  const moved = source === undefined ? source : movedPath(draft.changes, source);
  if (source === undefined || moved === undefined || moved === source || direct !== place) return direct;

  let [output, sources] = [place.replace(MODULE_ENDING, ""), source.replace(MODULE_ENDING, "")];
  if (baseName(sources) === "index" && baseName(output) !== "index") sources = parentOf(sources);
  while (sources !== "" && baseName(output) === baseName(sources))
    [output, sources] = [parentOf(output), parentOf(sources)];
  const sourcesAfter = movedPath(draft.changes, sources);
  const stem = moved.replace(MODULE_ENDING, "");
  if (sourcesAfter !== sources) return place;
  if (isWithin(stem, sources) && output !== place.replace(MODULE_ENDING, ""))
    return rebase(stem, sources, output) + endingLike(place, moved, source);
  const message = `${place} is built from ${source}, which moves to ${moved}.`;
  draft.warn("entry_not_updated", `${message} Check this entry.`, { path: at.path, offset: at.start });
  draft.gaps.push({ code: "path_in_text", message, path: at.path, span: { start: at.start, end: at.end } });
  return place;
}

/** The ending of `place`, changed only where the file changes between .ts, .mts and .cts. */
function endingLike(place: string, moved: string, source = place): string {
  const formatOf = (file: string): string => /\.([cm])[jt]s$/.exec(file)?.[1] ?? "";
  const ending = MODULE_ENDING.exec(place)?.[0] ?? "";
  return formatOf(moved) === formatOf(source) ? ending : ending.replace(/[cm]?([jt]s)$/, `${formatOf(moved)}$1`);
}

function rewrite({ draft }: DraftContext, path: string, old: Omit<JsonString, "keys">, value: string): void {
  if (value !== old.value)
    draft.changes.replace({ path, start: old.start, end: old.end }, JSON.stringify(value).slice(1, -1));
}

function stringsOf({ snapshot }: DraftContext, path: string): JsonString[] {
  const found: JsonString[] = [];
  const visit = (node: JsonNode | undefined, keys: string): void => {
    if (node?.type === "string") {
      found.push({ keys, value: node.value, start: node.offset + 1, end: node.offset + node.length - 1 });
    } else if (node?.type === "property") {
      const [key, value] = node.children ?? [];
      // In `browser`, a key is the file that the value replaces.
      if (keys === "browser") visit(key, "browser key");
      visit(value, `${keys} ${key?.value}`.trim());
    } else {
      for (const child of node?.children ?? []) visit(child, keys);
    }
  };
  visit(parseTree(snapshot.tryDocument(path)?.text ?? "", [], { allowTrailingComma: true }), "");
  return found;
}
