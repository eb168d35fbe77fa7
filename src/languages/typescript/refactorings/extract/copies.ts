import * as ts from "typescript/ast";
import { Draft } from "../../../../plan/draft.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import type { OpenFile } from "../../compiler/view.js";
import { virtualCodeIn } from "../../components/virtual-files.js";
import { thisOwnerOf } from "../../scopes/context-uses.js";
import { isInside, isStatementList } from "../../scopes/nesting.js";
import { useOf } from "../../scopes/variables.js";
import { commentsBetween, tokensAround } from "../../syntax/comments.js";
import { childrenOf, isQuoted, walk } from "../../syntax/nodes.js";
import { isReadByTools, objectToValueReadFromText } from "./framework-values.js";

type Run = readonly [ts.Node, ...ts.Node[]];

/** The nodes under `root` that are written like `model`, but for spaces and quotes, and whose names mean the same. It is one of them. */
export function copiesOf(model: ts.Node, root: ts.Node): ts.Node[] {
  const copies: ts.Node[] = [];
  walk(root, (node) => {
    const isCopy = isSame(model, node, (a, b) => meansSame(a, b, model, node));
    if (isCopy) copies.push(node);
    return !isCopy;
  });
  return copies;
}

/** The other runs of nodes in the file that are written like `model`, whatever their names mean. None overlap. */
export function runsLike(model: Run): Run[] {
  const [head, ...tail] = model;
  const runs: Run[] = [];
  const taken = [...model];
  walk(head.getSourceFile(), (node) => {
    if (taken.includes(node)) return false;
    if (!isSame(head, node)) return true;
    const siblings = tail.length > 0 && canHoldRun(node.parent) ? childrenOf(node.parent) : [];
    const rest = siblings.slice(siblings.indexOf(node) + 1).slice(0, tail.length);
    const fits = (each: ts.Node, at: number): boolean => !isInside(head, each) && isSame(tail[at] as ts.Node, each);
    if (rest.length < tail.length || !rest.every(fits)) return true;
    runs.push([node, ...rest]);
    taken.push(...rest);
    return false;
  });
  return runs;
}

function canHoldRun(parent: ts.Node): boolean {
  return isStatementList(parent) || ts.isJsxElement(parent) || ts.isJsxFragment(parent);
}

/** Whether a copy can give way to a name without losing a comment, or the text that a framework reads. */
export function isReplaceable(context: DraftContext, { path }: OpenFile, model: Run, copy: Run): boolean {
  const [first] = copy;
  const component = virtualCodeIn(context.snapshot, path);
  if (component) {
    const holds = ({ start, end }: Span, node: ts.Node): boolean => start <= node.getStart() && node.getStart() < end;
    const sharesScript = component.scripts.some((script) => holds(script, model[0]) && holds(script, first));
    if (!sharesScript || component.tracked.some((span) => holds(span, first))) return false;
  }
  const kept = commentsIn(model);
  return (
    !isReadByTools(first, component !== undefined) &&
    commentsIn(copy).every((comment) => kept.includes(comment)) &&
    raisesNoDoubt(context, (trial) => objectToValueReadFromText(trial, path, first))
  );
}

/** Whether a check has nothing to object to, and finds no gap. */
export function raisesNoDoubt(context: DraftContext, check: (trial: DraftContext) => void): boolean {
  const draft = new Draft(context.snapshot);
  check({ ...context, draft });
  return draft.objections.length + draft.gaps.length === 0;
}

export function warnOfKeptCopy({ draft }: DraftContext, { path }: OpenFile, copy: ts.Node, name: string): void {
  const message = `This code is written like the selection, but stays: ${name} cannot stand for it here.`;
  draft.warn("copy_kept", message, { path, offset: copy.getStart() });
}

/** Those between the tokens, since a string may hold what looks like a comment. */
function commentsIn(nodes: Run): string[] {
  const { text } = nodes[0].getSourceFile();
  const between: Span[] = [];
  let offset = nodes[0].getStart();
  for (const root of nodes)
    walk(root, (node) => {
      if (childrenOf(node).length > 0 || node.getStart() < offset) return;
      const isEmptyBlock = ts.isBlock(node) || ts.isJsxExpression(node);
      between.push(...commentsBetween(text, offset, isEmptyBlock ? node.end : node.getStart()));
      offset = node.end;
    });
  between.push(...commentsBetween(text, offset, (nodes.at(-1) ?? nodes[0]).end));
  return between.map(({ start, end }) => text.slice(start, end));
}

/** Whether two names, or two of `this`, in copies with these roots stand for the same thing. */
function meansSame(a: ts.Node, b: ts.Node, rootOfA: ts.Node, rootOfB: ts.Node): boolean {
  if (/^(this|super|arguments)$/.test(a.getText())) return thisOwnerOf(a) === thisOwnerOf(b);
  const [ours, theirs] = [useOf(a)?.variable, useOf(b)?.variable];
  const areOwn = ours && theirs && isInside(ours.scope, rootOfA) && isInside(theirs.scope, rootOfB);
  return ours === theirs || areOwn === true;
}

function isSame(a: ts.Node, b: ts.Node, leavesAgree: (a: ts.Node, b: ts.Node) => boolean = () => true): boolean {
  if (a.kind !== b.kind) return false;
  if (isQuoted(a) && isQuoted(b))
    return a.text === b.text && ts.isJsxAttribute(a.parent) === ts.isJsxAttribute(b.parent);
  const [left, right] = [childrenOf(a), childrenOf(b)];
  if (left.length !== right.length) return false;
  if (ts.isJsxText(a) && ts.isJsxText(b)) return withoutIndentation(a.text) === withoutIndentation(b.text);
  if (left.length === 0) return a.getText() === b.getText() && leavesAgree(a, b);
  return (
    left.every((each, at) => isSame(each, right[at] as ts.Node, leavesAgree)) && punctuationOf(a) === punctuationOf(b)
  );
}

/** JSX drops the spaces around a line break. */
function withoutIndentation(text: string): string {
  return text.replace(/[ \t]*\r?\n[ \t\r\n]*/g, "\n");
}

/** Commas and semicolons say nothing more than the children do, but for which part of a `for` is left out. */
function punctuationOf(node: ts.Node): string {
  return ts.isForStatement(node) ? tokensAround(node) : tokensAround(node).replace(/[,;]/g, "");
}
