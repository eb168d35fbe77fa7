import type { SourceFile } from "typescript/ast";
import { findWord } from "../../../../../workspace/mentions.js";
import { baseName, isWithin, joinPaths, parentOf } from "../../../../../workspace/paths.js";
import type { TextFile } from "../../../../../workspace/text-file.js";
import type { DraftContext } from "../../../../api/language.js";
import { isComponent } from "../../../../shared/text/file-kinds.js";
import { lineStartAt } from "../../../../shared/text/indentation.js";
import { decodeUrlPath, isRelative, movedPath } from "../../../../shared/text/relative-paths.js";
import { Compiler } from "../../../compiler/compiler.js";
import { moduleReferencesIn } from "../../../modules/module-references.js";
import { MAY_BUILD_PATHS } from "../../../modules/own-folder-paths.js";
import { type ResolvedReference, resolveSpecifiers, splitQuery } from "../../../modules/resolution.js";
import { type Route, routesFrom, translate } from "../../../modules/routes.js";
import { sourceOfOutput } from "../../../projects/built-output.js";
import { layoutOf } from "../../../projects/layouts.js";
import { roughSpecifiers } from "../../../syntax/rough-specifiers.js";

export type Reference = Omit<ResolvedReference, "node">;

/** A component's imports are found by their look. */
const COMPONENT_IMPORT = /\b(?:from|import|require)\s*\(?\s*(["'])([^"'\r\n]+)\1/dg;
const FENCED_CODE = /^```[\s\S]*?^```/gm;

/** The first argument of what may load a file, up to any `${`, and a triple-slash `types`. */
const LOADED_PATH =
  /(?:(?:[mM]ock|Actual|[mM]odule|resolve|URL|import|require|glob|context)\s*(?:<[^\n]*?>)?\(|types\s*=)(?:\s|\[|\/\*.*?\*\/|\/\/.*)*["'`]([^"'`\r\n]+)/g;

const COMPONENT_RESOURCES = /\b(?:templateUrl|styleUrls?)["']?\s*:\s*(\[[^\]]*\]|["'`][^"'`\r\n]+)/g;

const PLAIN_IMPORT = /^((import|export)\s[^"'`(]*|\}\s*from\s*)["']$/;

const scanned = new WeakMap<TextFile, string[]>();

/** The references that a move may disturb, and the syntax trees of the files that hold them. */
export interface Referrers {
  references: Reference[];
  trees: Map<string, SourceFile>;
}

/** All references in the files that move, and those elsewhere that may name a path which the move empties or fills. */
export function findReferrers(context: DraftContext): Referrers {
  const { workspace, snapshot, draft } = context;
  const layout = layoutOf(context);
  const mayBeDisturbed = disturbanceTest(context);
  const words = draft.changes.moves.flatMap(({ from }) => namesOf(from).map(baseName));
  const mayBuildPath = (text: string): boolean =>
    (MAY_BUILD_PATHS.test(text) || text.includes("createRequire")) && words.some((word) => text.includes(word));
  const files = [...new Set([...layout.sources, ...snapshot.files().filter(isComponent)])].flatMap((path) => {
    const document = snapshot.tryDocument(path);
    if (!document) return [];
    // With these settings a relative specifier may lead to a path other than the one it spells.
    const { rootDirs, moduleSuffixes } = layout.ownerOf(path)?.config?.options ?? {};
    const suspects =
      draft.changes.touches(path) || rootDirs || moduleSuffixes || mayBuildPath(document.text)
        ? undefined
        : pathsIn(document).filter((written) => mayBeDisturbed(path, written));
    return suspects?.length === 0
      ? []
      : [{ path, suspects, text: suspects ? partHolding(document.text, suspects) : document.text }];
  });
  const sources = files.filter(({ path }) => layout.ownerOf(path));
  const trees = new Map(
    workspace
      .resource(Compiler)
      .parse(sources)
      .map((tree, index) => [sources[index]?.path ?? "", tree]),
  );
  const found = files.flatMap(({ path, text, suspects }) => {
    const tree = trees.get(path);
    return (tree ? moduleReferencesIn(tree) : componentImports(text))
      .filter(({ specifier }) => !suspects || mayBeDisturbed(path, specifier))
      .map((reference) => ({ ...reference, path }));
  });
  const targets = resolveSpecifiers(context, found);
  return { references: found.map((each, index) => ({ ...each, targets: targets[index] ?? [] })), trees };
}

/** Parsing costs most, and imports are at the top: the text up to the last of these, if all are in plain imports. */
function partHolding(text: string, specifiers: readonly string[]): string {
  let end = 0;
  for (const specifier of specifiers) {
    for (const offset of findWord(text, specifier)) {
      // The start of a longer path is another specifier, which a cut here would turn into this one.
      if (/[/.-]/.test(text.charAt(offset + specifier.length))) continue;
      if (!PLAIN_IMPORT.test(text.slice(lineStartAt(text, offset), offset))) return text;
      end = Math.max(end, offset + specifier.length + 1);
    }
  }
  return end === 0 ? text : text.slice(0, end);
}

/** Errs towards yes, and asks nothing of the compiler. */
function disturbanceTest(context: DraftContext): (file: string, written: string) => boolean {
  const {
    snapshot,
    draft: { changes },
  } = context;
  const layout = layoutOf(context);
  const moved = changes.moves.flatMap(({ from }) => (snapshot.isFile(from) ? [from] : snapshot.filesIn(from)));
  const places = new Set(moved.flatMap((file) => [file, movedPath(changes, file)]).flatMap(namesOf));
  const folders = new Set(moved.map(parentOf));
  const isConcerned = (place: string | undefined): boolean =>
    place !== undefined && (places.has(stemOf(place)) || changes.moves.some(({ from }) => isWithin(place, from)));
  const leadsThere = (folder: string, routes: readonly Route[], written: string): boolean => {
    const [specifier] = splitQuery(written);
    const isOpenEnded = /\$\{|\*|\/$/.test(specifier);
    return (
      isConcerned(joinPaths(folder, decodeUrlPath(specifier))) ||
      isConcerned(sourceOfOutput(layout, joinPaths(folder, "_"), specifier)) ||
      (isOpenEnded && folders.has(parentOf(joinPaths(folder, `${specifier.replace(/(\$\{|\*).*/, "")}_`)))) ||
      routes.some(({ key, target }) => isConcerned(translate(specifier.replace(/\/$/, ""), key, target)))
    );
  };
  const answers = new Map<string, boolean>();
  return (file, written) => {
    const folder = parentOf(file);
    const key = `${layout.ownerOf(file)?.key}\n${folder}\n${written}`;
    const answer = answers.get(key) ?? leadsThere(folder, isRelative(written) ? [] : routesFrom(layout, file), written);
    answers.set(key, answer);
    return answer;
  };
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
    const resources = [...document.text.matchAll(COMPONENT_RESOURCES)].flatMap(([, list = ""]) => list.split(/["'`]/));
    paths = [...new Set([...roughSpecifiers(document), ...loaded, ...resources.filter((each) => /\w/.test(each))])];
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
