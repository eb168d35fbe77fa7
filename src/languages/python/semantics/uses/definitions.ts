import { type Definition, DefinitionRequest, TypeDefinitionRequest } from "vscode-languageserver-protocol";
import { openServer } from "../../../../lsp/server-view.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { Context } from "../../../api/language.js";
import type { Location } from "../../../api/navigation.js";
import { readLocations } from "../../../shared/server/answers.js";
import type { SourceFile } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";

export function definitionsAt(context: Context, file: SourceFile, span: Span): Promise<Location[]> {
  return ask(context, DefinitionRequest.method, file, span);
}

export function typeDefinitionsAt(context: Context, file: SourceFile, span: Span): Promise<Location[]> {
  return ask(context, TypeDefinitionRequest.method, file, span);
}

async function ask(context: Context, method: string, { path }: SourceFile, { start }: Span): Promise<Location[]> {
  const server = await openServer(context, basedpyright);
  return readLocations(server, await server.tryRequest<Definition>(method, server.at({ path, offset: start }))).items;
}

/** Whether the server's answer is a `def` of this name outside the workspace. */
export function isLibraryMethod({ project }: SourceFile, { path, document, start }: Location, name: string): boolean {
  return !project.sources.includes(path) && document.text.startsWith(`def ${name}`, start - "def ".length);
}
