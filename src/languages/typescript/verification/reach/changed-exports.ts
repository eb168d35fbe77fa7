import * as ts from "typescript/ast";
import type { CompilerOptions } from "typescript/sync";
import { findWord } from "../../../../workspace/mentions.js";
import { exportEntriesOf, namesDeclaredBy } from "../../modules/export-entries.js";
import { bindingsOfStatement } from "../../modules/import-bindings.js";
import { isInDocComment, nameChildOf, nodeAt } from "../../syntax/nodes.js";
import { isHidden } from "./hidden-code.js";

/** Among the names of exports: any of them. */
export const ANY_EXPORT = "*";

/** What may have another type in one module, followed from name to name as far as its exports. */
export class ChangedExports {
  readonly exports = new Set<string>();
  readonly #sourceFile: ts.SourceFile;
  readonly #jsxNames: readonly string[];
  readonly #statements = new Set<ts.Statement>();
  readonly #names = new Set<string>();

  constructor(sourceFile: ts.SourceFile, options: CompilerOptions) {
    this.#sourceFile = sourceFile;
    this.#jsxNames = sourceFile.fileName.endsWith("x") ? jsxNamesOf(sourceFile, options) : [];
  }

  /** Takes in top-level statements and names that may have changed. */
  add(statements: Iterable<ts.Statement>, names: Iterable<string> = []): void {
    const pending = new Set([...names, ...[...statements].flatMap((statement) => this.#take(statement))]);
    for (const name of pending) {
      if (this.#names.has(name)) continue;
      this.#names.add(name);
      if (this.#jsxNames.includes(name)) this.exports.add(ANY_EXPORT);
      for (const user of this.#visibleUsersOf(name)) for (const next of this.#take(user)) pending.add(next);
    }
    for (const { exported, local, statement } of exportEntriesOf(this.#sourceFile))
      if (this.#statements.has(statement) || this.#names.has(local ?? ""))
        this.exports.add(exported === "=" ? ANY_EXPORT : exported);
  }

  /** Returns the names that it declares. */
  #take(statement: ts.Statement): string[] {
    if (this.#statements.has(statement)) return [];
    this.#statements.add(statement);
    if (ts.isImportDeclaration(statement)) return bindingsOfStatement(statement).map(({ local }) => local);
    const names = namesDeclaredBy(statement).map(({ text }) => text);
    const isExport = ts.isExportDeclaration(statement) || ts.isExportAssignment(statement);
    // Other code may narrow a variable, or give a function a property.
    if (names.length === 0 && !isExport && exportEntriesOf(this.#sourceFile).length > 0) this.exports.add(ANY_EXPORT);
    return names;
  }

  /** The statements whose types may depend on a name. A namesake in an inner scope counts too. */
  #visibleUsersOf(name: string): ts.Statement[] {
    const sourceFile = this.#sourceFile;
    return findWord(sourceFile.text, name).flatMap((offset) => {
      const node = nodeAt(sourceFile, offset);
      if (!ts.isIdentifier(node) || node.getStart() !== offset || isInDocComment(node)) return [];
      if (ts.isPropertyAccessExpression(node.parent) && nameChildOf(node.parent) === node) return [];
      const outer = ts.findAncestor(node, (each) => isHidden(each) || each.parent === sourceFile);
      if (!outer || isHidden(outer) || ts.isImportDeclaration(outer) || ts.isExportDeclaration(outer)) return [];
      return outer as ts.Statement;
    });
  }
}

/** The names that JSX uses without spelling them. */
function jsxNamesOf({ text }: ts.SourceFile, options: CompilerOptions): string[] {
  const pragmas = [...text.matchAll(/@jsx(?:Frag)?\s+(\S+)/gi)].map(([, name]) => name);
  const factories = [options.jsxFactory, options.jsxFragmentFactory, options.reactNamespace, ...pragmas];
  return ["React", "JSX", ...factories.flatMap((name) => name?.split(".")[0] ?? [])];
}
