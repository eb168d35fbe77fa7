import type { Citation } from "../../../../plan/draft.js";
import type { DraftContext } from "../../../api/language.js";
import { type NewParameter, notCode } from "../../../api/signature.js";
import { assertValidName } from "../../../shared/server/names.js";
import { contains, type TreeNode, treeOfText } from "../../../shared/tree/tree.js";
import type { ImportSpec } from "../../modules/read-imports.js";
import { isStandardModule } from "../../modules/standard-library.js";
import { pythonProfile } from "../../projects/profile.js";
import type { SourceFile } from "../../projects/project.js";
import { ImportEditors } from "../../rewrite/import-editor.js";
import { keepLoading } from "../../rewrite/keep-loading.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { importFor } from "../../rewrite/supply.js";
import { hasLoadEffect, isProgram, loadedWith, withPackages } from "../../semantics/effects/loading.js";
import { originsOf } from "../../semantics/scopes/origins.js";
import type { FunctionSite } from "../../semantics/uses/callable.js";
import { allUsesOf } from "../../semantics/uses/users.js";
import { BUILT_IN_NAMES } from "../../syntax/built-in-names.js";
import { frameOf, Names, type Variable } from "../../syntax/names.js";
import { exportEntriesOf, isTypeCheckingGuard, topLevelOf } from "../../syntax/nodes.js";
import { STANDARD_NAMES } from "./well-known-names.js";

/**
 * Sees to it that the names in new code mean something where it is written. One that is not in scope there is taken
 * from `home`, the function's file, or else from the only module that declares it, or from the standard library.
 */
export class Supplier {
  readonly editors: ImportEditors;
  /** A value or default may do something that the program did not do before. */
  readonly mayAct: boolean;
  /** The definitions that gain the new parameters. */
  growing: readonly TreeNode[] = [];
  readonly #context: DraftContext;
  readonly #home: SourceFile;
  readonly #added: readonly NewParameter[];
  readonly #needed = new Set<Variable>();
  readonly #obstacles: Citation[] = [];

  constructor(context: DraftContext, home: SourceFile, added: readonly NewParameter[]) {
    this.editors = new ImportEditors(context.draft.changes);
    this.#context = context;
    this.#home = home;
    this.#added = added;
    const expressions = added.flatMap(({ name, type, value, default: fallback }) => {
      assertValidName(pythonProfile, name);
      if (type !== undefined) parse(type, "type");
      return [value, fallback].flatMap((text) => (text === undefined ? [] : parse(text, "expression")));
    });
    this.mayAct = expressions.some((each) => each.descendants("call", "await", "yield", "named_expression").length > 0);
  }

  /** Returns the expression, ready to be written at a call or in the head of a definition. */
  supply(text: string, site: FunctionSite): string {
    for (const name of freeNamesIn(text)) {
      const reason = this.#provide(name, site) ?? whyUnbound(name, site);
      if (reason !== undefined) this.object(site, `${name} ${reason}`);
    }
    return text.trim();
  }

  /** An annotation is quoted where it would be evaluated before one of its names is bound. */
  supplyType(text: string, site: FunctionSite): string {
    const names = freeNamesIn(text);
    for (const name of names) {
      const reason = this.#provide(name, site);
      if (reason !== undefined) this.object(site, `${name} ${reason}`);
    }
    const isEarly = !site.file.defersAnnotations && names.some((name) => whyUnbound(name, site));
    return isEarly ? JSON.stringify(text.trim()) : text.trim();
  }

