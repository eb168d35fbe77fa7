import type { DraftContext } from "../../../api/language.js";
import { commentedSpanOf } from "../../../shared/syntactic/trivia.js";
import { type Pieces, startsLine } from "../../../shared/text/indentation.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { stemOf } from "../../modules/modules.js";
import type { ImportSpec, PythonImport } from "../../modules/read-imports.js";
import type { SourceFile } from "../../projects/project.js";
import { type ImportEditors, importLines, sectionOf } from "../../rewrite/import-editor.js";
import { indentOf, indentUnitIn } from "../../rewrite/layout.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { importFor, plainImportsOf, providesAlready, respelled, spellModule } from "../../rewrite/supply.js";
import { filesLoadedBy, loadedWith, needsLoaded, runsOnImport, withPackages } from "../../semantics/effects/loading.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import { pythonDescription } from "../../syntax/description.js";
import { frameOf, type Occurrence, type Variable } from "../../syntax/names.js";
import { DEFINITIONS, docstringOf, IMPORTS, isMainGuard, topLevelOf } from "../../syntax/nodes.js";
import type { MovedCode } from "./moved-code.js";

interface Insertion {
  offset: number;
  text: string;
}

/** Writes moved code into its new module, with the imports that it needs there. */
export class Arrival {
  /** What it needs that the old module defines. */
  readonly fromSource: Variable[];
  readonly #context: DraftContext;
  readonly #code: MovedCode;
  readonly #path: string;
  readonly #file: SourceFile | undefined;
  /** The old module's imports that it needs. */
  readonly #entries: PythonImport[];

  constructor(context: DraftContext, code: MovedCode, path: string) {
    const { source } = code;
    const file = context.snapshot.isFile(path) ? source.project.file(path) : undefined;
    this.#context = context;
    this.#code = code;
    this.#path = path;
    this.#file = file;
    const missing = code.needs.filter((need) => !this.#isThereAlready(need));
    const hasUnbound = missing.some(({ writes }) => writes.length === 0);
    this.fromSource = missing.filter((need) => need.writes.length > 0 && plainImportsOf(source, need).length === 0);
    this.#entries = source.imports.filter(
      (entry) =>
        (entry.from === "__future__" && entry.imported === "annotations") ||
        (entry.imported === "*" && hasUnbound && this.#mayProvide(entry, missing)) ||
        missing.some((need) => plainImportsOf(source, need).includes(entry)),
    );
    if (file) this.#objectToClashes(file);
  }

  /** Whether all that it needs from the old module is used only once a function is called, or never evaluated. */
  get canDefer(): boolean {
    return this.#usesOfSource().every((use) =>
      use.node.closest("type") ? this.#isNeverEvaluated(use) : frameOf(use.scope).node.closest("function_definition"),
    );
  }

