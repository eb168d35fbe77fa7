import * as lsp from "vscode-languageserver-protocol";
import type { ServerSpec } from "../../../../lsp/server-spec.js";
import { openServer, type ServerView } from "../../../../lsp/server-view.js";
import { readWorkspaceEdit } from "../../../../lsp/workspace-edit.js";
import type { Draft } from "../../../../plan/draft.js";
import { refusal } from "../../../../plan/refusal.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { Rehearsal } from "./rehearsal.js";

export interface ActionRequest {
  span: FileSpan;
  title: RegExp;
  /** Completes "The server cannot …". */
  goal: string;
  remedy: string;
}

/** Runs the code action with a matching title as the next round, or refuses with the server's reason. */
export async function runCodeAction(rehearsal: Rehearsal, spec: ServerSpec, request: ActionRequest): Promise<void> {
  const { span, title, goal, remedy } = request;
  const server = await openServer(rehearsal.context, spec);
  const refuse = (reason: string): MortiseError =>
    refusal(server.snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem: `${spec.name} cannot ${goal}.`,
      remedy,
      places: [{ path: span.path, offset: span.start, reason }],
    });
  try {
    const offers = await server.request(lsp.CodeActionRequest.type, codeActionParams(server, span));
    const action = offers?.find((offer) => title.test(offer.title));
    if (!action) throw refuse("it offers no such action here");
    if ("disabled" in action && action.disabled) throw refuse(action.disabled.reason);
    const { edit, command } = await resolved(server, action);
    let splices = 0;
    const apply = (view: ServerView, edits: lsp.WorkspaceEdit[]): void => {
      const proposed = readWorkspaceEdit(view, ...edits);
      splices += [...proposed.splices.values()].flat().length;
      rehearsal.applyProposal(proposed);
    };
    if (edit) apply(server, [edit]);
    if (command && (!edit || (await server.runsCommand(command.command)))) {
      // The command runs on the text that the edit leaves.
      const view = edit ? await openServer(rehearsal.context, spec) : server;
      apply(view, await view.captureEdits({ command: command.command, arguments: command.arguments }));
    }
    if (splices === 0) throw refuse("its action changes nothing");
  } catch (error) {
    throw error instanceof MortiseError && typeof error.details.reason === "string"
      ? refuse(error.details.reason)
      : error;
  }
}

export function codeActionParams(server: ServerView, span: FileSpan): lsp.CodeActionParams {
  const context = { diagnostics: [], triggerKind: lsp.CodeActionTriggerKind.Invoked };
  return { textDocument: { uri: server.uriOf(span.path) }, range: server.range(span), context };
}

/** An action's edit and command come with it, or on resolving it. */
async function resolved(server: ServerView, action: lsp.CodeAction | lsp.Command): Promise<lsp.CodeAction> {
  if (lsp.Command.is(action)) return { title: action.title, command: action };
  return action.edit || action.command ? action : server.request(lsp.CodeActionResolveRequest.type, action);
}

export function warnOfBehaviour(draft: Draft): void {
  draft.warn(
    "behaviour_not_checked",
    "The behaviour of this change was not checked beyond syntax and types. Read the diff, or validate with tests.",
  );
}
