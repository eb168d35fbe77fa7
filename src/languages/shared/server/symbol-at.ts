import { DefinitionRequest } from "vscode-languageserver-protocol";
import type { ServerSpec } from "../../../lsp/server-spec.js";
import { openServer } from "../../../lsp/server-view.js";
import { isProtected } from "../../../workspace/paths.js";
import type { Span, TextFile } from "../../../workspace/text-file.js";
import type { Capabilities } from "../../api/language.js";
import { symbolsOf } from "../../api/symbols.js";
import { readLocations } from "./answers.js";

const NAME = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;

/** The word that covers or ends at an offset. */
export function wordAt(document: TextFile, offset: number): Span | undefined {
  const line = document.lineSpan(document.lineAt(offset));
  for (const { 0: word, index } of document.text.slice(line.start, line.end).matchAll(NAME)) {
    const start = line.start + index;
    if (start <= offset && offset <= start + word.length) return { start, end: start + word.length };
  }
  return undefined;
}

/** A word is a symbol where the server knows a definition for it, which rules out keywords and comments. */
export function serverSymbolAt(spec: ServerSpec): Capabilities["symbolAt"] {
  return async (context, { path, offset }) => {
    const { snapshot } = context;
    const span = wordAt(snapshot.document(path), offset);
    if (!span) return undefined;
    const name = snapshot.text(path).slice(span.start, span.end);
    const server = await openServer(context, spec);
    const answer = await server.request(DefinitionRequest.type, server.at({ path, offset: span.start }));
    const { items, warnings } = readLocations(server, answer);
    const symbols = await symbolsOf(context, path);
    if (items.length + warnings.length === 0 && !symbols.withNameAt(offset)) return undefined;

    const own = items.filter((item) => !item.isExternal && !isProtected(item.path) && snapshot.isListed(item.path));
    const sameName = own.find(({ document, start, end }) => document.text.slice(start, end) === name);
    // Under another name it was imported with an alias, and the alias is what this name declares.
    const alias = symbols.all.find((symbol) => symbol.isImport && symbol.name === name && symbol.noun === "alias");
    const definition = sameName
      ? { path: sameName.path, start: sameName.start, end: sameName.end }
      : alias && { path, ...alias.nameSpan };
    return { name, kind: "Variable", span, definition };
  };
}
