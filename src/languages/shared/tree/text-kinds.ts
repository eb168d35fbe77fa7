import type { TextFile } from "../../../workspace/text-file.js";
import { textAround } from "../text/word-search.js";
import type { Grammar } from "./parse.js";
import { treeOf } from "./tree.js";

export type TextKind = "code" | "comment" | "string";

/** Without a grammar all counts as code. */
export function textKindAt(grammar: Grammar | undefined, document: TextFile, offset: number): TextKind {
  const kinds = grammar
    ? treeOf(grammar, document)
        .at(offset)
        .lineage()
        .map(({ kind }) => kind)
    : [];
  if (kinds.some((kind) => kind.includes("comment"))) return "comment";
  return /string|str_text/.test(kinds[0] ?? "") ? "string" : "code";
}

/** Without a grammar, judged by the quotes and comment marks that come before it on its line. */
export function likelyTextKindAt(grammar: Grammar | undefined, document: TextFile, offset: number): TextKind {
  if (grammar) return textKindAt(grammar, document, offset);
  const before = textAround(document.text, offset, 0).before.replace(
    /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\/\*.*?\*\//g,
    "",
  );
  const opener = /["']|\/\/|\/\*|^\s*\*\s|(^|\s)(#|--)\s/.exec(before)?.[0];
  if (opener === undefined) return "code";
  return /["']/.test(opener) ? "string" : "comment";
}
