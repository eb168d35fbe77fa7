// Moves top-level definitions to another module, with the imports that they need, and redirects their users.
//
//   # shop/till.py               # shop/till.py                 # shop/coins.py
//   import math                  from shop.coins import change  import math
//   def change(paid): ...        def sell(): change(5)          def change(paid): ...
//   def sell(): change(5)

import { declarationOf } from "../../../../model/target.js";
import { MortiseError } from "../../../../workspace/errors.js";
import { joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { DraftContext } from "../../../api/language.js";
import type { MoveSymbolsRequest } from "../../../api/refactorings.js";
import { guardMentions } from "../../../shared/text/sources.js";
import { stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import { isStandardModule } from "../../modules/standard-library.js";
import { isImportable } from "../../projects/profile.js";
import { projectOf, type SourceFile } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { ImportEditors } from "../../rewrite/import-editor.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { plainImportsOf, spellModule } from "../../rewrite/supply.js";
import { isProgram, loadEffectOf, loadedWith, sideEffectOf, withPackages } from "../../semantics/effects/loading.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import { frameOf, type Occurrence, type Variable } from "../../syntax/names.js";
import { DEFINITIONS, exportEntriesOf, topLevelOf } from "../../syntax/nodes.js";
import { Arrival, deferredImports } from "./arrival.js";
import { newFoldersAbove } from "./move-paths.js";
import { MovedCode, objectToLoadEffects, objectToSplitState, readMovedCode } from "./moved-code.js";
import { redirectUsers } from "./redirect-users.js";

export async function moveSymbols(context: DraftContext, { targets, destination }: MoveSymbolsRequest): Promise<void> {
  const { snapshot, draft } = context;
  const project = projectOf(snapshot);
  const [path = ""] = targets.map((target) => declarationOf(target).path);
  const source = project.file(path);
  checkDestination(context, source, destination);
  const code = withCycleHelpers(context, readMovedCode(context, source, targets));
  objectToSplitState(context, code);
  objectToLoadEffects(context, code);

  const editors = new ImportEditors(draft.changes);
  const arrival = new Arrival(context, code, destination);
  const usedAtHome = code.variables.filter((variable) => isUsedAtHome(code, variable));
  const loadedAnyway = arrival.loadedFiles();
  const defersAtArrival = usedAtHome.length > 0 && !loadedAnyway.has(source.path) && arrival.canDefer;
  const loaded =
    arrival.fromSource.length > 0 && !defersAtArrival
      ? new Set([...loadedAnyway, ...loadedWith(project, [source.path])])
      : loadedAnyway;
  objectToRerun(context, code, arrival.fromSource);
  arrival.write(editors, defersAtArrival);
  importBack(context, code, usedAtHome, destination, editors, loaded.has(source.path));
  redirectUsers(context, code, destination, editors, loaded);
  objectToNewLoadEffects(context, code, destination);

  const home = editors.of(source);
  home.remove(...code.statements);
  for (const entry of orphanedImports(code)) home.change(entry, undefined);
  editors.commit();
  if (snapshot.isFile(joinPaths(parentOf(source.path), "__init__.py")))
    for (const init of newFoldersAbove(project, destination).map((folder) => joinPaths(folder, "__init__.py")))
      if (init !== destination) draft.changes.createFile(init, "");

  const names = code.variables.map(({ name }) => name);
  checkBindingsOfEdits(context);
  guardMentions(context, basedpyright, names);
  draft.affected = new Set(project.mentioning(...names).map(({ path }) => path));
}

function checkDestination({ snapshot }: DraftContext, { project }: SourceFile, destination: string): void {
  const name = project.modules.nameOf(stemOf(destination));
  if (!isImportable(name.replace(/.*\./, "")))
    throw new MortiseError(
      "E_INVALID_NAME",
      `Python cannot import a module called ${name}. Choose a file name that is an identifier.`,
      { path: destination },
    );
  const rival = snapshot.isFile(destination)
    ? undefined
    : (project.modules.at(stemOf(destination))?.file ??
      (!name.includes(".") && isStandardModule(name) ? `the library's ${name}` : undefined));
  if (rival)
    throw new MortiseError(
      "E_NAME_CONFLICT",
      `${destination} would have the same name as ${rival}. Choose another file name.`,
      { path: destination },
    );
}

function isUsedAtHome(code: MovedCode, variable: Variable): boolean {
  return code.usesOutside(variable).length + exportEntriesOf(code.source.root, variable.name).length > 0;
}

/**
 * Where the two modules would import each other, what only the moved code uses goes along. A program cannot be
 * imported at all, so from there all that the code needs goes along, and is imported back.
 */
function withCycleHelpers(context: DraftContext, code: MovedCode): MovedCode {
  const { source } = code;
  const takesAll = isProgram(source);
  if (!takesAll && !code.variables.some((variable) => isUsedAtHome(code, variable))) return code;
  for (const variable of code.needs) {
    const [write, ...others] = variable.writes;
    const statement = write && topLevelOf(write.node);
    if (
      !write ||
      write.scope !== source.names.module ||
      others.length > 0 ||
      !statement?.is("expression_statement", ...DEFINITIONS)
    )
      continue;
    const isShared =
      code.usesOutside(variable).some(({ node }) => topLevelOf(node) !== statement) ||
      outsideUsesOf(source, variable.name).length + exportEntriesOf(source.root, variable.name).length > 0;
    if (!takesAll && (isShared || sideEffectOf(source, statement))) continue;
    const message = `${variable.name} moves too: the moved code needs it, and importing it would make a cycle.`;
    context.draft.warn("moved_along", message, { path: source.path, offset: write.start });
    return withCycleHelpers(context, new MovedCode(source, [...code.statements, statement]));
  }
  return code;
}

function objectToRerun(context: DraftContext, code: MovedCode, needed: readonly Variable[]): void {
  if (needed.length === 0 || !isProgram(code.source)) return;
  const places = needed
    .flatMap((variable) => code.usesInside(variable).slice(0, 1))
    .map((use) => code.source.cite(use, `${use.name} would stay behind`));
  objectAsUnsafe(
    context,
    `The moved code would import ${code.source.path}, which is a program, and so would load it a second time.`,
    "Move these too, with symbols.",
    ...places,
  );
}

/** Gives the old module what it still uses: at its top, or else, against a cycle, in each function that uses it. */
function importBack(
  context: DraftContext,
  code: MovedCode,
  variables: readonly Variable[],
  destination: string,
  editors: ImportEditors,
  wouldCycle: boolean,
): void {
  const { source } = code;
  const from = spellModule(source.project, { stem: stemOf(destination), file: destination }, source.path, source);
  const uses = variables.flatMap((variable) => code.usesOutside(variable));
  if (!wouldCycle) {
    for (const { name } of variables)
      editors
        .of(source)
        .add({ from, imported: name, alias: undefined }, Math.min(...uses.map(({ node }) => topLevelOf(node).start)));
    return;
  }
  const isEarly = ({ scope, node }: Occurrence): boolean =>
    !frameOf(scope).node.closest("function_definition") || node.closest("type") !== undefined;
  const early = [...uses.filter(isEarly), ...variables.flatMap(({ name }) => exportEntriesOf(source.root, name))];
  if (early.length > 0) {
    const places = early.map((each) => source.cite(each, "this needs the moved code while the module loads"));
    objectAsUnsafe(
      context,
      `${source.path} and ${destination} would import each other.`,
      "Move what they share too, with symbols, or choose another destination.",
      ...places,
    );
  }
  for (const { offset, text } of deferredImports(
    context,
    source,
    uses.filter((use) => !isEarly(use)),
    from,
  ))
    context.draft.changes.insert({ path: source.path, offset }, text);
}

function objectToNewLoadEffects(context: DraftContext, code: MovedCode, destination: string): void {
  const { source } = code;
  const { project } = source;
  if (!project.snapshot.isFile(destination)) return;
  const importers = new Set(
    code.variables.flatMap((variable) => [
      ...(isUsedAtHome(code, variable) ? [source] : []),
      ...outsideUsesOf(source, variable.name).map(({ file }) => file),
    ]),
  );
  const target = project.file(destination);
  const effect = loadEffectOf(target);
  const newcomer =
    effect && [...importers].find(({ path }) => !loadedWith(project, withPackages(project, path, "")).has(destination));
  if (newcomer)
    objectAsUnsafe(
      context,
      `${newcomer.path} would begin to import ${destination}, which does something when it loads.`,
      "Choose another destination.",
      target.cite(effect, "this would run"),
    );
}

/** The imports that only the moved code used. */
function orphanedImports(code: MovedCode): PythonImport[] {
  const { source } = code;
  const isOrphan = (variable: Variable): boolean =>
    code.usesOutside(variable).every(({ access }) => access === "write") &&
    outsideUsesOf(source, variable.name).length + exportEntriesOf(source.root, variable.name).length === 0;
  return code.needs
    .filter(isOrphan)
    .flatMap((variable) => plainImportsOf(source, variable))
    .filter(
      (entry) =>
        entry.alias !== entry.imported &&
        !source.filesOf(entry).some((path) => loadEffectOf(source.project.file(path))),
    );
}
