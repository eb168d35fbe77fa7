// Moves static members to the class of another file, through jdtls. A new file gets an empty class first.

import type { WorkspaceEdit } from "vscode-languageserver-protocol";
import { openServer } from "../../lsp/server-view.js";
import { readWorkspaceEdit } from "../../lsp/workspace-edit.js";
import { declarationOf } from "../../model/target.js";
import { ChangeSet } from "../../plan/change-set.js";
import { MortiseError } from "../../workspace/errors.js";
import { baseName, isWithin, parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../language.js";
import { codeActionParams, warnOfBehaviour } from "../lsp-backed/actions/code-action.js";
import { Rehearsal } from "../lsp-backed/actions/rehearsal.js";
import { assertValidName } from "../lsp-backed/names.js";
import { guardMentions } from "../lsp-backed/sources.js";
import type { MoveSymbolsRequest } from "../refactorings.js";
import { javaProfile } from "./profile.js";
import { jdtls } from "./server.js";
import { packageOf, sourceRootsOf } from "./source-roots.js";

export async function moveSymbols(context: DraftContext, { targets, destination }: MoveSymbolsRequest): Promise<void> {
  const { snapshot, draft } = context;
  const symbols = targets.map(declarationOf);
  const whole = symbols.find(({ parent }) => !parent);
  if (whole) {
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      `${whole.name} is a top-level type, which goes with its file. Use the kind "file".`,
    );
  }
  const rehearsal = new Rehearsal(context);
  const className = baseName(destination).replace(/\.java$/, "");
  if (!snapshot.isFile(destination))
    rehearsal.apply(emptyClass(context, destination, className, symbols[0]?.path ?? ""));
  const qualified = [packageOf(rehearsal.context.snapshot.document(destination)), className].filter(Boolean).join(".");

  for (const { path, name, nameSpan } of symbols) {
    const server = await openServer(rehearsal.context, jdtls);
    const offset = rehearsal.follow({ path, offset: nameSpan.start })?.offset ?? nameSpan.start;
    server.keepOpen([path, destination]);
    const answer = await server.request<{ edit?: WorkspaceEdit; errorMessage?: string } | null>("java/move", {
      moveKind: "moveStaticMember",
      sourceUris: [server.uriOf(path)],
      params: codeActionParams(server, { path, start: offset, end: offset }),
      destination: qualified,
      updateReferences: true,
    });
    if (!answer?.edit) {
      const reason = server.withRelativePaths(answer?.errorMessage ?? "it gave no edit").replace(/\.$/, "");
      throw new MortiseError(
        "E_UNSAFE_REFACTORING",
        `jdtls cannot move ${name}: ${reason}. Only static members can move.`,
      );
    }
    rehearsal.applyProposal(readWorkspaceEdit(server, answer.edit));
  }
  rehearsal.finish();
  guardMentions(
    context,
    jdtls,
    symbols.map(({ name }) => name),
  );
  warnOfBehaviour(draft, jdtls);
}

function emptyClass({ snapshot }: DraftContext, path: string, name: string, model: string): ChangeSet {
  assertValidName(javaProfile, name);
  const root = sourceRootsOf(snapshot).findLast((each) => isWithin(path, each));
  if (root === undefined) {
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `${path} is in no source folder. Choose a place beside other sources.`,
    );
  }
  const packageName = parentOf(path).slice(root.length).split("/").filter(Boolean).join(".");
  const header = packageName === "" ? "" : `package ${packageName};\n\n`;
  const changes = new ChangeSet(snapshot);
  changes.createFile(path, `${header}public class ${name} {\n}\n`, snapshot.document(model).lineEnd);
  return changes;
}
