// Keeps the old name importable, for code outside the workspace or for a migration.
//
//   def gross(net): ...                def with_tax(net): ...
//                                      gross = with_tax
//   from .tax import gross             from .tax import with_tax as gross

import { isPackageFile } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import type { OutsideUse } from "../../semantics/uses/users.js";
import type { Variable } from "../../syntax/names.js";
import { DEFINITIONS, exportEntriesOf, topLevelOf } from "../../syntax/nodes.js";
import type { Renaming } from "./renaming.js";

export function leaveAlias(
  { context, name, newName }: Renaming,
  file: SourceFile,
  variable: Variable,
  migration?: string,
): void {
  const { draft } = context;
  const later = variable.writes.find(({ scope, access }) => scope !== file.names.module || access === "delete");
  if (later)
    objectAsUnsafe(
      context,
      `${name} is assigned again, and an alias would keep its first value.`,
      "Keep the name.",
      file.cite(later, "it changes here"),
    );
  const last = variable.occurrences.findLast(({ access, scope }) => access !== "read" && scope === file.names.module);
  if (!last) return;
  const statement = topLevelOf(last.node);
  const { source } = file.root;
  const end = statement.end + (/^[^\r\n]*/.exec(source.slice(statement.end))?.[0].length ?? 0);
  draft.changes.insert(
    { path: file.path, offset: end },
    `${statement.is(...DEFINITIONS) ? "\n\n" : ""}\n${name} = ${newName}`,
  );
  for (const entry of exportEntriesOf(file.root, name))
    draft.changes.insert({ path: file.path, offset: entry.end }, `, ${entry.text.replace(name, newName)}`);
  if (migration)
    draft.warn("kept_for_migration", `${name} stays as an alias of ${newName}, since ${migration} uses it.`, {
      path: file.path,
      offset: last.start,
    });
}

/** Whether a module offers a name that it imports. */
export function passesOn(file: SourceFile, name: string): boolean {
  return isPackageFile(file.path) || exportEntriesOf(file.root, name).length > 0;
}

export function keepReExport({ context, name, newName }: Renaming, { file, entry, by }: OutsideUse): void {
  if (by !== "import") return;
  const span = file.span({ start: entry.node.start, end: entry.node.start + name.length });
  const renamed = { text: newName, origin: { path: file.path, offset: span.start } };
  context.draft.changes.replace(span, entry.alias === undefined ? [renamed, ` as ${name}`] : renamed);
}
