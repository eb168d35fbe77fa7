import * as ts from "typescript/ast";
import type { Splice } from "../../../plan/replay.js";
import { indentAt, startsLine } from "../../shared/text/indentation.js";
import { bindingsOfStatement } from "../modules/import-bindings.js";
import type { ImportSyntax } from "../rewrite/import-text.js";
import { commentedSpanOf, endOfLineComments } from "../syntax/comments.js";
import { isQuoted, spanOf } from "../syntax/nodes.js";

/** A statement with braces that names can join. */
export interface NameList {
  syntax: ImportSyntax;
  specifier: string;
  isTypeOnly: boolean;
  statement: ts.Statement;
  items: readonly ts.Node[];
}

export function nameListOf(statement: ts.Statement): NameList | undefined {
  if (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement)) {
    const isImport = ts.isImportDeclaration(statement);
    const list = isImport ? statement.importClause?.namedBindings : statement.exportClause;
    const { moduleSpecifier } = statement;
    if (!list || !moduleSpecifier || !isQuoted(moduleSpecifier)) return undefined;
    if (!ts.isNamedImports(list) && !ts.isNamedExports(list)) return undefined;
    const isTypeOnly = isImport
      ? statement.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword
      : statement.isTypeOnly;
    const syntax = isImport ? "import" : "export";
    return { syntax, specifier: moduleSpecifier.text, isTypeOnly, statement, items: [...list.elements] };
  }
  const bindings = bindingsOfStatement(statement).filter(({ name }) => ts.isBindingElement(name.parent));
  const items = bindings.map(({ name }) => name.parent);
  return bindings[0] && { syntax: "require", specifier: bindings[0].specifier, isTypeOnly: false, statement, items };
}

/**
 * The edits that add items to a list. A sorted list stays sorted; otherwise new items come last. They take the place
 * of a last item that was to go, which then leaves `removed`.
 */
export function extensionOfList(items: readonly ts.Node[], texts: readonly string[], removed: Set<ts.Node>): Splice[] {
  const last = items.at(-1) as ts.Node;
  const { text } = last.getSourceFile();
  const splices: Splice[] = [];
  const insert = (offset: number, inserted: string): number =>
    splices.push({ start: offset, end: offset, text: inserted });
  const isTall = items.every((item) => startsLine(text, item.getStart()));
  const gap = isTall ? `\n${indentAt(text, last.getStart())}` : " ";
  const kept = items.filter((item) => !removed.has(item));
  const keys = kept.map((item) => sortKey(item.getText()));
  const isSorted = keys.every((key, index) => index === 0 || (keys[index - 1] ?? "") <= key);
  const trailing: string[] = [];
  for (const item of isSorted ? texts.toSorted((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1)) : texts) {
    const next = isSorted ? kept[keys.findIndex((key) => key > sortKey(item))] : undefined;
    if (next) insert(commentedSpanOf(next).start, `${item},${gap}`);
    else trailing.push(item);
  }
  if (trailing.length === 0) return splices;
  const joined = trailing.join(`,${gap}`);
  if (removed.delete(last)) return [...splices, { ...spanOf(last), text: joined }];
  const comma = ts.skipTrivia(text, last.end);
  const hasComma = text[comma] === ",";
  if (!hasComma) insert(last.end, ",");
  const end = hasComma ? comma + 1 : last.end;
  insert(isTall ? endOfLineComments(text, end) : end, gap + joined + (hasComma ? "," : ""));
  return splices;
}

function sortKey(item: string): string {
  return item
    .replace(/^type\s+(?=\S)/, "")
    .replace(/[\s:].*/s, "")
    .toLowerCase();
}
