import type { DraftContext } from "../../../api/language.js";
import { commentedSpanOf } from "../../../shared/syntactic/trivia.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { ImportSpec, PythonImport } from "../../modules/read-imports.js";
import type { SourceFile } from "../../projects/project.js";
import type { ImportEditors } from "../../rewrite/import-editor.js";
import { ImportStyle } from "../../rewrite/import-style.js";
import { indentUnitIn, type Replacement } from "../../rewrite/layout.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { importFor, plainImportsOf, providesAlready, respelled } from "../../rewrite/supply.js";
import {
  filesLoadedBy,
  hasLoadEffect,
  loadedWith,
  runsOnImport,
  withPackages,
} from "../../semantics/effects/loading.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import { pythonDescription } from "../../syntax/description.js";
import { frameOf, type Occurrence, type Variable } from "../../syntax/names.js";
import { DEFINITIONS, IMPORTS, isMainGuard, topLevelOf } from "../../syntax/nodes.js";
import { objectToClashes } from "./clashes.js";
import { canWait, deferredImports, guardedImports, TYPE_CHECKING } from "./deferred-imports.js";
import type { Layout } from "./layout.js";
import { listExports, preambleOf } from "./module-parts.js";
import type { Move, MovedCode } from "./moved-code.js";
import { movedText, plainNamesFor } from "./moved-text.js";
import { patchesToRedirect } from "./patches.js";

/** Writes moved code into its new module, with the imports that it needs there. */
export class Arrival {
  /** What it needs that the old module defines. */
  readonly fromSource: Variable[];
  readonly #context: DraftContext;
  readonly #code: MovedCode;
  readonly #layout: Layout;
  readonly #path: string;
  readonly #file: SourceFile | undefined;
  /** The old module's imports that it needs. */
  readonly #entries: PythonImport[];
  /** What it imports only in its functions, or for the checker. */
  readonly #deferred: Variable[];
  readonly #edits: Replacement[] = [];

