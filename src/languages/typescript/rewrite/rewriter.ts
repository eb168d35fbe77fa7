import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../plan/change-set.js";
import { partitionPoint } from "../../../workspace/sorted.js";
import type { Span } from "../../../workspace/text-file.js";
import type { DraftContext } from "../../api/language.js";
import { indentAt, type Pieces } from "../../shared/text/indentation.js";
import { viewOf } from "../compiler/compiler.js";
import { isValidName } from "../syntax/names.js";
import { reindentCode } from "./indentation.js";
import { needsLeadingSemicolon } from "./precedence.js";
import { styleOf } from "./style.js";
import { isPlainBrackets, mergedIntoTemplate, textAt, type Value } from "./values.js";

/** A word that does not follow a single dot, as a property's name does. */
const VARIABLE_NAME = /(?<![\p{ID_Continue}$#]|(?<!\.)\.)[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;

/** A part of a file that is not exactly one node. */
export interface Stretch extends Span {
  file: ts.SourceFile;
}

interface Edit extends Stretch {
  /** Makes the new text. A wrapper is handed its `inner` text, with the edits inside it made. */
  write(inner: Pieces): NewText;
  wraps?: ts.Node;
  inner?: Stretch;
  value?: Value;
}

export function stretchOf(first: ts.Node, last = first): Stretch {
  return { file: first.getSourceFile(), start: first.getStart(), end: last.end };
}

/**
 * Edits that may nest, as those of `f(f(1))` do. Work from the inside out: reading a part of the source gives it with
 * the edits made so far, and replacing it supersedes them. All text that goes in or out starts at indentation zero.
 */
export class Rewriter {
  readonly context: DraftContext;
  readonly #parent: Rewriter | undefined;
  /** By their starts, and of two that start alike the later first. */
  readonly #edits = new Map<ts.SourceFile, Edit[]>();
  readonly #copiedNames = new Set<string>();
  readonly #newNames = new Set<string>();

  constructor(context: DraftContext, parent?: Rewriter) {
    this.context = context;
    this.#parent = parent;
  }

  /** A scratch copy, for making a variant of code that itself stays as it is. */
  fork(): Rewriter {
    return new Rewriter(this.context, this);
  }

  textOf(target: ts.Node | Stretch): Pieces {
    const stretch = "file" in target ? target : stretchOf(target);
    const isOutside = ({ wraps }: Edit): boolean =>
      !("file" in target) && wraps !== undefined && isAbove(wraps, target);
    return this.#read(
      stretch,
      this.#within(stretch).filter((edit) => !isOutside(edit)),
    );
  }

  /** Whether anything in a node has been changed. */
  edits(node: ts.Node): boolean {
    return this.#within(stretchOf(node)).length > 0;
  }

  /** An expression without the brackets that its old place needed. */
  valueAt(expression: ts.Node): Value {
    const stretch = stretchOf(expression);
    const { value } = this.#within(stretch).find((edit) => !edit.wraps && isSame(edit, stretch)) ?? {};
    if (value) return value;
    if (isPlainBrackets(expression)) return this.valueAt(expression.expression);
    // A cast in JavaScript starts at its comment.
    const start = ts.isParenthesizedExpression(expression) ? expression.getStart(undefined, true) : stretch.start;
    return { text: this.textOf(start < stretch.start ? { ...stretch, start } : expression), shape: expression };
  }

  replace(target: ts.Node | Stretch, text: NewText): void {
    this.#add({ ...("file" in target ? target : stretchOf(target)), write: () => text });
  }

  /** Puts an expression in the place of another, with whatever it needs there to mean the same. */
  put(place: ts.Node, value: Value): void {
    const merged = mergedIntoTemplate(place, value);
    if (merged) {
      this.replace({ file: place.getSourceFile(), start: place.pos - 2, end: place.end + 1 }, merged);
      return;
    }
    let text = textAt(place, value);
    if (ts.isShorthandPropertyAssignment(place.parent) && plainText(text) !== place.getText()) {
      text = [`${place.getText()}: `, ...text];
    }
    if (needsLeadingSemicolon(plainText(text), place)) text = [";", ...text];
    // `return(a)` and `typeof"a"` need no space, but a word does.
    const source = place.getSourceFile().text;
    const joins = (left = "", right = ""): boolean => /^[\w$]{2}$/.test(left + right);
    if (joins(source[place.getStart() - 1], plainText(text)[0])) text = [" ", ...text];
    if (joins(plainText(text).at(-1), source[place.end])) text = [...text, " "];
    this.#add({ ...stretchOf(place), write: () => text, value });
  }

  /** Replaces `outer` with text made from `inner`, where it sees the edits that are made later too. */
  wrap(node: ts.Node, write: (inner: Pieces) => NewText, inner = stretchOf(node), outer = inner): void {
    this.#add({ ...outer, wraps: node, inner, write });
  }

  /** Statements in braces, in the style of the file of `at`. */
  block(statements: readonly NewText[], at: ts.Node): Pieces {
    const code = joinText(statements, "\n");
    if (code.length === 0) return ["{}"];
    const unit = styleOf(at.getSourceFile()).indentUnit;
    return ["{\n", unit, ...this.indented(code, at), "\n}"];
  }

  /** Lines after the first go one level deeper. */
  indented(text: NewText, at: ts.Node): Pieces {
    return this.#shift(at.getSourceFile(), text, "", styleOf(at.getSourceFile()).indentUnit);
  }

  /** Writes the edits into the draft, leaving out the text that stays where it is. */
  commit(): void {
    const { changes } = this.context.draft;
    for (const file of this.#edits.keys()) {
      const path = this.pathOf(file);
      const edits = this.#within({ file, start: 0, end: file.end });
      for (const edit of outermost(edits)) {
        let start = edit.start;
        let pending: Pieces = [];
        const written = this.#write(edit, edits);
        this.note(written);
        for (const piece of written) {
          const offset = typeof piece === "string" || piece.origin.path !== path ? -1 : piece.origin.offset;
          if (typeof piece === "string" || offset < start || offset + piece.text.length > edit.end) {
            pending.push(piece);
            continue;
          }
          changes.replace({ path, start, end: offset }, pending);
          start = offset + piece.text.length;
          pending = [];
        }
        changes.replace({ path, start, end: edit.end }, pending);
      }
    }
    // A name in both kinds of text is declared anew on purpose, as the parameter of an extracted function is.
    for (const name of [...this.#copiedNames, ...this.#newNames])
      if (this.#copiedNames.has(name) !== this.#newNames.has(name)) this.context.draft.bindVariable(name);
  }

  /** Has the verifier check the names in text that is written: a copied one may be captured, and a new one may capture. */
  protected note(text: NewText): void {
    for (const piece of [text].flat()) {
      const [source, names] = typeof piece === "string" ? [piece, this.#newNames] : [piece.text, this.#copiedNames];
      for (const [word] of source.matchAll(VARIABLE_NAME)) if (isValidName(word, "variable")) names.add(word);
    }
  }

  pathOf(node: ts.Node): string {
    return viewOf(this.context).sourcePathOf(node.getSourceFile().fileName) ?? "";
  }

  #add(edit: Edit): void {
    const edits = this.#edits.get(edit.file) ?? [];
    edits.splice(firstFrom(edits, edit.start), 0, edit);
    this.#edits.set(edit.file, edits);
  }

  /** Each before those that it holds. Of two with one span, a wrapper or else the later one holds the other. */
  #within(stretch: Stretch): Edit[] {
    const edits = this.#edits.get(stretch.file) ?? [];
    const own = edits
      .slice(firstFrom(edits, stretch.start), firstFrom(edits, stretch.end + 1))
      .filter(({ end }) => end <= stretch.end);
    return [...own, ...(this.#parent ? this.#parent.#within(stretch) : [])].sort(
      (a, b) => a.start - b.start || b.end - a.end || Number(!a.wraps) - Number(!b.wraps),
    );
  }

  #read(stretch: Stretch, edits: readonly Edit[]): Pieces {
    const { file, start } = stretch;
    return this.#shift(file, this.#copy(stretch, edits), indentAt(file.text, start), "");
  }

  /** At the indentation that it has in the file. */
  #copy({ file, start, end }: Stretch, edits: readonly Edit[]): Pieces {
    const path = this.pathOf(file);
    const pieces: Pieces = [];
    let copied = start;
    const copyTo = (offset: number): void => {
      if (copied < offset) pieces.push({ text: file.text.slice(copied, offset), origin: { path, offset: copied } });
    };
    for (const edit of outermost(edits)) {
      copyTo(edit.start);
      pieces.push(...this.#write(edit, edits));
      copied = edit.end;
    }
    copyTo(end);
    return pieces;
  }

  #write(edit: Edit, edits: readonly Edit[]): Pieces {
    const { file, inner } = edit;
    const indent = indentAt(file.text, edit.start);
    if (!inner) return this.#shift(file, edit.write([]), "", indent);
    const near = edits.slice(firstFrom(edits, edit.start), firstFrom(edits, inner.end + 1));
    const inside = near.slice(near.indexOf(edit) + 1).filter(({ end }) => end <= inner.end);
    const inPlace = this.#copy(inner, inside);
    const own = this.#shift(file, inPlace, indentAt(file.text, inner.start), "").filter((piece) => piece !== "");
    const text = [edit.write(own)].flat();
    // Shifting out and back would tidy odd lines, so code that only gains a lead keeps its bytes.
    const lead = text.length - own.length;
    const staysLast = isSame(inner, edit) && own.every((piece, index) => piece === text[lead + index]);
    return staysLast
      ? [...this.#shift(file, text.slice(0, lead), "", indent), ...inPlace]
      : this.#shift(file, text, "", indent);
  }

  #shift(file: ts.SourceFile, text: NewText, from: string, to: string): Pieces {
    return reindentCode(this.context, this.pathOf(file), text, { from, to });
  }
}

/** Joins the parts that are not empty. */
export function joinText(parts: readonly NewText[], separator: string): Pieces {
  return parts
    .filter((part) => plainText(part) !== "")
    .flatMap((part, index) => (index === 0 ? [part].flat() : [separator, ...[part].flat()]));
}

/** In edits that are sorted by their starts, the index of the first that starts at `offset` or later. */
function firstFrom(edits: readonly Edit[], offset: number): number {
  return partitionPoint(edits, ({ start }) => start < offset);
}

function outermost(edits: readonly Edit[]): Edit[] {
  let reached = -1;
  return edits.filter(({ start, end }) => {
    if (start < reached) return false;
    reached = end;
    return true;
  });
}

function isSame(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end;
}

/** A concise arrow body is wrapped as the statement that it stands for. */
function isAbove(wrapped: ts.Node, node: ts.Node): boolean {
  if (wrapped === node) return ts.isArrowFunction(node.parent) && node.parent.body === node;
  return ts.findAncestor(node.parent, (above) => above === wrapped) !== undefined;
}
