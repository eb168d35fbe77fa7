import type { DeclarationFacts } from "../../../model/code-facts.js";
import type { FileSymbol, FileSymbols } from "../../../model/file-symbols.js";
import type { Span, TextFile } from "../../../workspace/text-file.js";
import { startsLine } from "../text/indentation.js";
import { descendantsOfKind, kindOf, parseDocument, type SyntaxNode, spanOf } from "../tree/parse.js";
import type { FactRules } from "./rules.js";

/** What stands between a declaration's own node and the one that carries its modifiers and comment. */
const INNER = ["variable_declarator", "variable_declaration", "pattern"];

export function declarationFactsOf(rules: FactRules, document: TextFile, symbols: FileSymbols): DeclarationFacts[] {
  const root = parseDocument(rules.syntax.grammar, document);
  const declaring = declaringNodes(rules, root);
  // By the last line of each.
  const linesOf = (...kinds: string[]): Map<number, Span> =>
    new Map(
      descendantsOfKind(root, ...kinds)
        .map(spanOf)
        .filter(({ start }) => startsLine(document.text, start))
        .map((span) => [document.lineAt(span.end - 1), span]),
    );
  const comments = linesOf(...rules.comments);
  const attributes = rules.looseAttributes ? linesOf(rules.looseAttributes) : new Map<number, Span>();

  const docAbove = ({ span }: FileSymbol): Span | undefined => {
    let doc: Span | undefined;
    for (let line = document.lineAt(span.start) - 1; ; ) {
      const comment = comments.get(line);
      const isDoc = comment && rules.docMarks.some((mark) => document.text.startsWith(mark, comment.start));
      const above = isDoc ? comment : doc ? undefined : (attributes.get(line) ?? comment);
      if (!above) return doc;
      if (isDoc) doc = { start: above.start, end: doc?.end ?? above.end };
      line = document.lineAt(above.start) - 1;
    }
  };

  const facts = new Map<FileSymbol, DeclarationFacts>();
  for (const symbol of symbols.all.filter(({ isLocal, isImport }) => !isLocal && !isImport)) {
    const node = declaring.get(symbol.nameSpan.start) ?? root;
    const modifiers = rules.modifiersOf(node);
    const container = symbol.parent ?? symbols.withQualifiedName(symbol.owner ?? "")[0];
    const docstring = node === root ? undefined : rules.docstringOf?.(node);
    facts.set(symbol, {
      symbol,
      isPublic: (!container || facts.get(container)?.isPublic !== false) && rules.isPublic(symbol, modifiers, node),
      inheritsDoc: rules.isOverride(node, modifiers),
      doc: docstring ? spanOf(docstring) : docAbove(symbol),
    });
  }
  return [...facts.values()];
}

/** By the offset of each name, and of each other child. */
function declaringNodes({ syntax }: FactRules, root: SyntaxNode): Map<number, SyntaxNode> {
  const nodes = new Map<number, SyntaxNode>();
  for (const node of descendantsOfKind(root, ...Object.keys(syntax.declarations))) {
    let outer = node;
    while (INNER.includes(kindOf(outer))) outer = outer.parent() ?? root;
    const body = node.field("body")?.id();
    for (const child of node.children()) if (child.id() !== body) nodes.set(spanOf(child).start, outer);
  }
  return nodes;
}
