import * as ts from "typescript/ast";
import { type NewText, plainText, type TracedText } from "../../../plan/change-set.js";
import type { Splice } from "../../../plan/replay.js";
import type { Span } from "../../../workspace/text-file.js";
import { indentAt, startsLine } from "../../shared/text/indentation.js";
import { bindingsOfStatement } from "../modules/import-bindings.js";
import type { ImportStyle, ImportSyntax } from "../rewrite/import-text.js";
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
  const isSorted = isAscending(keys);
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

/**
 * How long an import may be in these files. Where none is wrapped that is a generous guess. Otherwise it is the usual
 * 80 columns, or more or less as the files show.
 */
export function maxImportLength(sourceFiles: readonly ts.SourceFile[]): number {
  const texts = sourceFiles.flatMap(({ statements }) =>
    statements.flatMap((each) => ((nameListOf(each)?.items.length ?? 0) > 1 ? each.getText() : [])),
  );
  const lengthOf = (text: string): number => text.replace(/,?\s*\n\s*\}/, " }").replace(/\s+/g, " ").length;
  const wrapped = texts.filter((text) => text.includes("\n")).map(lengthOf);
  const flat = texts.filter((text) => !text.includes("\n")).map(lengthOf);
  return Math.max(wrapped.length > 0 ? Math.min(80, Math.min(...wrapped) - 1) : 120, ...flat);
}

/** A list on one line that new items would make too long, with a line for each item. It settles its `removed` ones. */
export function wrappedList(
  { statement, items }: NameList,
  texts: readonly string[],
  removed: Set<ts.Node>,
  { maxLength, indentUnit }: ImportStyle,
  copy: (node: ts.Node) => TracedText,
): (Span & { text: NewText }) | undefined {
  const kept = items.filter((item) => !removed.has(item));
  const widthOf = (parts: readonly string[]): number => parts.join(", ").length;
  const textsOf = (nodes: readonly ts.Node[]): string[] => nodes.map((node) => node.getText());
  const length = statement.getWidth() - widthOf(textsOf(items)) + widthOf([...textsOf(kept), ...texts]);
  const braces = items[0]?.parent;
  if (!braces || length <= maxLength || kept.length + texts.length < 2 || /\n|\/\*/.test(braces.getText()))
    return undefined;
  const lines = [...kept.map(copy), ...texts];
  const keyOf = (line: NewText): string => sortKey(plainText(line));
  if (isAscending(textsOf(kept).map(sortKey)))
    lines.sort((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
  for (const item of items) removed.delete(item);
  return { ...spanOf(braces), text: ["{\n", ...lines.flatMap((line) => [indentUnit, line, ",\n"]), "}"] };
}

function isAscending(keys: readonly string[]): boolean {
  return keys.every((key, index) => index === 0 || (keys[index - 1] ?? "") <= key);
}

function sortKey(item: string): string {
  return item
    .replace(/^type\s+(?=\S)/, "")
    .replace(/[\s:].*/s, "")
    .toLowerCase();
}