  /** What importing the new module will import, apart from what it takes from the old one. */
  loadedFiles(): Set<string> {
    const { source, variables } = this.#code;
    const brought = this.#entries.filter(runsOnImport).flatMap((entry) => filesLoadedBy(source, entry));
    const isGoing = (entry: PythonImport): boolean =>
      this.#file?.imports.includes(entry) === true &&
      this.#file.filesOf(entry).includes(source.path) &&
      variables.some(({ name }) => name === entry.imported);
    return loadedWith(source.project, [...withPackages(source.project, this.#path, source.path), ...brought], isGoing);
  }

  write(editors: ImportEditors, defers: boolean): void {
    const { source } = this.#code;
    const { draft, snapshot } = this.#context;
    const file = this.#file;
    const from = spellModule(source.project, { stem: stemOf(source.path), file: source.path }, this.#path, source);
    const specsOf = (entries: PythonImport[]): ImportSpec[] =>
      entries.map((entry) => respelled(source, entry, this.#path));
    this.#objectToCycles(defers);
    const deferred = defers ? this.#usesOfSource() : [];
    const inTypes = deferred.filter(({ node }) => node.closest("type"));
    const typeOnly = [
      ...specsOf(this.#entries.filter((entry) => !runsOnImport(entry))),
      ...inTypes.flatMap(({ variable }) => importFor(source, variable, this.#path)),
    ];
    const specs = [
      ...specsOf(this.#entries.filter(runsOnImport)),
      ...(typeOnly.length > 0 ? [{ from: "typing", imported: "TYPE_CHECKING", alias: undefined }] : []),
      ...(defers ? [] : this.fromSource.flatMap((need) => importFor(source, need, this.#path))),
    ];
    const guarded = importLines(typeOnly).map((line) => `\n${indentUnitIn(source)}${line}`);
    const body = [
      guarded.length > 0 ? `if TYPE_CHECKING:${guarded.join("")}\n\n\n` : "",
      ...this.#text(
        deferredImports(
          this.#context,
          source,
          deferred.filter((use) => !inTypes.includes(use)),
          from,
        ),
      ),
    ];
    const opensWithDefinition = guarded.length === 0 && this.#code.statements[0]?.is(...DEFINITIONS);
    if (!file || file.root.source.trim() === "") {
      const sections = [0, 1, 2, 3].map((section) =>
        importLines(specs.filter((spec) => sectionOf(spec) === section)).join("\n"),
      );
      const header = sections.filter(Boolean).join("\n\n");
      const text = [header && header + (opensWithDefinition ? "\n\n\n" : "\n\n"), ...body, "\n"];
      if (file) draft.changes.replace(file.span(file.root), text);
      else draft.changes.createFile(this.#path, text, snapshot.document(source.path).lineEnd);
      return;
    }
    const next = this.#firstUserIn(file);
    for (const spec of specs) editors.of(file).add(spec, next?.start);
    if (next) editors.of(file).insertCode(commentedSpanOf(pythonDescription, next).start, [...body, "\n\n\n"]);
    else {
      const last = file.root.parts.at(-1);
      const gap = opensWithDefinition || last?.is(...DEFINITIONS) ? "\n\n" : "\n";
      const lineEnds = /\s*$/.exec(file.root.source)?.[0].split("\n").length ?? 1;
      editors.of(file).insertCode(file.root.end, [`\n${gap}`.slice(lineEnds - 1), ...body, "\n"]);
    }
  }

  /** An import that the code brings along may lead back here, by way of modules that are not touched. */
  #objectToCycles(defers: boolean): void {
    const { source, variables } = this.#code;
    const { project } = source;
    if (!this.#file) return;
    const brought = [
      ...this.#entries.filter(runsOnImport).flatMap((entry) => filesLoadedBy(source, entry)),
      ...(defers || this.fromSource.length === 0 ? [] : [source.path]),
    ];
    const isGoing = ({ imported }: PythonImport): boolean => variables.some(({ name }) => name === imported);
    const loadedAnyway = loadedWith(project, [this.#path], isGoing);
    const added = loadedWith(
      project,
      brought.filter((path) => !loadedAnyway.has(path)),
    );
    const places = [...added]
      .filter((path) => !loadedAnyway.has(path))
      .map((path) => project.file(path))
      .flatMap((file) =>
        file.imports
          .filter((entry) => needsLoaded(file, entry, this.#path) && !(file === source && this.#isOnlyForCode(entry)))
          .map((entry) => file.cite(entry.node, `this needs ${this.#path} to have loaded`)),
      );
    if (places.length > 0)
      objectAsUnsafe(
        this.#context,
        `${this.#path} would import a module that imports it in turn.`,
        "Choose another destination, or move what they share first.",
        ...places,
      );
  }

  /** Such an import leaves the old module with the code. */
  #isOnlyForCode({ binding }: PythonImport): boolean {
    const variable = this.#code.source.names.at(binding)?.variable;
    return (
      variable !== undefined &&
      this.#code.needs.includes(variable) &&
      this.#code.usesOutside(variable).every(({ access }) => access === "write")
    );
  }

  #text(insertions: readonly Insertion[]): Pieces {
    const { source, statements } = this.#code;
    return statements.flatMap((statement, index) => {
      const { start, end } = commentedSpanOf(pythonDescription, statement);
      const edits = [...insertions.map((each) => ({ ...each, length: 0 })), ...this.#innerImportEdits(statement)];
      const pieces: Pieces = [];
      let from = start;
      const copyUpTo = (to: number): void => {
        // Line by line, so that the text takes the line ends of its new file and can still be traced.
        for (const { 0: line, 1: text = "", index } of source.root.source
          .slice(from, to)
          .matchAll(/([^\r\n]*)(\r\n?|\n|$)/g))
          pieces.push({ text, origin: { path: source.path, offset: from + index } }, line === text ? "" : "\n");
      };
      for (const { offset, length, text } of edits
        .filter((each) => start < each.offset && each.offset <= end)
        .sort((a, b) => a.offset - b.offset)) {
        copyUpTo(offset);
        pieces.push(text);
        from = offset + length;
      }
      copyUpTo(end);
      const isTight = [statement, statements[index - 1]].every((each) => each?.is("expression_statement"));
      return [index === 0 ? "" : isTight ? "\n" : "\n\n\n", ...pieces];
    });
  }

  /** A relative import in a function body must be spelled for its new place. */
  #innerImportEdits(statement: TreeNode): (Insertion & { length: number })[] {
    const { source } = this.#code;
    return statement.descendants("relative_import").flatMap((node) => {
      const entry = source.imports.find((each) => each.statement === node.parent);
      return entry
        ? {
            offset: node.start,
            length: node.end - node.start,
            text: respelled(source, entry, this.#path).from ?? node.text,
          }
        : [];
    });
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

  /** Of a name in a type. A base class or a decorator may evaluate the types of a class's fields. */
  #isNeverEvaluated({ node, isQuoted, scope }: Occurrence): boolean {
    const isField = scope.kind === "class" && node.closest("assignment") !== undefined;
    const isLazy = isQuoted || this.#code.source.defersAnnotations;
    return isLazy && !(isField && scope.node.field("superclasses"));
  }

  #usesOfSource(): Occurrence[] {
    return this.fromSource.flatMap((need) => this.#code.usesInside(need));
  }

  #isThereAlready(need: Variable): boolean {
    const theirs = this.#file?.names.global(need.name);
    if (!this.#file || !theirs || !providesAlready(this.#code.source, need, this.#file, theirs)) return false;
    return this.#file.importsOf(theirs).every(runsOnImport) || !this.#code.source.importsOf(need).some(runsOnImport);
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

  #objectToClashes(file: SourceFile): void {
    const { source, variables, needs } = this.#code;
    const isPackage = (home: SourceFile, variable: Variable): boolean =>
      home.importsOf(variable).some(({ from, alias }) => from === undefined && alias === undefined);
    const places = [...variables, ...needs].flatMap((ours) => {
      const theirs = file.names.resolve(file.names.module, ours.name);
      const isStarred = (): boolean =>
        outsideUsesOf(source, ours.name).some((use) => use.file === file && use.by === "star");
      const comesFromThere =
        ours.writes.length === 0 &&
        source.imports.some((entry) => entry.imported === "*" && source.moduleOf(entry)?.file === file.path);
      const isSame =
        providesAlready(source, ours, file, theirs) ||
        (isPackage(source, ours) && isPackage(file, theirs)) ||
        comesFromThere;
      const [clash] = theirs.writes.length > 0 ? theirs.writes : theirs.occurrences;
      return clash && !isSame && !isStarred() ? file.cite(clash, `${ours.name} means something else here`) : [];
    });
    if (places.length > 0)
      this.#context.draft.object({
        name: "E_NAME_CONFLICT",
        problem: `${file.path} has its own meaning for a name that the moved code defines or uses.`,
        remedy: "Rename one of them first.",
        places,
      });
  }
}

/** Imports at the start of each function that holds one of the uses. They run on a call, so they close no cycle. */
export function deferredImports(
  { draft }: DraftContext,
  file: SourceFile,
  uses: readonly Occurrence[],
  from: string,
): Insertion[] {
  const bodies = new Map<TreeNode, Set<string>>();
  for (const { node, name } of uses) {
    const body = node.lineage().findLast((each) => each.fills("function_definition", "body"));
    if (body) bodies.set(body, (bodies.get(body) ?? new Set<string>()).add(name));
  }
  return [...bodies].map(([body, names]) => {
    const line = `from ${from} import ${[...names].join(", ")}`;
    draft.warn("deferred_import", `"${line}" goes inside the function, since at the top it would close a cycle.`, {
      path: file.path,
      offset: body.start,
    });
    const first = body.parts[docstringOf(body) ? 1 : 0] ?? body;
    if (!startsLine(file.root.source, first.start)) return { offset: first.start, text: `${line}; ` };
    return { offset: commentedSpanOf(pythonDescription, first).start, text: `${line}\n\n${indentOf(file, first)}` };
  });
}
