import { type ChangeSet, plainText } from "../../../plan/change-set.js";
import type { Span } from "../../../workspace/text-file.js";
import { indentAt, type Pieces, reindent } from "../text/indentation.js";
import { tidyRemovals } from "../text/removal.js";
import { contains } from "../tree/tree.js";
import { type CodeNode, type Dialect, type PatternFile, walkCode, withoutBrackets } from "./dialect.js";
import type { Capture, Match } from "./matcher.js";
import type { Hole, Pattern } from "./pattern.js";

const LINE_COMMENT = /^(\/\/|#)/;
/** Indenting these would change their value. */
const LONG_STRING = /`[^`]*\n|"""|'''/;

/** The comments of a match that lie outside its captures. */
interface Comments<Native> {
  leading: Map<Capture<Native>, Span[]>;
  trailing: Map<Capture<Native>, Span[]>;
  loose: Span[];
}

/** Writes the replacement for the matches of one file. Captured code is copied, with the matches inside it rewritten. */
export class Renderer<Native> {
  readonly #dialect: Dialect<Native>;
  readonly #file: PatternFile<Native>;
  readonly #template: Pattern<Native>;
  readonly #changes: ChangeSet;
  readonly #source: string;
  /** Outer before inner. */
  readonly #matches: readonly Match<Native>[];
  /** Line comments that have no place in the new code, and go above its statement. */
  #displaced: Span[] = [];

  constructor(
    dialect: Dialect<Native>,
    file: PatternFile<Native>,
    template: Pattern<Native>,
    changes: ChangeSet,
    matches: readonly Match<Native>[],
  ) {
    this.#dialect = dialect;
    this.#file = file;
    this.#template = template;
    this.#changes = changes;
    this.#source = file.root.source;
    this.#matches = matches;
  }

  /** Whether the text at an offset is still there afterwards. */
  survives(offset: number): boolean {
    const at = { start: offset, end: offset + 1 };
    const isCopied = ({ name, nodes }: Capture<Native>): boolean =>
      nodes.some((node) => contains(node, at)) && this.#template.usesOf(name).length > 0;
    return this.#matches.every(({ node, captures }) => !contains(node, at) || captures.some(isCopied));
  }

  write(): void {
    const { path } = this.#file;
    const removed: Span[] = [];
    for (const match of this.#outermostIn(this.#file.root)) {
      const { span, pieces } = this.#inPlace(match);
      const start = this.#dialect.statementStartOf(match.node.native);
      const indent = indentAt(this.#source, start);
      for (const comment of this.#displaced.splice(0))
        this.#changes.insert({ path, offset: start }, [this.#copy(comment), `\n${indent}`]);
      if (pieces.length === 0) removed.push(span);
      else this.#changes.replace({ path, ...span }, pieces);
    }
    for (const span of tidyRemovals(this.#source, removed)) this.#changes.remove({ path, ...span });
  }

  #outermostIn(span: Span, except?: Match<Native>): Match<Native>[] {
    const found: Match<Native>[] = [];
    for (const match of this.#matches) {
      if (match.node.start >= span.end) break;
      const isFree = match.node.start >= (found.at(-1)?.node.end ?? span.start);
      if (isFree && match !== except && contains(span, match.node)) found.push(match);
    }
    return found;
  }

  /** The replacement as it must be written where the match stands. */
  #inPlace(match: Match<Native>): { span: Span; pieces: Pieces } {
    const { node } = match;
    const statement = this.#dialect.statementOf(node.native);
    const { root, nodes } = this.#template;
    if (!statement || (root?.isExpression && node.isExpression)) {
      const pieces = this.#render(match, node);
      const prefix = this.#dialect.prefixAt?.(plainText(pieces), node.native);
      return { span: { start: node.start, end: node.end }, pieces: prefix ? [prefix, ...pieces] : pieces };
    }
    const span = { start: statement.start, end: statement.end };
    if (nodes.length === 0) return { span, pieces: statement.emptied ? [statement.emptied] : [] };
    const pieces = this.#render(match, undefined);
    const text = plainText(pieces);
    const endsInBlock = text.endsWith("}") && !nodes.at(-1)?.isExpression;
    if (this.#source[span.end - 1] === ";" && !text.endsWith(";") && !endsInBlock) pieces.push(";");
    if (!statement.isInList && !root) return { span, pieces: ["{ ", ...pieces, " }"] };
    return { span, pieces: [this.#dialect.prefixAt?.(text, node.native) ?? "", ...pieces] };
  }

  /** `slot` is the place that the result takes, in the file or in the template of an outer match. */
  #render(match: Match<Native>, slot: CodeNode<Native> | undefined): Pieces {
    const template = this.#template;
    const { root } = template;
    const comments = this.#commentsOf(match);
    const indent = indentAt(this.#source, match.node.start);
    const own = (from: number, to: number): string => template.slice(from, to).replace(/\n(?=.)/g, `\n${indent}`);
    const pieces: Pieces = [];
    let done = template.span.start;
    for (const hole of template.holes) {
      let lead = own(done, hole.start);
      done = hole.end;
      const lineIndent = /\n([ \t]*).*$/.exec(plainText([...pieces, lead]))?.[1] ?? indent;
      const filling = this.#fill(hole, match, hole.node === root ? slot : hole.node, comments, lineIndent);
      if (filling.length === 0) {
        // An empty list takes a comma along.
        const comma = /^\s*,\s*/.exec(template.slice(done, template.span.end))?.[0];
        if (comma) done += comma.length;
        else lead = lead.replace(/,\s*$|\n[ \t]*$/, "");
      }
      pieces.push(lead, ...filling);
    }
    const isOperand = root?.isExpression && slot !== undefined;
    pieces.push(isOperand ? own(done, template.span.end).replace(/;$/, "") : own(done, template.span.end));

    const unused = [...comments.loose, ...comments.leading.values(), ...comments.trailing.values()].flat();
    const ahead = unused.sort((a, b) => a.start - b.start).flatMap((comment) => this.#inline(comment, "", " "));
    const isHole = root && template.holeAt(root);
    const needsBrackets = isOperand && !isHole && this.#dialect.needsBrackets(root.native, slot.native);
    return [...ahead, ...(needsBrackets ? ["(", ...pieces, ")"] : pieces)].filter((piece) => piece !== "");
  }

  #fill(
    hole: Hole<Native>,
    match: Match<Native>,
    slot: CodeNode<Native> | undefined,
    comments: Comments<Native>,
    indent: string,
  ): Pieces {
    if (hole.kind === "name") {
      const spelled = this.#file.spell?.(hole.target, hole.name, match.node.native) ?? hole.name;
      const isShorthand = this.#dialect.prefixAt?.("", hole.node.native);
      return [isShorthand && spelled !== hole.name ? isShorthand + spelled : spelled];
    }
    const capture = match.captures.find(({ name }) => name === hole.name);
    const [first, last] = [capture?.nodes[0], capture?.nodes.at(-1)];
    if (!capture || !first || !last) return [];
    const code =
      hole.kind === "one" ? this.#operand(first, slot, match) : this.#rewritten(first.start, last.end, match);
    const from = indentAt(this.#source, first.start);
    const fitted = from === indent || LONG_STRING.test(plainText(code)) ? code : reindent(code, { from, to: indent });

    // Between the items of a list a line may break in any language.
    const [before, after] = [
      this.#template.slice(this.#template.span.start, hole.start),
      this.#template.slice(hole.end, this.#template.span.end),
    ];
    const lineBreak = /[(,[]\s*$/.test(before) && /^\s*[),\]]/.test(after) ? `\n${indent}` : undefined;
    const take = (side: Map<Capture<Native>, Span[]>): Span[] => {
      const taken = side.get(capture) ?? [];
      side.delete(capture);
      return taken;
    };
    return [
      ...take(comments.leading).flatMap((comment) => this.#inline(comment, "", " ", lineBreak)),
      ...fitted,
      ...take(comments.trailing).flatMap((comment) => this.#inline(comment, " ", "", lineBreak)),
    ];
  }

  /** One captured node, in brackets only if its new place needs them. */
  #operand(captured: CodeNode<Native>, slot: CodeNode<Native> | undefined, outer: Match<Native>): Pieces {
    const inner = withoutBrackets(captured);
    const padding = this.#source.slice(captured.start, inner.start) + this.#source.slice(inner.end, captured.end);
    // Brackets that hold a line break or a comment are layout.
    const node = /^[() ]*$/.test(padding) ? inner : captured;
    const nested = this.#matches.find((match) => match !== outer && match.node === node);
    if (nested && node.isExpression) return this.#render(nested, slot);
    const code = this.#rewritten(node.start, node.end, outer);
    const needsBrackets = slot && node.isExpression && this.#dialect.needsBrackets(node.native, slot.native);
    return needsBrackets ? ["(", ...code, ")"] : code;
  }

  #rewritten(start: number, end: number, outer: Match<Native>): Pieces {
    const pieces: Pieces = [];
    let done = start;
    for (const match of this.#outermostIn({ start, end }, outer)) {
      const inner = this.#inPlace(match);
      pieces.push(this.#copy({ start: done, end: Math.max(done, inner.span.start) }), ...inner.pieces);
      done = Math.min(end, inner.span.end);
    }
    return [...pieces, this.#copy({ start: done, end })];
  }

  #inline(comment: Span, lead: string, tail: string, lineBreak?: string): Pieces {
    const copy = this.#copy(comment);
    if (!LINE_COMMENT.test(plainText(copy))) return [lead, copy, tail];
    if (lineBreak !== undefined) return [lead, copy, lineBreak];
    this.#displaced.push(comment);
    return [];
  }

  /** A comment belongs to the capture that it follows on its line, or else to the one that it precedes. */
  #commentsOf({ node, captures }: Match<Native>): Comments<Native> {
    const comments: Comments<Native> = { leading: new Map(), trailing: new Map(), loose: [] };
    const captured = new Set(captures.flatMap(({ nodes }) => nodes));
    const spans = captures.flatMap((capture) => {
      const [start, end] = [capture.nodes[0]?.start, capture.nodes.at(-1)?.end];
      return start === undefined || end === undefined ? [] : [{ capture, start, end }];
    });
    walkCode(node, (each) => {
      if (captured.has(each)) return false;
      for (const comment of each.comments.filter((found) => !spans.some((span) => contains(span, found)))) {
        const between = LINE_COMMENT.test(this.#source.slice(comment.start, comment.end)) ? /^[ \t,;]*$/ : /^[ \t]*$/;
        const before = spans.find(
          ({ end }) => end <= comment.start && between.test(this.#source.slice(end, comment.start)),
        );
        const after = spans.find(({ start }) => comment.end <= start && !this.#source.slice(comment.end, start).trim());
        const [side, owner] = before ? [comments.trailing, before] : [comments.leading, after];
        if (owner) side.set(owner.capture, [...(side.get(owner.capture) ?? []), comment]);
        else comments.loose.push(comment);
      }
      return true;
    });
    return comments;
  }

  #copy({ start, end }: Span): Pieces[number] {
    return this.#changes.copyOf({ path: this.#file.path, start, end });
  }
}
