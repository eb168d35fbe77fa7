// Moves static members to the class of another file, through jdtls. A new file gets an empty class first.

import type { WorkspaceEdit } from "vscode-languageserver-protocol";
import { openServer } from "../../lsp/server-view.js";
import { readWorkspaceEdit } from "../../lsp/workspace-edit.js";
import type { FileSymbol } from "../../model/file-symbols.js";
import { declarationOf } from "../../model/target.js";
import { ChangeSet } from "../../plan/change-set.js";
import { MortiseError } from "../../workspace/errors.js";
import { findWord } from "../../workspace/mentions.js";
import { baseName, isWithin, joinPaths, parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import type { MoveSymbolsRequest } from "../api/refactorings.js";
import { codeActionParams, warnOfBehaviour } from "../shared/server/actions/code-action.js";
import { Rehearsal } from "../shared/server/actions/rehearsal.js";
import { assertValidName } from "../shared/server/names.js";
import { Removals } from "../shared/syntactic/remove/removals.js";
import { commentedSpanOf } from "../shared/syntactic/trivia.js";
import { siteOf } from "../shared/syntactic/usage/declarations.js";
import { guardMentions } from "../shared/text/sources.js";
import { javaDescription } from "./description.js";
import { javaImports } from "./import-rules.js";
import { javaProfile } from "./profile.js";
import { jdtls } from "./server.js";
import { packageOf, sourceRootsOf } from "./source-roots.js";
import { javaUsage } from "./usage-rules.js";
import { openPrivateHelpers } from "./visibility.js";

export async function moveSymbols(context: DraftContext, { targets, destination }: MoveSymbolsRequest): Promise<void> {
  const { snapshot, draft } = context;
  const symbols = targets.map(declarationOf);
  const [type] = symbols.filter(({ parent }) => !parent);
  if (type) return moveType(context, type, symbols.length, destination);
  const rehearsal = new Rehearsal(context);
  const className = baseName(destination).replace(/\.java$/, "");
  if (!snapshot.isFile(destination))
    rehearsal.apply(emptyClass(context, destination, className, symbols[0]?.path ?? ""));
  const qualified = [packageOf(rehearsal.context.snapshot.document(destination)), className].filter(Boolean).join(".");
  rehearsal.apply(await openPrivateHelpers(context, rehearsal.context.snapshot, symbols, destination));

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
  warnOfBehaviour(draft);
}

/** Within its package no use of a type changes. */
async function moveType(context: DraftContext, type: FileSymbol, count: number, destination: string): Promise<void> {
  const { snapshot, draft } = context;
  const { path, name } = type;
  const isNamedAsFile = baseName(path) === `${name}.java`;
  if (isNamedAsFile || count > 1 || snapshot.isFile(destination) || parentOf(destination) !== parentOf(path)) {
    const remedy = isNamedAsFile
      ? 'It goes with its file: use the kind "file".'
      : `Move it alone to ${joinPaths(parentOf(path), name)}.java, and then move that file.`;
    throw new MortiseError("E_NOT_SUPPORTED", `${name} is a top-level type. ${remedy}`);
  }
  const { node } = siteOf(javaUsage, snapshot, type);
  const span = commentedSpanOf(javaDescription, node);
  const removals = new Removals(context, javaUsage);
  removals.add(path, node);
  await removals.commit();
  const text = node.source.slice(span.start, span.end);
  const imports = javaImports
    .read(snapshot, path)
    .flatMap((entry) =>
      entry.name === undefined || findWord(text, entry.name).length > 0 ? entry.statement.text : [],
    );
  const header = [node.root.child("package_declaration")?.text, imports.join("\n")].flatMap((part) =>
    part ? `${part}\n\n` : [],
  );
  const copy = draft.changes.copyOf({ path, ...span });
  draft.changes.createFile(destination, [...header, copy, "\n"], snapshot.document(path).lineEnd);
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
