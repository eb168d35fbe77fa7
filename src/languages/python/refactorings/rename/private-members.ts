import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { identifiersIn } from "../../semantics/scopes/members.js";
import { isMangled } from "../../syntax/names.js";
import { objectToRivals } from "./members.js";
import type { Renaming } from "./renaming.js";
import { renameListings } from "./spelled-members.js";

/** A `__name` belongs to the class that spells it, whatever its heirs declare. Outside, it is `_Class__name`. */
export function renamePrivateMember(renaming: Renaming, file: SourceFile, owner: TreeNode): void {
  const { name, newName, context } = renaming;
  for (const node of identifiersIn(file, name))
    if (node.closest("class_definition") === owner) renaming.rename(file, node);
  renameListings(renaming, { file, node: owner });
  const prefix = `_${owner.field("name")?.text.replace(/^_+/, "")}`;
  for (const user of file.project.mentioning(prefix + name)) {
    for (const node of identifiersIn(user, prefix + name))
      context.draft.changes.replace(user.span(node), isMangled(newName) ? prefix + newName : newName);
  }
  objectToRivals(renaming, [{ file, node: owner }]);
}
