import * as ts from "typescript/ast";
import type { ChangeSet } from "../../../plan/change-set.js";
import type { Span } from "../../../workspace/text-file.js";
import { startsLine } from "../../shared/text/indentation.js";
import { endsLine, tidyRemovals } from "../../shared/text/removal.js";
import { commentedSpanOf, endOfLineComments, writtenEndOf } from "./comments.js";
import { isReparsed, spanOf } from "./nodes.js";

/**
 * Removes statements, members and list items with their own comments, commas and lines. Give all of a file's nodes
 * in one call, since neighbours share commas and blank lines.
 */
export function removeNodes(changes: ChangeSet, path: string, nodes: Iterable<ts.Node>): void {
  const removed = outermost(nodes);
  const listed = new Set([...removed].filter((node) => siblingsOf(node)));
  for (const span of removalSpans(listed)) changes.remove({ path, ...span });
  for (const node of removed) {
    // The only statement of an `if` or a loop.
    if (!listed.has(node)) changes.replace({ path, ...spanOf(node) }, "{}");
    const joiner = statementThatWouldJoin(node, removed);
    if (joiner) changes.insert({ path, offset: joiner.getStart() }, ";");
  }
}

/** The text that goes with some nodes of one file. A variable statement goes with the last of its declarations. */
export function removalSpans(nodes: Iterable<ts.Node>): Span[] {
  const removed = outermost(nodes);
  const [first] = removed;
  if (!first) return [];
  const spans = [...removed].flatMap((node) => {
    const siblings = siblingsOf(node) ?? [node];
    return isCommaSeparated(node) ? itemSpans(node, siblings, removed) : [statementSpan(node, siblings, removed)];
  });
  return tidyRemovals(first.getSourceFile().text, spans);
}

function outermost(nodes: Iterable<ts.Node>): Set<ts.Node> {
  const all = new Set(nodes);
  for (const { parent } of all) {
    const isEmptied = ts.isVariableDeclarationList(parent) && parent.declarations.every((each) => all.has(each));
    if (isEmptied && ts.isVariableStatement(parent.parent)) all.add(parent.parent);
  }
  return new Set([...all].filter((node) => !ts.findAncestor(node.parent, (above) => all.has(above))));
}

function siblingsOf(node: ts.Node): ts.Node[] | undefined {
  const list = node.parent.forEachChild(
    () => undefined,
    (children) => (children.pos <= node.pos && children.includes(node) ? children : undefined),
  );
  return list?.filter((each) => !isReparsed(each));
}

function isCommaSeparated(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isObjectLiteralExpression(parent)) return true;
  return !ts.isStatement(node) && !ts.isClassElement(node) && !ts.isTypeElement(node);
}

function statementSpan(node: ts.Node, siblings: readonly ts.Node[], removed: ReadonlySet<ts.Node>): Span {
  const span = commentedSpanOf(node);
  if (!ts.isImportDeclaration(node)) return span;
  // A comment above a group of imports is its heading, and stays while any of the group does.
  const { text } = node.getSourceFile();
  if (/@ts-|eslint-|-ignore\b/.test(text.slice(span.start, node.getStart()))) return span;
  let end = span.end;
  for (const next of siblings.slice(siblings.indexOf(node) + 1)) {
    if (!ts.isImportDeclaration(next) || !/^[ \t]*\r?\n[ \t]*$/.test(text.slice(end, next.getStart()))) break;
    if (!removed.has(next)) return { start: node.getStart(), end: span.end };
    end = commentedSpanOf(next).end;
  }
  return span;
}

function itemSpans(node: ts.Node, siblings: readonly ts.Node[], removed: ReadonlySet<ts.Node>): Span[] {
  const { text } = node.getSourceFile();
  const commaAfter = (item: ts.Node): Span | undefined => {
    const start = ts.skipTrivia(text, item.end);
    return text[start] === "," ? { start, end: start + 1 } : undefined;
  };
  let { start, end } = commentedSpanOf(node);
  const comma = commaAfter(node);
  if (comma && /[\r\n]/.test(text.slice(node.end, comma.start))) return [{ start, end }, comma];
  const keptBefore = siblings.slice(0, siblings.indexOf(node)).findLast((each) => !removed.has(each));
  if (comma) {
    end = startsLine(text, start) ? endOfLineComments(text, comma.end) : comma.end;
    // `const a = 1,⏎  b = 2` must not leave `const` alone on its line.
    const opensList = !keptBefore && !startsLine(text, (siblings[0] ?? node).getStart());
    if (opensList && node !== siblings.at(-1)) end = ts.skipTrivia(text, end, false, true);
    return [{ start, end }];
  }
  const dangling = keptBefore && commaAfter(keptBefore);
  if (!dangling) return [{ start, end: Math.max(end, inlineCommentsEnd(text, node.end)) }];
  // The `;` or `)` after the last item moves up to the item that is now last.
  const followsDirectly = !/\/[/*]/.test(text.slice(dangling.end, start));
  if (!endsLine(text, end) && followsDirectly) start = dangling.start;
  return [dangling, { start, end: Math.max(end, inlineCommentsEnd(text, node.end)) }];
}

function inlineCommentsEnd(text: string, offset: number): number {
  return ts.getTrailingCommentRanges(text, offset)?.findLast(({ end }) => !endsLine(text, end))?.end ?? offset;
}

/** Without semicolons, a statement that starts with a bracket continues the one that it comes to follow. */
function statementThatWouldJoin(node: ts.Node, removed: ReadonlySet<ts.Node>): ts.Node | undefined {
  if (!ts.isStatement(node) || writtenEndOf(node) !== node.end) return undefined;
  const { text } = node.getSourceFile();
  const siblings = siblingsOf(node) ?? [];
  const index = siblings.indexOf(node);
  const next = siblings[index + 1];
  if (!next || removed.has(next) || !"([`+-/<".includes(text.charAt(next.getStart()))) return undefined;
  const previous = siblings.slice(0, index).findLast((each) => !removed.has(each));
  if (!previous || ts.isFunctionDeclaration(previous) || ts.isClassDeclaration(previous)) return undefined;
  return text[previous.end - 1] === ";" ? undefined : next;
}
