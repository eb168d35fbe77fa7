// Describes what each name in a file leads to without spelling the names that are respelled. Declarations and files
// are told by where they were before the change, so a name that keeps its meaning has the same route in both states.
//
//   from shop.till import total      total  →  "main.py import 0 > shop/till.py at 40"

import { joinPaths } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { isPackageFile, type Module, stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import type { Project, SourceFile } from "../../projects/project.js";
import type { Occurrence, Variable } from "../../syntax/names.js";
import { joinsRun } from "./alignment.js";
import { mayValueOffer } from "./module-values.js";
import { isResolvedForCertain } from "./resolution.js";

export interface Target {
  route: string;
  module?: Module | undefined;
  /** Its type is inferred, so it may be any module. */
  mayBeModule?: boolean;
  /** Only the type checker can say whether the route is right. */
  isDoubtful?: boolean | undefined;
}

export interface State {
  project: Project;
  /** The top-level names and names of modules that come or go. Only these are followed into other files. */
  words: ReadonlySet<string>;
  /** The files that move, by both of their paths. */
  moved: ReadonlySet<string>;
  oldPathOf(path: string): string;
  oldOffsetOf(path: string, offset: number): number;
}

/** The dotted name that starts at a use. */
export function chainAt({ root }: SourceFile, { start }: Occurrence): { parts: string[]; end: number } {
  const dotted = /\p{ID_Continue}+(?:[ \t]*\.[ \t]*\p{ID_Continue}+)*/uy;
  dotted.lastIndex = start;
  const text = dotted.exec(root.source)?.[0] ?? "";
  return { parts: text.split(/[ \t.]+/), end: start + text.length };
}

/** In a package, `from .till import total` binds `till` too. */
export function implicitNameOf({ path }: SourceFile, { from }: PythonImport): string | undefined {
  return isPackageFile(path) ? /^\.([^.]+)/.exec(from ?? "")?.[1] : undefined;
}

export class Routes {
  readonly #state: State;
  readonly #shallow = new Map<Variable, Target[]>();
  /** The variables that are being followed, since imports may form a cycle. */
  readonly #open = new Set<Variable>();

  constructor(state: State) {
    this.#state = state;
  }

  placeOf({ path }: SourceFile, { start }: Occurrence): string {
    return `${this.#state.oldPathOf(path)} at ${this.#state.oldOffsetOf(path, start)}`;
  }

  ofUse(file: SourceFile, use: Occurrence): Target[] {
    const { parts } = chainAt(file, use);
    const isDeep = parts.some((part) => this.#state.words.has(part));
    const { scope, variable, name } = use;
    // A class body reads the enclosing scope's variable where its own is not bound yet.
    const mayFallBack = use.access === "read" && scope.kind === "class" && scope.variables.has(name);
    const outer = mayFallBack && scope.parent ? [file.names.resolve(scope.parent, name)] : [];
    return [variable, ...outer].flatMap((each) => {
      const [head, length] = this.#ofPackagePath(file, each, parts) ?? [this.#ofVariable(file, each, isDeep), 1];
      return parts.slice(length).reduce((all, part) => all.flatMap((at) => this.#step(at, part, isDeep)), head);
    });
  }

  /** What one item of an import takes, and the run that it stands in. */
  ofImport(file: SourceFile, entry: PythonImport, isDeep = this.#state.words.has(entry.imported)): Target[] {
    const module = file.moduleOf(entry);
    const { from, imported, alias } = entry;
    const { moved } = this.#state;
    const hasMoved = [file.path, module?.file, module && this.#submodule(module, imported)?.file].some(
      (path) => path !== undefined && moved.has(path),
    );
    const isDoubtful = (isDeep || hasMoved) && !isResolvedForCertain(file, entry, hasMoved);
    const step = { route: `${this.#runOf(file, entry)}${alias === imported ? " re-export" : ""}`, isDoubtful };
    if (!module) return via(step, [{ route: `library ${from ?? ""} ${imported}` }]);
    if (from === undefined || imported === "*") return via(step, [this.#ofModule(module)]);
    if (!isDeep) return via(step, [{ route: `${this.#idOf(module)} ${imported}` }]);
    const targets = this.ofMember(module, imported);
    const own = this.#submodule(module, imported);
    // Such an import loads the submodule, whether or not the package has done so.
    const isOnlyModule = own && targets.every((target) => target.module?.stem === own.stem);
    return via(step, isOnlyModule ? [this.#ofModule(own)] : targets);
  }

  /** All that binds the variable which an import binds, in order. */
  ofBinding(file: SourceFile, { binding }: PythonImport): Target[] {
    const variable = file.names.at(binding)?.variable;
    return variable ? this.#ofVariable(file, variable, this.#state.words.has(variable.name)) : [];
  }

  /** What `module.name` is, by the module's source and by its stub. */
  ofMember(module: Module, name: string): Target[] {
    const submodule = this.#submodule(module, name);
    const targets = [...this.#globalsOf(module, name), ...(submodule ? [this.#ofModule(submodule)] : [])];
    const isUnread = !module.file || !this.#state.project.snapshot.tryDocument(module.file);
    return targets.length > 0 ? targets : [{ route: `${this.#idOf(module)} lacks ${name}`, isDoubtful: isUnread }];
  }

  #globalsOf(module: Module, name: string): Target[] {
    const { project } = this.#state;
    return this.#filesOf(module).flatMap((path) => {
      const text = project.snapshot.tryDocument(path)?.text ?? "";
      if (!text.includes(name) && !/\bimport[\s\\]*\*/.test(text)) return [];
      const file = project.file(path);
      return this.#bindingsOf(file, file.names.resolve(file.names.module, name), true);
    });
  }

  #ofVariable(file: SourceFile, variable: Variable, isDeep: boolean): Target[] {
    const known = isDeep ? undefined : this.#shallow.get(variable);
    const bindings = known ?? this.#bindingsOf(file, variable, isDeep);
    if (!isDeep) this.#shallow.set(variable, bindings);
    return bindings.length > 0 ? bindings : [{ route: `built-in ${variable.name}` }];
  }

  #bindingsOf(file: SourceFile, variable: Variable, isDeep: boolean): Target[] {
    if (this.#open.has(variable)) return [];
    this.#open.add(variable);
    const { name, scope } = variable;
    // A name that keeps its spelling keeps its other declarations, such as `total: int`.
    const writes =
      isDeep || scope.parent ? variable.occurrences.filter(({ access }) => access !== "read") : variable.writes;
    const found = writes.map((write): [number, Target[]] => [write.start, this.#ofWrite(file, write, isDeep)]);
    for (const entry of scope === file.names.module ? file.imports : []) {
      const isStar = entry.imported === "*" && isDeep;
      if (!isStar && implicitNameOf(file, entry) !== name) continue;
      const submodule = file.project.modules.at(joinPaths(stemOf(file.path), name));
      const implicit = submodule ? via({ route: this.#runOf(file, entry) }, [this.#ofModule(submodule)]) : [];
      found.push([entry.statement.start, isStar ? this.#ofStar(file, entry, name) : implicit]);
    }
    this.#open.delete(variable);
    return found.sort(([a], [b]) => a - b).flatMap(([, targets]) => targets);
  }

  #ofWrite(file: SourceFile, write: Occurrence, isDeep: boolean): Target[] {
    const entry = file.importBinding(write.node);
    if (entry) return this.ofImport(file, entry, isDeep || undefined);
    const { parent } = write.node;
    const isDefinition = parent?.is("function_definition", "class_definition") && !parent.parent?.child("decorator");
    const isReceiver = /^(self|cls)$/.test(write.name) && parent?.is("parameters");
    return [{ route: this.placeOf(file, write), mayBeModule: !isDefinition && !isReceiver }];
  }

  /** `__all__` needs no look here, since each of its entries must keep its route too. */
  #ofStar(file: SourceFile, entry: PythonImport, name: string): Target[] {
    const module = file.moduleOf(entry);
    const route = `${this.#runOf(file, entry)} ${name.startsWith("_") ? "private" : "public"}`;
    const step = { route, isDoubtful: !isResolvedForCertain(file, entry, false) };
    if (!module?.file) return via(step, [{ route: `library ${entry.module} ${name}` }]);
    const submodule = this.#submodule(module, name);
    const targets = [...this.#globalsOf(module, name), ...(submodule ? [this.#ofModule(submodule)] : [])];
    return via(step, targets.length === 0 && step.isDoubtful ? [{ route: "nothing" }] : targets);
  }

  /** After `import shop.till`, as much of a dotted name as such imports spell, and the number of its parts. */
  #ofPackagePath(file: SourceFile, variable: Variable, parts: readonly string[]): [Target[], number] | undefined {
    const entries = variable.writes[0]?.node.parent?.is("dotted_name") ? file.importsOf(variable) : [];
    const plain = entries.filter(({ from, alias }) => from === undefined && alias === undefined);
    if (plain.length === 0) return undefined;
    // Other bindings of the name may hide the package.
    if (plain.length < variable.writes.length) {
      const others = this.#ofVariable(file, variable, false);
      return [others.map(({ route }) => ({ route: `${route} as ${variable.name}`, mayBeModule: true })), 1];
    }
    const spells = ({ imported }: PythonImport, length: number): boolean =>
      `${imported}.`.startsWith(`${parts.slice(0, length).join(".")}.`);
    const length = parts.findLastIndex((_, index) => plain.some((entry) => spells(entry, index + 1))) + 1;
    const spelled = parts.slice(0, length).join(".");
    const module = file.moduleOf({ module: spelled });
    const runsOf = (some: PythonImport[]): string => [...new Set(some.map((each) => this.#runOf(file, each)))].join();
    const route = `${runsOf(plain)} by ${runsOf(plain.filter((entry) => spells(entry, length)))}`;
    const isWatched = parts.some((part) => this.#state.words.has(part));
    const isDoubtful = isWatched && plain.some((entry) => !isResolvedForCertain(file, entry, false));
    return [via({ route, isDoubtful }, [module ? this.#ofModule(module) : { route: `library ${spelled}` }]), length];
  }

  #step(holder: Target, name: string, isDeep: boolean): Target[] {
    if (holder.module && isDeep) return via(holder, this.ofMember(holder.module, name));
    const { route, mayBeModule = false } = holder;
    const { project, words } = this.#state;
    const isDoubtful = holder.isDoubtful || (mayBeModule && words.has(name) && mayValueOffer(project, name));
    return [{ route: `${route}.${name}`, mayBeModule: mayBeModule || !/(^|> )library /.test(route), isDoubtful }];
  }

  #ofModule(module: Module): Target {
    return { route: this.#idOf(module), module };
  }

  #idOf(module: Module): string {
    const files = this.#filesOf(module).map((path) => this.#state.oldPathOf(path));
    return files.join(" and ") || `${this.#state.project.modules.at(module.stem) ? "folder" : "no"} ${module.stem}`;
  }

  #filesOf({ stem, file }: Module): string[] {
    return file === undefined ? [] : this.#state.project.modules.filesAt(stem);
  }

  #submodule(module: Module, name: string): Module | undefined {
    return this.#state.project.modules.submodule(module, name);
  }

  #runOf(file: SourceFile, { statement }: PythonImport): string {
    return `${this.#state.oldPathOf(file.path)} import ${file.remember("runs", () => runsIn(file)).get(statement)}`;
  }
}

function via(step: Target, targets: readonly Target[]): Target[] {
  return targets.map((target) => ({
    ...target,
    route: `${step.route} > ${target.route}`,
    isDoubtful: step.isDoubtful || target.isDoubtful,
  }));
}

/** The number of the run that each import statement belongs to. */
function runsIn({ imports }: SourceFile): Map<TreeNode, number> {
  const runs = new Map<TreeNode, number>();
  let count = 0;
  for (const statement of new Set(imports.map((entry) => entry.statement))) {
    let { previous } = statement;
    while (previous?.isComment) previous = previous.previous;
    const continues = joinsRun(previous) && joinsRun(statement);
    runs.set(statement, continues ? count : ++count);
  }
  return runs;
}
