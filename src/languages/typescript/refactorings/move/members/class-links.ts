import * as ts from "typescript/ast";
import type { DraftContext } from "../../../../api/language.js";
import { viewOf } from "../../../compiler/compiler.js";
import { exportedValueOf } from "../../../modules/export-entries.js";
import { type ImportBinding, importBindingsOf } from "../../../modules/import-bindings.js";
import { isModuleSyntax } from "../../../modules/module-format.js";
import type { Module } from "../../../modules/modules.js";
import { Modules } from "../../../modules/modules.js";
import { ImportEditor } from "../../../rewrite/import-editor.js";
import { styleOf } from "../../../rewrite/style.js";
import { freshName, lookUp, variableOf } from "../../../scopes/variables.js";
import { objectTo } from "../../../semantics/objections.js";
import { isQuoted } from "../../../syntax/nodes.js";
import { exportOffsetOf } from "../symbols/moved-text.js";

/** Puts a class in the place of the functions that join it, in every import and export. */
export class ClassLinks {
  readonly #context: DraftContext;
  readonly #home: Module;
  readonly #name: string;
  readonly #existing: ts.ClassDeclaration | undefined;
  readonly #modules: Modules;
  readonly #editors = new Map<ts.SourceFile, ImportEditor>();
  readonly #locals = new Map<ts.SourceFile, string>();
  /** The object of `module.exports = {…}`, once it loses a member. */
  #exportsObject: ts.ObjectLiteralExpression | undefined;
  readonly #exporters = new Set<string>();
  #mustExport = false;

  constructor(context: DraftContext, home: Module, name: string, existing: ts.ClassDeclaration | undefined) {
    this.#context = context;
    this.#home = home;
    this.#name = name;
    this.#existing = existing;
    this.#modules = new Modules(context);
  }

  /** Whether the class's declaration is to gain `export`. */
  get needsKeyword(): boolean {
    return this.#mustExport && this.#home.sourceFile.statements.some(isModuleSyntax);
  }

  /** The name under which its file exports the class, as it now must. */
  exportedName(): string {
    const entry = this.#home.exports.find(({ local }) => local === this.#name);
    this.#exporters.add(this.#home.path);
    this.#mustExport = entry === undefined;
    return entry?.exported ?? this.#name;
  }

  /** `link` is a function's name in an import or an export. */
  replace(link: ts.Node): void {
    const { parent } = link;
    const file = link.getSourceFile();
    const editor = this.editorOf(file);
    const binding = importBindingsOf(file).find(({ name }) => name.parent === parent);
    const exported = this.exportedName();
    if (binding) {
      editor.remove(binding);
      if (variableOf(binding.name)?.uses.length) this.#import(binding);
    } else if (ts.isExportSpecifier(parent) && parent.name.text !== "default") {
      const declaration = parent.parent.parent as ts.ExportDeclaration;
      const { moduleSpecifier } = declaration;
      editor.removeNode(parent);
      this.#exporters.add(editor.path);
      if (file === this.#home.sourceFile) return;
      const specifier =
        moduleSpecifier && isQuoted(moduleSpecifier) ? moduleSpecifier.text : this.#bindingAt(link)?.specifier;
      const isThere = this.#modules.originOf(this.#moduleOf(file), this.#name);
      if (specifier !== undefined && !isThere)
        editor.add(
          {
            syntax: "export",
            specifier,
            imported: this.#offeredBy(file, specifier, exported),
            local: this.#name,
            isTypeOnly: false,
          },
          declaration,
        );
    } else if (
      file === this.#home.sourceFile &&
      ts.isObjectLiteralElement(parent) &&
      ts.isObjectLiteralExpression(parent.parent)
    ) {
      editor.removeNode(parent);
      this.#exportsObject = parent.parent;
    } else {
      const statement = ts.findAncestor(link, ts.isStatement);
      const isMember =
        file === this.#home.sourceFile &&
        statement &&
        exportedValueOf(statement) &&
        this.#home.exports.some((each) => each.statement === statement && each.exported !== "=");
      const concern = {
        problem: `The class cannot take the place of ${link.getText()} here.`,
        remedy: "Export it by its name first.",
      };
      if (isMember) editor.removeNode(statement);
      else objectTo(this.#context, concern, [link, "exports it"]);
    }
  }

  /** What the class is called where a function is used. */
  nameAt(use: ts.Node): string {
    const file = use.getSourceFile();
    const binding = file === this.#home.sourceFile ? undefined : this.#bindingAt(use);
    const local = binding ? this.#import(binding) : this.#name;
    const seen = lookUp(local, use);
    const concern = {
      name: "E_NAME_CONFLICT",
      problem: `Another ${local} would hide the class.`,
      remedy: "Rename one of the two first.",
    } as const;
    if (seen && seen.scope !== file) objectTo(this.#context, concern, [use, `sees another ${local}`]);
    return local;
  }

  /** Whether a file that has been edited offers the class in the place of a function. */
  exportsClass(path: string): boolean {
    return this.#exporters.has(path);
  }

  editorOf(file: ts.SourceFile): ImportEditor {
    const editor =
      this.#editors.get(file) ?? new ImportEditor(this.#context, this.#pathOf(file), file, this.#home.sourceFile);
    this.#editors.set(file, editor);
    return editor;
  }

  commit(): void {
    const { sourceFile, isCommonJs } = this.#home;
    const editor = this.editorOf(sourceFile);
    if (this.needsKeyword && this.#existing) editor.insertAt(exportOffsetOf(this.#existing), "export ");
    if (this.#mustExport && isCommonJs) {
      if (this.#exportsObject) editor.extendList([...this.#exportsObject.properties], [this.#name]);
      else editor.append(`module.exports.${this.#name} = ${this.#name}${styleOf(sourceFile).semicolon}`);
    }
    for (const [file, each] of this.#editors) each.commit({ gainsExport: file === sourceFile && this.#mustExport });
  }

  /** The class comes by the way that the function came, unless the file has it already. */
  #import({ name, specifier, statement }: ImportBinding): string {
    const file = name.getSourceFile();
    const known = this.#locals.get(file);
    if (known !== undefined) return known;
    const module = this.#moduleOf(file);
    const present = importBindingsOf(file).find((each) => {
      const origin = this.#modules.originOf(this.#modules.find(module?.targetOf(each.specifier)), each.imported);
      return origin?.module.path === this.#home.path && origin.local === this.#name;
    });
    const local = present?.local ?? freshName(this.#name, file);
    this.#locals.set(file, local);
    if (present && !present.isTypeOnly) return local;
    if (present) this.editorOf(file).remove(present);
    const imported = this.#offeredBy(file, specifier, this.exportedName());
    this.editorOf(file).add(
      {
        specifier,
        imported,
        local,
        isTypeOnly: false,
        syntax: ts.isVariableStatement(statement) ? "require" : "import",
      },
      statement,
    );
    return local;
  }

  /** A barrel passes the class on under its own name, even where it is a default export. */
  #offeredBy(file: ts.SourceFile, specifier: string, exported: string): string {
    return this.#moduleOf(file)?.targetOf(specifier) === this.#home.path ? exported : this.#name;
  }

  #bindingAt(use: ts.Node): ImportBinding | undefined {
    const variable = variableOf(use);
    return importBindingsOf(use.getSourceFile()).find(({ name }) => variable?.declarations.includes(name));
  }

  #moduleOf(file: ts.SourceFile): Module | undefined {
    return this.#modules.find(this.#pathOf(file));
  }

  #pathOf(file: ts.SourceFile): string {
    return viewOf(this.#context).sourcePathOf(file.fileName) ?? "";
  }
}
