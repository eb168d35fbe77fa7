// What a rename does about frameworks: it edits the places that name the declaration, refuses a name that a library
// goes by, and says which names change outside the program.

import type { DraftContext } from "../../../api/language.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { warnOfTaskName } from "../../rewrite/task-names.js";
import { isMigration, isSent, readerOfGlobal, storedFieldOf } from "../../semantics/uses/conventions.js";
import { type Declared, holdersOf } from "../../semantics/uses/declared.js";
import { libraryBaseCalling } from "../../semantics/uses/library-calls.js";
import { namedUsesOf } from "../../semantics/uses/named/named-uses.js";
import { isRequestParameter } from "../../semantics/uses/named/routes.js";
import { isSentWithClass, namesPartOfDatabase } from "../../semantics/uses/named-gaps.js";
import { allUsesOf } from "../../semantics/uses/users.js";
import type { Renaming } from "./renaming.js";

export async function renameNamedUses(renaming: Renaming, declared: Declared): Promise<void> {
  const { context, newName } = renaming;
  for (const use of await namedUsesOf(context, declared))
    if (use.verdict === "ours" && !renaming.isRenamed(use, use)) context.draft.changes.replace(use, newName);
  warnOfOutsideNames(renaming, declared);
}

export function objectToFrameworkNames(context: DraftContext, declared: Declared, newName: string): void {
  const { file, node, name, exposure, variable } = declared;
  // A module that a framework reads may take the name from here.
  const imports = exposure === "export" && variable ? allUsesOf(file, variable).imports : [];
  const homes = [file, ...imports.filter(({ entry }) => entry.alias === undefined).map((each) => each.file)];
  const reader = exposure === "export" && homes.map((home) => readerOfGlobal(home, name)).find(Boolean);
  if (reader)
    objectAsUnsafe(
      context,
      `${reader} reads ${name} by that name.`,
      "Keep the name.",
      file.cite(node, "it is declared here"),
    );
  for (const taken of [name, newName]) {
    const base = libraryBaseCalling(holdersOf(declared), taken);
    if (!base) continue;
    context.draft.object({
      name: taken === name ? "E_UNSAFE_REFACTORING" : "E_NAME_CONFLICT",
      problem: `${base.name} uses ${taken} by that name, so the rename would change what the class does.`,
      remedy: taken === name ? "Keep the name, and have it call or read a new member." : "Choose another name.",
      places: [base.file.cite(base.node, "the base class")],
    });
    break;
  }
}

/** An alias keeps a top-level name for migrations. Nothing does that for a member or a parameter. */
export function objectToEditedMigrations({ context }: Renaming, { file, name }: Declared): void {
  const { changes } = context.draft;
  const places = changes
    .editedFiles()
    .filter((path) => path !== file.path && isMigration(file.project, path))
    .map((path) => ({ path, offset: changes.editedSpans(path)[0]?.start ?? 0, reason: "it is used here" }));
  if (places.length > 0)
    objectAsUnsafe(
      context,
      `A migration uses ${name}, and may have been applied already.`,
      "Keep the name, or pass force to edit the migration.",
      ...places,
    );
}

function warnOfOutsideNames({ context: { draft }, name, newName }: Renaming, declared: Declared): void {
  const { file, node, member, definition, exposure } = declared;
  const place = { path: file.path, offset: node.start };
  const field = storedFieldOf(member);
  if (namesPartOfDatabase(declared))
    draft.warn(
      "database_changed",
      `The ${member ? "column" : "table"} of ${name} is now named after ${newName}. Existing databases need a migration.`,
      place,
    );
  if ((field && isSent(field) && !field.isPinned) || isRequestParameter(declared) || isSentWithClass(declared))
    draft.warn(
      "wire_format_changed",
      `What is sent and received under the key ${name} now goes under ${newName}.`,
      place,
    );
  if (definition && exposure !== "parameter") warnOfTaskName(draft, file, definition);
}
