import { isRecord } from "../../../workspace/jsonc.js";
import { joinPaths } from "../../../workspace/paths.js";
import type { ProjectLayout, ProjectSpec } from "./layout.js";
import { packageLocations } from "./observed-files.js";
import { stringsIn } from "./tsconfig.js";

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
    ...(hasOldDefaults(layout, project) && oldDefaults(written)),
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
  options.declaration ??= options.composite;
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

/** TypeScript 6 changed them. A project that does not say which version it has most likely has an older one. */
function hasOldDefaults({ observed, packages }: ProjectLayout, { directory }: ProjectSpec): boolean {
  const manifest = packageLocations(observed.snapshot.root, directory, "typescript/package.json").find((file) =>
    observed.isFile(file),
  );
  const asked = packages
    .map(({ dependencies }) => dependencies.get("typescript"))
    .find((version) => /\d/.test(String(version)));
  const version = manifest === undefined ? asked : observed.json(manifest)?.version;
  return Number(/\d+/.exec(String(version))?.[0] ?? 5) < 6;
}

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
  if (isNode10) options.resolvePackageJsonExports = false;
  if (isNode10 || read("moduleResolution") === "classic") options.moduleResolution = "bundler";
}

/** The aliases that the project's config declares, with `baseUrl` as one more. */
export function declaredAliases({ config }: ProjectSpec): Record<string, string[]> {
  const { paths, baseUrl } = config?.options ?? {};
  const aliases = Object.fromEntries(
    Object.entries(isRecord(paths) ? paths : {}).map(([key, targets]) => [key, stringsIn(targets)]),
  );
  if (typeof baseUrl === "string") aliases["*"] = [...(aliases["*"] ?? []), joinPaths(baseUrl, "*")];
  return aliases;
}

function pathsOf(layout: ProjectLayout, project: ProjectSpec): Record<string, string[]> {
  const own = layout.packageOf(joinPaths(project.directory, "package.json"));
  const paths = new Map(layout.links.visibleFrom(project.directory, own).flatMap(({ entries }) => [...entries]));
  for (const [key, targets] of Object.entries(declaredAliases(project))) {
    paths.set(key, [
      ...targets.flatMap((target) => [...sourceBehind(layout, target), target]),
      ...(paths.get(key) ?? []),
    ]);
  }
  const relative = (target: string): string => (target.startsWith("../") ? target : `./${target}`);
  return Object.fromEntries([...paths].map(([key, targets]) => [key, targets.map(relative)]));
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
