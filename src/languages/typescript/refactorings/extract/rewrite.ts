import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../../plan/change-set.js";
import type { Span } from "../../../../workspace/text-file.js";
import { indentAt, type Pieces, startsLine } from "../../../indentation.js";
import type { DraftContext } from "../../../language.js";
import { needsBrackets, needsLeadingSemicolon, type Shape } from "../../behaviour/precedence.js";
import { isStatementList } from "../../behaviour/scopes.js";
import type { OpenFile } from "../../compiler/view.js";
import { ImportEditor } from "../../imports/import-editor.js";
import type { NewImport } from "../../imports/import-text.js";
import { commentsBetween, isDocComment, leadingCommentsOf, writtenEndOf } from "../../syntax/comments.js";
import { indentOf, reindentCode } from "../../syntax/indentation.js";
import { spanOf } from "../../syntax/nodes.js";
import { type Style, styleOf } from "../../syntax/style.js";
import type { WrittenType } from "./type-writer.js";

interface Edit extends Span {
  text: NewText;
  /** The code that it is about. It travels with any copy of that code. */
  subject: Span;
}

/** The edits to one file, where code that is being edited can also be moved or indented. */
export class Rewrite {
  readonly style: Style;
  readonly file: OpenFile;
  readonly context: DraftContext;
  readonly #imports: NewImport[] = [];
  #edits: Edit[] = [];

  constructor(context: DraftContext, file: OpenFile) {
    this.context = context;
    this.file = file;
    this.style = styleOf(file.sourceFile);
  }

  replace(span: Span, text: NewText): void {
    this.#edits.push({ start: span.start, end: span.end, text, subject: span });
  }

  /** Later calls go around earlier ones. */
  surround(subject: Span, before: NewText, after: NewText): void {
    this.#edits.unshift({ start: subject.start, end: subject.start, text: before, subject });
    this.#edits.push({ start: subject.end, end: subject.end, text: after, subject });
  }

  /** The text of a type, whose imports are then added. */
  use(type: WrittenType): string {
    this.#imports.push(...type.imports);
    return type.text;
  }

  /** Takes a span's text, with the edits made so far inside it, to be written elsewhere at `indent`. */
  take(span: Span, indent: string, from = indentAt(this.file.sourceFile.text, span.start)): Pieces {
    const { path } = this.file;
    const { changes } = this.context.draft;
    const isInside = ({ subject }: Edit): boolean => span.start <= subject.start && subject.end <= span.end;
    const inside = this.#edits.filter(isInside).sort((a, b) => a.start - b.start || a.end - b.end);
    this.#edits = this.#edits.filter((edit) => !isInside(edit));
    const pieces: Pieces = [];
    let done = span.start;
    for (const { start, end, text } of inside) {
      pieces.push(changes.copyOf({ path, start: done, end: start }), ...[text].flat());
      done = end;
    }
    pieces.push(changes.copyOf({ path, start: done, end: span.end }));
    return reindentCode(this.context, path, pieces, { from, to: indent });
  }

  /** Writes a name or call instead of an expression, with the punctuation that its place asks for. */
  replaceExpression(place: ts.Node, text: string, shape?: Shape): void {
    const { parent } = place;
    let written = shape && needsBrackets(shape, place) ? `(${text})` : text;
    if (needsLeadingSemicolon(written, place)) written = `;${written}`;
    if (ts.isShorthandPropertyAssignment(parent) && parent.name === place) {
      const key = this.context.draft.changes.copyOf({ path: this.file.path, ...spanOf(place) });
      this.replace(spanOf(place), [key, `: ${written}`]);
      return;
    }
    if (ts.isJsxElement(parent) || ts.isJsxFragment(parent) || ts.isJsxAttribute(parent)) written = `{${written}}`;
    // `return(a)` and `typeof"a"` need no space, but a name does.
    const { text: source } = this.file.sourceFile;
    if (/[\w$]/.test(source[place.getStart() - 1] ?? "")) written = ` ${written}`;
    if (/[\w$]/.test(source[place.end] ?? "")) written += " ";
    // A long condition had lines of its own between its brackets.
    const before = /(?<=\()\s*$/.exec(source.slice(place.pos - 1, place.getStart()))?.[0] ?? "";
    const after = /^\s*(?=\))/.exec(source.slice(place.end, parent.end))?.[0] ?? "";
    const isSpread = ts.isStatement(parent) && before.includes("\n") && after.includes("\n");
    this.replace(isSpread ? { start: place.pos, end: place.end + after.length } : spanOf(place), written);
  }

  /** The indentation of a statement that `insertBefore` will put ahead of the anchor. */
  indentAhead(anchor: ts.Node): string {
    if (isStatementList(anchor.parent)) return indentOf(anchor);
    return indentAt(this.file.sourceFile.text, anchor.pos) + this.style.indentUnit;
  }

