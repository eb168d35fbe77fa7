import type { SourceFile } from "typescript/ast";
import { baseName, extensionOf, isWithin, joinPaths, parentOf } from "../../../../../workspace/paths.js";
import type { TextFile } from "../../../../../workspace/text-file.js";
import type { DraftContext } from "../../../../language.js";
import { decodeUrlPath, isRelative, movedPath } from "../../../../relative-paths.js";
import { roughSpecifiers } from "../../../compiler/module-graph.js";
import { moduleReferencesIn } from "../../../imports/module-references.js";
import { type ResolvedReference, resolveSpecifiers, splitQuery } from "../../../imports/resolution.js";
import { routesFrom, translate } from "../../../imports/routes.js";
import { layoutOf } from "../../../projects/layouts.js";
import { parseFiles } from "../../../syntax/parse.js";

export type Reference = Omit<ResolvedReference, "node">;

/** Files with scripts in them, whose imports are found by their look. */
const COMPONENTS = new Set([".vue", ".svelte", ".astro", ".mdx"]);
const COMPONENT_IMPORT = /\b(?:from|import|require)\s*\(?\s*(["'])([^"'\r\n]+)\1/dg;
const FENCED_CODE = /^```[\s\S]*?^```/gm;

/** The first argument of what may load a file, up to any `${`, and a triple-slash `types`. */
const LOADED_PATH =
  /(?:(?:[mM]ock|Actual|[mM]odule|resolve|URL|import|require|glob|context)\s*(?:<[^\n]*?>)?\(|types\s*=)(?:\s|\[|\/\*.*?\*\/|\/\/.*)*["'`]([^"'`\r\n]+)/g;

const scanned = new WeakMap<TextFile, string[]>();

/** The files that move, and those that may name a path which the move empties or fills. None is parsed. */
export function findReferrers(context: DraftContext): string[] {
  const { snapshot, draft } = context;
  const { changes } = draft;
  const layout = layoutOf(context);
  const moved = changes.moves.flatMap(({ from }) => (snapshot.isFile(from) ? [from] : snapshot.filesIn(from)));
  const places = new Set(moved.flatMap((file) => [file, movedPath(changes, file)]).flatMap(namesOf));
  const folders = new Set(moved.map(parentOf));
  const isConcerned = (place: string | undefined): boolean =>
    place !== undefined && (places.has(stemOf(place)) || changes.moves.some(({ from }) => isWithin(place, from)));

  const answers = new Map<unknown, Map<string, boolean>>();
  const mayLeadThere = (file: string, written: string): boolean => {
    const [specifier] = splitQuery(written);
    const place = joinPaths(parentOf(file), decodeUrlPath(specifier));
    if (isConcerned(place)) return true;
    if (
      /\$\{|\*|\/$/.test(specifier) &&
      folders.has(parentOf(joinPaths(parentOf(file), `${specifier.replace(/(\$\{|\*).*/, "")}_`)))
    )
      return true;
    if (isRelative(specifier)) return false;
    const routes = routesFrom(layout, file);
    const known = answers.get(routes) ?? new Map<string, boolean>();
    answers.set(routes, known);
    if (!known.has(specifier))
      known.set(
        specifier,
        routes.some(({ key, target }) => isConcerned(translate(specifier.replace(/\/$/, ""), key, target))),
      );
    return known.get(specifier) ?? false;
  };
  return [...layout.sources, ...snapshot.files().filter(isComponent)].filter((file) => {
    const document = snapshot.tryDocument(file);
    if (!document) return false;
    // With these settings a relative specifier may lead to a path other than the one it spells.
    const { rootDirs, moduleSuffixes } = layout.ownerOf(file)?.config?.options ?? {};
    if (changes.touches(file) || rootDirs || moduleSuffixes) return true;
    return pathsIn(document).some((written) => mayLeadThere(file, written));
  });
}

export function referencesIn(
  context: DraftContext,
  files: readonly string[],
): { references: Reference[]; trees: Map<string, SourceFile> } {
  const sources = files.filter((file) => !isComponent(file));
  const trees = new Map(parseFiles(context, sources).map((tree, index) => [sources[index] ?? "", tree]));
  const found = files.flatMap((path) => {
    const tree = trees.get(path);
    const own = tree ? moduleReferencesIn(tree) : componentImports(context.snapshot.text(path));
    return own.map((reference) => ({ ...reference, path }));
  });
  const targets = resolveSpecifiers(context, found);
  return { references: found.map((each, index) => ({ ...each, targets: targets[index] ?? [] })), trees };
}

export function isComponent(file: string): boolean {
  return COMPONENTS.has(extensionOf(file));
}

function componentImports(text: string): Omit<Reference, "path" | "targets">[] {
  const code = text.replace(FENCED_CODE, (example) => " ".repeat(example.length));
  return [...code.matchAll(COMPONENT_IMPORT)].map(({ indices, 2: specifier = "" }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return { start, end, specifier, kind: "import", isTypeOnly: false };
  });
}

function pathsIn(document: TextFile): string[] {
  let paths = scanned.get(document);
  if (!paths) {
    const loaded = [...document.text.matchAll(LOADED_PATH)].map(([, path = ""]) => path);
    paths = [...new Set([...roughSpecifiers(document), ...loaded])];
    scanned.set(document, paths);
  }
  return paths;
}

/** The stems by which a file can be named: its own, and its folder's where it speaks for that. */
function namesOf(file: string): string[] {
  const stem = stemOf(file);
  return /^(index|package)$/.test(baseName(stem)) ? [stem, stemOf(parentOf(file))] : [stem];
}

function stemOf(path: string): string {
  return path.replace(/(?<=[^/])\.[^/]*$/, "");
}
