// Plays the import of a module on paper: which statements run, in what order, and where a cycle would raise.

import { ancestorsOf } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { PythonImport } from "../../modules/read-imports.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { frameOf, type Occurrence } from "../../syntax/names.js";
import { IMPORTS, topLevelOf } from "../../syntax/nodes.js";
import { runsOnImport } from "./loading.js";

export interface Statement {
  file: SourceFile;
  node: TreeNode;
}

/** An import, or a use of one, that needs a name which the module `from` has not bound yet. */
export interface CycleFailure extends Statement {
  from: string;
  name: string;
}

export class ImportRun {
  /** All but the imports. */
  readonly statements: Statement[] = [];
  readonly failures: CycleFailure[] = [];
  readonly #project: Project;
  /** For each module that has begun to load, the offset that it has reached. */
  readonly #reached = new Map<string, number>();

  constructor(project: Project, entry: string) {
    this.#project = project;
    this.#load(entry);
  }

  loads(path: string): boolean {
    return this.#reached.has(path);
  }

  #load(path: string): void {
    if (this.#reached.has(path)) return;
    for (const init of packagesAround(this.#project, path)) this.#run(init);
    this.#run(path);
  }

  #run(path: string): void {
    if (this.#reached.has(path) || !path.endsWith(".py") || !this.#project.snapshot.tryDocument(path)) return;
    const file = this.#project.file(path);
    for (const { statement, entries } of stepsOf(file)) {
      for (const entry of entries) {
        this.#reached.set(path, entry.statement.start);
        for (const each of file.filesOf(entry)) this.#load(each);
        this.#check(file, entry);
      }
      if (statement) this.statements.push(statement);
    }
    this.#reached.set(path, Number.POSITIVE_INFINITY);
  }

  #check(file: SourceFile, entry: PythonImport): void {
    const from = file.filesOf(entry).at(-1);
    const reached = from === undefined ? undefined : this.#reached.get(from);
    if (from === undefined || reached === undefined || reached === Number.POSITIVE_INFINITY) return;
    const home = this.#project.file(from);
    const isBound = (name: string): boolean => {
      const writes = home.names.global(name)?.writes;
      const starred = (): boolean => home.imports.some((each) => each.imported === "*" && each.node.start < reached);
      return writes?.some(({ start }) => start < reached) || starred() || (!writes && name.startsWith("__"));
    };
    const bound = file.boundModuleOf(entry);
    if (!bound) {
      if (entry.imported === "*" || !isBound(entry.imported))
        this.failures.push({ file, node: entry.node, from, name: entry.imported });
      return;
    }
    for (const use of file.names.at(entry.binding)?.variable.occurrences ?? []) {
      const { module, end } = file.modulePathAt(use, bound);
      const name = /^\.(\w+)/.exec(file.root.source.slice(end, end + 100))?.[1];
      // A package gets its submodule as an attribute only once that has loaded.
      if (module.file === from && name && runsWhileLoading(file, use) && (end > use.end || !isBound(name)))
        this.failures.push({ file, node: use.node, from, name });
    }
  }
}

export function runsWhileLoading(file: SourceFile, { access, scope, node, isQuoted }: Occurrence): boolean {
  const isLazy = isQuoted || (file.defersAnnotations && node.closest("type") !== undefined);
  return access === "read" && frameOf(scope) === file.names.module && !isLazy;
}

/** The `__init__.py` files that are imported before a module, outermost first. */
export function packagesAround({ modules }: Project, path: string): string[] {
  return [...ancestorsOf(path)]
    .flatMap((folder) => {
      const init = folder === "" ? undefined : modules.at(folder)?.file;
      return init?.startsWith(`${folder}/`) && init !== path ? init : [];
    })
    .sort((a, b) => a.length - b.length);
}

function stepsOf(file: SourceFile): { statement: Statement | undefined; entries: PythonImport[] }[] {
  return file.remember("load steps", () => {
    const running = file.imports.filter(runsOnImport).map((entry) => ({ entry, top: topLevelOf(entry.statement) }));
    return file.root.parts.map((node) => ({
      statement: node.is(...IMPORTS) ? undefined : { file, node },
      entries: running.filter(({ top }) => top === node).map(({ entry }) => entry),
    }));
  });
}
