import path from "node:path";
import { isRecord } from "../../../workspace/jsonc.js";
import { baseName, joinPaths, parentOf, toPosix } from "../../../workspace/paths.js";
import { translate } from "../../shared/text/patterns.js";
import { bestKey, subpathsOf, targetsUnder } from "./conditions.js";
import { packageNameIn } from "./dependencies.js";
import { type ObservedFiles, packageLocations } from "./observed-files.js";

// The compiler can only parse configs that are on disk. A plan may edit or move one, so they are read here.

const PATH_OPTIONS = ["baseUrl", "outDir", "declarationDir", "rootDir", "rootDirs", "typeRoots"];
const CONFIG_DIR = /^\$\{configDir\}/;

/** A tsconfig or jsconfig with its `extends` chain merged. Every path in it is relative to the root. */
export interface TsConfig {
  path: string;
  /** Itself and all that it extends. */
  sources: string[];
  /** What it extends and could not be read, as written. Any option may be set there. */
  missing: string[];
  /** As written in JSON, but for the paths. The targets of `paths` already account for `baseUrl`. */
  options: Record<string, unknown>;
  files: string[] | undefined;
  include: string[] | undefined;
  exclude: string[] | undefined;
  references: string[];
}

interface Merged extends Omit<TsConfig, "path" | "references"> {
  /** The folder of the config that set `paths`. */
  pathsBase: string;
}

export function readTsConfig(observed: ObservedFiles, file: string): TsConfig | undefined {
  const json = observed.json(file);
  if (!json) return undefined;
  const directory = parentOf(file);
  const anchor = (base: string, written: string): string => {
    const spelled = written.replaceAll("\\", "/");
    if (CONFIG_DIR.test(spelled)) return joinPaths(directory, spelled.replace(CONFIG_DIR, "."));
    return path.isAbsolute(spelled)
      ? toPosix(path.relative(observed.snapshot.root, spelled))
      : joinPaths(base, spelled);
  };
  const options = baseName(file).startsWith("jsconfig") ? { allowJs: true } : {};
  const merged: Merged = {
    sources: [],
    missing: [],
    options,
    files: undefined,
    include: undefined,
    exclude: undefined,
    pathsBase: directory,
  };
  mergeInto(merged, { observed, anchor }, file, []);

  const { pathsBase, ...config } = merged;
  const { paths, baseUrl } = config.options;
  if (isRecord(paths)) {
    const base = typeof baseUrl === "string" ? baseUrl : pathsBase;
    const anchored = Object.entries(paths).map(([key, targets]) => [
      key,
      stringsIn(targets).map((target) => anchor(base, target)),
    ]);
    config.options.paths = Object.fromEntries(anchored);
  }
  const references = (Array.isArray(json.references) ? json.references : [])
    .flatMap((reference) => (isRecord(reference) ? stringsIn(reference.path) : []))
    .map((reference) => anchor(directory, reference))
    .map((reference) => (reference.endsWith(".json") ? reference : joinPaths(reference, "tsconfig.json")));
  return { ...config, path: file, references };
}

interface Reader {
  observed: ObservedFiles;
  anchor: (base: string, written: string) => string;
}

function mergeInto(merged: Merged, reader: Reader, file: string, extenders: readonly string[]): void {
  const json = extenders.includes(file) ? undefined : reader.observed.json(file);
  if (!json) return;
  const directory = parentOf(file);
  for (const written of stringsIn(json.extends)) {
    const base = findExtended(reader, directory, written);
    if (base === undefined || !reader.observed.json(base)) merged.missing.push(written);
    else mergeInto(merged, reader, base, [...extenders, file]);
  }
  merged.sources.push(file);

  const anchorAll = (value: unknown): string[] => stringsIn(value).map((written) => reader.anchor(directory, written));
  for (const [name, value] of Object.entries(isRecord(json.compilerOptions) ? json.compilerOptions : {})) {
    if (value === null) delete merged.options[name];
    else if (!PATH_OPTIONS.includes(name)) merged.options[name] = value;
    else merged.options[name] = Array.isArray(value) ? anchorAll(value) : anchorAll(value)[0];
    if (name === "paths") merged.pathsBase = directory;
  }
  for (const key of ["files", "include", "exclude"] as const)
    if (Array.isArray(json[key])) merged[key] = anchorAll(json[key]);
}

function findExtended({ observed, anchor }: Reader, directory: string, written: string): string | undefined {
  if (/^\.\.?([\\/]|$)/.test(written) || path.isAbsolute(written))
    return configAt(observed, anchor(directory, written));
  const name = packageNameIn(written);
  const inPackage = (home: string): string | undefined => configIn(observed, home, `.${written.slice(name.length)}`);
  const found = packageLocations(observed.snapshot.root, directory, name).map(inPackage).find(Boolean);
  if (found !== undefined) {
    // A shared config is often a workspace package, and its relative paths start from where it really is.
    const real = observed.realPath(found);
    return real !== undefined && !path.isAbsolute(real) ? real : found;
  }
  // The packages of a monorepo may not be linked yet.
  const manifest = observed.snapshot
    .files()
    .find((file) => baseName(file) === "package.json" && observed.json(file)?.name === name);
  return manifest === undefined ? undefined : inPackage(parentOf(manifest));
}

function configIn(observed: ObservedFiles, home: string, subpath: string): string | undefined {
  const { exports, tsconfig } = observed.json(joinPaths(home, "package.json")) ?? {};
  const subpaths = new Map(exports === undefined ? [] : subpathsOf(exports));
  const key = bestKey(subpaths.keys(), subpath) ?? "";
  const exported = targetsUnder(subpaths.get(key), ["require", "types", "node"])
    .flatMap((target) => translate(subpath, key, target) ?? [])
    .filter((target) => target.endsWith(".json"));
  return [...exported, ...(subpath === "." ? stringsIn(tsconfig) : []), subpath]
    .map((each) => configAt(observed, joinPaths(home, each)))
    .find(Boolean);
}

function configAt(observed: ObservedFiles, stem: string): string | undefined {
  return [stem, `${stem}.json`, joinPaths(stem, "tsconfig.json")].find((file) => observed.isFile(file));
}

/** A string, or the strings of an array. */
export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}
