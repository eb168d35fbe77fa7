// What a module does while it loads. Changing the order of modules is judged by what they are seen to do. Dropping a
// load is judged by what they may do, too.

import { isBuiltin } from "node:module";
import picomatch from "picomatch";
import * as ts from "typescript/ast";
import { joinPaths, rebase } from "../../../../workspace/paths.js";
import { completedBy, namesDeclaredBy } from "../../modules/export-entries.js";
import { isModuleSyntax } from "../../modules/module-format.js";
import { requiredBy } from "../../modules/module-references.js";
import type { Module, Modules } from "../../modules/modules.js";
import { subpathsOf } from "../../projects/conditions.js";
import { packageNameIn } from "../../projects/dependencies.js";
import type { ProjectLayout } from "../../projects/layout.js";
import { packageLocations } from "../../projects/observed-files.js";
import { stringsIn } from "../../projects/tsconfig.js";
import { leavesOf } from "../../projects/workspace-packages.js";
import { isDeclarationFile } from "../../syntax/file-types.js";
import { isPrologue, isReparsed } from "../../syntax/nodes.js";
import { type EagerUse, eagerUsesOf, prints } from "./eager-uses.js";

export interface LoadBehaviour {
  /** The statements for whose sake the module may be loaded: they print, or act on something outside it. */
  actions: ts.Statement[];
  /** The other statements that call code which is not read, as `const server = start()` may. */
  unknown: ts.Statement[];
  /** It reads something that another module could change. */
  observes: boolean;
}

const known = new WeakMap<Module, LoadBehaviour>();

export function loadBehaviourOf(modules: Modules, path: string): LoadBehaviour {
  const module = isDeclarationFile(path) ? undefined : modules.find(path);
  if (!module) return { actions: [], unknown: [], observes: false };
  const behaviour = known.get(module) ?? findLoadBehaviour(modules, module);
  known.set(module, behaviour);
  return behaviour;
}

/** What a module does while it loads, unless its package says that nobody relies on that. */
export function effectsOnLoad(modules: Modules, path: string, { evenUnknown = false } = {}): ts.Node[] {
  const own = modules.layout.packageOf(path);
  const { sideEffects } = own?.manifest ?? {};
  const isListed = (glob: string): boolean => isListedAs(glob, rebase(path, own?.directory ?? "", ""));
  const isExcused = sideEffects === false || (Array.isArray(sideEffects) && !stringsIn(sideEffects).some(isListed));
  if (isExcused) return [];
  const { actions, unknown } = loadBehaviourOf(modules, path);
  return evenUnknown ? [...actions, ...unknown] : actions;
}

/** `import "dotenv/config"`, which is written only for an effect that cannot be read. */
export function isBareImportOfDependency(module: Module, statement: ts.Statement): boolean {
  const bare = ts.isImportDeclaration(statement) ? !statement.importClause && statement : undefined;
  const node = bare ?? (ts.isExpressionStatement(statement) && statement.expression);
  const reference = module.references.find((each) => each.node === node && each.kind !== "mock");
  return reference !== undefined && !reference.targets.some((target) => /\.[cm]?[jt]sx?$/.test(target));
}

/** A package's code is not read, so only its manifest can say that it does nothing when it loads. */
export function packageMayActOnLoad(layout: ProjectLayout, from: string, specifier: string): boolean {
  if (isBuiltin(specifier)) return false;
  return /\.(css|s[ac]ss|less)$/.test(specifier) || manifestOf(layout, from, specifier)?.sideEffects !== false;
}

/** Whether its manifest says that this entry of a package acts when it loads, as that of Angular's compiler does. */
export function packageActsOnLoad(layout: ProjectLayout, from: string, specifier: string): boolean {
  const { sideEffects, exports, main, module } = manifestOf(layout, from, specifier) ?? {};
  if (!Array.isArray(sideEffects)) return sideEffects === true;
  const subpath = `.${specifier.slice(packageNameIn(specifier).length)}`;
  const entry =
    subpathsOf(exports).find(([key]) => key === subpath)?.[1] ?? (subpath === "." ? [main, module] : subpath);
  return leavesOf(entry).some((file) => stringsIn(sideEffects).some((glob) => isListedAs(glob, joinPaths(file))));
}

function manifestOf(layout: ProjectLayout, from: string, specifier: string): Record<string, unknown> | undefined {
  const { observed } = layout;
  if (/^[./]/.test(specifier)) return undefined;
  const directory = layout.packageOf(from)?.directory ?? "";
  const manifest = packageLocations(observed.snapshot.root, directory, `${packageNameIn(specifier)}/package.json`).find(
    (file) => observed.isFile(file),
  );
  return manifest === undefined ? undefined : observed.json(manifest);
}

/** For an entry of `sideEffects`, and a path from its package. */
function isListedAs(glob: string, file: string): boolean {
  return picomatch.isMatch(file, glob.includes("/") ? glob : `**/${glob}`);
}

function findLoadBehaviour(modules: Modules, module: Module): LoadBehaviour {
  const behaviour: LoadBehaviour = { actions: [], unknown: [], observes: false };
  const isForeign = ({ declared, state }: EagerUse): boolean =>
    declared ? declared.module !== module : state !== undefined;
  for (const statement of module.sourceFile.statements) {
    if (isBareImportOfDependency(module, statement)) behaviour.actions.push(statement);
    if (runsNothing(statement)) continue;
    const uses = eagerUsesOf(modules, module, statement);
    const foreign = uses.filter(isForeign);
    const acts = isDeclaration(module, statement) ? foreign.some(({ changes }) => changes) : foreign.length > 0;
    if (acts || prints(uses)) behaviour.actions.push(statement);
    else if (uses.some(({ callsUnknown }) => callsUnknown)) behaviour.unknown.push(statement);
    behaviour.observes ||= foreign.some(({ state }) => state !== undefined);
  }
  return behaviour;
}

function runsNothing(statement: ts.Statement): boolean {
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
