import { type DocumentSymbol, DocumentSymbolRequest, type SymbolInformation } from "vscode-languageserver-protocol";
import type { ServerSpec } from "../../../lsp/server-spec.js";
import { openServer } from "../../../lsp/server-view.js";
import type { Declaration } from "../../../model/declaration.js";
import { findWord } from "../../../workspace/mentions.js";
import type { Capabilities } from "../../api/language.js";
import { symbolKindOf } from "./answers.js";

const CALLABLE: readonly string[] = ["Function", "Method", "Constructor"];

/** The outline of a language that has a server and no grammar. */
export function serverOutline(spec: ServerSpec): Capabilities["outline"] {
  return async (context, path) => {
    const server = await openServer(context, spec);
    const document = context.snapshot.document(path);
    const read = (symbol: DocumentSymbol | SymbolInformation, isLocal: boolean): Declaration => {
      const isFlat = "location" in symbol;
      const kind = symbolKindOf(symbol.kind);
      const span = server.span(document, isFlat ? symbol.location.range : symbol.range);
      // Servers write `greet(int)` and `Circle::area`, where users write `Circle.area`.
      const parts = symbol.name.replace(/(?<=.)\(.*$/s, "").split(/::|\./);
      const name = parts.pop() || symbol.name;
      const around = isFlat ? span : server.span(document, symbol.selectionRange);
      const at = findWord(document.text.slice(around.start, around.end), name)[0];
      const children = isFlat ? [] : (symbol.children ?? []);
      return {
        name,
        kind,
        span,
        nameSpan: at === undefined ? around : { start: around.start + at, end: around.start + at + name.length },
        detail: isFlat ? undefined : symbol.detail || undefined,
        owner: parts.join(".") || (isFlat && symbol.containerName) || undefined,
        isLocal,
        children: children.map((child) => read(child, isLocal || CALLABLE.includes(kind))).sort(bySpan),
      };
    };
    const symbols = await server.request(DocumentSymbolRequest.type, { textDocument: { uri: server.uriOf(path) } });
    return (symbols ?? []).map((symbol) => read(symbol, false)).sort(bySpan);
  };
}

function bySpan(a: Declaration, b: Declaration): number {
  return a.span.start - b.span.start;
}
