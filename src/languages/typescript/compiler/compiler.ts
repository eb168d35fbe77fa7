import type * as ts from "typescript/ast";
import type { SourceFile } from "typescript/ast";
import {
  API,
  type Checker,
  type CompilerOptions,
  type Snapshot as CompilerSnapshot,
  type ModuleResolutionEntry,
  type ModuleResolver,
  type ParsedCommandLine,
} from "typescript/sync";
import { MortiseError } from "../../../workspace/errors.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Resource, ServerStatus, Workspace } from "../../../workspace/workspace.js";
import type { Context, DraftContext } from "../../api/language.js";
import { compilerOptionsOf } from "../projects/compiler-options.js";
import type { ProjectLayout, ProjectSpec } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { confinedFiles } from "./confined-files.js";
import { DiskWatch } from "./disk-watch.js";
import { FileNames } from "./file-names.js";
import { overlayOf } from "./overlay.js";
import { RecentTrees } from "./recent-trees.js";
import { askEach } from "./requests.js";
import { type CompilerState, CompilerView } from "./view.js";

const RESOLVERS_PER_PROJECT = 20;

/** The compiler's view of the context's snapshot. */
export function viewOf({ workspace, snapshot }: Pick<Context, "workspace" | "snapshot">): CompilerView {
  return workspace.resource(Compiler).viewOf(snapshot);
}

/**
 * The one TypeScript process of a workspace. Its programs for the disk last between calls; those for an in-memory
 * layer are derived from them, and dropped when the call ends.
 */
