import { isRecord } from "../../../workspace/jsonc.js";
import { ancestorsOf, isWithin, joinPaths, parentOf } from "../../../workspace/paths.js";
import { subpathsOf, targetsUnder } from "./conditions.js";
import { type ObservedFiles, packageLocations } from "./observed-files.js";
import type { SourceTracer } from "./source-tracing.js";
import { stringsIn } from "./tsconfig.js";

const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
const WORKSPACE_FILES = ["pnpm-workspace.yaml", "lerna.json", "rush.json"];
const CODE_ENTRY = /(\.[cm]?[jt]sx?|\*|\/[^./]+)$/;

/** A package.json of the workspace. */
export interface WorkspacePackage {
  name: string | undefined;
  directory: string;
  manifest: Record<string, unknown>;
  /** The packages that it declares a dependency on, with the version asked for. */
  dependencies: Map<string, unknown>;
  /** Each specifier that reaches it by name, with the sources behind it, in the form of tsconfig's `paths`. */
  entries: Map<string, string[]>;
  /** The sources behind each target of `exports`, by the target as it is written. */
  targets: Map<string, string[]>;
  /** What a resolver that knows no `exports` reaches instead. */
  legacyEntries: Map<string, string[]>;
  /** The built files that its entries name, each with its source where that was found. */
  built: Map<string, string | undefined>;
  /** Its specifiers whose sources were not found. */
  untraced: string[];
}

export function readPackage(observed: ObservedFiles, tracer: SourceTracer, file: string): WorkspacePackage {
  const manifest = observed.json(file) ?? {};
  const name = stringsIn(manifest.name)[0];
  const dependencies = new Map(
    DEPENDENCY_FIELDS.flatMap((field) => Object.entries(isRecord(manifest[field]) ? manifest[field] : {})),
  );
  const found: WorkspacePackage = {
    name,
    directory: parentOf(file),
    manifest,
    dependencies,
    entries: new Map(),
    targets: new Map(),
    legacyEntries: new Map(),
    built: new Map(),
    untraced: [],
  };
  if (name === undefined) return found;

  for (const [subpath, written] of declaredEntries(manifest)) addEntry(found, tracer, name + subpath.slice(1), written);
  if (manifest.exports === undefined) addDeepImports(found, tracer, name);
  else if ((manifest.types ?? manifest.typings ?? manifest.main) !== undefined) {
    const legacy = { ...found, entries: found.legacyEntries, targets: new Map(), built: new Map(), untraced: [] };
    addEntry(legacy, tracer, name, stringsIn([manifest.types, manifest.typings, manifest.main]));
    addDeepImports(legacy, tracer, name);
  }
  return found;
}

function addEntry(found: WorkspacePackage, tracer: SourceTracer, specifier: string, written: readonly string[]): void {
  const code = written.filter((each) => CODE_ENTRY.test(`/${joinPaths(found.directory, each)}`));
  for (const each of code) {
    const target = joinPaths(found.directory, each);
    const isPattern = specifier.includes("*");
    const source = isPattern ? tracer.tracePattern(found.directory, target) : tracer.traceFile(found.directory, target);
    if (!isPattern && source !== target) found.built.set(target, source);
    if (source) found.targets.set(each, isPattern ? spellings(source) : [source]);
  }
  const sources = code.map((each) => found.targets.get(each)).find(Boolean);
  if (sources) found.entries.set(specifier, sources);
  else if (code.length > 0 && !specifier.includes("*")) found.untraced.push(specifier);
}

/**
 * A package's entries for an importer with these conditions, or for one that knows no `exports`. One that `null`
 * blocks has no sources. One that only other conditions reach stays, since a bundler has conditions of its own.
 */
export function entriesUnder(own: WorkspacePackage, conditions: readonly string[] | undefined): Map<string, string[]> {
  const { name, manifest } = own;
  if (name === undefined || manifest.exports === undefined) return own.entries;
  if (!conditions) {
    const merged = new Map(own.entries);
    for (const [key, sources] of own.legacyEntries) merged.set(key, [...sources, ...(merged.get(key) ?? [])]);
    return merged;
  }
  const entries = new Map(own.entries);
  for (const [subpath, value] of subpathsOf(manifest.exports)) {
    const targets = targetsUnder(value, conditions);
    const isBlocked = targets.length === 0 && targetsUnder([value, "fallback"], conditions).length === 0;
    const sources = isBlocked ? [] : targets.map((target) => own.targets.get(target)).find(Boolean);
    if (sources) entries.set(name + subpath.slice(1), sources);
  }
  // Of two patterns that start alike, `exports` takes the longer and `paths` the first.
  return new Map([...entries].sort(([a], [b]) => b.length - a.length));
}

