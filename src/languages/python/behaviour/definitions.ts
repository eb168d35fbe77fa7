import { DefinitionRequest } from "vscode-languageserver-protocol";
import { openServer } from "../../../lsp/server-view.js";
import type { Span } from "../../../workspace/text-file.js";
import type { Context } from "../../language.js";
import { readLocations } from "../../lsp-backed/answers.js";
import type { Location } from "../../navigation.js";
import type { SourceFile } from "../project.js";
import { basedpyright } from "../server.js";

export async function definitionsAt(context: Context, { path }: SourceFile, { start }: Span): Promise<Location[]> {
  const server = await openServer(context, basedpyright);
  return readLocations(server, await server.tryRequest(DefinitionRequest.type, server.at({ path, offset: start })))
    .items;
}
