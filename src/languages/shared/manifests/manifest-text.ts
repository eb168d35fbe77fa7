import type { ChangeSet } from "../../../plan/change-set.js";
import { inTextOrder, type Splice } from "../../../plan/replay.js";
import { rewriteFile } from "../../../plan/rewrite.js";
import type { TextFile } from "../../../workspace/text-file.js";

/** A manifest that is edited in place, one change after another, so that its comments and layout survive. */
export class ManifestText {
  readonly path: string;
  readonly #lineEnd: string;
  #text: string;

  constructor(path: string, { text, lineEnd }: Pick<TextFile, "text" | "lineEnd">) {
    this.path = path;
    this.#text = text;
    this.#lineEnd = lineEnd;
  }

  get text(): string {
    return this.#text;
  }

  /** Line ends in the new text become the file's own. */
  splice(...splices: readonly Splice[]): void {
    for (const { start, end, text } of inTextOrder(splices).reverse())
      this.#text = this.#text.slice(0, start) + text.replace(/\r?\n/g, this.#lineEnd) + this.#text.slice(end);
  }

  save(changes: ChangeSet): void {
    if (changes.snapshot.isFile(this.path)) rewriteFile(changes, this.path, this.#text);
    else changes.createFile(this.path, this.#text);
  }
}
