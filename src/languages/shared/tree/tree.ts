import { partitionPoint } from "../../../workspace/sorted.js";
import type { Span, TextFile } from "../../../workspace/text-file.js";
import { descendantsOfKind, type Grammar, kindOf, parseDocument, parseText, type SyntaxNode, spanOf } from "./parse.js";

type Getter = PropertyDescriptor & ThisType<TreeNode>;

const trees = new WeakMap<TextFile, { grammar: Grammar; root: WeakRef<TreeNode> }>();

/** One tree for each document. `earlier`, a tree by the same grammar, becomes that if it has the same text. */
export function treeOf(grammar: Grammar, document: TextFile, earlier?: TreeNode): TreeNode {
  const cached = trees.get(document);
  const known = cached?.grammar === grammar ? cached.root.deref() : undefined;
  const twin = earlier?.source === document.text ? earlier : undefined;
  const root = known ?? twin ?? new TreeNode(parseDocument(grammar, document), document.text, undefined);
  trees.set(document, { grammar, root: new WeakRef(root) });
  return root;
}

export function treeOfText(grammar: Grammar, text: string): TreeNode {
  return new TreeNode(parseText(grammar, text), text, undefined);
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/**
 * A syntax node that keeps its identity and remembers its answers. The parser hands out a new object, at some cost,
 * for each question, which suits one search but not an analysis that compares nodes and visits them often. Even a
 * node's kind and span are such questions, and are asked only when needed.
 */
export class TreeNode implements Span {
  static readonly #START: Getter = {
    enumerable: true,
    get() {
      return (this.#span ?? this.#measure()).start;
    },
  };
  static readonly #END: Getter = {
    enumerable: true,
    get() {
      return (this.#span ?? this.#measure()).end;
    },
  };

  declare readonly start: number;
  declare readonly end: number;
  readonly parent: TreeNode | undefined;
  /** The text of the whole file. */
  readonly source: string;
  readonly #native: SyntaxNode;
  #kind: string | undefined;
  #span: Span | undefined;
  #children: TreeNode[] | undefined;
  #parts: TreeNode[] | undefined;
  #fields: Map<string, TreeNode[]> | undefined;
  #isBroken: boolean | undefined;

  constructor(native: SyntaxNode, source: string, parent: TreeNode | undefined) {
    this.parent = parent;
    this.source = source;
    this.#native = native;
    // Properties of its own, since a node serves as a Span, and those are often spread.
    Object.defineProperty(this, "start", TreeNode.#START);
    Object.defineProperty(this, "end", TreeNode.#END);
  }

  get kind(): string {
    this.#kind ??= kindOf(this.#native);
    return this.#kind;
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get isComment(): boolean {
    return this.kind.endsWith("comment");
  }

  get root(): TreeNode {
    return this.parent?.root ?? this;
  }

  /** With punctuation, keywords and comments. */
  get children(): readonly TreeNode[] {
    this.#children ??= this.#native.children().map((child) => new TreeNode(child, this.source, this));
    return this.#children;
  }

  /** The children without punctuation, keywords and comments. */
  get parts(): readonly TreeNode[] {
    this.#parts ??= this.children.filter(
      (child) => child.#isNamed && !child.isComment && child.kind !== "line_continuation",
    );
    return this.#parts;
  }

  get previous(): TreeNode | undefined {
    return this.parent?.children[this.parent.children.indexOf(this) - 1];
  }

  get next(): TreeNode | undefined {
    return this.parent?.children[this.parent.children.indexOf(this) + 1];
  }

  is(...kinds: readonly string[]): boolean {
    return kinds.includes(this.kind);
  }

  child(...kinds: readonly string[]): TreeNode | undefined {
    return this.children.find((child) => kinds.includes(child.kind));
  }

  field(name: string): TreeNode | undefined {
    return this.fields(name)[0];
  }

  fields(name: string): readonly TreeNode[] {
    this.#fields ??= new Map();
    const found = this.#fields.get(name) ?? this.#native.fieldChildren(name).flatMap((each) => this.#find(each) ?? []);
    this.#fields.set(name, found);
    return found;
  }

  /** Whether it is that field of a parent of that kind. */
  fills(parentKind: string, field: string): boolean {
    return this.parent?.kind === parentKind && this.parent.fields(field).includes(this);
  }

  /** Itself and the nodes around it, innermost first. */
  lineage(): TreeNode[] {
    const nodes: TreeNode[] = [];
    for (let node: TreeNode | undefined = this; node; node = node.parent) nodes.push(node);
    return nodes;
  }

  /** Itself, or the nearest node around it, of one of these kinds. */
  closest(...kinds: readonly string[]): TreeNode | undefined {
    return kinds.includes(this.kind) ? this : this.parent?.closest(...kinds);
  }

  /** Itself and all below it of these kinds, in source order. */
  descendants(...kinds: readonly string[]): TreeNode[] {
    return descendantsOfKind(this.#native, ...kinds).flatMap((each) => this.#find(each) ?? []);
  }

  /** The innermost node that holds all of a span. */
  covering(span: Span): TreeNode {
    const { children } = this;
    const child = children[partitionPoint(children, ({ end }) => end <= span.start)];
    return child && contains(child, span) ? child.covering(span) : this;
  }

  /** The innermost node at an offset. */
  at(offset: number): TreeNode {
    return this.covering({ start: offset, end: offset + 1 });
  }

  /** Whether the parser skipped text, or made up a token, anywhere in it. */
  get isBroken(): boolean {
    const rule = { any: [{ kind: "ERROR" }, { pattern: "$$NODE", regex: "^$" }] };
    this.#isBroken ??= this.text.trim() !== "" && this.#native.find({ rule }) !== null;
    return this.#isBroken;
  }

  /** Punctuation is told by its kind, which spares a question to the parser. */
  get #isNamed(): boolean {
    return /^\w/.test(this.kind) && this.#native.isNamed();
  }

  #measure(): Span {
    const { start, end } = this.parent ? spanOf(this.#native) : { start: 0, end: this.source.length };
    // Some grammars count a line comment's line end as part of it.
    this.#span = { start, end: this.isComment ? start + this.source.slice(start, end).trimEnd().length : end };
    return this.#span;
  }

  /** The innermost node with the kind and span of one that the parser gave. */
  #find(native: SyntaxNode): TreeNode | undefined {
    const { start, end } = spanOf(native);
    const kind = kindOf(native);
    if (start === end) return this.children.find((child) => child.start === start && child.kind === kind);
    // A comment's end may be trimmed.
    const sought = { start, end: kind.endsWith("comment") ? start + 1 : end };
    return this.covering(sought)
      .lineage()
      .find((node) => node.kind === kind && node.start === start && (node.end === end || node.isComment));
  }
}