  /** Imports a name from `module`, a file of the workspace, or from a library. Returns what prevents it. */
  import(spec: ImportSpec, module: string | undefined, { file, node }: FunctionSite): string | undefined {
    const { project, path } = file;
    this.editors.of(file).add(spec, node.start);
    if (module === undefined || !project.snapshot.isFile(module)) return undefined;
    const loads = loadedWith(project, withPackages(project, module, path));
    const isTaken = file.imports.some(
      (entry) =>
        entry.statement.parent === file.root && entry.from !== undefined && file.filesOf(entry).at(-1) === module,
    );
    if (loads.has(path) && !isTaken) return `would have to be imported from ${module}, which imports this file`;
    if (isProgram(project.file(module))) return `would have to be imported from ${module}, which is run as a program`;
    const loaded = loadedWith(project, [path]);
    const actor = [...loads].find((each) => !loaded.has(each) && hasLoadEffect(project, each));
    const message = `A new import runs ${actor}, which acts when it loads.`;
    if (actor)
      this.#context.draft.gaps.push({
        code: "unknown_effect",
        message,
        path,
        span: { start: node.start, end: node.start + 1 },
      });
    return undefined;
  }

  /** Says that new code uses a variable, so that its import stays. */
  need(variable: Variable): void {
    this.#needed.add(variable);
  }

  object({ file, node }: FunctionSite, reason: string): void {
    this.#obstacles.push(file.cite(node, reason));
  }

  /** Call it after all other edits. The imports of `files` that have lost their last use go. */
  commit(files: readonly SourceFile[]): void {
    for (const file of new Set(files)) this.#dropSpareImports(file);
    this.editors.commit();
    if (this.#obstacles.length === 0) return;
    const remedy = "Declare or import it there first, or give the parameter a default and narrow calls_in.";
    objectAsUnsafe(
      this.#context,
      "New code needs a name that is not available at each place.",
      remedy,
      ...this.#obstacles,
    );
  }

  #dropSpareImports(file: SourceFile): void {
    const { changes } = this.#context.draft;
    const { path } = file;
    if (!changes.touches(path) || path.endsWith("__init__.py")) return;
    for (const entry of file.imports.filter(({ statement }) => statement.parent === file.root)) {
      const variable = file.names.at(entry.binding)?.variable;
      const reads = variable?.occurrences.filter(({ access }) => access !== "write") ?? [];
      if (!variable || reads.length === 0 || this.#needed.has(variable)) continue;
      if (reads.some(({ start }) => changes.placesAfter({ path, offset: start }).length > 0)) continue;
      const { uses, imports } = allUsesOf(file, variable);
      const isPassedOn = [...uses, ...imports].some((each) => each.file !== file);
      if (isPassedOn || exportEntriesOf(file.root, variable.name).length > 0) continue;
      const [source] = file.filesOf(entry);
      if (!source || !file.boundModuleOf(entry)) this.editors.of(file).change(entry, undefined);
      if (source) keepLoading(file, file.project.file(source), new Set([entry]), this.editors, new Set());
    }
  }

  #provide(name: string, site: FunctionSite): string | undefined {
    const { file, node } = site;
    const variable = file.names.resolve(file.names.scopeAt(node), name);
    this.need(variable);
    if (originsOf(file, variable)[0] !== `builtins.${name}` || BUILT_IN_NAMES.has(name)) return undefined;
    // In the function itself and in its overrides, the new parameter is in scope.
    const around = node.is("call") ? node.closest("function_definition") : undefined;
    if (around && this.#added.some((each) => each.name === name) && this.growing.includes(around)) return undefined;

    const declares = (other: SourceFile): boolean => {
      const global = other.names.global(name);
      return global !== undefined && other.importsOf(global).length === 0 && other.path.endsWith(".py");
    };
    const [source, rival] = this.#home.names.global(name)
      ? [this.#home]
      : file.project.mentioning(name).filter(declares);
    const global = source?.names.global(name);
    if (rival) return `is declared in both ${source?.path} and ${rival.path}`;
    if (source && global) {
      const [entry] = source.importsOf(global);
      const module = entry ? source.filesOf(entry).at(-1) : source.path;
      return importFor(source, global, file.path)
        .map((spec) => this.import(spec, module, site))
        .find(Boolean);
    }
    const from = STANDARD_NAMES.get(name);
    if (from === undefined && !isStandardModule(name)) return "is not in scope here, and no module declares it";
    return this.import({ from, imported: name, alias: undefined }, undefined, site);
  }
}

function parse(text: string, what: "type" | "expression"): TreeNode {
  const root = treeOfText("python", `_(_=${text.trim()})`);
  const value = root.descendants("keyword_argument")[0]?.field("value");
  if (root.isBroken || value?.text !== text.trim()) throw notCode(text, what);
  return value;
}

function freeNamesIn(text: string): string[] {
  const names = new Names(treeOfText("python", `(${text.trim()})`));
  return [...new Set(names.occurrences.filter(({ variable }) => variable.writes.length === 0).map(({ name }) => name))];
}

/** Why a name that is in scope has no value yet when a node runs. */
function whyUnbound(name: string, { file, node }: FunctionSite): string | undefined {
  const scope = file.names.scopeAt(node);
  const { writes, scope: home } = file.names.resolve(scope, name);
  if (writes.length === 0) return undefined;
  if (writes.every((write) => isTypeCheckingGuard(topLevelOf(write.node)))) return "is bound only for type checkers";
  const isLater = ({ node: target }: (typeof writes)[number]): boolean => {
    const binder = target.parent?.is("class_definition", "assignment") ? target.parent : target;
    return target.start > node.start || contains(binder, node);
  };
  const runsNow = home.kind !== "comprehension" && frameOf(scope) === frameOf(home);
  return runsNow && writes.every(isLater) ? "is not yet bound here" : undefined;
}
