import * as lsp from "vscode-languageserver-protocol";
import type { Coordinates } from "../../../lsp/coordinates.js";
import { SYMBOL_KINDS, type SymbolKind } from "../../../model/declaration.js";
import type { TextFile } from "../../../workspace/text-file.js";
import { compareText, count, listSome } from "../../../workspace/wording.js";
import type { Answer, Completions, Hover, Location, SignatureHelp } from "../../api/navigation.js";

// The many shapes that LSP allows for each answer, read into one.

type Locations = lsp.Location | readonly (lsp.Location | lsp.LocationLink)[] | null;
type Markup = lsp.MarkupContent | lsp.MarkedString | undefined;

const COMPLETION_KINDS = new Map<number, string>(
  Object.entries(lsp.CompletionItemKind).map(([name, number]) => [number, name]),
);

export function symbolKindOf(kind: number): SymbolKind {
  return SYMBOL_KINDS[kind - 1] ?? "Variable";
}

export function readLocations(server: Coordinates, answer: Locations): Answer<Location> {
  const items: Location[] = [];
  const unreadable = new Set<string>();
  for (const entry of [answer ?? []].flat()) {
    const [uri, range] =
      "targetUri" in entry ? [entry.targetUri, entry.targetSelectionRange] : [entry.uri, entry.range];
    const location = server.locate(uri, range);
    if (location) items.push(location);
    else if (server.pathOf(uri) === undefined) unreadable.add(uri);
  }
  const warning = `Results in ${count(unreadable.size, "file")} without readable source are left out: ${listSome([...unreadable], 3)}.`;
  return { items, warnings: unreadable.size > 0 ? [warning] : [] };
}

export function readHover(server: Coordinates, document: TextFile, hover: lsp.Hover | null): Hover | undefined {
  const contents = [hover?.contents ?? []].flat().map(markdownOf).filter(Boolean).join("\n\n");
  return contents ? { contents, span: hover?.range && server.span(document, hover.range) } : undefined;
}

export function readCompletions(answer: lsp.CompletionList | lsp.CompletionItem[] | null): Completions {
  const { items, isIncomplete } =
    Array.isArray(answer) || !answer ? { items: answer ?? [], isIncomplete: false } : answer;
  return {
    isIncomplete,
    items: items
      .toSorted((a, b) => compareText(a.sortText ?? a.label, b.sortText ?? b.label))
      .map(({ label, kind, detail, documentation, insertText, textEdit }) => ({
        label,
        kind: COMPLETION_KINDS.get(kind ?? 0),
        detail,
        documentation: markdownOf(documentation),
        insertText: textEdit?.newText ?? insertText,
      })),
  };
}

export function readSignatureHelp(help: lsp.SignatureHelp | null): SignatureHelp {
  const activeSignature = help?.activeSignature ?? 0;
  return {
    signatures: (help?.signatures ?? []).map(({ label, documentation, parameters }) => ({
      label,
      documentation: markdownOf(documentation),
      parameters: (parameters ?? []).map((parameter) => ({
        label: typeof parameter.label === "string" ? parameter.label : label.slice(...parameter.label),
        documentation: markdownOf(parameter.documentation),
      })),
    })),
    activeSignature,
    activeParameter: help?.signatures[activeSignature]?.activeParameter ?? help?.activeParameter ?? 0,
  };
}

function markdownOf(markup: Markup): string | undefined {
  if (!markup || typeof markup === "string") return markup || undefined;
  return "language" in markup ? `\`\`\`${markup.language}\n${markup.value}\n\`\`\`` : markup.value || undefined;
}
