import * as ts from "typescript/ast";
import type { NewText } from "../../../../plan/change-set.js";
import type { DraftContext } from "../../../api/language.js";
import type { OpenFile } from "../../compiler/view.js";
import { Hoister } from "../../rewrite/hoister.js";
import { ImportEditor } from "../../rewrite/import-editor.js";
import type { NewImport } from "../../rewrite/import-text.js";
import { reindentCode } from "../../rewrite/indentation.js";
import { NewNames } from "../../rewrite/new-names.js";
import { Rewriter } from "../../rewrite/rewriter.js";
import { type Style, styleOf } from "../../rewrite/style.js";
import { code, type Value } from "../../rewrite/values.js";
import { spanOf } from "../../syntax/nodes.js";
import type { WrittenType } from "./type-writer.js";

/** A rewriter of one file, which also places a new declaration and imports the types that it names. */
export class ExtractRewriter extends Rewriter {
  readonly file: OpenFile;
  readonly style: Style;
  readonly #imports: NewImport[] = [];
  readonly #insertions: [offset: number, text: NewText][] = [];

  constructor(context: DraftContext, file: OpenFile) {
    super(context);
    this.file = file;
    this.style = styleOf(file.sourceFile);
  }

  /** The text of a type, whose imports are then added. */
  use(type: WrittenType): string {
    this.#imports.push(...type.imports);
    return type.text;
  }

  surround(node: ts.Node, before: string, after: string): void {
    this.replace(node, code`${before}${this.textOf(node)}${after}`);
  }

  /** Puts the new name or call where the extracted expression was. */
  standIn(place: ts.Node, value: Value): void {
    const { parent } = place;
    const { sourceFile: file } = this.file;
    if (ts.isJsxElement(parent) || ts.isJsxFragment(parent) || ts.isJsxAttribute(parent)) {
      this.replace(place, code`{${value.text}}`);
      return;
    }
    // The key is a copy of the old name, so that the verifier can follow it.
    if (ts.isShorthandPropertyAssignment(parent) && parent.name === place) {
      const key = this.context.draft.changes.copyOf({ path: this.file.path, ...spanOf(place) });
      this.replace(place, [key, ": ", ...value.text]);
      return;
    }
    this.put(place, value);
    // A long condition had lines of its own between its brackets.
    const isSpread = ts.isStatement(parent) && /^\(\s*\n\s*$/.test(file.text.slice(place.pos - 1, place.getStart()));
    const after = /^\s*\n\s*(?=\))/.exec(file.text.slice(place.end, parent.end))?.[0];
    if (isSpread && after) this.replace({ file, start: place.pos, end: place.end + after.length }, value.text);
  }

  /** Puts a statement ahead of another, or of an arrow's expression body, adding braces where there were none. */
  putAhead(anchor: ts.Node, statement: NewText): void {
    new Hoister(this, new NewNames()).hoist({ anchor, saved: [] }, [statement]);
  }

  /** Adds text between nodes, for lines at `indent`. Each part is code that parses by itself, or holds no template. */
  insert(offset: number, indent: string, parts: readonly NewText[]): void {
    const { path } = this.file;
    const text = parts.flatMap((part) => reindentCode(this.context, path, part, { from: "", to: indent }));
    this.note(text);
    this.#insertions.push([offset, text]);
  }

  override commit(): void {
    if (this.#imports.length > 0) {
      const editor = new ImportEditor(this.context, this.file.path, this.file.sourceFile);
      for (const name of this.#imports) editor.add(name);
      editor.commit();
    }
    for (const [offset, text] of this.#insertions)
      this.context.draft.changes.insert({ path: this.file.path, offset }, text);
    super.commit();
  }
}
