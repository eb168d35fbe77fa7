import type { TextFile } from "../../../workspace/text-file.js";
import { type TextKind, textAround, textKindAfter } from "../text/word-search.js";
import type { Grammar } from "./parse.js";
import { treeOf } from "./tree.js";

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

/** Without a grammar, guessed from its line. */
export function likelyTextKindAt(grammar: Grammar | undefined, document: TextFile, offset: number): TextKind {
  return grammar ? textKindAt(grammar, document, offset) : textKindAfter(textAround(document.text, offset, 0).before);
}
