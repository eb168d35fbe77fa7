import type { Span } from "../../../workspace/text-file.js";
import { startsLine } from "../text/indentation.js";
import { endsLine } from "../text/removal.js";
import { contains, type TreeNode } from "../tree/tree.js";
import type { Description } from "./description.js";

/** Interpreter lines, pragmas, licences, region marks and rulers: comments about no one declaration. */
const STANDS_ALONE =
  /^#!|^\/[/*]!|^#.*coding[:=]|^# *(%%|(end)?region|(mypy|pyright|ruff|flake8|pylint|isort|fmt):)|^\/\/ *(go:(build|generate)|\+build|MARK:|(end)?region)|^(#|\/[/*]) *[-=*#~─]{4}|copyright|SPDX-/i;

/** The token that ends last before an offset. */
export function tokenBefore(root: TreeNode, offset: number): TreeNode | undefined {
  let end = offset;
  while (end > 0 && /\s/.test(root.source.charAt(end - 1))) end--;
  const token = end > 0 ? root.at(end - 1) : undefined;
  return token?.lineage().findLast((node) => node.isComment) ?? token;
}

/** The decorators or attributes of a declaration, whether the grammar puts them in it or before it. */
export function attributesOf({ attributes }: Description, node: TreeNode): TreeNode[] {
  const before: TreeNode[] = [];
  for (let other = node.previous; other && (other.isComment || other.is(...attributes)); other = other.previous) {
    if (!other.isComment) before.unshift(other);
  }
  const inside = node.children.flatMap((child) => (child.is("modifiers") ? child.children : [child]));
  return [...before, ...inside.filter((child) => child.is(...attributes))];
}

/** Keywords such as `public`, `pub(crate)` and `static`. */
export function modifiersOf({ attributes }: Description, node: TreeNode): TreeNode[] {
  return node.children
    .flatMap((child) => (child.is("modifiers") ? child.children : child.kind.endsWith("modifier") ? [child] : []))
    .filter((modifier) => !modifier.is(...attributes) && !modifier.isComment);
}

/** Where a declaration starts, its attributes included. */
export function attributedStartOf(description: Description, node: TreeNode): number {
  return Math.min(node.start, attributesOf(description, node)[0]?.start ?? node.start);
}

/** The comments on the lines right above an offset that are about what starts there. */
export function commentsAbove(root: TreeNode, offset: number): TreeNode[] {
  const { source } = root;
  const comments: TreeNode[] = [];
  for (let next = offset; ; ) {
    const comment = tokenBefore(root, next);
    if (!comment?.isComment || !startsLine(source, comment.start)) return comments;
    if ((source.slice(comment.end, next).match(/\r\n|\n|\r/g)?.length ?? 0) > 1) return comments;
    // The lines of a licence stand or go together.
    if (STANDS_ALONE.test(comment.text)) return /^(#|\/\/).*(copyright|SPDX-)/i.test(comment.text) ? [] : comments;
    comments.unshift(comment);
    next = comment.start;
  }
}

/** Past the comment that fills the rest of a line, if one does. */
export function endOfLineComment(root: TreeNode, offset: number): number {
  let start = offset;
  while (/[ \t]/.test(root.source.charAt(start))) start++;
  const comment = root
    .at(start)
    .lineage()
    .findLast((node) => node.isComment);
  return comment?.start === start && endsLine(root.source, comment.end) ? comment.end : offset;
}

/** A node with its attributes and own comments: those above it, and the one that ends its last line. */
export function commentedSpanOf(description: Description, node: TreeNode, end = node.end): Span {
  const { root, source } = node;
  const start = attributedStartOf(description, node);
  if (!startsLine(source, start)) return { start, end };
  return { start: commentsAbove(root, start)[0]?.start ?? start, end: endOfLineComment(root, end) };
}

/** The strings within a span whose white space is content, as offsets from the start of the span. */
export function verbatimSpansIn({ strings }: Description, root: TreeNode, span: Span): Span[] {
  return root
    .covering(span)
    .descendants(...strings)
    .filter((node) => contains(span, node) && /[\r\n]/.test(node.text))
    .map(({ start, end }) => ({ start: start - span.start, end: end - span.start }));
}
