import { MortiseError } from "../../../workspace/errors.js";
import type { Span } from "../../../workspace/text-file.js";
import type { NamedExport } from "../../api/rewrite.js";
import { type CodeNode, childNodesOf, type Dialect, textOf, walkCode } from "./dialect.js";

/** Where a grammar takes no `$` in a name, a dialect writes `µ`, which is a letter. */
const METAVARIABLE = /^([$µ]{3})([A-Z_][A-Z\d_]*)?;?$|^[$µ]([A-Z_][A-Z\d_]*)$/;
const WORD = /^[\p{ID_Continue}$]+$/u;

/** A place in a pattern that stands for other code. */
export type Hole<Native> = Span & { node: CodeNode<Native>; name: string } & (
    | { kind: "one" | "many" }
    | { kind: "name"; target: NamedExport }
  );

/** The parsed `find` or `replace`. */
export class Pattern<Native> {
  /** One node, or for a replacement several statements or none. */
  readonly nodes: readonly CodeNode<Native>[];
  /** Where the whole of it is in its nodes' source. */
  readonly span: Span;
  /** In source order. */
  readonly holes: Hole<Native>[] = [];
  /** The names that stand for themselves. */
  readonly plainNames = new Set<string>();
  /** The names that it may declare. */
  readonly declaredNames = new Set<string>();
  /** Words that every match must spell. */
  readonly words = new Set<string>();
  readonly #code: string;
  readonly #holes = new Map<CodeNode<Native>, Hole<Native>>();

  constructor(dialect: Dialect<Native>, role: string, given: string, names: ReadonlyMap<string, NamedExport>) {
    const code = given.replace(/\r\n?/g, "\n").trim();
    const parsed = code === "" ? { nodes: [], offset: 0 } : dialect.parse(code);
    if ("errorAt" in parsed) throw syntaxError(role, code, parsed.errorAt);
    this.nodes = parsed.nodes;
    this.span = { start: parsed.offset, end: parsed.offset + code.length };
    this.#code = code;
    for (const root of this.nodes) walkCode(root, (node) => this.#read(node, names));
  }

  get root(): CodeNode<Native> | undefined {
    return this.nodes.length === 1 ? this.nodes[0] : undefined;
  }

  holeAt(node: CodeNode<Native>): Hole<Native> | undefined {
    return this.#holes.get(node);
  }

  /** The caller's own text, between two offsets of the nodes' source. */
  slice(start: number, end: number): string {
    return this.#code.slice(start - this.span.start, end - this.span.start);
  }

  /** The holes of a metavariable. */
  usesOf(name: string): Hole<Native>[] {
    return this.holes.filter((hole) => hole.kind !== "name" && hole.name === name);
  }

  #read(node: CodeNode<Native>, names: ReadonlyMap<string, NamedExport>): boolean {
    const text = textOf(node);
    const [, many, manyName = "", oneName] = METAVARIABLE.exec(text) ?? [];
    const target = node.isReference ? names.get(text) : undefined;
    const { start, end } = node;
    let hole: Hole<Native> | undefined;
    // An indented block has no text but that of its statements, and it is those that are meant.
    if (many && !/block$/i.test(node.kind)) hole = { kind: "many", name: manyName, node, start, end };
    else if (oneName) hole = { kind: "one", name: oneName, node, start, end };
    else if (target) hole = { kind: "name", name: text, target, node, start, end };
    if (hole) {
      this.holes.push(hole);
      this.#holes.set(node, hole);
      return false;
    }
    if (node.isReference) this.plainNames.add(text);
    if (childNodesOf(node).length === 0 && WORD.test(text)) this.words.add(text);
    if (WORD.test(text) && node.mayDeclare) this.declaredNames.add(text);
    return true;
  }
}

/** As in ast-grep, `$_` and a bare `$$$` match without remembering. */
export function isCapturing({ kind, name }: Hole<unknown>): boolean {
  return kind !== "name" && name !== "" && !name.startsWith("_");
}

export function spellingOf({ kind, name }: Hole<unknown>): string {
  return { one: "$", many: "$$$", name: "" }[kind] + name;
}

function syntaxError(role: string, code: string, offset: number): MortiseError {
  const lines = code.slice(0, offset).split("\n");
  const [line, column] = [lines.length, (lines.at(-1)?.length ?? 0) + 1];
  const near = offset >= code.length ? "at its end" : `near ${JSON.stringify(code.slice(offset, offset + 20))}`;
  return new MortiseError(
    "E_INVALID_ARGUMENT",
    `The ${role} pattern does not parse at line ${line}, column ${column}, ${near}. Write a whole expression or statement, with $A for one node and $$$A for several.`,
    { argument: role, line, character: column - 1 },
  );
}
