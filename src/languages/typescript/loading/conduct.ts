// What a module is seen to do while it loads. That is what counts where code is rearranged: a declaration such as
// `const a = build()` only makes its value, unless its code shows otherwise. Deleting asks for proof that there is no
// effect instead, in usage/load-effects.ts.

import * as ts from "typescript/ast";
import { isDeclarationFile } from "../file-types.js";
import { completedBy, namesDeclaredBy } from "../imports/export-entries.js";
import { isPrologue } from "../imports/import-editor.js";
import { isModuleSyntax } from "../imports/module-format.js";
import { requiredBy } from "../imports/module-references.js";
import type { Module, Modules } from "../imports/modules.js";
import { isReparsed } from "../syntax/nodes.js";
import { type EagerUse, eagerUsesOf, prints } from "./eager-uses.js";

export interface Conduct {
  /** The statements for whose sake the module may be loaded: they print, or act on something outside it. */
  actions: ts.Statement[];
  /** It reads something that another module could change. */
  observes: boolean;
}

const known = new WeakMap<Module, Conduct>();

export function conductOf(modules: Modules, path: string): Conduct {
  const module = isDeclarationFile(path) ? undefined : modules.find(path);
  if (!module) return { actions: [], observes: false };
  const conduct = known.get(module) ?? findConduct(modules, module);
  known.set(module, conduct);
  return conduct;
}

/** `import "dotenv/config"`, which is written only for an effect that cannot be read. */
export function isBareImportOfDependency(module: Module, statement: ts.Statement): boolean {
  const bare = ts.isImportDeclaration(statement) ? !statement.importClause && statement : undefined;
  const node = bare ?? (ts.isExpressionStatement(statement) && statement.expression);
  const reference = module.references.find((each) => each.node === node && each.kind !== "mock");
  return reference !== undefined && !reference.targets.some((target) => /\.[cm]?[jt]sx?$/.test(target));
}

function findConduct(modules: Modules, module: Module): Conduct {
  const conduct: Conduct = { actions: [], observes: false };
  const isForeign = ({ declared, state }: EagerUse): boolean =>
    declared ? declared.module !== module : state !== undefined;
  for (const statement of module.sourceFile.statements) {
    if (isBareImportOfDependency(module, statement)) conduct.actions.push(statement);
    if (isIdle(statement)) continue;
    const uses = eagerUsesOf(modules, module, statement);
    const foreign = uses.filter(isForeign);
    const acts = isDeclaration(module, statement) ? foreign.some(({ changes }) => changes) : foreign.length > 0;
    if (acts || prints(uses)) conduct.actions.push(statement);
    conduct.observes ||= foreign.some(({ state }) => state !== undefined);
  }
  return conduct;
}

function isIdle(statement: ts.Statement): boolean {
  if (ts.isExpressionStatement(statement))
    return isPrologue(statement) || requiredBy(statement.expression) !== undefined;
  return isReparsed(statement) || ts.isFunctionDeclaration(statement) || ts.isImportDeclaration(statement);
}

function isDeclaration(module: Module, statement: ts.Statement): boolean {
  return (
    namesDeclaredBy(statement).length > 0 ||
    isModuleSyntax(statement) ||
    completedBy(statement) !== undefined ||
    module.exports.some((each) => each.statement === statement)
  );
}
