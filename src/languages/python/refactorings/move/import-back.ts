// What the old module keeps of the code that leaves it.

import type { DraftContext } from "../../../api/language.js";
import { commentedSpanOf, endOfLineComment } from "../../../shared/syntactic/trivia.js";
import { stemOf } from "../../modules/modules.js";
import type { ImportSpec, PythonImport } from "../../modules/read-imports.js";
import type { ImportEditor } from "../../rewrite/import-editor.js";
import { ImportStyle } from "../../rewrite/import-style.js";
import { indentUnitIn } from "../../rewrite/layout.js";
import { moduleImportOf, plainImportsOf, spellModule } from "../../rewrite/supply.js";
import {
  filesLoadedBy,
  hasLoadEffect,
  loadedWith,
  runsOnImport,
  withPackages,
} from "../../semantics/effects/loading.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import { pythonDescription } from "../../syntax/description.js";
import type { Variable } from "../../syntax/names.js";
import { DEFINITIONS, exportEntriesOf, IMPORTS, listedExports, topLevelOf } from "../../syntax/nodes.js";
import { canWait, deferredImports, guardedImports, TYPE_CHECKING } from "./deferred-imports.js";
import type { Move, MovedCode } from "./moved-code.js";

export interface Departure extends Move {
  editor: ImportEditor;
}

export function namesKeptAtHome({ code, destination, keepsNames }: Move): Variable[] {
  return code.variables.filter(
    (variable) => keepsNames || code.isUsedAtHome(variable) || code.isOffered(variable, destination),
  );
}

/** Gives the old module what it still uses: at its top, or else, against a cycle, in each function that uses it. */
export function importBack(context: DraftContext, departure: Departure, wouldCycle: boolean): void {
  const { code, editor } = departure;
  const variables = namesKeptAtHome(departure);
  editor.remove(...code.statements);
  if (wouldCycle && importLate(context, departure)) return;
  const uses = variables.flatMap((variable) => code.usesOutside(variable));
  const neededAt = Math.min(...uses.map(({ node }) => topLevelOf(node).start));
  for (const variable of variables) editor.add(specOf(departure, variable), neededAt);
}

/** Imports the names in each function that uses them. False where the module needs one while it loads. */
function importLate(context: DraftContext, departure: Departure): boolean {
  const { code, editor, keepsNames } = departure;
  const { source } = code;
  const variables = namesKeptAtHome(departure);
  const uses = variables.flatMap((variable) => code.usesOutside(variable));
  const isExported = keepsNames || variables.some((variable) => code.isOffered(variable, departure.destination));
  if (isExported || !uses.every((use) => canWait(source, use))) return false;
  const inTypes = uses.filter(({ node }) => node.closest("type"));
  const called = uses.filter((use) => !inTypes.includes(use));
  for (const { text, ...span } of deferredImports(context, source, called, (use) => [specOf(departure, use.variable)]))
    context.draft.changes.replace(source.span(span), text);
  const first = source.root.parts.find((each) => each.is(...DEFINITIONS) && !code.holds(each));
  if (inTypes.length === 0 || !first) return true;
  const specs = inTypes.map(({ variable }) => specOf(departure, variable));
  if (!source.names.global("TYPE_CHECKING")) editor.add(TYPE_CHECKING);
  editor.insertCode(
    commentedSpanOf(pythonDescription, first).start,
    `${guardedImports(source, specs, indentUnitIn(source))}\n\n\n`,
  );
  return true;
}

/** Imports the new module where the code stood, so that its effects keep their turn. */
export function importInPlace(context: DraftContext, departure: Departure, defers: boolean): void {
  const { code, editor } = departure;
  const { source, statements } = code;
  // A module that takes no name from the new one can be imported by it.
  const kept = defers && importLate(context, departure) ? [] : namesKeptAtHome(departure);
  const specs = kept.map((variable) => specOf(departure, variable));
  const place = code.turn;
  const lines = new ImportStyle(source).linesOf(
    specs.length > 0 ? specs : [moduleImportOf(source, spellingOf(departure))],
  );
  const isLate = source.root.parts.some(
    (each) => each.start < place.start && !each.is(...IMPORTS) && !code.holds(each),
  );
  const ignored = [...(isLate ? ["E402"] : []), ...(specs.length > 0 ? [] : ["F401"])];
  const text = lines.join("\n").replace(/$/m, ignored.length > 0 ? `  # noqa: ${ignored.join(", ")}` : "");
  const { start } = commentedSpanOf(pythonDescription, place);
  context.draft.changes.replace({ path: source.path, start, end: endOfLineComment(source.root, place.end) }, text);
  editor.remove(...statements.filter((each) => each !== place));
}

function spellingOf({ code: { source }, destination }: Departure): string {
  return spellModule(source.project, { stem: stemOf(destination), file: destination }, source.path, source);
}

/** Without `__all__`, only `name as name` tells checkers and linters that an import is there for others. */
function specOf(departure: Departure, variable: Variable): ImportSpec {
  const { code } = departure;
  const isMarked = !code.isUsedAtHome(variable) && !listedExports(code.source.root)?.length;
  return { from: spellingOf(departure), imported: variable.name, alias: isMarked ? variable.name : undefined };
}

/** The imports that only the moved code used. One that loads an effect stays, unless another loads that too. */
export function orphanedImports(code: MovedCode): PythonImport[] {
  const { source } = code;
  const { project } = source;
  const isOrphan = (variable: Variable): boolean =>
    code.usesOutside(variable).every(({ access }) => access === "write") &&
    outsideUsesOf(source, variable.name).length + exportEntriesOf(source.root, variable.name).length === 0;
  const orphans = code.needs
    .filter(isOrphan)
    .flatMap((variable) => plainImportsOf(source, variable))
    .filter((entry) => entry.alias !== entry.imported);
  const stillLoaded = loadedWith(project, withPackages(project, source.path, ""), (entry) => orphans.includes(entry));
  return orphans.filter(
    (entry) =>
      !runsOnImport(entry) ||
      ![...loadedWith(project, filesLoadedBy(source, entry))].some(
        (path) => !stillLoaded.has(path) && hasLoadEffect(project, path),
      ),
  );
}
