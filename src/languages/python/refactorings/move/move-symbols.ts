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
import { findGaps } from "../../../shared/gaps/find-gaps.js";
import { guardMentions } from "../../../shared/text/sources.js";
import { isPackageFile, isTestFile, stemOf } from "../../modules/modules.js";
import { isStandardModule } from "../../modules/standard-library.js";
import { isImportable } from "../../projects/profile.js";
import { projectOf, type SourceFile } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { ImportEditors } from "../../rewrite/import-editor.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import type { LoadComparison } from "../../semantics/effects/load-changes.js";
import { importersOf, isProgram, loadActionOf } from "../../semantics/effects/loading.js";
import { isReadInPlace, ruleOfModule, SETTINGS_FILE } from "../../semantics/uses/conventions.js";
import { gapsOfNewModule } from "../../semantics/uses/listing-gaps.js";
import { escapesOf } from "../../semantics/uses/module-escapes.js";
import { isMissedByRunner } from "../../semantics/uses/test-runner.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import { DEFINITIONS, exportEntriesOf, isMainGuard, listedExports, topLevelOf } from "../../syntax/nodes.js";
import { Arrival } from "./arrival.js";
import { canWait } from "./deferred-imports.js";
import { importBack, importInPlace, namesKeptAtHome, orphanedImports } from "./import-back.js";
import { type Layout, writeBestLayout } from "./layout.js";
import { mendDoctests } from "./mend-doctests.js";
import { mendPathsOfSymbols } from "./mend-names-in-text.js";
import { newFoldersAbove } from "./move-paths.js";
import { codeStatementsOf, type Move, MovedCode, objectToSplitState, readMovedCode } from "./moved-code.js";
import { redirectPatches } from "./patches.js";
import { redirectUsers } from "./redirect-users.js";

const MODULE_HOOKS = /^__(getattr|dir|all|path)__$/;

/** From the plainest to the one that changes most. */
const LAYOUTS: [Layout, ...Layout[]] = [
  { sorts: true },
  {},
  { inPlace: true },
  { defers: true },
  { inPlace: true, defers: true },
  { takesAlong: true, defers: true },
  { takesAlong: true, inPlace: true },
];

export async function moveSymbols(context: DraftContext, request: MoveSymbolsRequest): Promise<void> {
  const { targets, destination, keepExportedName = false } = request;
  const [path = ""] = targets.map((target) => declarationOf(target).path);
  const code = readMovedCode(context, projectOf(context.snapshot).file(path), targets);
  await moveCode(context, { code, destination, keepsNames: keepExportedName });
  context.draft.guarantee = "keeps signatures";
}

export async function moveCode(context: DraftContext, move: Move): Promise<void> {
  checkDestination(context, move.code.source, move.destination);
  const layouts: [Layout, ...Layout[]] = (await leavesNothing(context, move))
    ? [{ deletes: true, sorts: true }, ...LAYOUTS]
    : LAYOUTS;
  await writeBestLayout(context, layouts, (attempt, layout) => {
    const code = layout.deletes ? move.code : withCycleHelpers(attempt, move, layout);
    if (!layout.deletes) objectToSplitState(attempt, { ...move, code });
    return writeMove(attempt, { ...move, code }, layout);
  });
  finishMove(context, move);
}

export function writeMove(context: DraftContext, move: Move, layout: Layout): Omit<LoadComparison, "changes"> {
  const { code, destination } = move;
  const { source } = code;
  const { project } = source;
  for (const { name, writes } of code.variables.filter((each) => MODULE_HOOKS.test(each.name))) {
    const places = writes.map((each) => source.cite(each, "it is defined here"));
    objectAsUnsafe(context, `Python looks for ${name} in the module that it serves.`, "Leave it there.", ...places);
  }
  const editors = new ImportEditors(context.draft.changes, layout.sorts);
  const isImportedBack = namesKeptAtHome(move).length > 0;
  const arrival = new Arrival(context, move, layout, isImportedBack);
  const loaded = arrival.loadedFiles();
  objectToRerun(context, code, arrival, layout);
  arrival.write(editors);
  if (layout.deletes) context.draft.changes.delete(source.path);
  else {
    const departure = { ...move, editor: editors.of(source) };
    if (layout.inPlace) importInPlace(context, departure, layout.defers === true);
    else importBack(context, departure, loaded.has(source.path));
    for (const entry of orphanedImports(code)) departure.editor.change(entry, undefined);
  }
  redirectUsers(context, move, layout, editors, loaded);
  if (!layout.deletes) redirectPatches(context, move);
  editors.commit();
  if (context.snapshot.isFile(joinPaths(parentOf(source.path), "__init__.py")))
    for (const init of newFoldersAbove(project, destination).map((folder) => joinPaths(folder, "__init__.py")))
      if (init !== destination) context.draft.changes.createFile(init, "");

  const target = context.snapshot.isFile(destination) ? project.file(destination) : undefined;
  const hosts = target ? importersOf(target) : [];
  // A package is imported ahead of each module in it, by code that never names the package itself.
  // So may a tool import a module that no code does.
  const bringsEffect = hosts.length === 0 && code.statements.some((node) => loadActionOf(source, node));
  const isEntry =
    target && (isProgram(target) || isPackageFile(destination) || (bringsEffect && isLoadedByPlace(target)));
  const entries = [source, ...importersOf(source), ...hosts, ...(isEntry ? [target] : [])];
  return {
    entries: entries.map(({ path }) => path),
    moved: code.statements.map((node) => ({ file: source, node })),
  };
}

