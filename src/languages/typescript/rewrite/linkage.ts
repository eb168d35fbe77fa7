import * as ts from "typescript/ast";
import { findWord } from "../../../workspace/mentions.js";
import type { DraftContext } from "../../api/language.js";
import { viewOf } from "../compiler/compiler.js";
import { isValueUse } from "../modules/decorator-metadata.js";
import { exportEntriesOf } from "../modules/export-entries.js";
import { type ImportBinding, type ImportedName, importBindingsOf } from "../modules/import-bindings.js";
import { keepsEveryImport } from "../modules/loads.js";
import { isModuleSyntax } from "../modules/module-format.js";
import { resolveSpecifiers } from "../modules/resolution.js";
import { specifierFor } from "../modules/specifiers.js";
import { isInside } from "../scopes/nesting.js";
import { isReassigned, type Variable, variableOf } from "../scopes/variables.js";
import { LoadOrder } from "../semantics/effects/load-order.js";
import { statementOf } from "../semantics/flow/order.js";
import { commentedSpanOf } from "../syntax/comments.js";
import { assignmentIn, childrenOf, isExportsObject, isQuoted, nameChildOf, nodeAt, spanOf } from "../syntax/nodes.js";
import { ImportEditor } from "./import-editor.js";
import { styleOf } from "./style.js";

/** How a file can import a top-level name of another. */
export interface Source extends Omit<ImportedName, "local"> {
  /** The workspace file, or else the specifier. */
  module: string;
  /** What has to be exported first. */
  unexported?: Variable;
}

/** The imports and exports that change when code moves out of the file `home`, and the declarations that go. */
export class Linkage {
  readonly #context: DraftContext;
  readonly #home: ts.SourceFile;
  readonly #loads: LoadOrder;
  readonly #editors = new Map<ts.SourceFile, ImportEditor>();
  readonly #needed = new Map<ts.SourceFile, Set<string>>();
  readonly #added = new Map<ts.SourceFile, Set<string>>();
  readonly #new = new Set<string>();
  readonly #exported = new Set<Variable>();
  readonly #removed: ts.Node[] = [];
  readonly #dropped = new Set<ts.Node>();
  readonly #retired = new Set<string>();
  readonly #unlinked = new Set<ts.Node>();

  constructor(context: DraftContext, home: ts.SourceFile) {
    this.#context = context;
    this.#home = home;
    this.#loads = new LoadOrder(context);
  }

