// Completes the server's rename with what it leaves out: overrides and their parameters, calls on objects without a
// written type, `__all__`, `__slots__`, the targets of `patch`, and code for other platforms or versions.
//
//   def bill(till):                 def bill(till):
//       return till.total(n=2)          return till.price(n=2)

import type { DraftContext } from "../../../api/language.js";
import type { RenameRequest } from "../../../api/refactorings.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { type Project, projectOf, type SourceFile } from "../../projects/project.js";
import { membersNamed } from "../../semantics/scopes/members.js";
import { declaredAt } from "../../semantics/uses/declared.js";
import { isMangled } from "../../syntax/names.js";
import { renameFixtureRequests } from "./fixtures.js";
import { renameMember } from "./members.js";
import { objectToEditedMigrations, renameNamedUses } from "./named-uses.js";
import { objectToBuiltGlobalNames } from "./names-as-data.js";
import { renameParameter } from "./parameters.js";
import { renamePrivateMember } from "./private-members.js";
import { Renaming } from "./renaming.js";

export async function finishRename(context: DraftContext, request: RenameRequest): Promise<void> {
  const project = projectOf(context.snapshot);
  const { symbol, site, name } = request.target;
  const file = project.file(symbol?.path ?? site.path);
  const declaration = file.root.covering(symbol?.nameSpan ?? site);
  const renaming = new Renaming(context, name, request.newName, request.keepExportedName);
  const declared = declaredAt(context.snapshot, file.span(declaration));
  await renameNamedUses(renaming, declared);
  await renameKin(renaming, file, declaration, symbol?.isLocal === true);
  if (declared.exposure !== "parameter") renameFixtureRequests(renaming, file, declared.definition);
  objectToEditedMigrations(renaming, declared);
  reportPrintedNames(context, project, name);
}

async function renameKin(renaming: Renaming, file: SourceFile, declaration: TreeNode, isLocal: boolean): Promise<void> {
  const { name } = renaming;
  const { project } = file;
  const variable = file.names.at(declaration)?.variable;
  const parameter = declaration.lineage().find((each) => each.parent?.is("parameters", "lambda_parameters"));
  if (!isLocal || declaration.closest("class_definition")) {
    const member = membersNamed(project, name).find((each) => each.name === declaration);
    if (member?.owner && isMangled(name)) return renamePrivateMember(renaming, file, member.owner);
    if (member) return renameMember(renaming, project, declaration);
  }
  if (!variable) return;
  renaming.renameVariable(file, variable);
  const isNamed =
    parameter?.parent?.parent &&
    !parameter.text.startsWith("*") &&
    !parameter.parent.parts.some((each) => each.is("positional_separator") && each.start > parameter.start);
  if (isNamed && !/^(self|cls)$/.test(name)) await renameParameter(renaming, file, variable.scope.node);
  if (variable.scope !== file.names.module) return;
  objectToBuiltGlobalNames(renaming, file);
}

/** `f"{total=}"` prints the name too. */
function reportPrintedNames({ draft }: DraftContext, project: Project, name: string): void {
  for (const { path, root } of project.mentioning(name).filter((file) => draft.changes.touches(file.path))) {
    for (const { start, end } of draft.changes.editedSpans(path)) {
      const message = `This f-string prints the name ${name}, and will print the new one.`;
      if (root.at(start).closest("interpolation")?.child("="))
        draft.gaps.push({
          code: "name_in_string",
          message,
          remedy: "Check what reads that text.",
          path,
          span: { start, end },
        });
    }
  }
}
