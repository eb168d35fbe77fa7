import type { DraftContext } from "../../../api/language.js";
import type { InlineRequest } from "../../../api/refactorings.js";
import { guardMentions } from "../../../shared/text/sources.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import type { ImportEditors } from "../../rewrite/import-editor.js";
import { keepLoading } from "../../rewrite/keep-loading.js";
import { allUsesOf, type Use } from "../../semantics/uses/users.js";
import type { Variable } from "../../syntax/names.js";
import { exportEntriesOf } from "../../syntax/nodes.js";

export interface InlineScope<Site extends Use> {
  uses: readonly Site[];
  /** Whether the declaration goes. */
  removes: boolean;
}

/** Which of the uses a request means. */
export function scopeOf<Site extends Use>(
  { draft }: DraftContext,
  { target, inlineAll }: InlineRequest,
  { file, variable }: { file: SourceFile; variable: Variable },
  all: readonly Site[],
): InlineScope<Site> {
  const atTarget = target.atDeclaration
    ? undefined
    : all
        .filter((use) => use.file.path === target.site.path && contains(use.node, target.site))
        .toSorted((a, b) => a.node.text.length - b.node.text.length)[0];
  const uses = atTarget && !inlineAll ? [atTarget] : all;
  const [listing] = variable.scope === file.names.module ? exportEntriesOf(file.root, variable.name) : [];
  if (listing)
    draft.warn("declaration_kept", `${variable.name} stays, since __all__ lists it.`, {
      path: file.path,
      offset: (variable.writes[0] ?? listing).start,
    });
  return { uses, removes: uses.length === all.length && (atTarget !== undefined || inlineAll !== false) && !listing };
}

/** Removes the imports that are no longer used, and the declaration if it goes. */
export function retire(
  context: DraftContext,
  { file, variable, statement }: { file: SourceFile; variable: Variable; statement: TreeNode },
  { uses, removes }: InlineScope<Use>,
  editors: ImportEditors,
): void {
  const { uses: all, imports } = allUsesOf(file, variable);
  const isInlined = (use: Use): boolean => uses.some(({ node }) => node === use.node || node.parts[0] === use.node);
  const retired = imports.filter(({ file: importer }) => {
    const own = all.filter((use) => use.file === importer);
    const passesItOn = imports.some((other) => other.file.filesOf(other.entry).includes(importer.path));
    return removes || (own.length > 0 && own.every(isInlined) && !passesItOn);
  });
  for (const { file: importer, entry } of retired) {
    editors.of(importer).change(entry, undefined);
    const [source] = importer.filesOf(entry);
    if (source) keepLoading(importer, file.project.file(source), new Set([entry]), editors, new Set());
  }
  if (removes) editors.of(file).remove(statement);
  if (variable.scope.kind !== "function") guardMentions(context, basedpyright, [variable.name]);
  context.draft.affected = new Set([...all, ...uses].map((use) => use.file.path));
}
