import * as ts from "typescript/ast";
import { declarationOf, type Target } from "../../../../../model/target.js";
import { MortiseError } from "../../../../../workspace/errors.js";
import { parentOf } from "../../../../../workspace/paths.js";
import { type ExportEntry, namesDeclaredBy } from "../../../modules/export-entries.js";
import { namesRequiredBy } from "../../../modules/import-bindings.js";
import type { Module } from "../../../modules/modules.js";
import { isInside } from "../../../scopes/nesting.js";
import { isReassigned, type Use } from "../../../scopes/variables.js";
import { isDeclarationFile } from "../../../syntax/file-types.js";
import { isValidName } from "../../../syntax/names.js";
import { isPrologue } from "../../../syntax/nodes.js";
import { assignedExportIn, isAmbient, type JsxOptions, type Unit, unitsOf } from "./units.js";

/** The units that move, and those that stay. */
export class MovingCode {
  readonly source: Module;
  /** The names that the caller asked for. */
  readonly asked: ReadonlySet<string>;
  readonly names = new Set<string>();
  /** The names that stay, and that the destination declares for itself as well. */
  readonly copied = new Set<string>();
  /** Of those, and of the helpers, the ones that it declares in the same words already. */
  readonly present = new Set<string>();
  /** A merge: the statements that declare nothing move too, and only imports and lists of exports do not. */
  readonly isWholeFile: boolean;
  readonly #units: Unit[];

