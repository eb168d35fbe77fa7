import { isTestPath } from "../../../model/test-conventions.js";
import { withinAny } from "../../../workspace/mentions.js";
import { ancestorsOf, baseName, isProtected, isWithin, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { withPrefix } from "../../../workspace/sorted.js";
import { compareText } from "../../../workspace/wording.js";
import { isComponentFile } from "../components/virtual-files.js";
import { isDeclarationFile, isJavaScript, isSourceFile, PROJECT_CONFIG } from "../syntax/file-types.js";
import { frameworkAliases } from "./generated-configs.js";
import { isBuiltInPlace } from "./ignored-files.js";
import { includedFiles } from "./included-files.js";
import { ObservedFiles } from "./observed-files.js";
import { SourceTracer } from "./source-tracing.js";
import { aliasesFor, readToolAliases, type ToolAlias } from "./tool-aliases.js";
import { readTsConfig, stringsIn, type TsConfig } from "./tsconfig.js";
import { PackageLinks, readPackage, type WorkspacePackage } from "./workspace-packages.js";

/** Yarn writes these, and projects commit them. */
const YARN_FILE = /(^|\/)(\.pnp\.[\w.]+$|\.yarn\/)/;

/** The files that one compiler program is made of. */
export interface ProjectSpec {
  /** Stable between snapshots. */
  key: string;
  directory: string;
  /** For an inferred project, the nearest config, which lends it path aliases and the like. */
  config: TsConfig | undefined;
  /** It holds the files that no config includes. */
  isInferred: boolean;
  roots: string[];
  /** What bundlers, test runners and frameworks add to the config's `paths`. */
  toolAliases: Record<string, string[]>;
}

/** Which projects and packages a workspace has, and which project speaks for each file. No compiler is involved. */
export class ProjectLayout {
  readonly observed: ObservedFiles;
  readonly configs: TsConfig[];
  readonly packages: WorkspacePackage[];
  readonly links: PackageLinks;
  readonly aliases: ToolAlias[];
  readonly tracer: SourceTracer;
  /** Folders of build output, whether they exist or not. Sorted. */
  readonly outputDirectories: string[];
  /** Files outside those folders that count as build output too. */
  readonly minified: string[];
  /** Every TS file, JS file and component that is not build output, and the ignored ones that a config includes. Sorted. */
  readonly sources: string[];
  readonly projects: ProjectSpec[] = [];
  readonly #files: readonly string[];
  readonly #owners = new Map<string, ProjectSpec>();
  readonly #packageAt: Map<string, WorkspacePackage>;

  constructor(snapshot: Snapshot) {
    this.observed = new ObservedFiles(snapshot);
    this.#files = snapshot.files();
    const code = this.#files.filter((file) => (isSourceFile(file) || isComponentFile(file)) && !YARN_FILE.test(file));
    const manifests = this.#files.filter((file) => baseName(file) === "package.json");
    this.configs = this.#readConfigs();

    const declared = [
      ...manifests.map((file) => joinPaths(parentOf(file), "dist")),
      ...this.configs.flatMap((config) => outputsOf(config, code)),
    ];
    const isDeclaredOutput = withinAny(declared.filter((directory) => mayBeOutput(directory, code)));
    this.tracer = new SourceTracer(
      this.observed,
      this.configs,
      code.filter((file) => !isDeclaredOutput(file)),
    );
    this.packages = manifests
      .filter((file) => !isDeclaredOutput(file))
      .map((file) => readPackage(this.observed, this.tracer, file));
    this.#packageAt = new Map(this.packages.map((each) => [each.directory, each]));
    this.links = new PackageLinks(this.observed, this.packages);
    const aliases = readToolAliases(this.observed, this.packages);
    this.aliases = [...aliases, ...frameworkAliases(this.observed, this.packages, aliases)];

    const outputs = new Set([...declared, ...this.packages.flatMap(builtFolders)]);
    this.outputDirectories = [...outputs].filter((directory) => mayBeOutput(directory, code)).sort();
    const isInOutput = withinAny(this.outputDirectories);
    this.minified = this.observed.minified(
      code.filter((file) => !isInOutput(file)),
      this.packages.flatMap(({ name }) => name ?? []),
    );
    const isOutput = withinAny([...this.outputDirectories, ...this.minified]);
    const ignored = (this.configs.length > 0 ? this.observed.ignoredSources() : []).filter(
      (file) => !isBuiltInPlace(file, (each) => this.observed.isFile(each)),
    );
    // A config that only lends its options includes nothing.
    const included = this.configs
      .filter((config) => isMain(config) || (config.include ?? config.files))
      .flatMap((config) => includedFiles(config, ignored));
    this.sources = (included.length > 0 ? [...new Set([...code, ...included])].sort() : code).filter(
      (file) => !isOutput(file),
    );
    this.#assignConfigured();
    this.#assignInferred();
  }

  /** Whether this layout is also that of another snapshot. */
  holdsFor(snapshot: Snapshot): boolean {
    const files = snapshot.files();
    const sameFiles =
      files === this.#files ||
      (files.length === this.#files.length && files.every((file, at) => file === this.#files[at]));
    return sameFiles && this.observed.holdFor(snapshot);
  }

  /** Undefined for what is no source: build output, and ignored files that are generated or in no project. */
  ownerOf(file: string): ProjectSpec | undefined {
    return this.#owners.get(file);
  }

  /** The nearest package.json above a file. */
  packageOf(file: string): WorkspacePackage | undefined {
    for (const directory of ancestorsOf(file)) {
      const found = this.#packageAt.get(directory);
      if (found) return found;
    }
    return undefined;
  }

  #readConfigs(): TsConfig[] {
    const configs = new Map<string, TsConfig>();
    const pending = new Set(this.#files.filter((file) => PROJECT_CONFIG.test(baseName(file))));
    for (const file of pending) {
      const config = readTsConfig(this.observed, file);
      if (config) configs.set(file, config);
      for (const reference of config?.references ?? []) if (!reference.startsWith("../")) pending.add(reference);
    }
    return [...configs.values()];
  }

  /** As in an editor, a tsconfig.json or a project that one references comes first, and the nearest of those. */
  #assignConfigured(): void {
    const referenced = new Set(this.configs.flatMap(({ references }) => references));
    const extended = new Set(this.configs.flatMap(({ path, sources }) => sources.filter((source) => source !== path)));
    const isPrimary = (config: TsConfig): boolean => isMain(config) || referenced.has(config.path);
    const projects = this.configs
      .filter((config) => isPrimary(config) || !extended.has(config.path) || (config.include ?? config.files))
      .sort((a, b) => Number(isMain(b)) - Number(isMain(a)) || compareText(b.path, a.path))
      .map((config) => ({
        key: config.path,
        directory: parentOf(config.path),
        config,
        isInferred: false,
        roots: this.#rootsOf(config),
        toolAliases: aliasesFor(this.aliases, parentOf(config.path)),
      }));

    // The compiler takes a file from the referenced project, even if the config that references it includes it too.
    const delegates = new Set(
      this.configs
        .filter(isMain)
        .flatMap(({ path, references }) => references.filter((each) => parentOf(each) === parentOf(path))),
    );
    const bestClaim = new Map<string, number>();
    for (const project of projects) {
      for (const file of project.roots) {
        const nearness = isWithin(file, project.directory) ? project.directory.length + 1 : 0;
        const claim = nearness + (isPrimary(project.config) ? 1e6 : 0) + (delegates.has(project.key) ? 0.5 : 0);
        if (claim <= (bestClaim.get(file) ?? -1) || withPrefix(this.sources, file)[0] !== file) continue;
        bestClaim.set(file, claim);
        this.#owners.set(file, project);
      }
    }
    for (const project of projects) this.#adoptNeighbours(project);
    const owning = new Set(this.#owners.values());
    this.projects.push(...projects.filter((project) => owning.has(project)));
  }

  /** A config that lists only its entries also compiles what they import, which mostly lies in their folders. */
  #adoptNeighbours(project: ProjectSpec & { config: TsConfig }): void {
    const { files = [], include, options } = project.config;
    if (include || options.composite === true) return;
    const folders = files.filter((file) => !isDeclarationFile(file)).map(parentOf);
    for (const folder of new Set(folders.filter((each) => each !== project.directory)))
      for (const file of withPrefix(this.sources, `${folder}/`)) {
        if (this.#owners.has(file) || isDeclarationFile(file) || isJavaScript(file) || isTestPath(file)) continue;
        this.#owners.set(file, project);
        project.roots.push(file);
      }
  }

  /** Generated typings are often ignored by git and still named by the config. */
  #rootsOf(config: TsConfig): string[] {
    const named = [...(config.files ?? []), ...(config.include ?? [])].filter(
      (file) => isDeclarationFile(file) && !file.includes("*"),
    );
    return [
      ...new Set([...includedFiles(config, this.sources), ...named.filter((file) => this.observed.isFile(file))]),
    ];
  }

  #assignInferred(): void {
    const lenders = new Map(this.projects.toReversed().map((project) => [project.directory, project]));
    const inferred = new Map<string, ProjectSpec>();
    const scopes = new Set([...lenders.keys(), ...this.#packageAt.keys(), ...this.aliases.map(({ scope }) => scope)]);
    for (const file of this.sources.filter((source) => !this.#owners.has(source))) {
      const directory = [...ancestorsOf(file)].find((each) => scopes.has(each)) ?? "";
      let project = inferred.get(directory);
      if (!project) {
        const lender = [...ancestorsOf(file)].map((each) => lenders.get(each)).find(Boolean);
        const roots = lender?.roots.filter(isDeclarationFile) ?? [];
        const toolAliases = aliasesFor(this.aliases, directory);
        project = {
          key: `inferred:${directory}`,
          directory,
          config: lender?.config,
          isInferred: true,
          roots,
          toolAliases,
        };
        inferred.set(directory, project);
      }
      project.roots.push(file);
      this.#owners.set(file, project);
    }
    this.projects.push(...inferred.values());
  }
}

function isMain({ path }: TsConfig): boolean {
  return /^[tj]sconfig\.json$/.test(baseName(path));
}

function outputsOf(config: TsConfig, code: readonly string[]): string[] {
  const { path, options, include } = config;
  // Typings may be emitted beside the JavaScript that they are made from.
  const holdsInputs = (directory: string): boolean =>
    options.emitDeclarationOnly === true &&
    include !== undefined &&
    includedFiles({ ...config, exclude: config.exclude ?? [] }, code).some(
      (file) => isJavaScript(file) && isWithin(file, directory),
    );
  return stringsIn([options.outDir, options.declarationDir]).filter(
    (directory) => !isWithin(path, directory) && !holdsInputs(directory),
  );
}

/** The top folders of a package's built entries, where their sources were found elsewhere. */
function builtFolders({ directory, built }: WorkspacePackage): string[] {
  return [...built].flatMap(([file, source]) => {
    const folder = [...ancestorsOf(file)].find((each) => each !== directory && parentOf(each) === directory);
    return folder !== undefined && source !== undefined && !isWithin(source, folder) ? [folder] : [];
  });
}

/** A compiler writes no TypeScript but declarations, so a folder that holds some is source, whatever it is called. */
function mayBeOutput(directory: string, code: readonly string[]): boolean {
  if (directory === "" || directory.startsWith("..") || isProtected(directory)) return false;
  return withPrefix(code, `${directory}/`).every(
    (file) => isJavaScript(file) || isDeclarationFile(file) || isComponentFile(file),
  );
}
