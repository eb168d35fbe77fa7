import { TextDocument } from "vscode-languageserver-textdocument";
import type { DecodedText, Encoding } from "./codec.js";

/** In UTF-16 units, not counting a BOM. Whether `line` starts at 0 or 1 is said where one is made. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

/** Offsets into a file's text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface FileSpan extends Span {
  path: string;
}

/** Decoded text with its line table. Methods named `lsp…` count lines from 0, the others from 1, as users do. */
export class TextFile {
  readonly text: string;
  readonly encoding: Encoding;
  readonly #document: TextDocument;
  #lineEnd: string | undefined;

  constructor({ text, encoding }: DecodedText) {
    this.text = text;
    this.encoding = encoding;
    this.#document = TextDocument.create("", "", 0, text);
  }

  get lineCount(): number {
    return this.#document.lineCount;
  }

  /** The line end that most of the file uses. */
  get lineEnd(): string {
    if (this.#lineEnd === undefined) {
      const ends = this.text.match(/\r\n|\n|\r/g) ?? [];
      const uses = (end: string): number => ends.filter((each) => each === end).length;
      this.#lineEnd = ["\n", "\r\n", "\r"].reduce((best, end) => (uses(end) > uses(best) ? end : best));
    }
    return this.#lineEnd;
  }

  lspPosition(offset: number): Position {
    return this.#document.positionAt(offset);
  }

  lspRange({ start, end }: Span): Range {
    return { start: this.lspPosition(start), end: this.lspPosition(end) };
  }

  /** Clamps a position past the end of its line or of the file, as LSP asks. */
  lspOffset(position: Position): number {
    return this.#document.offsetAt(position);
  }

  /** Undefined where the text has no such position. */
  lspExactOffset(position: Position): number | undefined {
    const offset = this.lspOffset(position);
    const found = this.lspPosition(offset);
    return found.line === position.line && found.character === position.character ? offset : undefined;
  }

  position(offset: number): Position {
    const { line, character } = this.lspPosition(offset);
    return { line: line + 1, character };
  }

  range({ start, end }: Span): Range {
    return { start: this.position(start), end: this.position(end) };
  }

  lineAt(offset: number): number {
    return this.position(offset).line;
  }

  /** Without the line end. */
  lineSpan(line: number): Span {
    return {
      start: this.lspOffset({ line: line - 1, character: 0 }),
      end: this.lspOffset({ line: line - 1, character: this.text.length }),
    };
  }

  lineText(line: number): string {
    const { start, end } = this.lineSpan(line);
    return this.text.slice(start, end);
  }

  /** The line around an offset, trimmed and cut to a length fit for a message. */
  preview(offset: number, width = 160): string {
    const { start, end } = this.lineSpan(this.lineAt(offset));
    const from = end - start > width ? Math.max(start, offset - width / 2) : start;
    return this.text.slice(from, Math.min(end, from + width)).trim();
  }
}
