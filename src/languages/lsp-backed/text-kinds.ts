import type { TextFile } from "../../workspace/text-file.js";
import type { Grammar } from "../tree-sitter/parse.js";
import { treeOf } from "../tree-sitter/tree.js";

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
