import * as ts from "typescript/ast";
import type { Context } from "../../api/language.js";
import { parseFiles } from "../compiler/parse.js";
import { type ExportEntry, exportEntriesOf } from "../modules/export-entries.js";
import { type ImportBinding, importBindingsOf } from "../modules/import-bindings.js";
import { loadsAtOnce } from "../modules/loads.js";
import { importsWithRequire } from "../modules/module-format.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { lookUp, type Variable } from "../scopes/variables.js";
import { isDeclarationFile } from "../syntax/file-types.js";
import { type LinkedFile, linkTrees, mainTarget, type ResolvedReference } from "./resolution.js";

/** What a source takes and offers, read from its syntax. */
export class Module implements LinkedFile {
  readonly path: string;
  readonly sourceFile: ts.SourceFile;
  readonly bindings: readonly ImportBinding[];
  readonly exports: readonly ExportEntry[];
  readonly #layout: ProjectLayout;
  #references: readonly ResolvedReference[] | (() => readonly ResolvedReference[]);
  #isCommonJs: boolean | undefined;

  constructor(
    layout: ProjectLayout,
    path: string,
    sourceFile: ts.SourceFile,
    references: readonly ResolvedReference[] | (() => readonly ResolvedReference[]),
  ) {
    this.path = path;
    this.sourceFile = sourceFile;
    this.#references = references;
    this.bindings = importBindingsOf(sourceFile);
    this.exports = exportEntriesOf(sourceFile);
    this.#layout = layout;
  }

  get references(): readonly ResolvedReference[] {
    if (typeof this.#references === "function") this.#references = this.#references();
    return this.#references;
  }

  get isCommonJs(): boolean {
    this.#isCommonJs ??= importsWithRequire(this.#layout, this.path, this.sourceFile);
    return this.#isCommonJs;
  }

  /** The workspace file that one of its specifiers leads to. */
  targetOf(specifier: string | undefined): string | undefined {
    return mainTarget(this.references.find((each) => each.specifier === specifier)?.targets ?? []);
  }

  bindingOf(variable: Variable | undefined): ImportBinding | undefined {
    return variable && this.bindings.find(({ name }) => variable.declarations.includes(name));
  }

  /** The top-level value of that name, or else the type. */
  variable(name: string): Variable | undefined {
    return lookUp(name, this.sourceFile) ?? lookUp(name, this.sourceFile, "type");
  }
}

/** Where an exported name is declared. `local` is undefined for an expression, and "*" for a whole module. */
export interface Origin {
  module: Module;
  local: string | undefined;
  isTypeOnly: boolean;
}

/** The modules of one snapshot, each parsed when it is first needed. No program is loaded. */
export class Modules {
  readonly layout: ProjectLayout;
  readonly #context: Context;
  readonly #modules = new Map<string, Module>();
  readonly #dependencies = new Map<string, string[]>();

  constructor(context: Context) {
    this.#context = context;
    this.layout = layoutOf(context);
  }

