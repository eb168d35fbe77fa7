import * as ts from "typescript/ast";
import { UseGraph } from "../../../model/reachability.js";
import type { Context } from "../../api/language.js";
import { virtualCodeIn } from "../components/virtual-files.js";
import { FileUnits, type Unit } from "../dead-code/units.js";
import { completedBy } from "../modules/export-entries.js";
import { implicitUsesIn } from "../modules/implicit-uses.js";
import { topLevelStatementOf } from "../modules/import-bindings.js";
import { isModuleSyntax } from "../modules/module-format.js";
import { isStarExport, takingsOf, WHOLE_MODULE } from "../modules/module-links.js";
import type { LinkedFile } from "../modules/resolution.js";
import { layoutOf } from "../projects/layouts.js";
import { lookUp, useOf, type Variable } from "../scopes/variables.js";
import { isNameNode, nameChildOf, walk } from "../syntax/nodes.js";

export interface UsageFile extends LinkedFile {
  units: FileUnits;
}

/** CommonJS and declaration files can export a name without a unit for it. */
function listsAllExports({ sourceFile, units }: UsageFile): boolean {
  const marksAnAlias = (node: ts.Node): boolean =>
    ts.isImportEqualsDeclaration(node) && node.getModifiers() !== undefined;
  const { isDeclarationFile, statements } = sourceFile;
  return !units.isCommonJs && !isDeclarationFile && statements.some(isModuleSyntax) && !statements.some(marksAnAlias);
}

function isReadFromLooseThis({ parent }: ts.Node): boolean {
  if (!ts.isPropertyAccessExpression(parent) || parent.expression.kind !== ts.SyntaxKind.ThisKeyword) return false;
  return !ts.findAncestor(parent, (node) => ts.isClassLikeDeclaration(node) || ts.isObjectLiteralExpression(node));
}

/** The units of all sources, and what each uses. It has no roots yet. */
export class UsageGraph extends UseGraph<Unit> {
  readonly files = new Map<string, UsageFile>();
  readonly #context: Context;
  readonly #exported = new Map<string, Unit[]>();

  constructor(context: Context, files: readonly LinkedFile[]) {
    super();
    this.#context = context;
    for (const file of files)
      this.files.set(file.path, {
        ...file,
        units: new FileUnits(file.path, file.sourceFile, virtualCodeIn(context.snapshot, file.path)?.source.length),
      });
    for (const file of this.files.values()) {
      this.#linkNames(file);
      this.#linkModules(file);
    }
  }

  /** What importing a name from a file uses: the file and the units behind that name, through `export *` too. */
  exportedAs(path: string, name: string): Unit[] {
    const key = `${path}\n${name}`;
    const known = this.#exported.get(key);
    if (known) return known;
    const start = this.files.get(path);
    const units = start ? [start.units.file] : [];
    // Each file that is reached, with the `export *` statements that lead to it.
    const routes = new Map<UsageFile, Unit[]>(start && [[start, []]]);
    for (const [file, route] of routes) {
      const { exports, isCommonJs } = file.units;
      const isWhole = name === WHOLE_MODULE || (name === "default" && isCommonJs);
      const own = isWhole ? [...exports.values()].flat() : exports.get(name);
      if (own || !listsAllExports(file)) units.push(...route, ...(own ?? []));
      if (own && !isWhole) continue;
      for (const { node, targets } of file.references.filter(isStarExport)) {
        const longer = [...route, file.units.around(node)];
        const reached = targets.flatMap((target) => this.files.get(target) ?? []);
        // What a dependency exports is not known.
        if (isWhole || reached.length === 0) units.push(...longer);
        for (const next of reached) if (!routes.has(next)) routes.set(next, longer);
      }
    }
    this.#exported.set(key, units);
    return units;
  }

  #linkNames({ path, sourceFile, units }: UsageFile): void {
    const byName = new Map<string, Unit[]>();
    for (const unit of units.all) {
      const namesakes = byName.get(unit.name) ?? [];
      // Overloads and merged declarations go together.
      for (const other of unit.name === "" || unit.kind === "export" ? [] : namesakes) {
        if (other.node.parent === unit.node.parent) this.#bind(unit, other);
      }
      byName.set(unit.name, [...namesakes, unit]);
      if (unit.parent) this.addUse(unit, unit.parent);
      const owner = unit.kind === "completion" ? completedBy(unit.node) : undefined;
      for (const name of owner?.declarations ?? []) this.addUse(units.around(name), unit);
    }
    const use = (user: Unit, variable: Variable | undefined): void => {
      for (const name of variable?.declarations ?? []) this.addUse(user, units.around(name));
    };
    walk(sourceFile, (node) => {
      if (!isNameNode(node)) return;
      const found = useOf(node);
      if (found) use(units.around(node), found.variable);
      if (found?.variable || (!found && ts.isClassElement(node.parent) && nameChildOf(node.parent) === node)) return;
      // A function that is called as `module.a()` reaches its neighbours through `this`.
      if (isReadFromLooseThis(node))
        for (const unit of units.exports.get(node.text) ?? []) this.addUse(units.around(node), unit);
      // Members are matched by name alone. So is a name that the scope rules miss, such as a sloppy block's function.
      for (const unit of byName.get(node.text) ?? [])
        if ((unit.kind === "member") === !found) this.addUse(units.around(node), unit);
    });
    for (const { name, node, kind } of implicitUsesIn(layoutOf(this.#context), path, sourceFile)) {
      const variable = lookUp(name, node) ?? lookUp(name, node, "type");
      if (kind === "doc-link" && variable?.kind !== "import") continue;
      const isTypedef =
        kind === "doc-type" && /@(typedef|callback)\b/.test(sourceFile.text.slice(node.pos, node.getStart()));
      const commented = ts.isVariableStatement(node) ? (node.declarationList.declarations[0] ?? node) : node;
      use(isTypedef ? units.file : units.around(commented), variable);
    }
  }

  #bind(a: Unit, b: Unit): void {
    this.addUse(a, b);
    this.addUse(b, a);
  }

  #linkModules({ references, units }: UsageFile): void {
    for (const reference of references) {
      const statement = ts.isSourceFile(reference.node) ? undefined : topLevelStatementOf(reference.node);
      const parts = units.all.filter(
        ({ kind, node }) =>
          statement &&
          (kind === "import" || ts.isExportSpecifier(node)) &&
          statement.pos <= node.pos &&
          node.end <= statement.end,
      );
      const takings = takingsOf(reference);
      for (const target of reference.targets) {
        const file = this.files.get(target)?.units.file;
        if (!file) continue;
        for (const user of parts.length > 0 ? parts : [units.around(reference.node)]) this.addUse(user, file);
        for (const { name, node } of takings) {
          const user = units.around(ts.isBindingElement(node) ? (node.name ?? node) : node);
          for (const used of this.exportedAs(target, name)) this.addUse(user, used);
        }
      }
    }
  }
}
