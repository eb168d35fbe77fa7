// Imports that lead to no file here, and are not plainly of a package: an alias that only a bundler declares, one
// from a config that did not load, or a workspace package whose source was not found.

import { isBuiltin } from "node:module";
import type { Gap } from "../../../plan/gap.js";
import { baseName, isWithin, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Span } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { isComponent } from "../../shared/text/file-kinds.js";
import { translate } from "../../shared/text/patterns.js";
import { isRelative } from "../../shared/text/relative-paths.js";
import { parseFile } from "../compiler/parse.js";
import { isListed } from "../frameworks/framework.js";
import { packageNameIn } from "../projects/dependencies.js";
import { generatedFor } from "../projects/generated-configs.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { packageLocations } from "../projects/observed-files.js";
import type { ToolAlias } from "../projects/tool-aliases.js";
import type { WorkspacePackage } from "../projects/workspace-packages.js";
import { roughSpecifiers } from "../syntax/rough-specifiers.js";
import { moduleReferencesIn } from "./module-references.js";
import { resolveSpecifiers, splitQuery } from "./resolution.js";
import { MODULE_ENDING } from "./specifiers.js";
import { placeOf } from "./twins.js";

const SCHEME = /^[a-z][\w+.-]*:/i;
const PACKAGE_NAME = /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/;
const MOCKED = /\b(?:mock|doMock|(?:import|require)Actual)\s*\(\s*(["'`])([^"'`\r\n]+)\1/g;

export interface UnresolvedImport {
  path: string;
  specifier: string;
  /** The files whose paths end as the specifier does. */
  candidates: string[];
  /** It could not be the name of a package, so it may stand for any file. */
  isAlias: boolean;
  /** A tool declares aliases that could not be read, and this may be one. */
  isComputed: boolean;
  /** The workspace package that it names. */
  untraced: WorkspacePackage | undefined;
}

const known = new WeakMap<Context["snapshot"], UnresolvedImport[]>();

export function unresolvedImports(context: Context): UnresolvedImport[] {
  const found = known.get(context.snapshot) ?? findUnresolved(context);
  known.set(context.snapshot, found);
  return found;
}

function findUnresolved(context: Context): UnresolvedImport[] {
  const { snapshot } = context;
  const layout = layoutOf(context);
  const isPackage = packageTest(layout);
  const variants = new Set(layout.sources.map((file) => placeOf(file)).flatMap(({ stem, kind }) => (kind ? stem : [])));
  const suspects = [...new Set([...layout.sources, ...snapshot.files().filter(isComponent)])].flatMap((path) => {
    const document = snapshot.tryDocument(path);
    const mocked = [...(document?.text.matchAll(MOCKED) ?? [])].map(([, , specifier = ""]) => specifier);
    return [...new Set([...roughSpecifiers(document), ...mocked])].flatMap((specifier) => {
      const untraced = isRelative(specifier) ? undefined : untracedPackage(layout, path, specifier);
      const isSuspect = isRelative(specifier)
        ? variants.size > 0 && variants.has(joinPaths(parentOf(path), specifier))
        : untraced !== undefined || !(/[\s*]|\$\{/.test(specifier) || isPackage(path, specifier));
      return isSuspect ? [{ path, specifier, kind: "import" as const, untraced }] : [];
    });
  });
  if (suspects.length === 0) return [];
  const targets = resolveSpecifiers(context, suspects);
  const candidatesOf = candidateFinder(snapshot.files());
  return suspects.flatMap(({ path, specifier, untraced }, index) => {
    if (targets[index]?.some((target) => !untraced || layout.ownerOf(target))) return [];
    const isComputed = !isRelative(specifier) && computedAliasesFor(layout, path, specifier).length > 0;
    const isAlias = isComputed || (!isRelative(specifier) && !PACKAGE_NAME.test(packageNameIn(specifier)));
    const candidates = untraced ? [] : candidatesOf(path, specifier);
    return [{ path, specifier, isAlias, isComputed, untraced, candidates }];
  });
}

/** Whether a specifier names a package that is built in, declared or installed. */
function packageTest(layout: ProjectLayout): (file: string, specifier: string) => boolean {
  const { observed, packages } = layout;
  const answers = new Map<string, boolean>();
  const isKnown = (directory: string, name: string): boolean =>
    packages.some(({ dependencies }) => dependencies.has(name) || dependencies.has(`@types/${name}`)) ||
    packageLocations(observed.snapshot.root, directory, `${name}/package.json`).some((file) => observed.isFile(file));
  return (file, specifier) => {
    const [directory, name] = [layout.packageOf(file)?.directory ?? "", packageNameIn(specifier)];
    if (SCHEME.test(specifier) || isBuiltin(specifier) || isFrameworkModule(layout, file, specifier)) return true;
    if (computedAliasesFor(layout, file, specifier).some(({ key }) => key !== "*")) return false;
    if (!PACKAGE_NAME.test(name) || packages.some((each) => each.name === name)) return false;
    const answer = answers.get(`${directory}\n${name}`) ?? isKnown(directory, name);
    answers.set(`${directory}\n${name}`, answer);
    return answer;
  };
}

/** Such as `$app/state`. A framework that imports by itself offers the project's own exports through some of them. */
function isFrameworkModule(layout: ProjectLayout, file: string, specifier: string): boolean {
  const generated = /^[$#]/.test(specifier) ? generatedFor(layout, file) : undefined;
  return isListed(specifier, generated?.modules) && !/^#(imports|components)$/.test(specifier);
}

/** Those that a tool declares, and whose targets could not be read. */
function computedAliasesFor({ aliases }: ProjectLayout, file: string, specifier: string): ToolAlias[] {
  return aliases.filter(
    ({ key, scope, targets, replacesPackage }) =>
      !targets && !replacesPackage && isWithin(file, scope) && translate(specifier, key, "") !== undefined,
  );
}

function untracedPackage(layout: ProjectLayout, file: string, specifier: string): WorkspacePackage | undefined {
  const named = layout.packages.find(({ untraced }) => untraced.includes(specifier));
  const own = named && layout.packageOf(file);
  return named && layout.links.visibleFrom(own?.directory ?? "", own).includes(named) ? named : undefined;
}

/** An alias takes the place of the first part of a path, or of the first two in `@scope/name/rest`. */
function candidateFinder(files: readonly string[]): (importer: string, specifier: string) => string[] {
  const byName = new Map<string, { file: string; stem: string }[]>();
  for (const file of files) {
    const { stem, kind } = placeOf(file);
    if (kind === "mock" || kind === "snapshot") continue;
    for (const each of baseName(stem) === "index" ? [stem, parentOf(stem)] : [stem]) {
      const entry = { file, stem: `/${each}` };
      if (!byName.get(baseName(each))?.push(entry)) byName.set(baseName(each), [entry]);
    }
  }
  const endingIn = (tail: string): string[] =>
    (byName.get(baseName(tail)) ?? []).filter(({ stem }) => stem.endsWith(`/${tail}`)).map(({ file }) => file);
  return (importer, specifier) => {
    const written = splitQuery(specifier)[0].replace(MODULE_ENDING, "").replace(/\/$/, "");
    if (isRelative(written)) return endingIn(joinPaths(parentOf(importer), written));
    const parts = written.replace(/^[@~$#]+/, "").split("/");
    const tails = parts.slice(0, written.startsWith("@") ? 3 : 2).map((_, skipped) => parts.slice(skipped).join("/"));
    // The longest tail that fits is the likeliest, but an alias need not be named after its folder.
    return [...new Set(tails.slice(0, tails.length > 2 && parts[0] === "" ? 2 : 3).flatMap(endingIn))];
  };
}

/** Whether an import may mean a file, though its specifier gives no sign of that. */
export function mayHide({ untraced, isAlias, candidates }: UnresolvedImport, file: string): boolean {
  return untraced ? isWithin(file, untraced.directory) : isAlias && candidates.length === 0;
}

/** Where the specifier stands. Undefined if it only looked like one, in a comment or a string. */
export function placeOfImport(context: Context, { path, specifier }: UnresolvedImport): Span | undefined {
  if (!layoutOf(context).ownerOf(path)) {
    const start = context.snapshot.text(path).indexOf(specifier);
    return { start, end: start + specifier.length };
  }
  const found = moduleReferencesIn(parseFile(context, path)).find((each) => each.specifier === specifier);
  return found && { start: found.start, end: found.end };
}

export function gapOfImport(context: Context, found: UnresolvedImport, span: Span, target: string): Gap {
  const { path, specifier, untraced } = found;
  const lead = `"${specifier}" may lead to ${target}`;
  if (untraced)
    return { code: "untraced_package", message: `${lead}, but no source was found behind that entry.`, path, span };
  const config = layoutOf(context).ownerOf(path)?.config;
  const [missing] = config?.missing ?? [];
  const generated = generatedFor(layoutOf(context), path);
  const isUngenerated = generated && !context.snapshot.isDirectory(generated.folder);
  const remedy = isUngenerated ? `Run ${generated.command}, and plan again.` : undefined;
  return missing === undefined
    ? { code: "unresolved_import", message: `${lead}, but did not resolve.`, remedy, path, span }
    : {
        code: "config_not_loaded",
        message: `${lead}, but ${config?.path} extends ${missing}, which is missing.`,
        remedy,
        path,
        span,
      };
}
