import type { DraftContext } from "../../../language.js";
import { warnOfLeftovers } from "../../../leftovers.js";
import { assertValidName } from "../../../lsp-backed/names.js";
import { serverRename } from "../../../lsp-backed/rename.js";
import { guardMentions } from "../../../lsp-backed/sources.js";
import type { RenameRequest } from "../../../refactorings.js";
import { python } from "../../language.js";
import { pythonProfile } from "../../profile.js";
import { projectOf } from "../../project.js";
import { objectAsUnsafe, objectIfUnparsed, reflectionIn } from "../objections.js";
import { finishRename } from "./finish.js";

/**
 * Scopes tell exactly what a local or a parameter is. The server would be asked about each of the thousands of
 * variables that share a name such as `ctx`.
 */
export async function rename(context: DraftContext, request: RenameRequest): Promise<void> {
  const { target, newName, keepExportedName } = request;
  const { symbol, name } = target;
  const file = projectOf(context.snapshot).file(symbol?.path ?? target.site.path);
  const scope = symbol?.isImport ? undefined : file.names.at(symbol?.nameSpan)?.variable.scope;
  if (!scope || ["module", "class"].includes(scope.kind) || keepExportedName || newName === name)
    return serverRename(pythonProfile)(context, request);

  assertValidName(pythonProfile, newName);
  objectIfUnparsed(context, file, scope.node);
  const reflection = reflectionIn(file, scope.node);
  if (reflection.length > 0)
    objectAsUnsafe(context, `${name} may be looked up by its name.`, "Pass force if it is not.", ...reflection);
  await finishRename(context, request);

  const isParameter = symbol?.noun === "parameter";
  const callee = (symbol?.parent?.kind === "Constructor" ? symbol.parent.parent : symbol?.parent)?.name;
  const callers =
    isParameter && callee ? file.project.mentioning(callee).filter(({ root }) => root.source.includes(name)) : [];
  context.draft.affected = new Set(callers.map(({ path }) => path));
  if (isParameter) guardMentions(context, python, [name, newName]);
  warnOfLeftovers(context, {
    word: name,
    files: [file.path],
    classify({ offset }) {
      const node = file.root.at(offset);
      const isInScope = scope.node.start <= offset && offset < scope.node.end;
      return isInScope && !node.is("identifier") && (node.isComment ? "a comment" : "a string");
    },
  });
}