  constructor(source: Module, targets: readonly Target[] | "all", options: JsxOptions, writtenEnd?: number) {
    this.source = source;
    this.#units = unitsOf(source, options, writtenEnd);
    this.isWholeFile = targets === "all";
    this.asked = new Set(targets === "all" ? [] : targets.map((target) => this.#nameOf(target)));
    for (const name of this.isWholeFile ? this.moved.flatMap(({ names }) => names) : this.asked) this.#take(name);
  }

  get moved(): Unit[] {
    return this.#units.filter((unit) => this.#moves(unit));
  }

  /** What the destination gains. */
  get written(): Unit[] {
    return this.#units.filter(
      (unit) =>
        (this.#moves(unit) || unit.names.some((name) => this.copied.has(name))) &&
        !unit.names.some((name) => this.present.has(name)),
    );
  }

  get staying(): Unit[] {
    return this.#units.filter((unit) => !this.#moves(unit));
  }

  /** The source's exports of what moves. */
  get exports(): ExportEntry[] {
    const nodes = new Set(this.moved.map(({ node }) => node));
    return this.source.exports.filter(({ exported, local, node }) =>
      local === undefined ? nodes.has(node) : exported !== "=" && this.names.has(local),
    );
  }

  /** The uses in the code that stays, without those that only export what moves. */
  get stayingUses(): Use[] {
    const exporters = this.exports
      .filter(({ node }) => namesDeclaredBy(node).length === 0 || !ts.isStatement(node))
      .map(({ node }) => node);
    return this.staying.flatMap(({ uses }) => uses).filter(({ node }) => !isInside(node, exporters));
  }

  /** The uses that the move parts from their declarations. */
  get crossingUses(): Use[] {
    const crosses = ({ variable }: Use, isMoved: boolean): boolean =>
      variable !== undefined && !this.source.bindingOf(variable) && this.names.has(variable.name) !== isMoved;
    return [
      ...this.moved.flatMap(({ uses }) => uses).filter((use) => crosses(use, true)),
      ...this.stayingUses.filter((use) => crosses(use, false)),
    ];
  }

  /** Adds the private declarations that only the moved code uses; with `evenShared`, all that it uses and may take. */
  takeHelpers(evenShared: boolean): void {
    const exported = new Set(this.source.exports.map(({ local }) => local));
    const isPrivate = (name: string): boolean =>
      !this.names.has(name) &&
      !this.source.bindingOf(this.source.variable(name)) &&
      this.#declaring(name).length > 0 &&
      this.#declaring(name).every(({ names }) => !names.some((each) => exported.has(each)));

    const helpers = new Set(namesUsedBy(this.moved).filter(isPrivate));
    for (const name of helpers)
      for (const next of namesUsedBy(this.#declaring(name)).filter(isPrivate)) helpers.add(next);
    // A helper that stays keeps its own helpers, and those may use each other.
    for (let size = -1; size !== helpers.size; ) {
      size = helpers.size;
      const goes = (unit: Unit): boolean =>
        this.#moves(unit) || (unit.names.length > 0 && unit.names.every((name) => helpers.has(name)));
      const needed = new Set(namesUsedBy(this.#units.filter((unit) => !goes(unit))));
      for (const name of needed) {
        const variable = this.source.variable(name);
        if (!evenShared || this.#canRepeat(name) || (variable && isReassigned(variable))) helpers.delete(name);
      }
      const reached = new Set(namesUsedBy(this.#units.filter(goes)));
      for (const name of helpers) if (!reached.has(name) || !this.#declaring(name).every(goes)) helpers.delete(name);
    }
    for (const name of helpers) this.#take(name);
  }

  /** Call it after `takeHelpers`. */
  repeatDeclarations(destination: Module | undefined): void {
    for (const name of new Set(namesUsedBy(this.moved))) {
      if (this.asked.has(name) || !this.#canRepeat(name)) continue;
      if (!this.names.has(name)) this.copied.add(name);
      const textIn = (module: Module | undefined): string | undefined =>
        module?.variable(name)?.declarations[0]?.parent.getText();
      const text = textIn(this.source) ?? "";
      const isRelative = /["'`]\./.test(text) && parentOf(destination?.path ?? "") !== parentOf(this.source.path);
      if (text === textIn(destination) && !isRelative) this.present.add(name);
    }
  }

  /** `declare const DEBUG` has no value that an import could give, and a `require` gives the same one in any file. */
  #canRepeat(name: string): boolean {
    const variable = this.source.variable(name);
    if (!variable || this.source.bindingOf(variable) || isDeclarationFile(this.source.path)) return false;
    if (this.source.exports.some(({ local }) => local === name)) return false;
    const requires = (node: ts.Node): boolean =>
      ts.isVariableDeclaration(node) && namesRequiredBy(node).length === 1 && !isReassigned(variable);
    const units = this.#declaring(name);
    return (
      units.length > 0 && units.every((unit) => unit.names.length === 1 && (isAmbient(unit) || requires(unit.node)))
    );
  }

  #moves({ names, node, statement }: Unit): boolean {
    if (!this.isWholeFile) return names.some((name) => this.names.has(name));
    const { bindings, exports, references } = this.source;
    if (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement) || isPrologue(statement)) return false;
    if (bindings.some((each) => each.statement === statement)) return false;
    if (references.some((each) => each.kind === "require" && each.node.parent === statement)) return false;
    return names.length > 0 || !exports.some((each) => each.node === node);
  }

  #declaring(name: string): Unit[] {
    return this.#units.filter(({ names }) => names.includes(name));
  }

  #take(name: string): void {
    if (this.names.has(name)) return;
    this.names.add(name);
    for (const { names } of this.#declaring(name)) for (const other of names) this.#take(other);
  }

  #nameOf(target: Target): string {
    const { nameSpan, span, qualifiedName, container, path } = declarationOf(target);
    const unit = this.#units.find(({ node }) => node.pos <= nameSpan.start && nameSpan.start < node.end);
    const refuse = (message: string): never => {
      throw new MortiseError("E_UNSAFE_REFACTORING", message, { path });
    };
    const key = unit && !container ? assignedExportIn(this.source, unit.node) : undefined;
    if (key !== undefined) {
      if (!isValidName(key, "variable") || !unit?.names.includes(key))
        refuse(`The export ${key} cannot become a variable, since that name is reserved or in use. Rename one first.`);
      return key;
    }
    const exported = container ? undefined : this.source.exports.find(({ node }) => node === unit?.node)?.local;
    const declared = unit?.names.find((name) =>
      namesDeclaredBy(unit.node).some((each) => each.text === name && each.getStart() === nameSpan.start),
    );
    const name =
      declared ?? (unit && !container && unit.node.end <= span.end + 1 ? (unit.names[0] ?? exported) : undefined);
    const binding = name === undefined ? undefined : this.source.bindingOf(this.source.variable(name));
    if (binding) refuse(`${path} only takes ${qualifiedName} from ${binding.specifier}. Move it where it is declared.`);
    if (name !== undefined && this.#declaring(name).length > 0) return name;
    return refuse(
      `${qualifiedName} is not a top-level declaration of ${path}, and only those can move. Move ${container ?? "its container"}, or extract it first.`,
    );
  }
}

function namesUsedBy(units: readonly Unit[]): string[] {
  return units.flatMap(({ uses }) => uses.flatMap(({ variable }) => variable?.name ?? []));
}
