import { baseName, joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { DraftContext } from "../../../api/language.js";
import { isPackageFile, type Module, stemOf } from "../../modules/modules.js";
import { boundNameOf, type ImportSpec, type PythonImport } from "../../modules/read-imports.js";
import { isImportable } from "../../projects/profile.js";
import type { SourceFile } from "../../projects/project.js";
import { ImportEditor } from "../../rewrite/import-editor.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import type { Occurrence, Variable } from "../../syntax/names.js";
import { contentOf, exportEntriesOf, listedExports } from "../../syntax/nodes.js";
import type { Relocation } from "./relocation.js";

/** Mends one file's imports, and its dotted uses of modules, after files have moved. */
export class ImportMender {
  readonly #context: DraftContext;
  readonly #file: SourceFile;
  readonly #relocation: Relocation;
  readonly #editor: ImportEditor;

  constructor(context: DraftContext, file: SourceFile, relocation: Relocation, sorts: boolean) {
    this.#context = context;
    this.#file = file;
    this.#relocation = relocation;
    this.#editor = new ImportEditor(file, context.draft.changes, sorts);
  }

  mend(): void {
    const file = this.#file;
    const variables = new Map<Variable, Module>();
    for (const entry of file.imports) {
      const module = file.moduleOf(entry);
      const bound = file.boundModuleOf(entry);
      const variable = bound && file.names.at(entry.binding)?.variable;
      if (variable) variables.set(variable, bound);
      else if (module && entry.from !== undefined) {
        const from = this.#checked(this.#relocation.spell(module, file.path, entry.from), entry);
        this.#editor.change(entry, { ...entry, from });
      }
    }
    for (const [variable, module] of variables) this.#mendVariable(variable, module);
    this.#mendListedSubmodules();
    this.#mendImplicitSubmodules();
    this.#editor.commit();
  }

  #mendVariable(variable: Variable, module: Module): void {
    const file = this.#file;
    const entries = file.importsOf(variable).filter((entry) => file.boundModuleOf(entry));
    const uses = variable.occurrences.filter(({ access }) => access === "read");
    const [first] = entries;
    if (!first) return;
    const isDotted = entries.some(({ from, alias }) => from === undefined && alias === undefined);
    const specs = entries.map((entry) => this.#specFor(entry, variable, uses));
    for (const [index, entry] of entries.entries()) this.#editor.change(entry, specs[index]);

    const own = isDotted ? this.#relocation.absoluteName(module, file.path) : boundNameOf(specs[0] ?? first);
    const isStillBound =
      !isDotted || specs.some(({ imported, alias }) => alias === undefined && `${imported}.`.startsWith(`${own}.`));
    for (const use of uses) {
      const { module: target, ...span } = file.modulePathAt(use, module);
      const suffix = target.stem.slice(module.stem.length);
      const staysBelow = this.#relocation.stemAfter(target) === this.#relocation.stemAfter(module) + suffix;
      if (isStillBound && staysBelow) {
        if (own !== use.name) this.#context.draft.changes.replace(file.span(use), own);
        continue;
      }
      const spec = this.#plainImport(target, first, uses);
      if (!specs.some(({ imported, alias }) => imported === spec.imported && alias === spec.alias))
        this.#editor.addBeside(first, spec);
      this.#context.draft.changes.replace(file.span(span), spec.alias ?? spec.imported);
    }
    if (!isDotted && own !== variable.name && variable.scope === file.names.module)
      this.#renameExports(variable.name, own);
  }

  #specFor(entry: PythonImport, variable: Variable, uses: readonly Occurrence[]): ImportSpec {
    const file = this.#file;
    const relocation = this.#relocation;
    const module = file.submoduleOf(entry) ?? file.moduleOf(entry);
    if (!module) return entry;
    if (entry.from === undefined) {
      const spec = this.#plainImport(module, entry, uses);
      const isShared =
        entry.alias === undefined &&
        !entry.imported.includes(".") &&
        spec.imported !== entry.imported &&
        this.#isTakenByOthers(variable);
      return { ...spec, alias: entry.alias ?? (isShared ? variable.name : spec.alias) };
    }

    const stem = relocation.stemAfter(module);
    const parent = file.moduleOf(entry) ?? module;
    const imported = this.#checked(baseName(stem), entry);
    const absolute = relocation.absoluteName(module, file.path).split(".").slice(0, -1).join(".");
    const importer = relocation.pathAfter(file.path);
    const from =
      relocation.stemAfter(parent) === parentOf(stem) && absolute !== ""
        ? relocation.spell(parent, file.path, entry.from)
        : (entry.from.startsWith(".") && relocation.after.relativeNameOf(parentOf(stem), importer)) || absolute;
    const mayRespell =
      imported === variable.name ||
      (variable.writes.length === 1 && file.isFree(imported, uses) && !this.#isTakenByOthers(variable));
    const isReexport = entry.alias === entry.imported && mayRespell;
    const alias = isReexport ? imported : (entry.alias ?? (mayRespell ? undefined : variable.name));
    return { from: from === "" ? undefined : this.#checked(from, entry), imported, alias };
  }

  /** `import a.b`, under an alias where `a` would clash with another name. */
  #plainImport(module: Module, entry: PythonImport, uses: readonly Occurrence[]): ImportSpec {
    const file = this.#file;
    const imported = this.#checked(this.#relocation.absoluteName(module, file.path), entry);
    const head = imported.replace(/\..*/, "");
    const isPackage = (variable: Variable): boolean =>
      variable.occurrences.length === 0 ||
      (variable.writes.length > 0 &&
        file.importsOf(variable).filter(({ from, alias }) => from === undefined && alias === undefined).length ===
          variable.writes.length);
    const scopes = [file.names.scopeAt(entry.node), ...uses.map(({ scope }) => scope)];
    const isUnchanged = entry.from === undefined && entry.name === head;
    if (isUnchanged || scopes.every((scope) => isPackage(file.names.resolve(scope, head))))
      return { from: undefined, imported, alias: undefined };
    let alias = imported.replaceAll(".", "_");
    while (!file.isFree(alias, uses)) alias += "_module";
    return { from: undefined, imported, alias };
  }

  /** Whether other files get the module from here, by the name that it has now. */
  #isTakenByOthers({ name, scope }: Pick<Variable, "name" | "scope">): boolean {
    const file = this.#file;
    const isOwnSubmodule = isPackageFile(file.path) && file.project.modules.at(joinPaths(stemOf(file.path), name));
    return scope === file.names.module && outsideUsesOf(file, name).some(({ by }) => by === "star" || !isOwnSubmodule);
  }

  /** A package's `__all__` may list a submodule without importing it. */
  #mendListedSubmodules(): void {
    const file = this.#file;
    if (!isPackageFile(file.path)) return;
    for (const name of listedExports(file.root)?.flatMap((entry) => contentOf(entry)?.text ?? []) ?? []) {
      const module = file.names.global(name) ? undefined : file.project.modules.at(joinPaths(stemOf(file.path), name));
      const stem = module && this.#relocation.stemAfter(module);
      const folder = parentOf(this.#relocation.pathAfter(file.path));
      if (!module || !stem || stem === joinPaths(folder, name)) continue;
      if (parentOf(stem) === folder && !this.#isTakenByOthers({ name, scope: file.names.module }))
        this.#renameExports(name, baseName(stem));
      else
        this.#editor.add({ from: undefined, imported: this.#relocation.absoluteName(module, file.path), alias: name });
    }
  }

  /** In a package, `from .till import total` binds `till` too. */
  #mendImplicitSubmodules(): void {
    const file = this.#file;
    if (!isPackageFile(file.path)) return;
    const folder = parentOf(this.#relocation.pathAfter(file.path));
    for (const { name, writes, occurrences } of [...file.names.module.variables.values()]) {
      const [use] = writes.length === 0 ? occurrences : [];
      const module = use && file.project.modules.at(joinPaths(stemOf(file.path), name));
      const stem = module && this.#relocation.stemAfter(module);
      if (!use || !module || !stem || stem === joinPaths(folder, name)) continue;
      const entry = file.imports.find((each) => file.moduleOf(each)?.stem === module.stem);
      if (!entry) continue;
      const imported = this.#relocation.absoluteName(module, file.path);
      if (parentOf(stem) === folder && file.isFree(baseName(stem), occurrences))
        for (const each of occurrences) this.#context.draft.changes.replace(file.span(each), baseName(stem));
      else this.#editor.addBeside(entry, { from: undefined, imported, alias: name });
    }
  }

  #renameExports(name: string, newName: string): void {
    for (const content of exportEntriesOf(this.#file.root, name).flatMap((entry) => contentOf(entry) ?? []))
      this.#context.draft.changes.replace(this.#file.span(content), newName);
  }

  #checked(dotted: string, entry: PythonImport): string {
    if (!isImportable(dotted)) {
      this.#context.draft.object({
        name: "E_INVALID_NAME",
        problem: `Python cannot import a module called ${dotted}.`,
        remedy: "Choose a path whose parts are identifiers, and no reserved words.",
        places: [this.#file.cite(entry.node, "it is imported here")],
      });
    }
    return dotted;
  }
}
