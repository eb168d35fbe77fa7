import { ModuleKind, type ModuleResolver } from "typescript/sync";
import { joinPaths, parentOf } from "../../../workspace/paths.js";
import { isComponentFile } from "../components/virtual-files.js";
import { sourceOfOutput } from "../projects/built-output.js";
import { importModeOf } from "../projects/compiler-options.js";
import type { ProjectSpec } from "../projects/layout.js";
import { roughSpecifiers } from "../syntax/rough-specifiers.js";
import { resolutionsByMode } from "./package-conditions.js";
import { askEach, type Query } from "./requests.js";
import type { CompilerView } from "./view.js";

const IS_MODULE = /^\s*(?:import|export)\b|\brequire\s*\(|\bexports\b/m;
const DECLARES_GLOBALS = /\bdeclare\s+(?:global\b|module\s+["'])|\bexport\s+as\s+namespace\b/;

/** Whether files that do not import a source may still see what it declares. */
export function declaresGlobals(text: string): boolean {
  return !IS_MODULE.test(text) || DECLARES_GLOBALS.test(text);
}

export interface ImportRequest {
  file: string;
  specifier: string;
}

type Edges = Record<"importers" | "imports", Map<string, string[]>>;

/**
 * Which sources may depend on which, found without loading a program. It errs towards too many edges, so it decides
 * what has to be looked at. For the imports that a file really has, read its syntax tree.
 */
export class ModuleGraph {
  readonly #view: CompilerView;
  readonly #resolved = new Map<string, string[]>();
  readonly #resolvers = new Map<ProjectSpec, ModuleResolver>();
  #edges: Edges | undefined;

  constructor(view: CompilerView) {
    this.#view = view;
  }

  /**
   * The workspace files that each specifier leads to, as an import or as a require: none, one, or rarely two.
   * `fallback` speaks for a file that no project owns.
   */
  resolveAll(requests: readonly ImportRequest[], fallback?: ProjectSpec): string[][] {
    const { layout, compiler } = this.#view;
    const projectOf = (file: string): ProjectSpec | undefined => layout.ownerOf(file) ?? fallback;
    const keyOf = ({ file, specifier }: ImportRequest): string => {
      const from = specifier.startsWith(".") ? parentOf(file) : layout.packageOf(file)?.directory;
      return `${projectOf(file)?.key}\n${from}\n${/\.[cm][jt]s$/.exec(file)?.[0]}\n${specifier}`;
    };
    const keys = requests.map(keyOf);
    const open = new Map<string, ImportRequest>();
    for (const [index, request] of requests.entries()) {
      const key = keys[index] ?? "";
      if (this.#resolved.has(key)) continue;
      const plain = this.#resolvePlainly(request) ?? sourceOfOutput(layout, request.file, request.specifier);
      if (plain) this.#resolved.set(key, [plain]);
      else open.set(key, request);
    }
    const asked = [...open].flatMap(([key, request]) => {
      const project = projectOf(request.file);
      return project ? [{ key, request, resolver: this.#resolverFor(project) }] : [];
    });
    const answers = askEach(compiler.api, asked, ({ request, resolver }) => this.#ask(resolver, request));
    for (const [index, { key }] of asked.entries()) this.#resolved.set(key, answers[index] ?? []);
    return keys.map((key) => this.#resolved.get(key) ?? []);
  }

  /** The sources that import a file directly. */
  importersOf(file: string): readonly string[] {
    this.#edges ??= this.#findEdges();
    return this.#edges.importers.get(file) ?? [];
  }

  /** `files`, and every file that one of them imports, however indirectly. */
  dependenciesOf(files: Iterable<string>): Set<string> {
    this.#edges ??= this.#findEdges();
    const found = new Set(files);
    for (const file of found) for (const target of this.#edges.imports.get(file) ?? []) found.add(target);
    return found;
  }

  /** `files`, and every source that can see one of them: through imports, or because it declares globals. */
  dependentsOf(files: Iterable<string>): Set<string> {
    const { layout, snapshot } = this.#view;
    const found = new Set(files);
    const reachedProjects = new Set<ProjectSpec>();
    for (const file of found) {
      for (const importer of this.importersOf(file)) found.add(importer);
      const text = layout.ownerOf(file) && snapshot.tryDocument(file)?.text;
      if (!text || !declaresGlobals(text)) continue;
      for (const project of layout.projects.filter((each) => !reachedProjects.has(each) && each.roots.includes(file))) {
        reachedProjects.add(project);
        for (const root of project.roots) if (layout.ownerOf(root)) found.add(root);
      }
    }
    return found;
  }

  #findEdges(): Edges {
    const { layout, snapshot } = this.#view;
    const requests = layout.sources.flatMap((file) =>
      roughSpecifiers(snapshot.tryDocument(file)).map((specifier) => ({ file, specifier })),
    );
    const resolved = this.resolveAll(requests);
    const { importers, imports }: Edges = { importers: new Map(), imports: new Map() };
    for (const [index, { file }] of requests.entries()) {
      for (const target of resolved[index] ?? []) {
        if (!importers.get(target)?.push(file)) importers.set(target, [file]);
        if (!imports.get(file)?.push(target)) imports.set(file, [target]);
      }
    }
    return { importers, imports };
  }

  /** Most imports are relative and name a .ts file, which needs no question to the compiler. */
  #resolvePlainly({ file, specifier }: ImportRequest): string | undefined {
    const { layout } = this.#view;
    if (!/^\.\.?\/.*[^./]$/.test(specifier) || layout.ownerOf(file)?.config?.options.moduleSuffixes) return undefined;
    const spelled = joinPaths(parentOf(file), specifier);
    if (isComponentFile(spelled) && layout.ownerOf(spelled)) return spelled;
    const candidate = `${spelled.replace(/\.[jt]s$/, "")}.ts`;
    return layout.ownerOf(candidate) && candidate;
  }

  *#ask(resolver: ModuleResolver, { file, specifier }: ImportRequest): Query<string[]> {
    const view = this.#view;
    const directory = view.compiler.names.absolute(parentOf(file));
    const targets = new Set<string>();
    const project = view.layout.ownerOf(file);
    const modes = [ModuleKind.ESNext, ModuleKind.CommonJS] as const;
    for (const mode of project && importModeOf(view.layout, project, file) === "require" ? modes.toReversed() : modes) {
      const { resolvedModule } = yield* resolver.resolveModuleName.gen(specifier, directory, mode, {
        snapshot: view.head,
      });
      const target = resolvedModule && view.pathOf(resolvedModule.resolvedFileName);
      if (target !== undefined && !target.includes("node_modules/")) targets.add(target);
    }
    // Typings stand in for the JavaScript beside them, which is what runs.
    const twins = [...targets]
      .map((target) => target.replace(/\.d\.([cm]?)ts$/, ".$1js"))
      .filter((twin) => view.layout.ownerOf(twin));
    return [...new Set([...targets, ...twins])];
  }

  #resolverFor(project: ProjectSpec): ModuleResolver {
    const view = this.#view;
    const resolver =
      this.#resolvers.get(project) ??
      view.compiler.resolverFor(view.optionsOf(project), resolutionsByMode(view, project));
    this.#resolvers.set(project, resolver);
    return resolver;
  }
}