export class Compiler implements Resource {
  readonly names: FileNames;
  readonly trees: RecentTrees = new RecentTrees();
  readonly #workspace: Workspace;
  readonly #views = new Map<Snapshot, CompilerView>();
  readonly #retained = new Set<CompilerSnapshot>();
  readonly #resolvers = new Map<string, ModuleResolver>();
  readonly #options = new WeakMap<ProjectSpec, CompilerOptions>();
  #api: API | undefined;
  #isKnownAlive = false;
  #starts = 0;
  #lastLayer: CompilerSnapshot | undefined;
  #latest: { snapshot: Snapshot; state: CompilerState } | undefined;
  #disk: { state: CompilerState; watch: DiskWatch; layout: ProjectLayout } | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.names = new FileNames(workspace.root);
  }

  /** Starts the process, or replaces one that has died since the last call. */
  get api(): API {
    if (this.#api && !this.#isKnownAlive && !responds(this.#api)) this.close();
    this.#isKnownAlive = true;
    if (!this.#api) this.#starts++;
    // Case-sensitive names keep the compiler's path keys equal to file names on every platform.
    this.#api ??= new API({
      cwd: this.#workspace.root,
      useCaseSensitiveFileNames: true,
      fs: this.#workspace.isConfined ? confinedFiles(this.#workspace) : undefined,
    });
    return this.#api;
  }

  viewOf(snapshot: Snapshot): CompilerView {
    let view = this.#views.get(snapshot);
    if (!view) {
      const { api } = this;
      const layout = layoutOf({ workspace: this.#workspace, snapshot });
      const state = snapshot === snapshot.base ? this.#diskState(api, snapshot, layout) : this.#layeredState(snapshot);
      view = new CompilerView(this, snapshot, layout, state);
      this.#views.set(snapshot, view);
    }
    return view;
  }

  /** Syntax trees that belong to no program, which is far cheaper where no types are needed. */
  parse(files: readonly { path: string; text: string }[]): SourceFile[] {
    const { api, names } = this;
    // A batch would carry each tree as base64 in JSON, which costs far more than the round trips.
    return files.map(({ path, text }) => {
      const fileName = names.absolute(path);
      const known = this.trees.find(fileName, text);
      if (known) return known;
      const lease = api.createSourceFile(fileName, text);
      lease.dispose();
      return this.trees.keep(fileName, lease.sourceFile);
    });
  }

  readOptions(layout: ProjectLayout, spec: ProjectSpec): ParsedCommandLine {
    const json = { compilerOptions: compilerOptionsOf(layout, spec), files: ["index.ts"] };
    return this.api.parseJsonConfigFileContent(json, { configDirectory: this.names.root });
  }

  optionsOf(layout: ProjectLayout, spec: ProjectSpec): CompilerOptions {
    let options = this.#options.get(spec);
    if (!options) {
      const parsed = this.readOptions(layout, spec).options;
      // Automatic @types are looked for from the config's folder.
      const configFilePath = this.names.absolute(
        spec.isInferred ? `${spec.directory}/tsconfig.json`.replace(/^\//, "") : spec.key,
      );
      options = { ...parsed, configFilePath } as CompilerOptions;
      this.#options.set(spec, options);
    }
    return options;
  }

  resolverFor(options: CompilerOptions, entries: ModuleResolutionEntry[] = []): ModuleResolver {
    const key = JSON.stringify([options, entries]);
    let resolver = this.#resolvers.get(key);
    if (!resolver) {
      resolver = this.api.createModuleResolver(
        options,
        entries.length > 0 ? { moduleResolutions: { fallback: "resolve", entries } } : {},
      );
      this.#resolvers.set(key, resolver);
    }
    return resolver;
  }

  /** Keeps a compiler snapshot until the call ends. */
  retain(snapshot: CompilerSnapshot): CompilerSnapshot {
    this.#retained.add(snapshot);
    return snapshot;
  }

  watch(fileNames: readonly string[]): void {
    this.#disk?.watch.watch(fileNames);
  }

  /** It counts as a server once it holds the workspace. Parsing a file for its outline does not need that. */
  statuses(): ServerStatus[] {
    if (!this.#api || !this.#disk) return [];
    const status = responds(this.#api) ? "running" : "stopped";
    return [{ language: "typescript", name: "TypeScript", status, pid: undefined, starts: this.#starts }];
  }

  explainFailure(error: unknown): MortiseError | undefined {
    if (!this.#api || responds(this.#api)) return undefined;
    return new MortiseError(
      "E_LANGUAGE_SERVER",
      "The TypeScript compiler's process ended during the call: it was killed, ran out of memory or crashed. Try again, which starts a new one.",
      { server: "TypeScript", crashed: true },
      { cause: error },
    );
  }

  endCall(): void {
    const kept = [this.#disk?.state.head, this.#layerToKeep()];
    this.#views.clear();
    this.trees.clear();
    this.#latest = undefined;
    this.#isKnownAlive = false;
    const spent = [...this.#retained].filter((snapshot) => !kept.includes(snapshot));
    try {
      if (this.#api) askEach(this.#api, spent, (snapshot) => snapshot.dispose.gen());
      for (const snapshot of spent) this.#retained.delete(snapshot);
      // A resolver lives as long as the programs made with it, so only a restart frees them.
      if (this.#resolvers.size > RESOLVERS_PER_PROJECT * (this.#disk?.layout.projects.length ?? 1)) this.close();
    } catch {
      this.close();
    }
  }

  close(): void {
    try {
      this.#api?.close();
    } catch {
      // The process is already gone.
    }
    this.#api = undefined;
    this.#disk = undefined;
    this.#lastLayer = undefined;
    this.#latest = undefined;
    this.#retained.clear();
    this.#resolvers.clear();
  }

  /** A move loads only the programs of its result. Keeping those spares the next call parsing every file again. */
  #layerToKeep(): CompilerSnapshot | undefined {
    const onDisk = this.#disk?.state.programs.size ?? 0;
    const layered = [...this.#views.values()].filter(({ snapshot }) => snapshot !== snapshot.base);
    if (layered.length > 0) this.#lastLayer = layered.findLast(({ head }) => head.getProjects().length > onDisk)?.head;
    return this.#lastLayer;
  }

  #diskState(api: API, disk: Snapshot, layout: ProjectLayout): CompilerState {
    const changes = this.#disk?.watch.update(disk, layout) ?? "everything";
    if (!this.#disk || changes === "everything") {
      const watch = new DiskWatch(this.names, disk, layout);
      const fileSystem = overlayOf(disk, this.names, watch.overlaid.keys());
      const head = this.retain(api.createSnapshot({ fileSystem, fileNotifications: { invalidateAll: true } }));
      this.#disk = { state: { head, programs: new Map() }, watch, layout };
      return this.#disk.state;
    }
    const { state } = this.#disk;
    const gone =
      layout === this.#disk.layout
        ? []
        : [...state.programs].filter(([key]) => !layout.projects.some((spec) => spec.key === key));
    if (gone.length > 0 || Object.values(changes).some((files) => files.length > 0)) {
      const { overlaid, ...fileNotifications } = changes;
      const layer = overlaid.length > 0 && { fileSystem: overlayOf(disk, this.names, overlaid) };
      state.head = this.retain(
        state.head.update({ fileNotifications, ...layer, removePrograms: gone.map(([, { id }]) => id) }),
      );
      for (const [key] of gone) state.programs.delete(key);
    }
    this.#disk.layout = layout;
    return state;
  }

  #layeredState(snapshot: Snapshot): CompilerState {
    // A refactoring's last trial is often its result, which the compiler has then checked already.
    if (this.#latest && holdsSameText(this.#latest.snapshot, snapshot)) return this.#latest.state;
    const { head } = this.viewOf(snapshot.base);
    const fileSystem = overlayOf(snapshot, this.names, snapshot.layer.files.keys());
    const state = { head: this.retain(head.update({ fileSystem })), programs: new Map(this.#disk?.state.programs) };
    this.#latest = { snapshot, state };
    return state;
  }
}

function holdsSameText({ base, layer }: Snapshot, other: Snapshot): boolean {
  const { files, carried } = other.layer;
  if (base !== other.base || layer.files.size !== files.size || layer.carried.size + carried.size > 0) return false;
  return [...layer.files].every(([path, file]) => {
    const bytes = files.get(path)?.content?.bytes;
    return bytes !== undefined && file?.content?.bytes.equals(bytes);
  });
}

function responds(api: API): boolean {
  try {
    api.parseCommandLine([]);
    return true;
  } catch {
    return false;
  }
}

export function checkerAt(context: DraftContext, node: ts.Node): Checker {
  const view = viewOf(context);
  return view.projectOf(view.sourcePathOf(node.getSourceFile().fileName) ?? "").checker;
}
