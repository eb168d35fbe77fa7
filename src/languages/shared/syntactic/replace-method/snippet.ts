import type { Span } from "../../../../workspace/text-file.js";
import { fitSnippet, indentAt } from "../../text/indentation.js";
import { contains, type TreeNode, treeOfText } from "../../tree/tree.js";
import type { Description } from "../description.js";
import { verbatimSpansIn } from "../trivia.js";

/** The code before and after a snippet, which makes it parse as what it is meant to be. */
export type Setting = readonly [string, string];

/** Code that a user wrote, parsed. */
export class Snippet {
  readonly text: string;
  /** Where `text` is in the tree. */
  readonly span: Span;
  readonly root: TreeNode;
  /** Its outermost statements or declarations. */
  readonly nodes: TreeNode[];
  readonly #description: Description;
  readonly #setting: Setting;

  constructor(description: Description, text: string, setting: Setting) {
    const [before, after] = setting;
    this.text = text;
    this.span = { start: before.length + 1, end: before.length + 1 + text.length };
    this.root = treeOfText(description.grammar, `${before}\n${text}\n${after}`);
    this.nodes = outermostWithin(this.root, this.span);
    this.#description = description;
    this.#setting = setting;
  }

  /** The text between two offsets of the tree. */
  slice(start: number, end = this.span.end): string {
    return this.root.source.slice(Math.max(start, this.span.start), end);
  }

  /** The same code, trimmed and indented for a place. */
  fitted(indent: string, unit: string): Snippet {
    const verbatim = verbatimSpansIn(this.#description, this.root, this.span).filter((span) => !this.#isProse(span));
    const from = this.#hangingIndent(verbatim, indent, unit);
    const text = fitSnippet(this.text, { indent, unit, verbatim, from });
    return new Snippet(this.#description, text, this.#setting);
  }

  /** A docstring that is indented with its code is meant to move with it. */
  #isProse({ start, end }: Span): boolean {
    const statement = this.root.at(this.span.start + start).closest(...this.#description.strings)?.parent;
    if (!statement?.parent || this.#description.docstringOf?.(statement.parent) !== statement) return false;
    const [, ...lines] = this.text.slice(start, end).split("\n");
    return lines.every((line) => line.trim() === "" || line.startsWith(indentAt(this.text, start)));
  }

  /** Text that was cut from a file often starts at its first token, while its other lines are still indented. */
  #hangingIndent(verbatim: readonly Span[], indent: string, unit: string): string | undefined {
    if (!/^\S/.test(this.text)) return undefined;
    const [least] = [...this.text.matchAll(/\n([ \t]*)(?=[^\s*])/g)]
      .map(({ 1: white = "", index }) => ({ white, at: index + 1 + white.length }))
      .filter(({ at }) => !verbatim.some(({ start, end }) => start < at && at < end))
      .sort((a, b) => a.white.length - b.white.length || a.at - b.at);
    if (!least) return undefined;
    const token = this.root.at(this.span.start + least.at);
    const startsPart = this.nodes.some(
      (node) =>
        node.start === token.start ||
        (token.isComment && !contains(node, token) && node.start > token.start) ||
        node.parts.some((part) => part.start === token.start && /_(clause|definition)$/.test(part.kind)),
    );
    if (startsPart || "})]".includes(token.text)) return least.white;
    return least.white === indent + unit && least.white.length > 4 ? indent : undefined;
  }
}

function outermostWithin(node: TreeNode, span: Span): TreeNode[] {
  return node.parts.flatMap((part) => {
    if (part.end <= span.start || part.start >= span.end) return [];
    return contains(span, part) && !part.is("statement_list", "statements") ? [part] : outermostWithin(part, span);
  });
}