  /** Undefined where there is no way, as for a private name of a CommonJS module that exports a single value. */
  sourceOf(variable: Variable, file: ts.SourceFile): Source | undefined {
    const [from, home] = [this.#pathOf(file), this.#pathOf(this.#home)];
    const binding = importBindingsOf(this.#home).find(({ name }) => variable.declarations.includes(name));
    const module = binding ? this.#moduleOf(binding) : home;
    const isOurs = viewOf(this.#context).layout.ownerOf(module) !== undefined;
    const written = importBindingsOf(file).find((each) => this.#moduleOf(each) === module)?.specifier;
    const specifier =
      written ?? (isOurs || binding?.specifier.startsWith(".") ? specifierFor(this.#context, from, module) : module);
    if (binding) return { module, specifier, imported: binding.imported, isTypeOnly: binding.isTypeOnly };

    const source = { module, specifier, isTypeOnly: variable.kind === "type" };
    // As `export type User` is beside `const User`.
    const isNamesake = (statement: ts.Node): boolean =>
      (ts.isTypeAliasDeclaration(statement) ||
        ts.isInterfaceDeclaration(statement) ||
        ts.isVariableStatement(statement)) &&
      !variable.declarations.some((name) => isInside(name, statement));
    const imported = exportEntriesOf(this.#home).find(
      ({ local, specifier, statement }) => local === variable.name && !specifier && !isNamesake(statement),
    )?.exported;
    if (imported !== undefined) return { ...source, imported };
    const isTopLevel = statementOf(variable.declarations[0] as ts.Node)?.parent === this.#home;
    const whole = this.#wholeExport();
    // CommonJS exports a copy, which would not follow an assignment.
    const isOffered =
      this.#home.statements.some(isModuleSyntax) ||
      (!isReassigned(variable) && (!whole || ts.isObjectLiteralExpression(whole)));
    const canExport = isTopLevel && variable.declarations.length === 1 && isOffered;
    return canExport ? { ...source, imported: variable.name, unexported: variable } : undefined;
  }

  /** The imports of a file that give the same thing already. */
  bindingsFor({ module, imported }: Source, file: ts.SourceFile): ImportBinding[] {
    return importBindingsOf(file).filter((each) => each.imported === imported && this.#moduleOf(each) === module);
  }

  /** Says that new code in a file uses a name, so that its import stays. */
  need(name: string, file: ts.SourceFile): void {
    this.#needed.set(file, (this.#needed.get(file) ?? new Set()).add(name));
  }

  /** Says that the caller is doing away with a package, so that it is not kept for what loading it may do. */
  retire(specifier: string): void {
    this.#retired.add(specifier);
  }

  /** Exports the name from `home`, unless it is already. */
  offer({ unexported }: Source): void {
    if (unexported) this.#exported.add(unexported);
  }

  addImport(source: Source, local: string, file: ts.SourceFile): void {
    this.offer(source);
    // Right after the import of `home`, whose own imports these are, each module loads when it did.
    const after = importBindingsOf(file).find((each) => this.#moduleOf(each) === this.#pathOf(this.#home))?.statement;
    const { specifier, imported, isTypeOnly } = source;
    this.#editorOf(file).add({ specifier, imported, isTypeOnly, local }, after);
    if (!isTypeOnly) this.#added.set(file, (this.#added.get(file) ?? new Set()).add(source.module));
  }

  /** Has a CommonJS `home` export a name that new code declares there. An ES module's declaration says so itself. */
  exportNew(name: string): void {
    this.#new.add(name);
  }

  /** The last name of a pattern takes its declaration along. */
  remove(given: ts.Node): void {
    const node = withEmptiedDeclaration(given);
    this.#removed.push(node);
    this.#editorOf(node.getSourceFile()).removeNode(node);
  }

  /** Removes the import or export in which a name stands. */
  unlink(name: ts.Node): void {
    const { parent } = name;
    const file = name.getSourceFile();
    const binding = importBindingsOf(file).find((each) => each.name.parent === parent);
    if (this.#unlinked.has(parent)) return;
    this.#unlinked.add(parent);
    if (binding) this.#removeImport(binding);
    else if (ts.isExportSpecifier(parent)) this.#removeExport(parent);
    else if (ts.isObjectLiteralElement(parent) || ts.isBindingElement(parent)) this.remove(parent);
    else this.remove(ts.findAncestor(name, ts.isStatement) ?? parent);
  }

  /** Writes the edits, after all others. The imports of `files` that have lost their last use go. */
  commit(files: Iterable<ts.SourceFile>): void {
    const { changes } = this.#context.draft;
    for (const file of new Set([this.#home, ...files])) {
      const path = this.#pathOf(file);
      const isGone = (node: ts.Node): boolean =>
        isInside(node, this.#removed) ||
        !changes.placesAfter({ path, offset: node.getStart() }).some((place) => place.path === path);
      // Finding a file's variables is costly, and most edits take away no use of an import.
      const { text } = file;
      const removed = [
        ...changes.editedSpans(path),
        ...this.#removed.filter((node) => node.getSourceFile() === file).map(spanOf),
      ];
      const losesWord = (word: string): boolean =>
        removed.some(({ start, end }) =>
          findWord(text.slice(start, end), word).some((offset) => isGone(nodeAt(file, start + offset))),
        );
      const bindings = importBindingsOf(file).filter(({ name, local }) => this.#dropped.has(name) || losesWord(local));
      for (const binding of bindings) {
        const uses = variableOf(binding.name)?.uses ?? [];
        const isSpare =
          uses.length > 0 && !this.#needed.get(file)?.has(binding.local) && uses.every(({ node }) => isGone(node));
        if (isSpare && !this.#unlinked.has(binding.name.parent)) this.#removeImport(binding);
      }
      this.#keepElidedLoads(file, new Set(bindings.map(({ statement }) => statement)), isGone);
    }
    const isEsModule = this.#home.statements.some(isModuleSyntax);
    if (!isEsModule) this.#exportFromCommonJs();
    for (const [file, editor] of this.#editors)
      editor.commit({ gainsExport: isEsModule && file === this.#home && this.#exported.size > 0 });
    const statements = [...this.#exported].flatMap(({ declarations }) => statementOf(declarations[0] as ts.Node) ?? []);
    for (const statement of new Set(isEsModule ? statements : []))
      changes.insert({ path: this.#pathOf(this.#home), offset: statement.getStart() }, "export ");
  }

  #exportFromCommonJs(): void {
    const names = [...[...this.#exported].map(({ name }) => name), ...this.#new];
    if (names.length === 0) return;
    const [editor, whole] = [this.#editorOf(this.#home), this.#wholeExport()];
    if (whole && ts.isObjectLiteralExpression(whole) && whole.properties.length > 0)
      editor.extendList([...whole.properties], names);
    else {
      const holder = whole || this.#home.text.includes("module.exports.") ? "module.exports" : "exports";
      editor.append(names.map((name) => `${holder}.${name} = ${name}${styleOf(this.#home).semicolon}`).join("\n"));
    }
    // The checker follows a required name only as far as `module.exports`, so it cannot see that one stays the same.
    for (const name of names) this.#context.draft.boundNames.delete(name);
  }

  /** The value of `module.exports = …`. */
  #wholeExport(): ts.Node | undefined {
    return this.#home.statements.map(assignmentIn).findLast((each) => each && isExportsObject(each.left))?.right;
  }

  #removeImport(binding: ImportBinding): void {
    this.#dropped.add(binding.name);
    this.#editorOf(binding.statement.getSourceFile()).remove(binding, { keepLoading: this.#mustStayLoaded(binding) });
  }

  /** TypeScript drops an import whose remaining names serve only as types, and its module's effects with it. */
  #keepElidedLoads(file: ts.SourceFile, statements: Set<ts.Statement>, isGone: (node: ts.Node) => boolean): void {
    const [{ layout }, path] = [viewOf(this.#context), this.#pathOf(file)];
    if (keepsEveryImport(layout, path)) return;
    const bindings = importBindingsOf(file);
    const isValue = ({ name, local }: ImportBinding): boolean =>
      !this.#dropped.has(name) &&
      (this.#needed.get(file)?.has(local) ||
        (variableOf(name)?.uses ?? []).some((use) => isValueUse(layout, path, use) && !isGone(use.node)));
    for (const statement of [...statements].filter(ts.isImportDeclaration)) {
      const own = bindings.filter((each) => each.statement === statement);
      const left = own.find(({ name }) => !this.#dropped.has(name));
      if (!left || own.some(isValue) || !this.#mustStayLoaded(left)) continue;
      const text = `\nimport ${statement.moduleSpecifier.getText()}${styleOf(file).semicolon}`;
      this.#editorOf(file).insertAt(commentedSpanOf(statement).end, text);
    }
  }

  #mustStayLoaded(binding: ImportBinding): boolean {
    const file = binding.statement.getSourceFile();
    const [path, module] = [this.#pathOf(file), this.#moduleOf(binding)];
    if (this.#added.get(file)?.has(module)) return false;
    if (this.#loads.loadsOf(path).some(({ target }) => target === module))
      return this.#actsOnLoad(module, binding.statement);
    // A package's code is not read. It is still loaded where the inlined code takes its import along.
    const isCarried = [...this.#needed].some(([other, names]) => other !== file && names.has(binding.local));
    return (
      !isCarried &&
      !this.#retired.has(binding.specifier) &&
      this.#loads.loadsPackageWithEffects(path, binding.specifier)
    );
  }

  #removeExport(specifier: ts.ExportSpecifier): void {
    const declaration = specifier.parent.parent as ts.ExportDeclaration;
    const { moduleSpecifier } = declaration;
    const file = specifier.getSourceFile();
    const isLast = childrenOf(specifier.parent).length === 1 && moduleSpecifier && isQuoted(moduleSpecifier);
    if (!isLast || !this.#actsOnLoad(this.#resolve(file, moduleSpecifier.text), declaration)) {
      this.remove(specifier);
      return;
    }
    const span = { path: this.#pathOf(file), start: declaration.getStart(), end: declaration.end };
    this.#context.draft.changes.replace(span, `import ${moduleSpecifier.getText()}${styleOf(file).semicolon}`);
  }

  /** What an earlier import has loaded does not depend on this one. */
  #actsOnLoad(module: string, statement: ts.Node): boolean {
    const path = this.#pathOf(statement.getSourceFile());
    const earlier = this.#loads.loadsOf(path).flatMap(({ offset, target }) => (offset < statement.pos ? [target] : []));
    const started = [path, ...this.#loads.runOrder(earlier, [path])];
    return this.#loads.runOrder([module], started).some((each) => this.#loads.mayActOnLoad(each));
  }

  #moduleOf({ statement, specifier }: ImportBinding): string {
    return this.#resolve(statement.getSourceFile(), specifier);
  }

  #resolve(file: ts.SourceFile, specifier: string): string {
    return (
      resolveSpecifiers(this.#context, [{ path: this.#pathOf(file), specifier, kind: "import" }])[0]?.[0] ?? specifier
    );
  }

  #editorOf(file: ts.SourceFile): ImportEditor {
    const editor = this.#editors.get(file) ?? new ImportEditor(this.#context, this.#pathOf(file), file, this.#home);
    this.#editors.set(file, editor);
    return editor;
  }

  #pathOf(file: ts.SourceFile): string {
    return viewOf(this.#context).sourcePathOf(file.fileName) ?? "";
  }
}

export function withEmptiedDeclaration(node: ts.Node): ts.Node {
  const isOnlyElement =
    ts.isBindingElement(node) && childrenOf(node.parent).every((each) => each === node || !nameChildOf(each));
  return isOnlyElement && ts.isVariableDeclaration(node.parent.parent) ? node.parent.parent : node;
}
