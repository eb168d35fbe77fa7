import * as ts from "typescript/ast";
import type { Context } from "../../../api/language.js";
import { bindingsOfStatement } from "../../modules/import-bindings.js";
import { loadsAtOnce } from "../../modules/loads.js";
import { requiredBy } from "../../modules/module-references.js";
import type { ResolvedReference } from "../../modules/resolution.js";
import { type LinkedFile, linkFiles } from "../../modules/resolution.js";
import type { ProjectLayout } from "../../projects/layout.js";
import { layoutOf } from "../../projects/layouts.js";
import { isDeclarationFile, isSourceFile } from "../../syntax/file-types.js";
import { isReparsed } from "../../syntax/nodes.js";
import { evaluatedPartOf, mattersWhenRun } from "./declaration-effects.js";
import { packageMayActOnLoad } from "./load-behaviour.js";

/** Tells whether loading a module does anything besides offering its exports. */
export class LoadEffects {
  readonly #context: Context;
  readonly #layout: ProjectLayout;
  readonly #files: Map<string, LinkedFile | undefined>;
  readonly #ownEffects = new Map<string, ts.Node | undefined>();

  /** `files` are those that the caller has parsed already. */
  constructor(context: Context, files: readonly LinkedFile[]) {
    this.#context = context;
    this.#layout = layoutOf(context);
    this.#files = new Map(files.map((file) => [file.path, file]));
  }

  /** The first statement at a file's top level that does more than declare, import names or export. */
  firstEffectIn({ path, sourceFile }: LinkedFile): ts.Node | undefined {
    if (!this.#ownEffects.has(path)) {
      const matters = (statement: ts.Statement): boolean => {
        if (isReparsed(statement) || ts.isExportDeclaration(statement) || ts.isImportEqualsDeclaration(statement))
          return false;
        if (ts.isImportDeclaration(statement)) return !statement.importClause;
        const code = evaluatedPartOf(statement);
        const onlyLoads = bindingsOfStatement(statement).length > 0 || requiredBy(code) !== undefined;
        return !onlyLoads && mattersWhenRun(this.#context, path, code);
      };
      this.#ownEffects.set(path, sourceFile.statements.find(matters));
    }
    return this.#ownEffects.get(path);
  }

  /** Whether the module that a reference names, or one that it loads in turn, may have an effect. */
  follow(reference: ResolvedReference): boolean {
    const pending = [reference];
    const seen = new Set([reference.path]);
    for (const { path, specifier, targets } of pending) {
      if (targets.length === 0 && packageMayActOnLoad(this.#layout, path, specifier)) return true;
      for (const target of targets.filter((each) => !seen.has(each) && !isDeclarationFile(each))) {
        seen.add(target);
        if (target.endsWith(".json")) continue;
        if (!this.#files.has(target) && this.#layout.ownerOf(target))
          this.#files.set(target, linkFiles(this.#context, [target])[0]);
        const file = this.#files.get(target);
        if (isSourceFile(target) && this.#layout.packageOf(target)?.manifest.sideEffects === false) continue;
        if (!file || this.firstEffectIn(file)) return true;
        pending.push(...file.references.filter((each) => this.loads(each)));
      }
    }
    return false;
  }

  loads(reference: ResolvedReference, remains?: (node: ts.Node) => boolean): boolean {
    return loadsAtOnce(this.#layout, reference, remains);
  }
}
