import type { Span } from "../../../workspace/text-file.js";
import type { NamedExport } from "../../api/rewrite.js";

/** A syntax node as patterns see it. Commas and semicolons are left out, so that lists compare by their items. */
export interface CodeNode<Native> extends Span {
  readonly native: Native;
  readonly kind: string;
  /** The text of its whole file. */
  readonly source: string;
  /** Its nodes, and between them its keywords and punctuation. A leaf has only its text. */
  readonly parts: readonly (CodeNode<Native> | string)[];
  /** Those between its parts, not those inside them. */
  readonly comments: readonly Span[];
  /** What it holds, if it is only a pair of brackets around an expression. */
  readonly unbracketed: CodeNode<Native> | undefined;
  readonly isExpression: boolean;
  /** Whether it is a name that refers to something, unlike that of a member or a keyword argument. */
  readonly isReference: boolean;
  /** Whether it may be the name of a new variable. */
  readonly mayDeclare: boolean;
}

/** How patterns are read and written in one language. */
export interface Dialect<Native> {
  /**
   * The nodes of a pattern, with its text at `offset` in their source, or else the offset in the pattern at which it
   * stops making sense.
   */
  parse(code: string): { nodes: CodeNode<Native>[]; offset: number } | { errorAt: number };
  /** Whether `value` needs brackets where `slot` stands. */
  needsBrackets(value: Native, slot: Native): boolean;
  /** Where the statement around a node starts, since a line comment can go above that. */
  statementStartOf(node: Native): number;
  /** The statement that consists of the node, and whether others can stand beside it without braces. */
  statementOf(node: Native): (Span & { isInList: boolean; emptied: string | undefined }) | undefined;
  /** What must precede new text at a node, such as a semicolon, or the key of a shorthand property. */
  prefixAt?(text: string, node: Native): string;
  /** Whether a node may run other than exactly once each time that `root` does. */
  mayNotRunOnce(node: Native, root: Native): boolean;
  /** Narrows the files to those in which a name may be spelled. Only a language that can resolve names has it. */
  filesNaming?(target: NamedExport, files: readonly string[]): readonly string[];
  open(paths: readonly string[]): Iterable<PatternFile<Native>>;
  /** For each node, whether it has the type. Undefined where its type is not known. */
  haveTypes?(asked: readonly TypeQuestion<Native>[]): Promise<(boolean | undefined)[]>;
  /** Writes the changes to imports, after all other edits. */
  finish?(): void;
}

export interface TypeQuestion<Native> {
  path: string;
  node: Native;
  type: string;
}

/** One source file, with what is known of its meaning. */
export interface PatternFile<Native> {
  path: string;
  root: CodeNode<Native>;
  /** Whether it matters that the code runs. */
  hasEffect(code: readonly Native[]): boolean;
  canSwap(a: readonly Native[], b: readonly Native[]): boolean;
  /** Whether a node is a use of the export, however that was imported. */
  means?(node: Native, target: NamedExport): boolean;
  /** Says which of the file's text the rewrite keeps, and which plain names its new text uses. */
  prepare?(survives: (offset: number) => boolean, plainNames: ReadonlySet<string>): void;
  /** How to write an export at a node. It is imported if need be, as `preferred` if its own name is taken. */
  spell?(target: NamedExport, preferred: string, at: Native): string;
}

export function textOf(node: CodeNode<unknown>): string {
  return node.source.slice(node.start, node.end);
}

export function childNodesOf<Native>({ parts }: CodeNode<Native>): CodeNode<Native>[] {
  return parts.filter((part) => typeof part !== "string");
}

export function withoutBrackets<Native>(node: CodeNode<Native>): CodeNode<Native> {
  return node.unbracketed ? withoutBrackets(node.unbracketed) : node;
}

/** Visits a node and all below it in source order. Return false to skip what a node holds. */
export function walkCode<Native>(root: CodeNode<Native>, visit: (node: CodeNode<Native>) => unknown): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) !== false) for (const child of childNodesOf(node).reverse()) pending.push(child);
  }
}
