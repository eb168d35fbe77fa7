import path from "node:path";
import { isRecord } from "../../../workspace/jsonc.js";
import { baseName, joinPaths, parentOf, toPosix } from "../../../workspace/paths.js";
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
  const isPath = /^\.\.?([\\/]|$)/.test(written) || path.isAbsolute(written);
  const stems = isPath ? [anchor(directory, written)] : packageLocations(observed.snapshot.root, directory, written);
  const found = stems
    .flatMap((stem) => [stem, `${stem}.json`, joinPaths(stem, "tsconfig.json")])
    .find((file) => observed.isFile(file));
  if (isPath) return found;
  // A shared config is often a workspace package, and its relative paths start from where it really is.
  const real = found === undefined ? undefined : observed.realPath(found);
  return real !== undefined && !path.isAbsolute(real) ? real : (found ?? findInWorkspacePackage(observed, written));
}

/** For a monorepo whose packages are not linked yet. */
function findInWorkspacePackage(observed: ObservedFiles, written: string): string | undefined {
  for (const manifest of observed.snapshot.files().filter((file) => baseName(file) === "package.json")) {
    const name = observed.json(manifest)?.name;
    if (typeof name !== "string" || !`${written}/`.startsWith(`${name}/`)) continue;
    const stem = joinPaths(parentOf(manifest), `.${written.slice(name.length)}`);
    return [stem, `${stem}.json`, joinPaths(stem, "tsconfig.json")].find((file) => observed.isFile(file));
  }
  return undefined;
}

/** A string, or the strings of an array. */
export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}
