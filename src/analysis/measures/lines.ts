import type { Span, TextFile } from "../../workspace/text-file.js";

export interface LineCounts {
  totalLines: number;
  /** Lines with something on them besides comments. */
  sloc: number;
  commentLines: number;
}

const SPACE = 32;

/** Which lines of a file hold code, and which comments. A line can hold both. */
export class LineTable {
  readonly #document: TextFile;
  /** Running totals, by line. */
  readonly #code: Uint32Array;
  readonly #comments: Uint32Array;

  /** The comments are in source order. */
  constructor(document: TextFile, comments: readonly Span[]) {
    this.#document = document;
    this.#code = new Uint32Array(document.lineCount + 1);
    this.#comments = new Uint32Array(document.lineCount + 1);
    let from = 0;
    for (const { start, end } of comments) {
      this.#markCode(from, start);
      this.#comments.fill(1, document.lineAt(start), document.lineAt(end) + 1);
      from = Math.max(from, end);
    }
    this.#markCode(from, document.text.length);
    for (const totals of [this.#code, this.#comments])
      for (let line = 1; line < totals.length; line++) totals[line] = (totals[line] ?? 0) + (totals[line - 1] ?? 0);
  }

  count({ start, end }: Span): LineCounts {
    const [first, last] = [this.#document.lineAt(start), this.#document.lineAt(Math.max(start, end - 1))];
    const between = (totals: Uint32Array): number => (totals[last] ?? 0) - (totals[first - 1] ?? 0);
    return { totalLines: last - first + 1, sloc: between(this.#code), commentLines: between(this.#comments) };
  }

  #markCode(start: number, end: number): void {
    const { text } = this.#document;
    let line = this.#document.lineAt(start);
    for (let at = start; at < end; at++) {
      if (text.charCodeAt(at) > SPACE) this.#code[line] = 1;
      else if (text[at] === "\n" || (text[at] === "\r" && text[at + 1] !== "\n")) line++;
    }
  }
}