  /**
   * Puts a statement ahead of another, or of an arrow's expression body, adding braces where there were none. Call it
   * after the edits inside the anchor.
   */
  insertBefore(anchor: ts.Node, statement: NewText): void {
    const { text } = this.file.sourceFile;
    const indent = this.indentAhead(anchor);
    if (isStatementList(anchor.parent)) {
      const start = startWithAnnotations(anchor);
      const isOwnLine = startsLine(text, start);
      const gap = isOwnLine ? `\n${indent}` : /[;}]$/.test(plainText(statement)) ? " " : "; ";
      const guard =
        isOwnLine && !plainText(statement).endsWith(";") && /[([`<+\-/]/.test(text[anchor.getStart()] ?? "");
      this.surround(
        { start, end: anchor.end },
        [statement, gap, guard && !this.#isRewritten(anchor) ? ";" : ""].flat(),
        "",
      );
      return;
    }
    const isBody = !ts.isStatement(anchor);
    const inner = isBody ? withoutBrackets(anchor) : anchor;
    const value = this.#isRewritten(anchor) || /^\s*\/[/*]/.test(text.slice(inner.pos, inner.end)) ? anchor : inner;
    const moved = this.take({ start: value.getStart(), end: isBody ? value.end : writtenEndOf(value) }, indent);
    const needsGuard = !isBody && /^[([`<+\-/]/.test(plainText(moved)) && !plainText(statement).endsWith(";");
    const lines = [statement, isBody ? ["return ", ...moved, this.style.semicolon] : [needsGuard ? ";" : "", ...moved]];
    this.replaceWithBlock({ node: anchor, end: writtenEndOf(anchor) }, lines);
  }

  /** Replaces a body that has no braces, and the space before it, with a block. */
  replaceWithBlock({ node: body, end }: { node: ts.Node; end: number }, statements: readonly NewText[]): void {
    const indent = this.indentAhead(body);
    const outer = indent.slice(0, -this.style.indentUnit.length);
    const { parent } = body;
    const { text } = this.file.sourceFile;
    const moved = statements.map(plainText).join("\n");
    const comments = commentsBetween(text, body.pos, body.getStart())
      .map((comment) => text.slice(comment.start, comment.end))
      .filter((comment) => !moved.includes(comment));
    const lines = [...comments, ...statements].flatMap((statement) => [`\n${indent}`, statement].flat());
    const isBeforeElse = ts.isIfStatement(parent) && parent.thenStatement === body && parent.elseStatement;
    const gap = isBeforeElse ? (/^\s*(?=else)/.exec(text.slice(end, parent.end))?.[0] ?? "") : "";
    this.replace({ start: body.pos, end: end + gap.length }, [" {", ...lines, `\n${outer}}`, gap && " "]);
  }

  commit(): void {
    const { path, sourceFile } = this.file;
    if (this.#imports.length > 0) {
      const editor = new ImportEditor(this.context, path, sourceFile);
      for (const name of this.#imports) editor.add(name);
      editor.commit();
    }
    for (const { start, end, text } of this.#edits) this.context.draft.changes.replace({ path, start, end }, text);
  }

  /** Whether the node's first character is replaced. */
  #isRewritten(node: ts.Node): boolean {
    const start = node.getStart();
    return this.#edits.some((edit) => edit.start <= start && start < edit.end);
  }
}

/** Doc comments and directives must stay next to their statement. A plain comment can introduce the new one too. */
export function startWithAnnotations(statement: ts.Node): number {
  const { text } = statement.getSourceFile();
  const comments = leadingCommentsOf(statement);
  const isBound = (comment: Span): boolean =>
    isDocComment(text, comment) ||
    /@ts-|-ignore\b|-disable-next-line|[@#]__PURE__/.test(text.slice(comment.start, comment.end));
  return comments.some(isBound) ? (comments[0] as Span).start : statement.getStart();
}

/** A JSDoc cast keeps its brackets. */
export function withoutBrackets(expression: ts.Node): ts.Node {
  let node = expression;
  while (isPlainBrackets(node)) node = node.expression;
  return node;
}

/** The expression with the brackets around it, which a name does not need. */
export function withBrackets(expression: ts.Node): ts.Node {
  let node = expression;
  while (isPlainBrackets(node.parent)) node = node.parent;
  return node;
}

function isPlainBrackets(node: ts.Node): node is ts.ParenthesizedExpression {
  if (!ts.isParenthesizedExpression(node) || node.jsDoc?.length) return false;
  const { text } = node.getSourceFile();
  const { expression } = node;
  return (text.slice(expression.pos, expression.getStart()) + text.slice(expression.end, node.end - 1)).trim() === "";
}
