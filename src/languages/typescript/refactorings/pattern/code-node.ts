import * as ts from "typescript/ast";
import type { Span } from "../../../../workspace/text-file.js";
import type { CodeNode } from "../../../shared/patterns/dialect.js";
import { useOf, variableOf } from "../../scopes/variables.js";
import { childrenOf, isQuoted } from "../../syntax/nodes.js";

/** The compiler's tree has no nodes for most keywords and punctuation, so they are read from between its nodes. */
const TOKENS = /(\/\/.*|\/\*[\s\S]*?\*\/)|\w+|[^\s,;]/g;

export class TsCodeNode implements CodeNode<ts.Node> {
  readonly native: ts.Node;
  readonly kind: string;
  readonly source: string;
  #start: number | undefined;
  #parts: (CodeNode<ts.Node> | string)[] | undefined;
  readonly #comments: Span[] = [];

  constructor(native: ts.Node, source: string) {
    this.native = native;
    this.kind = isQuoted(native) ? "string" : String(native.kind);
    this.source = source;
  }

  get start(): number {
    this.#start ??= ts.isSourceFile(this.native) ? 0 : this.native.getStart();
    return this.#start;
  }

  get end(): number {
    return this.native.end;
  }

  get parts(): readonly (CodeNode<ts.Node> | string)[] {
    this.#parts ??= this.#read();
    return this.#parts;
  }

  get comments(): readonly Span[] {
    return this.parts.length > 0 ? this.#comments : [];
  }

  get unbracketed(): CodeNode<ts.Node> | undefined {
    return ts.isParenthesizedExpression(this.native) ? this.parts.find((part) => typeof part !== "string") : undefined;
  }

  get isExpression(): boolean {
    return ts.isExpression(this.native) && !ts.isSpreadElement(this.native);
  }

  get isReference(): boolean {
    return ts.isIdentifier(this.native) && useOf(this.native) !== undefined;
  }

  get mayDeclare(): boolean {
    return ts.isIdentifier(this.native) && variableOf(this.native) !== undefined;
  }

  #read(): (CodeNode<ts.Node> | string)[] {
    const { native, source, start, end } = this;
    if (isQuoted(native)) return [contentOf(native, source)];
    const children = childrenOf(native).filter((child) => !ts.isJsxText(child) || child.text.trim() !== "");
    const isToken = native.kind <= ts.SyntaxKind.LastToken;
    if (isToken) return [ts.isJsxText(native) ? native.text.trim().replace(/\s+/g, " ") : source.slice(start, end)];
    const parts: (CodeNode<ts.Node> | string)[] = [];
    let done = start;
    const readUpTo = (limit: number): void => {
      if (limit - done < 1 || source.slice(done, limit).trim() === "") return;
      for (const { 0: token, 1: comment, index } of source.slice(done, limit).matchAll(TOKENS)) {
        if (comment) this.#comments.push({ start: done + index, end: done + index + token.trimEnd().length });
        else parts.push(token);
      }
    };
    for (const child of children) {
      const node = new TsCodeNode(child, source);
      readUpTo(node.start);
      // An operator is no code that a metavariable could stand for.
      const isPunctuation = child.kind >= ts.SyntaxKind.FirstPunctuation && child.kind <= ts.SyntaxKind.LastPunctuation;
      parts.push(isPunctuation ? source.slice(node.start, node.end) : node);
      done = node.end;
    }
    readUpTo(end);
    return parts;
  }
}

/** What is between the quotes, so that `"$A"` can capture it, and both kinds of quote match. */
function contentOf(native: ts.StringLiteral | ts.NoSubstitutionTemplateLiteral, source: string): CodeNode<ts.Node> {
  const span = { start: native.getStart() + 1, end: native.end - 1 };
  const plain = { comments: [], unbracketed: undefined, isExpression: false, isReference: false, mayDeclare: false };
  return { native, kind: "content", source, ...span, parts: [native.text], ...plain };
}