  /** Undefined for what is no source. */
  find(path: string | undefined): Module | undefined {
    return path === undefined ? undefined : (this.#modules.get(path) ?? this.findAll([path])[0]);
  }

  findAll(paths: readonly string[]): Module[] {
    const isSource = (path: string): unknown => this.layout.ownerOf(path) && this.#context.snapshot.tryDocument(path);
    const missing = [...new Set(paths)].filter((path) => !this.#modules.has(path) && isSource(path));
    if (missing.length > 0)
      this.adopt(new Map(parseFiles(this.#context, missing).map((tree, at) => [missing[at] ?? "", tree])));
    return paths.flatMap((path) => this.#modules.get(path) ?? []);
  }

  /** Takes trees that the caller has, such as those of a program, so that their nodes can be put to its checker. */
  adopt(trees: ReadonlyMap<string, ts.SourceFile>): Module[] {
    // All are linked in one batch, when the first is asked for its references.
    let linked: LinkedFile[] | undefined;
    return [...trees].map(([path, sourceFile], index) => {
      const module = new Module(this.layout, path, sourceFile, () => {
        linked ??= linkTrees(this.#context, trees);
        return linked[index]?.references ?? [];
      });
      this.#modules.set(path, module);
      return module;
    });
  }

  /** Follows re-exports as far as the workspace goes. */
  originOf(module: Module | undefined, name: string, seen = new Set<string>()): Origin | undefined {
    if (!module || seen.has(`${module.path}\n${name}`)) return undefined;
    seen.add(`${module.path}\n${name}`);
    if (name === "*" || name === "=") return { module, local: "*", isTypeOnly: false };
    const entry = module.exports.find(({ exported }) => exported === name);
    for (const link of entry
      ? [entry]
      : name === "default"
        ? []
        : module.exports.filter(({ exported }) => exported === "*")) {
      const variable = link.local === undefined ? undefined : module.variable(link.local);
      const { specifier, imported, isTypeOnly } = module.bindingOf(variable) ?? link;
      const onward = this.originOf(this.find(module.targetOf(specifier)), entry ? (imported ?? "") : name, seen);
      const isType = link.isTypeOnly || isTypeOnly;
      if (onward) return { ...onward, isTypeOnly: onward.isTypeOnly || isType };
      if (entry) return { module, local: link.local, isTypeOnly: isType || isPureType(variable) };
    }
    return undefined;
  }

  /** The names that `export *` passes on. Undefined where some come from outside the workspace. */
  starredNames(module: Module | undefined, seen = new Set<Module>()): string[] | undefined {
    if (!module) return undefined;
    if (seen.has(module)) return [];
    seen.add(module);
    const names = module.exports.map(({ exported, specifier }) =>
      exported === "*" ? this.starredNames(this.find(module.targetOf(specifier)), seen) : [exported],
    );
    return names.every((each) => each !== undefined)
      ? [...new Set(names.flat())].filter((name) => name !== "default")
      : undefined;
  }

  loadingReferencesOf(path: string): ResolvedReference[] {
    const references = isDeclarationFile(path) ? [] : (this.find(path)?.references ?? []);
    return references.filter((reference) => loadsAtOnce(this.layout, reference));
  }

  /** The files that run before a module does, in order. */
  dependenciesOf(path: string): string[] {
    const paths = this.#dependencies.get(path) ?? [
      ...new Set(this.loadingReferencesOf(path).flatMap(({ targets }) => mainTarget(targets) ?? [])),
    ];
    this.#dependencies.set(path, paths);
    return paths;
  }

  /** The modules that loading these runs, in the order in which they finish. Those in `started` have begun already. */
  runOrder(paths: readonly string[], started: Iterable<string> = []): string[] {
    const order: string[] = [];
    const begun = new Set(started);
    const stack = [{ path: "", rest: paths.values() }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const path = top.rest.next().value;
      if (path === undefined) order.push(stack.pop()?.path ?? "");
      else if (!begun.has(path)) stack.push({ path, rest: this.dependenciesOf(path).values() });
      if (path !== undefined) begun.add(path);
    }
    return order.slice(0, -1);
  }

  /** These files and all that they load. */
  closureOf(paths: readonly string[]): Set<string> {
    const found = new Set(paths);
    for (let level = [...found]; level.length > 0; ) {
      this.findAll(level);
      level = [...new Set(level.flatMap((path) => this.dependenciesOf(path)))].filter((path) => !found.has(path));
      for (const path of level) found.add(path);
    }
    return found;
  }
}

/** Whether nothing of a declaration is left at run time. */
export function isPureType(variable: Variable | undefined): boolean {
  return variable?.declarations.every(({ parent }) => declaresOnlyTypes(parent)) ?? false;
}

function declaresOnlyTypes(node: ts.Node): boolean {
  if (!ts.isModuleDeclaration(node)) return ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
  const { body } = node;
  return !body || (ts.isModuleBlock(body) ? body.statements.every(declaresOnlyTypes) : declaresOnlyTypes(body));
}
