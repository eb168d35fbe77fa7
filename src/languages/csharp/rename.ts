import { baseName, joinPaths, parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import type { RenameRequest } from "../api/refactorings.js";
import { serverRename } from "../shared/server/rename.js";
import { mendProjectFiles } from "./move-paths.js";
import { csharpProfile } from "./profile.js";

export const rename = serverRename({ ...csharpProfile, finishRename: renameFileAlong });

/** A file that is named after a type goes on being so. */
async function renameFileAlong(
  context: DraftContext,
  { target: { symbol, name }, newName }: RenameRequest,
): Promise<void> {
  const { snapshot, draft } = context;
  const isType = symbol && symbol.kind !== "Namespace" && (symbol.parent?.kind ?? "Namespace") === "Namespace";
  if (!isType || baseName(symbol.path) !== `${name}.cs` || draft.changes.moves.length > 0) return;
  const folder = parentOf(symbol.path);
  const to = joinPaths(folder, `${newName}.cs`);
  // Tools pair `Form.cs` with `Form.resx` and `Form.Designer.cs` by name.
  const isInTheWay = (path: string): boolean =>
    path !== symbol.path && (path.startsWith(joinPaths(folder, `${name}.`)) || path.toLowerCase() === to.toLowerCase());
  if (snapshot.filesIn(folder).some(isInTheWay)) return;
  draft.changes.move(symbol.path, to);
  mendProjectFiles(context);
}
