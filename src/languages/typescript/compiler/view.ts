import type { Node, SourceFile } from "typescript/ast";
import type {
  CompilerOptions,
  Snapshot as CompilerSnapshot,
  CreateSnapshotProgramParams,
  SyntheticProjectId,
} from "typescript/sync";
import { MortiseError } from "../../../workspace/errors.js";
import { isWithin, rebase } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { ProjectLayout, ProjectSpec } from "../projects/layout.js";
import type { Compiler } from "./compiler.js";
import { LoadedProject } from "./loaded-project.js";
import { ModuleGraph } from "./module-graph.js";
import { PackageAliases } from "./package-aliases.js";

/** A compiler snapshot, and the program that it holds for each project. */
export interface CompilerState {
  head: CompilerSnapshot;
  programs: Map<string, { id: SyntheticProjectId; signature: string }>;
}

/** A source file in the project that speaks for it. */
export interface OpenFile {
  path: string;
  sourceFile: SourceFile;
  project: LoadedProject;
}

/** One Snapshot as the compiler sees it. A project is loaded when one of its files is first asked for. */
export class CompilerView {
  readonly compiler: Compiler;
  readonly snapshot: Snapshot;
  readonly layout: ProjectLayout;
  readonly graph: ModuleGraph = new ModuleGraph(this);
  readonly #state: CompilerState;
  readonly #loaded = new Map<ProjectSpec, LoadedProject>();
  #aliases: PackageAliases | undefined;

  constructor(compiler: Compiler, snapshot: Snapshot, layout: ProjectLayout, state: CompilerState) {
    this.compiler = compiler;
    this.snapshot = snapshot;
    this.layout = layout;
    this.#state = state;
  }

  get head(): CompilerSnapshot {
    return this.#state.head;
  }

  open(path: string): OpenFile {
    const project = this.projectOf(path);
    return { path, sourceFile: project.sourceFile(path), project };
  }

  /** Like `open` for each, with their projects loaded together. */
  openAll(paths: readonly string[]): OpenFile[] {
    this.load(paths.map((path) => this.#ownerOf(path)));
    return paths.map((path) => this.open(path));
  }

  projectOf(path: string): LoadedProject {
    const spec = this.#ownerOf(path);
    return this.#loaded.get(spec) ?? (this.load([spec])[0] as LoadedProject);
  }

  /** Loads the projects together, which lets the compiler share the work. */
  load(specs: readonly ProjectSpec[]): LoadedProject[] {
    const missing = [...new Set(specs)].filter((spec) => !this.#loaded.has(spec));
    if (missing.length > 0) this.#bringUpToDate(missing);
    return specs.flatMap((spec) => this.#loaded.get(spec) ?? []);
  }

  /** The workspace path of a compiler file name, through any symlink. Undefined outside the root. */
  pathOf(fileName: string): string | undefined {
    const path = this.compiler.names.relative(fileName);
    if (path === undefined || this.layout.ownerOf(path)) return path;
    for (const [link, target] of this.snapshot.disk.listing.links)
      if (isWithin(path, link)) return rebase(path, link, target);
    return path;
  }

  /** Like `pathOf`, but only for a source: undefined for dependencies, build output and ignored files. */
  sourcePathOf(fileName: string): string | undefined {
    const path = this.pathOf(fileName);
    return path !== undefined && this.layout.ownerOf(path) ? path : undefined;
  }

  /** Without leading comments. Undefined where the node is not in a source. */
  spanOf(node: Node): FileSpan | undefined {
    const path = this.sourcePathOf(node.getSourceFile().fileName);
    return path === undefined ? undefined : { path, start: node.getStart(), end: node.end };
  }

  optionsOf(spec: ProjectSpec): CompilerOptions {
    return this.compiler.optionsOf(this.layout, spec);
  }

  #ownerOf(path: string): ProjectSpec {
    const spec = this.layout.ownerOf(path);
    if (spec) return spec;
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      `${path} is build output, a dependency or ignored, so it is not analysed. Use the source that it comes from.`,
      { path },
    );
  }

  #bringUpToDate(specs: readonly ProjectSpec[]): void {
    const { programs } = this.#state;
    const wanted = specs.map((spec) => ({ spec, known: programs.get(spec.key), ...this.#programFor(spec) }));
    const created = wanted.filter(({ known }) => !known);
    const reconfigurePrograms = wanted.flatMap(({ known, signature, params }) =>
      known && known.signature !== signature ? [{ id: known.id, ...params }] : [],
    );
    const dirty = wanted.flatMap(({ known }) => (known && this.head.getProject(known.id)?.dirty ? [known.id] : []));
    const isStale = created.length + reconfigurePrograms.length + dirty.length > 0;
    if (isStale) {
      const ensurePrograms = [...new Set([...dirty, ...reconfigurePrograms.map(({ id }) => id)])];
      this.#state.head = this.compiler.retain(
        this.head.update({ createPrograms: created.map(({ params }) => params), reconfigurePrograms, ensurePrograms }),
      );
    }
    for (const entry of wanted) {
      const id = entry.known?.id ?? this.head.operation.createdPrograms?.[created.indexOf(entry)]?.id;
      const project = id && this.head.getProject(id);
      if (!id || !project)
        throw new MortiseError(
          "E_LANGUAGE_SERVER",
          `The compiler could not load the project ${entry.spec.key}. Check that config.`,
        );
      programs.set(entry.spec.key, { id, signature: entry.signature });
      this.#loaded.set(entry.spec, new LoadedProject(entry.spec, project, this.compiler.names, this.compiler.trees));
      if (isStale && this.snapshot === this.snapshot.base) this.compiler.watch(project.program.getSourceFileNames());
    }
  }

  #programFor(spec: ProjectSpec): { signature: string; params: CreateSnapshotProgramParams } {
    const { snapshot, compiler } = this;
    const fitting = spec.roots.filter((file) => (snapshot.sizeOf(file) ?? 0) <= snapshot.disk.maxFileBytes);
    const rootFiles = fitting.map((file) => compiler.names.absolute(file));
    const compilerOptions = this.optionsOf(spec);
    this.#aliases ??= new PackageAliases(this);
    const resolutions = this.#aliases.foreignTo(spec);
    const moduleResolver = resolutions.length > 0 ? compiler.resolverFor(compilerOptions, resolutions) : undefined;
    return {
      signature: JSON.stringify([rootFiles, compilerOptions, moduleResolver?.id]),
      params: { rootFiles, compilerOptions, ...(moduleResolver && { options: { moduleResolver } }) },
    };
  }
}