function isLoadedByPlace({ project, path }: SourceFile): boolean {
  return ruleOfModule(project, path) !== undefined || isTestFile(path) || SETTINGS_FILE.test(path);
}

export function finishMove(context: DraftContext, move: Move): void {
  const { source, variables } = move.code;
  if (!move.keepsNames) mendDoctests(context, move);
  mendPathsOfSymbols(context, source, variables, move.destination);
  reportStub(context, move);
  if (!context.snapshot.isFile(move.destination))
    context.draft.gaps.push(...gapsOfNewModule(source.project, move.destination));
  const names = variables.map(({ name }) => name);
  checkBindingsOfEdits(context);
  guardMentions(context, basedpyright, names);
  context.draft.affected = new Set(source.project.mentioning(...names).map(({ path }) => path));
}

/** The checker reads a stub in place of its module, and so cannot tell that it promises a name which has left. */
function reportStub({ snapshot, draft }: DraftContext, move: Move): void {
  const { source, variables } = move.code;
  const path = `${source.path}i`;
  const kept = namesKeptAtHome(move);
  for (const { name } of snapshot.isFile(path) ? variables.filter((each) => !kept.includes(each)) : [])
    for (const { start, end } of source.project.file(path).names.global(name)?.writes.slice(0, 1) ?? []) {
      const message = `The stub still declares ${name}, which its module no longer has.`;
      draft.gaps.push({
        code: "not_checked",
        message,
        remedy: "Move that declaration too.",
        path,
        span: { start, end },
      });
    }
}

/** Whether the move empties a module that is needed for nothing else. */
async function leavesNothing(context: DraftContext, { code, destination, keepsNames }: Move): Promise<boolean> {
  const { source } = code;
  const { path, root } = source;
  const isEmptied =
    !keepsNames &&
    !code.variables.some((each) => isReadInPlace(source, each) || isMissedByRunner(source, each, destination)) &&
    !isPackageFile(path) &&
    !isProgram(source) &&
    escapesOf(source).length === 0 &&
    !context.snapshot.isFile(`${path}i`) &&
    codeStatementsOf(source).every((each) => code.holds(each)) &&
    (listedExports(root) ?? []).every((entry) =>
      code.variables.some(({ name }) => exportEntriesOf(root, name).includes(entry)),
    ) &&
    source.imports.every(
      ({ name }) =>
        name !== undefined &&
        (code.variables.some((each) => each.name === name) || outsideUsesOf(source, name).length === 0),
    );
  return isEmptied && (await findGaps(context, [{ kind: "file", change: "removed", path }])).gaps.length === 0;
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

/**
 * Where the two modules would import each other, what only the moved code uses goes along. A program cannot be
 * imported at all, so from there all that the code needs goes along, and is imported back.
 */
function withCycleHelpers(context: DraftContext, move: Move, layout: Layout): MovedCode {
  const { code } = move;
  const { source } = code;
  const takesAll = isProgram(source);
  if (!takesAll && !layout.takesAlong && namesKeptAtHome(move).length === 0) return code;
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
    const isNeededEarly = layout.takesAlong && !code.usesInside(variable).every((use) => canWait(source, use));
    // `Flask(__name__)` would find other templates.
    const knowsItsModule =
      statement.text.replace(/getLogger\(__name__\)/g, "").includes("__name__") && !statement.is(...DEFINITIONS);
    if (knowsItsModule || (!takesAll && !isNeededEarly && (isShared || loadActionOf(source, statement)))) continue;
    const message = `${variable.name} moves too: the moved code needs it, and importing it would make a cycle.`;
    context.draft.warn("moved_along", message, { path: source.path, offset: write.start });
    return withCycleHelpers(context, { ...move, code: new MovedCode(source, [...code.statements, statement]) }, layout);
  }
  return code;
}

function objectToRerun(context: DraftContext, code: MovedCode, { fromSource: needed }: Arrival, layout: Layout): void {
  const isRun = isProgram(code.source) || (layout.inPlace && code.source.root.parts.some(isMainGuard));
  if (needed.length === 0 || !isRun) return;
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
