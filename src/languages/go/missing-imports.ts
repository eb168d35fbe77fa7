import { CodeActionRequest } from "vscode-languageserver-protocol";
import { openServer } from "../../lsp/server-view.js";
import { addProposedEdit, readWorkspaceEdit } from "../../lsp/workspace-edit.js";
import { ChangeSet } from "../../plan/change-set.js";
import { replay } from "../../plan/replay.js";
import type { DraftContext } from "../api/language.js";
import { symbolsOf } from "../api/symbols.js";
import { codeActionParams } from "../shared/server/actions/code-action.js";
import { type Import, importsOf, qualifiersIn } from "./imports.js";
import { goTreeOf, modulesOf } from "./packages.js";
import { gopls } from "./server.js";

/** The packages that the drafted text of a file newly names, as gopls would import them. */
export async function missingImportsOf(context: DraftContext, path: string): Promise<Import[]> {
  const { snapshot, draft } = context;
  const after = { ...context, snapshot: replay(snapshot, [draft.changes.toWorkspaceEdit()]) };
  const known = new Set([
    ...qualifiersIn(goTreeOf(snapshot, path)).map(({ text }) => text),
    ...(await symbolsOf(after, path)).all.map(({ name }) => name),
  ]);
  const unknown = qualifiersIn(goTreeOf(after.snapshot, path)).flatMap(({ text }) => (known.has(text) ? [] : text));
  if (unknown.length === 0) return [];

  const server = await openServer(after, gopls);
  const params = codeActionParams(server, { path, start: 0, end: 0 });
  const only = ["source.organizeImports"];
  const [action] =
    (await server.tryRequest(CodeActionRequest.type, { ...params, context: { ...params.context, only } })) ?? [];
  if (!action || !("edit" in action) || !action.edit) return [];
  const changes = new ChangeSet(after.snapshot);
  addProposedEdit(changes, readWorkspaceEdit(server, action.edit));
  const organized = replay(after.snapshot, [changes.toWorkspaceEdit()]);
  return importsOf(organized, modulesOf(snapshot), path).filter(({ name }) => unknown.includes(name));
}
