import { isBuiltin } from "node:module";
import { isRecord } from "../../../workspace/jsonc.js";
import { ancestorsOf, baseName, isWithin, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { DraftContext } from "../../api/language.js";
import type { NewPackage } from "../../api/package-system.js";
import { JsonFile } from "../../shared/manifests/json.js";
import { isMember, pathFrom } from "../../shared/manifests/members.js";
import { indentUnitOf } from "../../shared/text/indentation.js";
import { isRelative, relativePath } from "../../shared/text/relative-paths.js";
import { MODULE_ENDING } from "../modules/specifiers.js";
import type { ProjectSpec } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import type { TsConfig } from "../projects/tsconfig.js";
import type { WorkspacePackage } from "../projects/workspace-packages.js";
import { installRootOf, memberListsFor } from "./workspaces.js";

export interface Extraction extends NewPackage {
  origin: WorkspacePackage;
  /** The project that compiles the code so far. */
  project: ProjectSpec | undefined;
  placeOf(file: string): string;
  /** The files that others import, at their new places. */
  entries: string[];
  /** The names of the packages that it imports. */
  imported: string[];
  /** The files that import it. */
  importers: string[];
}

const DEPENDENCY_FIELDS = ["dependencies", "peerDependencies", "optionalDependencies", "devDependencies"];
/** Options that name places in the old project. */
const PLACE_OPTIONS = /^(baseUrl|paths|rootDirs?|outDir|outFile|declarationDir|tsBuildInfoFile|typeRoots)$/;

/** Writes the package.json and tsconfig of a new package, and makes it known to its workspace and its users. */
export function declarePackage(context: DraftContext, extraction: Extraction): void {
  const { snapshot, draft } = context;
  const { name, folder, origin, project, importers } = extraction;
  const layout = layoutOf(context);
  const files = new Map<string, JsonFile>();
  const open = (path: string): JsonFile => {
    const file = files.get(path) ?? new JsonFile(path, snapshot.document(path));
    files.set(path, file);
    return file;
  };
  const model = snapshot.document(joinPaths(origin.directory, "package.json"));
  const create = (file: string, value: object): void =>
    draft.changes.createFile(
      joinPaths(folder, file),
      `${JSON.stringify(value, null, indentUnitOf(model.text) ?? 2)}\n`,
      model.lineEnd,
    );

  const config = project?.isInferred ? undefined : project?.config;
  const isBuilt = config !== undefined && config.options.noEmit !== true;
  create("package.json", manifestFor(context, extraction, isBuilt));
  if (config) create("tsconfig.json", tsconfigFor(context, extraction, config, isBuilt));

  const usesProtocol =
    snapshot.isFile(joinPaths(installRootOf(snapshot, origin.directory), "pnpm-workspace.yaml")) ||
    layout.packages.some(({ dependencies }) =>
      [...dependencies.values()].some((each) => String(each).startsWith("workspace:")),
    );
  for (const user of new Set(importers.flatMap((file) => layout.packageOf(file) ?? [])))
    open(joinPaths(user.directory, "package.json")).set(["dependencies", name], usesProtocol ? "workspace:*" : "*");

  const owners = importers.flatMap((file) => layout.ownerOf(file) ?? []).filter(({ isInferred }) => !isInferred);
  const solutions = layout.configs.filter(
    ({ references, files }) => references.includes(config?.path ?? "") && files?.length === 0,
  );
  for (const { path } of isBuilt ? new Set([...owners.flatMap((each) => each.config ?? []), ...solutions]) : []) {
    open(path).push(["references"], { path: relativePath(parentOf(path), folder) });
    if (isIncludedBy(path, open(path), folder)) {
      if (!open(path).node("exclude")) open(path).set(["exclude"], ["node_modules", ...outputOf(layout.configs, path)]);
      open(path).push(["exclude"], pathFrom(parentOf(path), folder));
    }
  }

  const lists = memberListsFor(snapshot, origin.directory);
  if (lists.length === 0)
    open(joinPaths(origin.directory, "package.json")).set(["workspaces"], [pathFrom(origin.directory, folder)]);
  for (const { manifest, patterns, append } of lists) {
    const [home, written] = [parentOf(manifest), patterns.map(({ value }) => value)];
    if (isMember(written, home, folder)) continue;
    const json = files.get(manifest);
    if (json)
      json.push(
        json.node("workspaces", "packages") ? ["workspaces", "packages"] : ["workspaces"],
        pathFrom(home, folder),
      );
    else
      for (const { text, ...span } of append([pathFrom(home, folder)]))
        draft.changes.replace({ path: manifest, ...span }, text);
  }
  for (const file of files.values()) file.save(draft.changes);
}

/** A config that names no files takes all that lie below it. */
function isIncludedBy(path: string, config: JsonFile, folder: string): boolean {
  return isWithin(folder, parentOf(path)) && !config.node("files") && !config.node("include");
}

function outputOf(configs: readonly TsConfig[], path: string): string[] {
  const outDir = configs.find((each) => each.path === path)?.options.outDir;
  return typeof outDir === "string" ? [pathFrom(parentOf(path), outDir)] : [];
}

function manifestFor(
  context: DraftContext,
  { name, folder, origin, entries, imported }: Extraction,
  isBuilt: boolean,
): object {
  const { version = "0.0.0", private: isPrivate, license, type } = origin.manifest;
  const exported = entries.map((file) => {
    const inSources = rebase(file, joinPaths(folder, "src"), "");
    const stem = inSources.replace(MODULE_ENDING, "");
    const format = /\.([cm])[jt]s$/.exec(file)?.[1] ?? "";
    const built = { types: `./dist/${stem}.d.${format}ts`, default: `./dist/${stem}.${format}js` };
    const subpath = baseName(stem) === "index" ? parentOf(stem) : stem;
    return [
      subpath === "" ? "." : `./${subpath}`,
      isBuilt && stem !== inSources ? built : `./src/${inSources}`,
    ] as const;
  });
  const main = exported.find(([subpath]) => subpath === ".")?.[1];
  const declared = DEPENDENCY_FIELDS.flatMap((field) => {
    const own = Object.entries(isRecord(origin.manifest[field]) ? origin.manifest[field] : {});
    const kept = own.filter(([each]) => imported.some((used) => [used, typingsOf(used)].includes(each)));
    const moved = kept.map(([each, spec]) => [
      each,
      String(spec).replace(/(?<=^(file|link|portal):).*/, (path) =>
        relativePath(folder, joinPaths(origin.directory, path)),
      ),
    ]);
    return moved.length === 0 ? [] : [[field, Object.fromEntries(moved)]];
  });
  if (isBuilt && !isIgnoredAbove(context.snapshot, folder))
    context.draft.warn("output_not_ignored", `${name} builds into ${folder}/dist. See that git ignores it.`);
  return {
    name,
    version,
    private: isPrivate,
    license,
    type,
    ...(typeof main === "object" ? { main: main.default, types: main.types } : { main }),
    exports: Object.fromEntries(exported),
    ...(isBuilt && { scripts: { build: "tsc -b" } }),
    ...Object.fromEntries(declared),
  };
}

function isIgnoredAbove(snapshot: Snapshot, folder: string): boolean {
  return [...ancestorsOf(folder)].some((each) =>
    /\bdist\b/.test(snapshot.tryDocument(joinPaths(each, ".gitignore"))?.text ?? ""),
  );
}

function typingsOf(name: string): string {
  return `@types/${isBuiltin(name) ? "node" : name.replace(/^@(.+)\//, "$1__")}`;
}

/** The old project's settings, so that the code compiles as it did. */
function tsconfigFor(
  context: DraftContext,
  { folder, imported }: Extraction,
  config: TsConfig,
  isBuilt: boolean,
): object {
  const written = new JsonFile(config.path, context.snapshot.document(config.path));
  const follow = (path: unknown): unknown =>
    Array.isArray(path)
      ? path.map(follow)
      : typeof path === "string" && isRelative(path)
        ? relativePath(folder, joinPaths(parentOf(config.path), path))
        : path;
  const options = Object.entries(written.table("compilerOptions")).filter(([key]) => !PLACE_OPTIONS.test(key));
  const needed = layoutOf(context).packages.filter(({ name }) => imported.includes(name ?? ""));
  const references = config.references
    .filter((path) => needed.some(({ directory }) => isWithin(path, directory)))
    .map((path) => ({ path: relativePath(folder, baseName(path) === "tsconfig.json" ? parentOf(path) : path) }));
  const output = { composite: true, declaration: true, rootDir: "src", outDir: "dist" };
  return {
    extends: follow(written.get("extends")),
    compilerOptions: { ...Object.fromEntries(options), ...(isBuilt && output) },
    include: ["src", ...(config.options.resolveJsonModule ? ["src/**/*.json"] : [])],
    ...(references.length > 0 && { references }),
  };
}