  constructor(context: DraftContext, { code, destination }: Move, layout: Layout, isImportedBack: boolean) {
    const { source } = code;
    const file = context.snapshot.isFile(destination) ? source.project.file(destination) : undefined;
    this.#context = context;
    this.#code = code;
    this.#layout = layout;
    this.#path = destination;
    this.#file = file;
    // A module that goes hands on its unused imports too: they may have an effect, or be there for others.
    const imported = source.imports.flatMap((entry) => source.names.at(entry.binding)?.variable ?? []);
    const handedOn = imported.filter(
      (each) =>
        layout.deletes &&
        each.scope === source.names.module &&
        !code.variables.includes(each) &&
        each.name !== "annotations" &&
        each.name !== "TYPE_CHECKING",
    );
    const needs = [...new Set([...code.needs, ...handedOn])].filter((need) => !this.#takesPlainNames(need));
    const missing = needs.filter((need) => !this.#isThereAlready(need));
    const hasUnbound = missing.some(({ writes }) => writes.length === 0);
    this.fromSource = missing.filter((need) => need.writes.length > 0 && plainImportsOf(source, need).length === 0);
    this.#entries = source.imports.filter(
      (entry) =>
        (entry.from === "__future__" && entry.imported === "annotations") ||
        (entry.imported === "*" && hasUnbound && this.#mayProvide(entry, missing)) ||
        missing.some((need) => plainImportsOf(source, need).includes(entry)),
    );
    this.#deferred = this.#chooseDeferred(missing, isImportedBack);
    if (file) objectToClashes(context, code, file, [...code.variables, ...needs]);
  }

  /** What importing the new module will import. */
  loadedFiles(deferred = this.#deferred): Set<string> {
    const { source, variables } = this.#code;
    const brought = this.#entriesBut(deferred)
      .filter(runsOnImport)
      .flatMap((entry) => filesLoadedBy(source, entry));
    const isGoing = (entry: PythonImport): boolean =>
      this.#file?.imports.includes(entry) === true &&
      this.#file.filesOf(entry).includes(source.path) &&
      variables.some(({ name }) => name === entry.imported);
    const home = this.fromSource.every((need) => deferred.includes(need)) ? [] : [source.path];
    const paths = [...withPackages(source.project, this.#path, source.path), ...brought, ...home];
    return loadedWith(source.project, paths, isGoing);
  }

  write(editors: ImportEditors): void {
    const code = this.#code;
    const { source } = code;
    const { draft, snapshot } = this.#context;
    const file = this.#file;
    const specsOf = (entries: PythonImport[]): ImportSpec[] =>
      entries.map((entry) => respelled(source, entry, this.#path));
    const specsFor = ({ variable }: Pick<Occurrence, "variable">): ImportSpec[] =>
      importFor(source, variable, this.#path);
    const entries = this.#entriesBut(this.#deferred);
    const deferred = this.#deferred.flatMap((need) => code.usesInside(need));
    const inTypes = deferred.filter(({ node }) => node.closest("type"));
    const typeOnly = [...specsOf(entries.filter((entry) => !runsOnImport(entry))), ...inTypes.flatMap(specsFor)];
    const specs = [
      ...specsOf(entries.filter(runsOnImport)),
      ...(typeOnly.length > 0 && !file?.names.global("TYPE_CHECKING") ? [TYPE_CHECKING] : []),
      ...this.fromSource.filter((need) => !this.#deferred.includes(need)).flatMap((variable) => specsFor({ variable })),
    ];
    const called = deferred.filter((use) => !inTypes.includes(use));
    const edits = [...this.#edits, ...deferredImports(this.#context, source, called, specsFor)];
    const statements = code.statements.filter((statement) => !this.#isDefinedAlike(statement));
    const isNew = !file || file.root.source.trim() === "";
    const preamble = this.#layout.deletes ? preambleOf(source, isNew) : "";
    const body = [
      typeOnly.length > 0 ? `${guardedImports(source, typeOnly, indentUnitIn(source))}\n\n\n` : "",
      ...movedText(source, statements, this.#path, edits),
    ];
    const opensWithDefinition = typeOnly.length === 0 && statements[0]?.is(...DEFINITIONS);
    if (!file || isNew) {
      const header = new ImportStyle(source).headerOf(specs, this.#layout.sorts === true);
      const text = [preamble, header && header + (opensWithDefinition ? "\n\n\n" : "\n\n"), ...body, "\n"];
      if (file) draft.changes.replace(file.span(file.root), text);
      else draft.changes.createFile(this.#path, text, snapshot.document(source.path).lineEnd);
      return;
    }
    const next = this.#firstUserIn(file);
    for (const spec of specs) editors.of(file).add(spec, next?.start);
    listExports(draft.changes, code, file);
    if (statements.length + typeOnly.length === 0) return;
    if (next)
      editors.of(file).insertCode(commentedSpanOf(pythonDescription, next).start, [preamble, ...body, "\n\n\n"]);
    else {
      const last = file.root.parts.at(-1);
      const gap = opensWithDefinition || last?.is(...DEFINITIONS) ? "\n\n" : "\n";
      const lineEnds = /\s*$/.exec(file.root.source)?.[0].split("\n").length ?? 1;
      editors.of(file).insertCode(file.root.end, [`\n${gap}`.slice(lineEnds - 1), preamble, ...body, "\n"]);
    }
  }

  #entriesBut(deferred: readonly Variable[]): PythonImport[] {
    const { source } = this.#code;
    return this.#entries.filter((entry) => !deferred.some((need) => source.importsOf(need).includes(entry)));
  }

  #chooseDeferred(missing: readonly Variable[], isImportedBack: boolean): Variable[] {
    const code = this.#code;
    const { source } = code;
    const waits = (need: Variable): boolean =>
      patchesToRedirect(code, need).length === 0 &&
      code.usesInside(need).length > 0 &&
      code.usesInside(need).every((use) => canWait(source, use));
    const ofSource = this.fromSource.filter(waits);
    if (this.#layout.inPlace)
      return ofSource.filter(({ writes }) => isImportedBack || writes.some(({ start }) => start > code.turn.start));
    if (!this.#layout.defers) {
      const breaksCycle = isImportedBack && ofSource.length === this.fromSource.length;
      return breaksCycle && !this.loadedFiles(ofSource).has(source.path) ? ofSource : [];
    }
    // What the destination loads already, without being part of a cycle, can stay at the top.
    const loadedAnyway = loadedWith(source.project, [this.#path]);
    const mayHarm = (path: string): boolean => {
      const loaded = loadedWith(source.project, [path]);
      const isNew = this.#file !== undefined && !loadedAnyway.has(path);
      return (
        loaded.has(this.#path) ||
        loaded.has(source.path) ||
        (isNew && [...loaded].some((each) => hasLoadEffect(source.project, each)))
      );
    };
    const isHarmful = (need: Variable): boolean =>
      plainImportsOf(source, need).some((entry) => runsOnImport(entry) && filesLoadedBy(source, entry).some(mayHarm));
    return [...ofSource, ...missing.filter((need) => waits(need) && isHarmful(need))];
  }

  /** The destination does not import itself. Collects the edits that make that so. */
  #takesPlainNames(need: Variable): boolean {
    const [entry, ...others] = plainImportsOf(this.#code.source, need);
    const edits = entry && this.#file && others.length === 0 ? plainNamesFor(this.#code, entry, this.#file) : undefined;
    this.#edits.push(...(edits ?? []));
    return edits !== undefined;
  }

  /** The destination has its own copy, which serves. */
  #isDefinedAlike(statement: TreeNode): boolean {
    const { source, variables } = this.#code;
    const file = this.#file;
    const bound = variables.filter(({ writes }) => writes.some(({ node }) => topLevelOf(node) === statement));
    const isAlike = (ours: Variable): boolean => {
      const theirs = file?.names.global(ours.name);
      return !!file && !!theirs && file.importsOf(theirs).length === 0 && providesAlready(source, ours, file, theirs);
    };
    return bound.length > 0 && bound.every(isAlike);
  }

  /** The statement that the code must come before, since it uses the code or runs the program. */
  #firstUserIn(file: SourceFile): TreeNode | undefined {
    const { source, variables, needs } = this.#code;
    const uses = variables.flatMap(({ name }) => outsideUsesOf(source, name).filter((use) => use.file === file));
    const offsets = uses.flatMap((use) =>
      use.by === "attribute"
        ? [use.head]
        : use.by === "star"
          ? use.occurrences
          : (file.names.at(use.entry.binding)?.variable.occurrences ?? []),
    );
    const isEarly = ({ scope, access }: Occurrence): boolean =>
      access === "read" && frameOf(scope) === file.names.module;
    const calls = (statement: TreeNode): boolean =>
      offsets.length > 0 &&
      !statement.is(...DEFINITIONS, ...IMPORTS) &&
      file.names
        .within(statement)
        .some(
          ({ node, variable }) =>
            node.fills("call", "function") && variable.writes.some((write) => write.node.parent?.is(...DEFINITIONS)),
        );
    const next = file.root.parts.find(
      (statement) =>
        isMainGuard(statement) ||
        calls(statement) ||
        offsets.some((each) => isEarly(each) && topLevelOf(each.node) === statement),
    );
    for (const need of next ? needs : []) {
      const late = file.names.global(need.name)?.writes.find(({ start }) => next && start > next.start);
      const use = this.#code.usesInside(need).find(({ scope }) => frameOf(scope) === source.names.module);
      if (late && use && next)
        objectAsUnsafe(
          this.#context,
          `${file.path} uses the moved code before it defines ${need.name}, which that code needs.`,
          `Move ${need.name} up first.`,
          file.cite(next, "the first use"),
          file.cite(late, `${need.name} is defined here`),
        );
    }
    return next;
  }

  #isThereAlready(need: Variable): boolean {
    const theirs = this.#file?.names.global(need.name);
    if (!this.#file || !theirs || !providesAlready(this.#code.source, need, this.#file, theirs)) return false;
    const entries = this.#file.importsOf(theirs);
    // An import from a module that goes is removed.
    if (entries.some((entry) => this.#layout.deletes && this.#file?.filesOf(entry).includes(this.#code.source.path)))
      return false;
    const ours = this.#code.source.importsOf(need);
    return entries.every(runsOnImport) || (ours.length > 0 && !ours.some(runsOnImport));
  }

  #mayProvide(star: PythonImport, needs: readonly Variable[]): boolean {
    const { source } = this.#code;
    const path = source.moduleOf(star)?.file;
    if (path === undefined) return true;
    const { names, imports } = source.project.file(path);
    return (
      path !== this.#path &&
      (imports.some(({ imported }) => imported === "*") ||
        needs.some(({ name, writes }) => writes.length === 0 && names.global(name)))
    );
  }
}
