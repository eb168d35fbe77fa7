import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import type { NamedExport } from "../../../api/rewrite.js";
import { namesDeclaredBy } from "../../modules/export-entries.js";
import type { Module } from "../../modules/modules.js";
import { specifierFor } from "../../modules/specifiers.js";
import { Linkage } from "../../rewrite/linkage.js";
import { declaredIn, lookUp, usesIn, type Variable, variableOf } from "../../scopes/variables.js";
import type { Origins } from "./origins.js";

interface FileImports {
  survives(offset: number): boolean;
  plainNames: ReadonlySet<string>;
  /** The local names of what is newly imported, by origin. */
  added: Map<string, string>;
}

/** Imports what a replacement names, and drops the imports that it leaves unused. */
export class NewImports {
  readonly #context: DraftContext;
  readonly #origins: Origins;
  readonly #files = new Map<Module, FileImports>();
  readonly #named: readonly string[];
  #linkage: Linkage | undefined;

  /** `named` are the modules of the request's `names`. */
  constructor(context: DraftContext, origins: Origins, named: readonly string[]) {
    this.#named = named;
    this.#context = context;
    this.#origins = origins;
  }

  open(module: Module, survives: (offset: number) => boolean, plainNames: ReadonlySet<string>): void {
    this.#linkage ??= new Linkage(this.#context, module.sourceFile);
    this.#files.set(module, { survives, plainNames, added: new Map() });
    for (const name of plainNames) this.#linkage.need(name, module.sourceFile);
  }

  spell(module: Module, target: NamedExport, preferred: string, at: ts.Node): string {
    const [exported = "", ...members] = target.exported.split(".");
    const head = { ...target, exported };
    const origin = this.#origins.ofTarget(head);
    const { sourceFile, path } = module;
    const declared = [
      ...module.bindings.filter((each) => !each.isTypeOnly).map(({ name }) => name),
      ...sourceFile.statements.flatMap(namesDeclaredBy),
    ];
    const known = declared.find((name) => {
      const variable = variableOf(name);
      const isVisible = variable === (lookUp(name.text, at) ?? lookUp(name.text, at, "type"));
      // A constant that aliases it may not have its value yet.
      const isAlias = !module.bindingOf(variable) && origin !== `${path}#${name.text}`;
      return isVisible && !isAlias && this.#origins.ofVariable(module, variable) === origin;
    });
    if (known) this.#linkage?.need(known.text, sourceFile);
    return [known?.text ?? this.#import(module, head, origin, preferred, at), ...members].join(".");
  }

  commit(): void {
    for (const specifier of this.#named) this.#linkage?.retire(specifier);
    this.#linkage?.commit([...this.#files.keys()].map(({ sourceFile }) => sourceFile));
  }

  #import(module: Module, target: NamedExport, origin: string, preferred: string, at: ts.Node): string {
    const imports = this.#files.get(module) as FileImports;
    const earlier = imports.added.get(origin);
    if (earlier !== undefined) return earlier;
    const { exported } = target;
    const base = exported === "default" || exported === "*" ? preferred : exported;
    let local = [base, preferred].find((name) => this.#isFree(module, name, imports));
    for (let number = 2; local === undefined; number++)
      if (this.#isFree(module, base + number, imports)) local = base + number;
    imports.added.set(origin, local);

    const file = this.#origins.fileOf(target);
    const written = file && module.references.find(({ specifier }) => module.targetOf(specifier) === file)?.specifier;
    const specifier = file === undefined ? target.module : written || specifierFor(this.#context, module.path, file);
    const imported = module.isCommonJs && (exported === "default" || exported === "*") ? "=" : exported;
    const isTypeOnly =
      ts.findAncestor(at, (node) =>
        ts.isExpression(node) && node !== at ? "quit" : ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node),
      ) !== undefined;
    this.#linkage?.addImport(
      { module: file ?? target.module, specifier, imported, isTypeOnly },
      local,
      module.sourceFile,
    );
    return local;
  }

  /** A name is free if nothing in the file has it, or only an import that the rewrite leaves unused. */
  #isFree(module: Module, name: string, { survives, plainNames, added }: FileImports): boolean {
    const { sourceFile } = module;
    if (plainNames.has(name) || [...added.values()].includes(name)) return false;
    if (!sourceFile.text.includes(name)) return true;
    const goes = (variable: Variable): boolean =>
      module.bindingOf(variable) !== undefined &&
      variable.uses.length > 0 &&
      variable.uses.every(({ node }) => !survives(node.getStart()));
    return (
      declaredIn(sourceFile).every((variable) => variable.name !== name || goes(variable)) &&
      usesIn(sourceFile).every(({ node, variable }) => node.text !== name || variable || !survives(node.getStart()))
    );
  }
}
