import { isRecord } from "../../../workspace/jsonc.js";
import { joinPaths } from "../../../workspace/paths.js";
import { bestKey } from "./conditions.js";
import type { ProjectLayout, ProjectSpec } from "./layout.js";
import { moduleSuffixesOf } from "./module-suffixes.js";
import { packageLocations } from "./observed-files.js";
import { stringsIn } from "./tsconfig.js";
import { entriesUnder } from "./workspace-packages.js";

type Options = Record<string, unknown>;

/** Gone from TypeScript 7, or only about output, which is never written. */
const DROPPED = [
  "allowSyntheticDefaultImports",
  "alwaysStrict",
  "baseUrl",
  "composite",
  "downlevelIteration",
  "emitDeclarationOnly",
  "esModuleInterop",
  "incremental",
  "noCheck",
  "outFile",
  "plugins",
  "tsBuildInfoFile",
];

/** The target of a subpath that a package blocks, since `paths` takes no empty list. */
const NOWHERE = "./node_modules/.blocked";

const INFERRED: Options = {
  module: "preserve",
  moduleResolution: "bundler",
  target: "esnext",
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
};

/**
 * A project's options as tsconfig JSON that TypeScript 7 reads the way the project's own compiler does, with
 * JavaScript checked and workspace packages led to their sources. Paths are relative to the root.
 */
export function compilerOptionsOf(layout: ProjectLayout, project: ProjectSpec): Options {
  const written = project.config?.options ?? {};
  const options: Options = {
    jsx: "preserve",
    ...((isOlderThan(layout, project, 6) ?? true) && oldDefaults(written)),
    ...written,
  };
  if (project.isInferred) {
    const isEsm = layout.packageOf(joinPaths(project.directory, "index.js"))?.manifest.type === "module";
    Object.assign(
      options,
      INFERRED,
      { types: ["*", ...stringsIn(written.types)] },
      isEsm && { moduleDetection: "force" },
    );
    for (const name of ["lib", "rootDir", "declaration", "composite", "isolatedDeclarations"]) delete options[name];
  }
  // The oldest target that is left refuses what ES5 does, such as an `await` at the top level.
  if (written.target === undefined && targetsEs5(layout, project))
    Object.assign(options, { target: "es2015", lib: written.lib ?? ["esnext", "dom"] });
  options.declaration ??= options.composite;
  if (!project.isInferred && ignoresExports(layout, project)) options.resolvePackageJsonExports = false;
  if (moduleSuffixesOf(project).length > 0) options.moduleSuffixes = moduleSuffixesOf(project);
  replaceRemovedModes(options);
  for (const name of DROPPED) delete options[name];
  return {
    ...options,
    paths: pathsOf(layout, project),
    allowJs: true,
    checkJs: true,
    skipLibCheck: false,
    noEmit: true,
  };
}

/** Until TypeScript 6, a project that names no `rootDir` could import a file from anywhere. */
export function infersRootDir(layout: ProjectLayout, project: ProjectSpec): boolean {
  const { rootDir, composite } = project.config?.options ?? {};
  return rootDir === undefined && !composite && (isOlderThan(layout, project, 6) ?? true);
}

/** Until TypeScript 6 that was the default, except with Node's own kinds of module. */
export function targetsEs5(layout: ProjectLayout, project: ProjectSpec): boolean {
  const { target, module } = project.config?.options ?? {};
  if (project.isInferred || !isOlderThan(layout, project, 6)) return false;
  return target === undefined ? !/^node/i.test(String(module)) : /^es[35]$/i.test(String(target));
}

/** From TypeScript 5.5 on, a function that returns a test of its parameter is a type guard without saying so. */
export function infersTypeGuards(layout: ProjectLayout, project: ProjectSpec): boolean {
  return !isOlderThan(layout, project, 5, 5);
}

/** Of the project's own TypeScript. Undefined if it names no version. */
function isOlderThan(
  { observed, packages }: ProjectLayout,
  { directory }: ProjectSpec,
  major: number,
  minor = 0,
): boolean | undefined {
  const manifest = packageLocations(observed.snapshot.root, directory, "typescript/package.json").find((file) =>
    observed.isFile(file),
  );
  const asked = packages
    .map(({ dependencies }) => dependencies.get("typescript"))
    .find((version) => /\d/.test(String(version)));
  const version = manifest === undefined ? asked : observed.json(manifest)?.version;
  const found = /(\d+)(?:\.(\d+))?/.exec(String(version));
  return found ? (Number(found[1]) - major || Number(found[2] ?? 0) - minor) < 0 : undefined;
}

/** Until TypeScript 6, `module: commonjs` implied the resolution of Node 10, which knows no `exports`. */
function ignoresExports(layout: ProjectLayout, project: ProjectSpec): boolean {
  const { module, moduleResolution, resolvePackageJsonExports } = project.config?.options ?? {};
  if (resolvePackageJsonExports === false || /^node(10)?$/i.test(String(moduleResolution))) return true;
  return !moduleResolution && /^commonjs$/i.test(String(module)) && isOlderThan(layout, project, 6) === true;
}

