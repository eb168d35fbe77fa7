import type { TextFile } from "../../workspace/text-file.js";
import { type Grammar, kindOf, parseDocument, type SyntaxNode, spanOf } from "../tree-sitter/parse.js";

export type TextKind = "code" | "comment" | "string";

/** The nodes around an offset, innermost first. */
export function nodesAround(root: SyntaxNode, offset: number): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  for (let node: SyntaxNode | undefined = root; node; ) {
    nodes.unshift(node);
    node = node.children().find((child) => spanOf(child).end > offset);
    if (node && spanOf(node).start > offset) break;
  }
  return nodes;
}

/** Without a grammar all counts as code. */
export function textKindAt(grammar: Grammar | undefined, document: TextFile, offset: number): TextKind {
  const kinds = grammar ? nodesAround(parseDocument(grammar, document), offset).map(kindOf) : [];
  if (kinds.some((kind) => kind.includes("comment"))) return "comment";
  return /string|str_text/.test(kinds[0] ?? "") ? "string" : "code";
}
