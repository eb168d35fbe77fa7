import * as ts from "typescript/ast";
import { declarationOf, type Target } from "../../../../../model/target.js";
import { MortiseError } from "../../../../../workspace/errors.js";
import { parentOf } from "../../../../../workspace/paths.js";
import { isInside } from "../../../behaviour/scopes.js";
import { isReassigned, lookUp, type Use, usesIn, type Variable, variableOf } from "../../../behaviour/variables.js";
import { isDeclarationFile, isJavaScript } from "../../../file-types.js";
import { assignmentIn, type ExportEntry, namesDeclaredBy } from "../../../imports/export-entries.js";
import { namesRequiredBy } from "../../../imports/import-bindings.js";
import type { Module } from "../../../imports/modules.js";
import { hasModifier, isReparsed, nameChildOf, unwrap, walk } from "../../../syntax/nodes.js";

/** The smallest piece of a file's top level that can move: a statement, or one of several declarators. */
export interface Unit {
  node: ts.Node;
  statement: ts.Statement;
  /** What it declares, or completes, as `f.cache = {}` does. */
  names: string[];
  /** Its uses of top-level names and globals. */
  uses: Use[];
}

/** The units that move, and those that stay. */
export class Cargo {
  readonly source: Module;
  /** The names that the caller asked for. */
  readonly asked: ReadonlySet<string>;
  readonly names = new Set<string>();
  /** The names that stay, and that the destination declares for itself as well. */
  readonly copied = new Set<string>();
  /** Of those, and of the helpers, the ones that it declares in the same words already. */
  readonly present = new Set<string>();
  readonly #units: Unit[];

  constructor(source: Module, targets: readonly Target[]) {
    this.source = source;
    this.#units = source.sourceFile.statements
      .filter((each) => !isReparsed(each))
      .flatMap((each) => unitsOf(source, each));
    this.asked = new Set(targets.map((target) => this.#nameOf(target)));
    for (const name of this.asked) this.#take(name);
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
    const statements = new Set(this.moved.map(({ statement }) => statement));
    return this.source.exports.filter(({ exported, local, statement }) =>
      local === undefined ? statements.has(statement) : exported !== "=" && this.names.has(local),
    );
  }

  /** The uses in the code that stays, without those that only export what moves. */
  get stayingUses(): Use[] {
    const exporters = this.exports
      .filter(({ node }) => namesDeclaredBy(node).length === 0 || !ts.isStatement(node))
      .map(({ node }) => node);
    return this.staying.flatMap(({ uses }) => uses).filter(({ node }) => !isInside(node, exporters));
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

  #moves({ names }: Unit): boolean {
    return names.some((name) => this.names.has(name));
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
    const { nameSpan, span, qualifiedName, parent, path } = declarationOf(target);
    const unit = this.#units.find(({ node }) => node.pos <= nameSpan.start && nameSpan.start < node.end);
    const declared = unit && namesDeclaredBy(unit.node).find((name) => name.getStart() === nameSpan.start)?.text;
    const name = declared ?? (unit && !parent && unit.node.end <= span.end + 1 ? unit.names[0] : undefined);
    if (name !== undefined && !this.source.bindingOf(this.source.variable(name))) return name;
    throw new MortiseError(
      "E_UNSAFE_REFACTORING",
      `${qualifiedName} is not a top-level declaration of ${path}, and only those can move. Move ${parent?.qualifiedName ?? "its container"}, or extract it first.`,
      { path },
    );
  }
}

export function isAmbient({ statement }: Unit): boolean {
  return hasModifier(statement, ts.SyntaxKind.DeclareKeyword);
}

function namesUsedBy(units: readonly Unit[]): string[] {
  return units.flatMap(({ uses }) => uses.flatMap(({ variable }) => variable?.name ?? []));
}

/** For `exports.a = value`, where the value is not just a name. */
export function assignedExportIn(source: Module, statement: ts.Node): string | undefined {
  const entry = assignmentIn(statement) && source.exports.find(({ node }) => node === statement);
  return entry && entry.local === undefined && entry.exported !== "=" ? entry.exported : undefined;
}

/** The function or class that a statement such as `f.cache = {}` or `C.prototype.m = …` completes. */
export function completedBy(statement: ts.Node): Variable | undefined {
  let owner: ts.Node | undefined = assignmentIn(statement)?.left;
  if (!owner || ts.isIdentifier(owner)) return undefined;
  const path: ts.Node[] = [];
  for (; ts.isAccessExpression(owner); owner = unwrap(owner.expression)) path.unshift(owner);
  const variable = variableOf(owner);
  const declaration = variable?.declarations[0]?.parent;
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  const key = path[0] && nameChildOf(path[0])?.getText();
  if (!value) return undefined;
  if (key === "prototype" || key === "displayName") return variable?.kind === "import" ? undefined : variable;
  return path.length === 1 && ts.isFunctionLikeDeclaration(value) ? variable : undefined;
}

function unitsOf(source: Module, statement: ts.Statement): Unit[] {
  const declarators = ts.isVariableStatement(statement) ? [...statement.declarationList.declarations] : [];
  return (declarators.length > 1 ? declarators : [statement]).map((node) => {
    const declared = namesDeclaredBy(node).map(({ text }) => text);
    const isDefault =
      hasModifier(node, ts.SyntaxKind.DefaultKeyword) ||
      (ts.isExportAssignment(node) && !node.isExportEquals && !ts.isIdentifier(node.expression));
    const implied = isDefault ? "default" : (assignedExportIn(source, node) ?? completedBy(node)?.name);
    const uses = [...usesIn(node), ...hiddenUsesIn(source, node)].filter(
      ({ variable }) => !variable || variable.scope === source.sourceFile,
    );
    return { node, statement, names: declared.length > 0 || implied === undefined ? declared : [implied], uses };
  });
}

/** Uses that no expression shows: the types in JavaScript's doc comments, and the factory that JSX calls. */
function hiddenUsesIn({ path, sourceFile }: Module, root: ts.Node): Use[] {
  const uses: Use[] = [];
  const factory =
    /x$/.test(path) || isJavaScript(path)
      ? lookUp(/@jsx\s+(\w+)/.exec(sourceFile.text)?.[1] ?? "React", sourceFile)
      : undefined;
  if (!factory && !isJavaScript(path)) return uses;
  walk(root, (node) => {
    const [name] = factory?.declarations ?? [];
    if (name && (ts.isJsxOpeningLikeElement(node) || ts.isJsxFragment(node)))
      uses.push({ node: name, variable: factory, inType: false, reads: true, writes: false });
    for (const doc of isJavaScript(path) ? (node.jsDoc ?? []) : []) {
      walk(doc, (part) => {
        let name: ts.Node | undefined = ts.isTypeReferenceNode(part)
          ? part.typeName
          : ts.isTypeQueryNode(part)
            ? part.exprName
            : undefined;
        while (name && ts.isQualifiedName(name)) name = name.left;
        if (name && ts.isIdentifier(name))
          uses.push({ node: name, variable: lookUp(name.text, node), inType: true, reads: false, writes: false });
      });
    }
  });
  return uses;
}