export type ImportMode = "import" | "require";

/** How an `import` declaration in a file is resolved. */
export function importModeOf(layout: ProjectLayout, project: ProjectSpec, file: string): ImportMode {
  if (/\.[cm][jt]s$/.test(file)) return file.at(-3) === "c" ? "require" : "import";
  if (project.isInferred) return "import";
  const isCommonJs = resolvesAsNode(project)
    ? layout.packageOf(file)?.manifest.type !== "module"
    : /^commonjs$/i.test(String(project.config?.options.module));
  return isCommonJs ? "require" : "import";
}

/** The conditions of `exports` that hold in a project, by default for its usual file. Undefined where it knows none. */
export function conditionsOf(
  layout: ProjectLayout,
  project: ProjectSpec,
  mode = importModeOf(layout, project, joinPaths(project.directory, "index.ts")),
): string[] | undefined {
  if (!project.isInferred && ignoresExports(layout, project)) return undefined;
  const custom = stringsIn(project.config?.options.customConditions);
  return [mode, "types", ...(resolvesAsNode(project) ? ["node"] : []), ...custom];
}

function resolvesAsNode({ config }: ProjectSpec): boolean {
  return /^node(1[6-9]|[2-9]\d|next)$/i.test(String(config?.options.moduleResolution ?? config?.options.module));
}

/** TypeScript 6 changed them. A project that does not say which version it has most likely has an older one. */
function oldDefaults(written: Options): Options {
  const fields = written.target === undefined ? { useDefineForClassFields: false } : {};
  return { strict: false, types: ["*"], noUncheckedSideEffectImports: false, ...fields };
}

function replaceRemovedModes(options: Options): void {
  const read = (name: string): string => String(options[name] ?? "").toLowerCase();
  if (/^es[35]$/.test(read("target"))) options.target = "es2015";
  if (/^(|none|amd|umd|system)$/.test(read("module"))) {
    options.module =
      /^node(\d\d|next)$/.test(read("moduleResolution")) && read("moduleResolution") !== "node10"
        ? options.moduleResolution
        : "preserve";
  }
  const isNode10 =
    /^node(10)?$/.test(read("moduleResolution")) || (read("moduleResolution") === "" && read("module") === "commonjs");
  if (isNode10 || read("moduleResolution") === "classic") options.moduleResolution = "bundler";
}

/** The aliases of the project's config, and those of its tools for what the config leaves open. */
export function declaredAliases(project: ProjectSpec): Record<string, string[]> {
  const aliases = writtenAliases(project);
  const own = Object.keys(aliases).filter((key) => key !== "*");
  // A generated config repeats the aliases of a tool, and is out of date once a plan edits those.
  const isGenerated = project.config?.sources.some((source) => /(^|\/)\.[^./]/.test(source));
  for (const [key, targets] of Object.entries(project.toolAliases)) {
    if (isGenerated || bestKey(own, key) === undefined)
      aliases[key] = [...new Set([...(aliases[key] ?? []), ...targets])];
  }
  return aliases;
}

/** The aliases that the project's config declares, with `baseUrl` as one more. */
export function writtenAliases({ config }: ProjectSpec): Record<string, string[]> {
  const { paths, baseUrl } = config?.options ?? {};
  const aliases = Object.fromEntries(
    Object.entries(isRecord(paths) ? paths : {}).map(([key, targets]) => [key, stringsIn(targets)]),
  );
  if (typeof baseUrl === "string") aliases["*"] = [...(aliases["*"] ?? []), joinPaths(baseUrl, "*")];
  return aliases;
}

function pathsOf(layout: ProjectLayout, project: ProjectSpec): Record<string, string[]> {
  const own = layout.packageOf(joinPaths(project.directory, "package.json"));
  const conditions = conditionsOf(layout, project);
  const visible = layout.links.visibleFrom(project.directory, own);
  const paths = new Map(visible.flatMap((each) => [...entriesUnder(each, conditions)]));
  for (const [key, targets] of Object.entries(declaredAliases(project))) {
    paths.set(key, [
      ...targets.flatMap((target) => [...sourceBehind(layout, target), target]),
      ...(paths.get(key) ?? []),
    ]);
  }
  const relative = (target: string): string => (target.startsWith("../") ? target : `./${target}`);
  return Object.fromEntries(
    [...paths].map(([key, targets]) => [key, targets.length > 0 ? targets.map(relative) : [NOWHERE]]),
  );
}

/** An alias may point at another package's build output. */
function sourceBehind(layout: ProjectLayout, target: string): string[] {
  if (!layout.outputDirectories.some((output) => `${target}/`.startsWith(`${output}/`))) return [];
  const directory = layout.packageOf(target)?.directory ?? "";
  const { tracer } = layout;
  return stringsIn(
    target.includes("*")
      ? tracer.tracePattern(directory, target)
      : (tracer.traceFile(directory, target) ?? tracer.traceFile(directory, `${target}/index`)),
  );
}
