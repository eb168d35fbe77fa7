import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../plan/change-set.js";
import type { Span } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { indentAt, type Pieces, reindent } from "../../shared/text/indentation.js";
import { parseText } from "../compiler/parse.js";
import { spanOf, walk } from "../syntax/nodes.js";

/** The leading white space of the line on which a node starts. */
export function indentOf(node: ts.Node): string {
  return indentAt(node.getSourceFile().text, node.getStart());
}

/** The strings and the text parts of templates under a node, in which white space is content. Offsets from `base`. */
export function verbatimSpans(root: ts.Node, base = 0): Span[] {
  const { text } = root.getSourceFile();
  const spans: Span[] = [];
  walk(root, (node) => {
    if (!ts.isStringLiteral(node) && !ts.isNoSubstitutionTemplateLiteral(node) && !ts.isPseudoLiteralKind(node.kind))
      return;
    const { start, end } = spanOf(node);
    if (/[\r\n]/.test(text.slice(start, end))) spans.push({ start: start - base, end: end - base });
  });
  return spans;
}

/** A span of a file as traced text, with every line but the first shifted to fit at `indent`. */
export function copyIndented(sourceFile: ts.SourceFile, path: string, { start, end }: Span, indent: string): Pieces {
  const copy = { text: sourceFile.text.slice(start, end), origin: { path, offset: start } };
  const from = indentAt(sourceFile.text, start);
  if (from === indent || !/[\r\n]/.test(copy.text)) return [copy];
  return reindent(copy, { from, to: indent, verbatim: verbatimSpans(sourceFile, start) });
}

/**
 * Shifts every line but the first of statements or an expression that were put together from pieces. The text is
 * parsed to find its templates, in the dialect of `path`.
 */
export function reindentCode(
  context: Pick<Context, "workspace">,
  path: string,
  code: NewText,
  shift: { from: string; to: string },
): Pieces {
  const text = plainText(code);
  const mayHoldVerbatim = /[\r\n]/.test(text) && /`|\\[\r\n]|=["']/.test(text);
  if (shift.from === shift.to) return [code].flat();
  return reindent(code, { ...shift, verbatim: mayHoldVerbatim ? verbatimSpans(parseText(context, path, text)) : [] });
}
