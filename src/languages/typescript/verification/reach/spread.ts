import * as ts from "typescript/ast";
import { findWord } from "../../../../workspace/mentions.js";
import type { Context } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { exportEntriesOf } from "../../modules/export-entries.js";
import { bindingsOfStatement } from "../../modules/import-bindings.js";
import { moduleReferencesIn } from "../../modules/module-references.js";
import { importModeOf } from "../../projects/compiler-options.js";
import { ANY_EXPORT, ChangedExports } from "./changed-exports.js";
import { isHidden } from "./hidden-code.js";
import { optionsAt, plainModuleAt } from "./plain-modules.js";

/** Past this many importers, reading more of them costs more than checking them all. */
const MAX_FOLLOWED = 200;
/** How a file takes a module without naming an export. */
const TAKES_WHOLE = /\*\s*(as\b|from\b)|\b(import|require)\s*\(|\bdeclare\s+module\b/;

/** Follows changed exports into the files that import them, in the later state. */
export class Spread {
  readonly #context: Context;
  readonly #reached = new Set<string>();
  /** The files of which any export may have changed, in ways that were not followed. */
  readonly #unfollowed = new Set<string>();
  readonly #changed = new Map<string, ChangedExports>();
  readonly #passedOn = new Map<string, Set<string>>();
  readonly #pending: [path: string, exports: string[]][] = [];

  constructor(context: Context) {
    this.#context = context;
  }

  from(path: string, exports: Iterable<string>): void {
    const known = this.#passedOn.get(path) ?? new Set();
    const fresh = [...exports].filter((name) => !known.has(name));
    this.#passedOn.set(path, new Set([...known, ...fresh]));
    if (fresh.length > 0) this.#pending.push([path, fresh]);
  }

  finish(): Set<string> {
    const { graph } = viewOf(this.#context);
    for (const [path, exports] of this.#pending) {
      // To an ES module, all of a CommonJS one is its default export.
      const seenBy = (importer: string): string[] =>
        this.#isCommonJs(path) && !this.#isCommonJs(importer) ? [...exports, "default"] : exports;
      const importers = [...new Set(graph.importersOf(path))].filter((each) => this.#mayTake(each, seenBy(each)));
      if (this.#changed.size + importers.length > MAX_FOLLOWED) this.#unfollowed.add(path);
      else for (const importer of importers) this.#follow(importer, path, seenBy(importer));
    }
    return new Set([...this.#reached, ...graph.dependentsOf(this.#unfollowed)]);
  }

  #isCommonJs(path: string): boolean {
    const { layout } = viewOf(this.#context);
    const project = layout.ownerOf(path);
    return project !== undefined && importModeOf(layout, project, path) === "require";
  }

  #mayTake(importer: string, exports: readonly string[]): boolean {
    const text = this.#context.snapshot.text(importer);
    const isSpelled = (name: string): boolean =>
      name === ANY_EXPORT || name === "default" || findWord(text, name).length > 0;
    return TAKES_WHOLE.test(text) || exports.some(isSpelled);
  }

  #follow(importer: string, source: string, exports: readonly string[]): void {
    const sourceFile = plainModuleAt(this.#context, importer);
    if (!sourceFile) {
      this.#unfollowed.add(importer);
      return;
    }
    const isChanged = (name: string | undefined): boolean =>
      name === "*" || name === "=" || exports.includes(ANY_EXPORT) || exports.includes(name ?? "");
    const references = moduleReferencesIn(sourceFile);
    const targets = viewOf(this.#context).graph.resolveAll(
      references.map(({ specifier }) => ({ file: importer, specifier })),
    );
    const [statements, names, passed]: [ts.Statement[], string[], string[]] = [[], [], []];
    let isReached = false;
    for (const { node } of references.filter((_, index) => targets[index]?.includes(source))) {
      if (ts.isImportDeclaration(node)) {
        names.push(...bindingsOfStatement(node).flatMap(({ imported, local }) => (isChanged(imported) ? local : [])));
      } else if (ts.isExportDeclaration(node)) {
        const entries = exportEntriesOf(sourceFile).filter(
          (each) => each.statement === node && isChanged(each.imported),
        );
        passed.push(...entries.flatMap(({ exported }) => (exported === "*" ? exports : exported)));
      } else {
        isReached = true;
        const outer = ts.findAncestor(node, (each) => isHidden(each) || each.parent === sourceFile);
        if (outer && !isHidden(outer)) statements.push(outer as ts.Statement);
      }
    }
    const changed = this.#changed.get(importer) ?? new ChangedExports(sourceFile, optionsAt(this.#context, importer));
    this.#changed.set(importer, changed);
    if (!isReached && names.length + passed.length === 0) return;
    this.#reached.add(importer);
    changed.add(statements, names);
    this.from(importer, [...changed.exports, ...passed]);
  }
}