/** Without `exports` any file can be imported, the built ones included. */
function addDeepImports(found: WorkspacePackage, tracer: SourceTracer, name: string): void {
  const { directory, entries } = found;
  if (!entries.has(name)) {
    const source = ["index.js", "dist/index.js"]
      .map((entry) => tracer.traceFile(directory, joinPaths(directory, entry)))
      .find(Boolean);
    // An entry that cannot be traced may be a bundle of anything, so the usual place is no proof.
    if (source && found.untraced.length === 0) entries.set(name, [source]);
  }
  entries.set(`${name}/*`, spellings(joinPaths(directory, "*")));
  for (const folder of new Set([...found.built.keys()].map(parentOf))) {
    const stem = folder === directory ? undefined : tracer.tracePattern(directory, `${folder}/*`);
    if (stem) entries.set(`${name}/${folder.slice(directory === "" ? 0 : directory.length + 1)}/*`, spellings(stem));
  }
}

/** ES module resolution adds no extension by itself. */
function spellings(stem: string): string[] {
  return /\.[cm]?tsx?$/.test(stem) ? [stem] : [stem, `${stem}.js`, `${stem}/index.js`];
}

/** Each subpath, as in `exports`, with its targets under every condition. */
export function declaredEntries(manifest: Record<string, unknown>): [string, string[]][] {
  const { exports } = manifest;
  if (exports === undefined)
    return [[".", stringsIn([manifest.source, manifest.types, manifest.typings, manifest.module, manifest.main])]];
  return subpathsOf(exports).map(([subpath, value]) => [subpath, leavesOf(value)]);
}

/** Every string in a manifest's field, under any conditions. */
export function leavesOf(value: unknown): string[] {
  return typeof value === "object" && value ? Object.values(value).flatMap(leavesOf) : stringsIn(value);
}

/** Decides which workspace packages a folder reaches by name. */
export class PackageLinks {
  readonly #observed: ObservedFiles;
  readonly #packages: readonly WorkspacePackage[];
  /** For each package that may be a member of a workspace, the folder of that workspace. */
  readonly #workspaces = new Map<WorkspacePackage, string>();
  readonly #installedAtRoot = new Map<string, string | undefined>();

  constructor(observed: ObservedFiles, packages: readonly WorkspacePackage[]) {
    this.#observed = observed;
    this.#packages = packages.filter(({ name }) => name !== undefined);
    const byDirectory = new Map(packages.map((each) => [each.directory, each]));
    const isWorkspace = (directory: string): boolean =>
      byDirectory.get(directory)?.manifest.workspaces !== undefined ||
      WORKSPACE_FILES.some((file) => observed.isFile(joinPaths(directory, file)));
    for (const each of this.#packages) {
      // One inside another package is most likely a fixture or a template, and a repository may have a thousand.
      const outer = [...ancestorsOf(each.directory)].find((folder) => folder === "" || byDirectory.has(folder));
      if (outer !== undefined && isWorkspace(outer)) this.#workspaces.set(each, outer);
    }
  }

  visibleFrom(directory: string, own: WorkspacePackage | undefined): WorkspacePackage[] {
    return this.#packages.filter((candidate) => {
      const name = candidate.name ?? "";
      const wanted = own?.dependencies.get(name);
      // Only a declared dependency can be installed nearer than the root, which keeps a large monorepo linear.
      if (!this.#installedAtRoot.has(name)) this.#installedAtRoot.set(name, this.#installed("", name));
      const installed = wanted === undefined ? this.#installedAtRoot.get(name) : this.#installed(directory, name);
      if (installed !== undefined)
        return installed === candidate.directory || /^(workspace|link|file):/.test(String(wanted));
      if (candidate === own) return candidate.manifest.exports !== undefined;
      const workspace = this.#workspaces.get(candidate);
      const isFellow = workspace !== undefined && isWithin(directory, workspace);
      return wanted !== undefined || (isFellow && !isWithin(directory, candidate.directory));
    });
  }

  #installed(directory: string, name: string): string | undefined {
    return packageLocations(this.#observed.snapshot.root, directory, name)
      .map((location) => this.#observed.realPath(location))
      .find((real) => real !== undefined);
  }
}
