// Keeps the old name importable, for code outside the workspace or for a migration.
//
//   def gross(net): ...                def with_tax(net): ...
//                                      gross = with_tax
//   from .tax import gross             from .tax import with_tax as gross

import { contains, type TreeNode } from "../../../shared/tree/tree.js";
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
  const bindings = variable.occurrences.filter(({ access, scope }) => access !== "read" && scope === file.names.module);
  const last = bindings.at(-1);
  if (!last) return;
  // Outside the block that binds the name, as under `if __name__ == "__main__":`, it may be unbound.
  const holdsAll = (block: TreeNode | undefined): boolean =>
    block?.is("block") === true && bindings.every((each) => contains(block, each));
  const statement = last.node.lineage().find(({ parent }) => holdsAll(parent)) ?? topLevelOf(last.node);
  const { source } = file.root;
  const lead = source.slice(source.lastIndexOf("\n", statement.start) + 1, statement.start);
  const end = statement.end + (/^[^\r\n]*/.exec(source.slice(statement.end))?.[0].length ?? 0);
  const alias = `${name} = ${newName}`;
  const blanks = statement.is(...DEFINITIONS) ? "\n".repeat(lead === "" ? 2 : 1) : "";
  if (/\S/.test(lead)) draft.changes.insert({ path: file.path, offset: statement.end }, `; ${alias}`);
  else draft.changes.insert({ path: file.path, offset: end }, `${blanks}\n${lead}${alias}`);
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
