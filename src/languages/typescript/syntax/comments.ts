import * as ts from "typescript/ast";
import type { Span } from "../../../workspace/text-file.js";
import { startsLine } from "../../shared/text/indentation.js";
import { endsLine } from "../../shared/text/removal.js";
import { childrenOf } from "./nodes.js";

const FOR_NEXT_LINE = /^\/[/*]+\s*(@ts-(ignore|expect-error)|eslint-disable-next-line|(biome|prettier)-ignore\s)/;
/** Pragmas, licences, region marks, rulers, and JSDoc that declares something of its own. */
const STANDS_ALONE =
  /^\/\/\/\s*<|^\/\*!|^\/\/\s*#(end)?region|^\/[/*]\s*([-=*/#~─━])\2{3}|^\/[/*]+\s*(eslint-(disable|enable|env)(?!-)|eslint\s|globals?\s+\w+\s*[,:*]|biome-ignore-(all|start|end))|@(ts-nocheck|ts-check|jsx\w*|flow|(jest|vitest)-environment|license|preserve|file|fileoverview|packageDocumentation|typedef|callback|import)(\s|\*|$)/;
const HEADER = /copyright|\(c\)|©|licen[cs]e|SPDX-|@module\b|@author\b|generated|do not edit/i;

export function isDocComment(text: string, { start, end }: Span): boolean {
  return text.startsWith("/**", start) && end - start > 4;
}

/** The comments that lead up to a node and are about it: not the file's header, nor the line before's. */
export function leadingCommentsOf(node: ts.Node): Span[] {
  const { text } = node.getSourceFile();
  const own: Span[] = [];
  let next = node.getStart();
  for (const comment of commentsBetween(text, node.pos, next).reverse()) {
    const body = text.slice(comment.start, comment.end);
    const lineEnds = text.slice(comment.end, next).match(/\r\n|\n|\r/g)?.length ?? 0;
    if (lineEnds > 1 || (lineEnds === 1 && !startsLine(text, comment.start))) break;
    const isAboveDoc = own.some((each) => isDocComment(text, each));
    const mayBeHeader = node.pos === 0 && (HEADER.test(body) || isAboveDoc || isImportLike(node));
    if (!FOR_NEXT_LINE.test(body) && (STANDS_ALONE.test(body) || mayBeHeader)) {
      // The lines of one `//` paragraph stand or go together.
      if (body.startsWith("//") && !/^\/\/(\/|\s*(#|@|eslint))/.test(body))
        while (own[0] && isPlainLineComment(text, own[0])) own.shift();
      break;
    }
    own.unshift(comment);
    next = comment.start;
  }
  return own;
}

/** A node with its own comments: those above it, and the one that ends its last line. */
export function commentedSpanOf(node: ts.Node): Span {
  const { text } = node.getSourceFile();
  const start = leadingCommentsOf(node)[0]?.start ?? node.getStart();
  const end = writtenEndOf(node);
  return { start, end: startsLine(text, start) ? endOfLineComments(text, end) : end };
}

/** Past the comments that fill the rest of a line, if any do. */
export function endOfLineComments(text: string, offset: number): number {
  const end = ts.getTrailingCommentRanges(text, offset)?.at(-1)?.end;
  return end !== undefined && endsLine(text, end) ? end : offset;
}

/** In code without semicolons, the one in `;[a, b] = c` ends the statement before but belongs to the next line. */
export function writtenEndOf(node: ts.Node): number {
  const { text } = node.getSourceFile();
  const last = childrenOf(node).at(-1);
  const isBorrowed = text[node.end - 1] === ";" && startsLine(text, node.end - 1) && !endsLine(text, node.end);
  return isBorrowed && last && ts.skipTrivia(text, last.end) === node.end - 1 ? last.end : node.end;
}

/** The comments in a stretch of trivia. */
export function commentsBetween(text: string, start: number, end: number): Span[] {
  return [...text.slice(start, end).matchAll(/^#!.*|\/\/.*|\/\*[\s\S]*?\*\//g)]
    .filter(([comment]) => !comment.startsWith("#!"))
    .map(({ 0: comment, index }) => ({ start: start + index, end: start + index + comment.length }));
}

function isPlainLineComment(text: string, { start, end }: Span): boolean {
  return text.startsWith("//", start) && !FOR_NEXT_LINE.test(text.slice(start, end));
}

function isImportLike(node: ts.Node): boolean {
  if (ts.isVariableStatement(node)) return /=\s*require\(/.test(node.getText());
  return ts.isImportDeclaration(node) || ts.isImportEqualsDeclaration(node) || ts.isExportDeclaration(node);
}

const TRIVIA = /\s+|\/\/.*|\/\*[\s\S]*?\*\//g;

/** The keywords and punctuation of a node, with a mark where each child stands. */
export function tokensAround(node: ts.Node, children: readonly ts.Node[] = childrenOf(node)): string {
  const { text } = node.getSourceFile();
  const starts = [node.getStart(), ...children.map(({ end }) => end)];
  return starts
    .map((start, index) => text.slice(start, Math.max(start, children[index]?.getStart() ?? node.end)))
    .map((tokens) => tokens.replace(TRIVIA, ""))
    .join("\0");
}
