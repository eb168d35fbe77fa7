import * as ts from "typescript/ast";
import type { Span } from "../../../../workspace/text-file.js";
import type { Context } from "../../../api/language.js";
import { fitSnippet } from "../../../shared/text/indentation.js";
import { parseText } from "../../compiler/parse.js";
import { verbatimSpans } from "../../rewrite/indentation.js";
import { hasSyntaxError } from "../../syntax/errors.js";
import { childrenOf, isReparsed } from "../../syntax/nodes.js";

/** The code that is put around a snippet so that it parses as what it is meant to be. */
const SETTINGS = {
  statements: ["", ""],
  body: ["async function* _() {", "}"],
  members: ["abstract class _ {", "}"],
  signatures: ["interface _ {", "}"],
  properties: ["_ = {", "}"],
  expression: ["_ = [", "]"],
} as const;

export type Setting = keyof typeof SETTINGS;

/** Code that a user wrote, parsed. Offsets of its nodes are ahead of those in `text` by `base`. */
export class Snippet {
  readonly text: string;
  readonly base: number;
  /** Its statements, members or expressions. */
  readonly nodes: ts.Node[];
  readonly parses: boolean;
  /** It parses, but only by closing the brace that it is put in. */
  readonly escapes: boolean;
  readonly #sourceFile: ts.SourceFile;
  readonly #reparse: (text: string) => Snippet;

  constructor(context: Context, path: string, text: string, setting: Setting) {
    const [opening, closing] = SETTINGS[setting];
    this.text = text;
    // The empty statement keeps a leading comment from being taken for a file's header.
    this.base = opening.length + 2;
    this.#sourceFile = parseText(context, path, `;${opening}\n${text}\n${closing}`);
    this.#reparse = (other) => new Snippet(context, path, other, setting);
    const statements = this.#sourceFile.statements.filter((each) => !isReparsed(each)).slice(1);
    this.parses = !hasSyntaxError(this.#sourceFile);
    this.escapes = this.parses && setting !== "statements" && statements.length > 1;
    this.nodes = setting === "statements" ? statements : contentsOf(statements[0], this.base);
  }

  /** The text between two offsets of the tree. */
  slice(start: number, end = this.base + this.text.length): string {
    return this.text.slice(Math.max(0, start - this.base), end - this.base);
  }

  /** The same code, trimmed and indented for a place. */
  fitted(indent: string, unit: string): Snippet {
    const verbatim = verbatimSpans(this.#sourceFile, this.base);
    return this.#reparse(fitSnippet(this.text, { indent, unit, verbatim, from: this.#hangingIndent(verbatim) }));
  }

  /** Text that was cut from a file often starts at its first token, while its other lines are still indented. */
  #hangingIndent(verbatim: readonly Span[]): string | undefined {
    if (!/^\S/.test(this.text)) return undefined;
    const [least] = [...this.text.matchAll(/\n([ \t]*)(?=[^\s*])/g)]
      .map(({ 1: indent = "", index }) => ({ indent, at: index + 1 + indent.length }))
      .filter(({ at }) => !verbatim.some(({ start, end }) => start < at && at < end))
      .sort((a, b) => a.indent.length - b.indent.length || a.at - b.at);
    if (!least) return undefined;
    const next = ts.skipTrivia(this.text, least.at) + this.base;
    const startsNode = this.nodes.some((node) => [node.getStart(), decoratorsEndOf(node)].includes(next));
    return startsNode || "})]".includes(this.text.charAt(least.at)) ? least.indent : undefined;
  }
}

/** Where a declaration goes on after its decorators. */
export function decoratorsEndOf(node: ts.Node): number {
  const last = childrenOf(node).findLast(ts.isDecorator);
  return last ? ts.skipTrivia(node.getSourceFile().text, last.end) : node.getStart();
}

function contentsOf(wrapper: ts.Node | undefined, base: number): ts.Node[] {
  let container = wrapper;
  if (wrapper && ts.isFunctionDeclaration(wrapper)) container = wrapper.body;
  if (wrapper && ts.isExpressionStatement(wrapper)) container = childrenOf(wrapper.expression).at(-1);
  return container ? childrenOf(container).filter((node) => node.getStart() >= base) : [];
}
