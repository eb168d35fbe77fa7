import type { SourceFile } from "typescript/ast";
import { joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Context } from "../../api/language.js";
import { decodeUrlPath, isRelative } from "../../shared/text/relative-paths.js";
import { viewOf } from "../compiler/compiler.js";
import { parseFiles } from "../compiler/parse.js";
import { type ModuleReference, moduleReferencesIn, type ReferenceKind } from "../modules/module-references.js";
import { layoutOf } from "../projects/layouts.js";
import { isDeclarationFile, SOURCE_EXTENSIONS } from "../syntax/file-types.js";
import { routesFrom, translate } from "./routes.js";

type ResolveContext = Pick<Context, "workspace" | "snapshot">;

export interface SpecifierUse {
  /** The file that it is written in. */
  path: string;
  specifier: string;
  kind: ReferenceKind;
}

export interface ResolvedReference extends ModuleReference, SpecifierUse {
  /**
   * The workspace files that it leads to, assets included: none for a dependency, and two for typings with the
   * JavaScript beside them. A URL may lead to a folder.
   */
  targets: string[];
}

export interface LinkedFile {
  path: string;
  sourceFile: SourceFile;
  references: readonly ResolvedReference[];
}

/** The syntax trees of files with their references. No program is loaded. Files that cannot be read are left out. */
export function linkFiles(context: ResolveContext, files: Iterable<string>): LinkedFile[] {
  const paths = [...files].filter((path) => context.snapshot.tryDocument(path));
  return linkTrees(context, new Map(parseFiles(context, paths).map((tree, index) => [paths[index] ?? "", tree])));
}

export function linkTrees(context: ResolveContext, trees: ReadonlyMap<string, SourceFile>): LinkedFile[] {
  const found = [...trees].map(([path, tree]) => moduleReferencesIn(tree).map((each) => ({ ...each, path })));
  const targets = resolveSpecifiers(context, found.flat()).values();
  return [...trees].map(([path, sourceFile], index) => {
    const references = (found[index] ?? []).map((each) => ({ ...each, targets: targets.next().value ?? [] }));
    return { path, sourceFile, references };
  });
}

export function resolvedReferencesOf(context: ResolveContext, paths: readonly string[]): ResolvedReference[] {
  return linkFiles(context, paths).flatMap(({ references }) => references);
}

/** What each specifier leads to: by the compiler's rules where they find something, else by a bundler's. */
export function resolveSpecifiers(context: ResolveContext, uses: readonly SpecifierUse[]): string[][] {
  const modules = uses.filter(({ kind }) => !isPathKind(kind));
  const answers = viewOf(context).graph.resolveAll(
    modules.map(({ path, specifier }) => ({ file: path, specifier: splitQuery(specifier)[0] })),
  );
  const compiled = new Map(modules.map((use, index) => [use, answers[index] ?? []]));
  return uses.map((use) => {
    const targets = compiled.get(use) ?? [];
    if (targets.length === 0) return probe(context, use);
    // Typings for an asset, such as x.css.d.ts, stand in for it.
    const assets = targets
      .map((target) => target.replace(/(\.\w+)\.d\.ts$|\.d(\.\w+)\.ts$/, "$1$2"))
      .filter((asset) => !targets.includes(asset) && context.snapshot.isFile(asset));
    return [...assets, ...targets];
  });
}

/** What runs, where typings stand beside it. */
export function mainTarget(targets: readonly string[]): string | undefined {
  return targets.find((target) => !isDeclarationFile(target)) ?? targets[0];
}

/** These name a path from the file's folder, with or without "./", and know no aliases. */
export function isPathKind(kind: ReferenceKind): boolean {
  return kind === "url" || kind === "directive";
}

/** Separates a bundler's `?raw` or `#hash` from the path. */
export function splitQuery(specifier: string): [path: string, query: string] {
  const at = specifier.slice(1).search(/\?|(?<!\/)#/) + 1;
  return at > 0 ? [specifier.slice(0, at), specifier.slice(at)] : [specifier, ""];
}

/** The path that a relative specifier spells, whether or not anything is there. */
export function spelledPath({ path, specifier, kind }: SpecifierUse): string | undefined {
  const [written] = splitQuery(specifier);
  const isPath = isRelative(written) || (isPathKind(kind) && !/^([a-z][\w+.-]*:|[/#?]|$)/i.test(written));
  if (!isPath) return undefined;
  return joinPaths(parentOf(path), kind === "url" ? decodeUrlPath(written) : written.replaceAll("\\", "/"));
}

function probe(context: ResolveContext, use: SpecifierUse): string[] {
  const { snapshot } = context;
  const spelled = spelledPath(use);
  if (spelled !== undefined && use.kind === "url" && !spelled.startsWith("..") && snapshot.isDirectory(spelled))
    return [spelled];
  const stems =
    spelled !== undefined || isPathKind(use.kind)
      ? [spelled]
      : routesFrom(layoutOf(context), use.path).map(({ key, target }) =>
          translate(splitQuery(use.specifier)[0], key, target),
        );
  for (const stem of stems) {
    const file = stem === undefined || stem.startsWith("..") ? undefined : fileAt(snapshot, stem);
    if (file !== undefined) return [file];
  }
  return [];
}

const IMPLIED_ENDINGS = [...SOURCE_EXTENSIONS, ".d.ts", ".json", ".node", ".vue"];

/** The file that a path means where an extension or index may be left out, and ".js" may stand for ".ts". */
export function fileAt(snapshot: Snapshot, stem: string): string | undefined {
  const sources = /\.[cm]?jsx?$/.test(stem) ? [stem.replace(/jsx?$/, "ts"), stem.replace(/jsx?$/, "tsx")] : [];
  const implied = ["", "/index"].flatMap((index) => IMPLIED_ENDINGS.map((ending) => stem + index + ending));
  return [stem, ...sources, ...implied].find((file) => snapshot.isFile(file));
}

/** The slash that a new path to the same folder must end with. As a URL, "." and ".." imply one, and a name does not. */
export function closingSlashOf({ specifier, kind }: SpecifierUse): string {
  return (kind === "url" ? /(^|\/)\.\.?$|\/$/ : /\/$/).test(splitQuery(specifier)[0]) ? "/" : "";
}
