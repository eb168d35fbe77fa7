import { type ExpressionNode, type SimpleExpressionNode, walkIdentifiers } from "@vue/compiler-core";
import type { Span } from "../../../../workspace/text-file.js";
import { camelCase, insideQuotes, kebabCase } from "../spellings.js";
import type { Spelling, VirtualCode } from "../virtual-code.js";
import type { AutomaticNames } from "./automatic-names.js";
import { holderOfMember, isEmitter, type Name, type Script } from "./script.js";

/** The globals that Vue lets a template read. */
const GLOBALS = new Set(
  `Infinity undefined NaN isFinite isNaN parseFloat parseInt decodeURI decodeURIComponent encodeURI encodeURIComponent
  Math Number Date Array Object Boolean String RegExp Map Set JSON Intl BigInt console Error Symbol require`.split(
    /\s+/,
  ),
);

interface Reference extends Name {
  isShorthand: boolean;
  isCalled: boolean;
}

/** A new name in the spelling that the old one has. A name of one word tells nothing, and Vue's guide asks for kebab case. */
export function spelledLike(written: string): Spelling {
  return (name) => (/^[\w$:-]+$/.test(name) ? (/[A-Z]/.test(written) ? name : kebabCase(name)) : undefined);
}

export function spanOfNode({ loc }: { loc: { start: { offset: number }; end: { offset: number } } }): Span {
  return { start: loc.start.offset, end: loc.end.offset };
}

/** Writes the expressions of a template, in which Vue unwraps refs and looks other names up on the instance. */
export class Expressions {
  /** The variables that are read as values, and that only their types can show to be refs. */
  readonly mayBeRefs = new Set<string>();
  /** The first argument of each call that emits. */
  readonly emitted: Name[] = [];
  readonly code: VirtualCode;
  readonly #script: Script;
  readonly #hasSetup: boolean;
  readonly #automatic: AutomaticNames;
  #locals: readonly string[] = [];

  constructor(code: VirtualCode, script: Script, hasSetup: boolean, automatic: AutomaticNames) {
    this.code = code;
    this.#script = script;
    this.#hasSetup = hasSetup;
    this.#automatic = automatic;
  }

  /** Whether a template can name this variable of the script. */
  isBound(name: string): boolean {
    return this.#locals.includes(name) || (this.#hasSetup && this.#script.bindings.has(name));
  }

  withLocals(names: readonly string[], write: () => void): void {
    const outer = this.#locals;
    this.#locals = [...outer, ...names];
    write();
    this.#locals = outer;
  }

  /** In parentheses, unless it is a list of statements or parameters. */
  write(node: ExpressionNode | undefined, { isBare = false, isHandler = false, isPattern = false } = {}): void {
    const { code } = this;
    const expression = node as SimpleExpressionNode | undefined;
    const span = expression && spanOfNode(expression);
    const written = span && code.source.slice(span.start, span.end);
    // An entity such as &amp; has another length than what it stands for.
    if (!span || !written?.trim() || expression.ast === false || written !== expression.content) {
      if (span && written?.trim()) code.unmapped.push({ path: code.path, ...span });
      code.write("__any");
      return;
    }
    const quote = /["']/.exec(code.source.slice(span.end, span.end + 1))?.[0];
    const spell = (given: string): string | undefined => {
      const text = this.#withoutUnwrapping(given, written);
      return this.#wouldUnwrapTwice(text, written) ? undefined : quote ? insideQuotes(quote)(text) : text;
    };
    let done = span.start;
    const copyTo = (end: number): void => {
      code.copy({ start: done, end }, spell);
      done = end;
    };
    if (!isBare) code.write("(");
    for (const reference of isPattern && !expression.ast ? [] : referencesIn(expression, span)) {
      const { text, start, end, isShorthand, isCalled } = reference;
      const [prefix, suffix] = this.#accessOf(reference, isCalled || (isHandler && written === text));
      if (isCalled && isEmitter(text, this.#script)) this.#noteEmitted(end);
      if (prefix + suffix === "") continue;
      copyTo(start);
      if (isShorthand) code.name(text, reference, (key) => `${key}: ${text}`).glue(": ", end);
      code.glue(prefix, isShorthand ? end : start);
      if (isShorthand) code.name(text, reference, (value) => `${text}: ${value}`);
      else copyTo(end);
      done = end;
      code.glue(suffix, end);
    }
    copyTo(span.end);
    if (!isBare) code.write(")");
    if (written.includes("//")) code.write("\n");
  }

  /** A name that the template spells in its own way, as a tag or the value of `:title` alone. */
  writeName(name: Name, spell: Spelling, isCalled = false): void {
    const [prefix, suffix] = this.#accessOf(name, isCalled);
    this.code.write(prefix).name(name.text, name, spell).write(suffix);
  }

  #accessOf(name: Name, isCalled: boolean): [prefix: string, suffix: string] {
    const { text } = name;
    if (this.#locals.includes(text)) return ["", ""];
    const kind = this.isBound(text) ? this.#script.bindings.get(text) : undefined;
    if (!kind && GLOBALS.has(text)) return ["", ""];
    if (!kind && (this.#script.bindings.has(text) || !this.#automatic.useValue(name, true)))
      return [`${holderOfMember(text, this.#script)}.`, ""];
    if (kind !== "ref" && kind !== "plain" && !isCalled) this.mayBeRefs.add(text);
    return ["", kind === "ref" ? ".value" : ""];
  }

  /** `count.value` becomes `count`, where that is known to be a ref. A string or a function might only look like it. */
  #withoutUnwrapping(text: string, written: string): string {
    if (/["'`/]|=>|\bfunction\b/.test(text)) return text;
    return text.replace(/(?<![\w$.])([\w$]+)\.value\b/g, (read, name: string) =>
      this.#script.bindings.get(name) === "ref" && !written.includes(read) ? name : read,
    );
  }

  /** Code from a script reads a ref through `.value`, which a template must not. */
  #wouldUnwrapTwice(text: string, written: string): boolean {
    return [...text.matchAll(/([\w$]+)\.value\b/g)].some(
      ([read, name = ""]) => !written.includes(read) && this.#script.bindings.get(name) !== "plain",
    );
  }

  #noteEmitted(calleeEnd: number): void {
    const [lead, , text] = /^\(\s*(["'])([\w:-]+)(?=\1)/.exec(this.code.source.slice(calleeEnd, calleeEnd + 200)) ?? [];
    if (lead && text)
      this.emitted.push({ text, start: calleeEnd + lead.length - text.length, end: calleeEnd + lead.length });
  }
}

/** The names that an expression takes from outside, in order. The parser saw it behind one more character. */
function referencesIn({ ast, content }: SimpleExpressionNode, span: Span): Reference[] {
  if (!ast)
    return /^(true|false|null|this)$/.test(content)
      ? []
      : [{ text: content, ...span, isShorthand: false, isCalled: false }];
  const found = new Map<number, Reference>();
  walkIdentifiers(ast, (node, parent) => {
    const start = span.start + (node.start ?? 0) - 1;
    const isShorthand = parent?.type === "ObjectProperty" && parent.shorthand;
    const isCalled =
      (parent?.type === "CallExpression" || parent?.type === "OptionalCallExpression") && parent.callee === node;
    found.set(start, { text: node.name, start, end: start + node.name.length, isShorthand, isCalled });
  });
  return [...found.values()].sort((a, b) => a.start - b.start);
}

/** The key of a prop, slot or event, which may be no identifier. */
export function writeKey(code: VirtualCode, name: Name, spell: Spelling, text = camelCase(name.text)): void {
  const quote = /^[a-z_$][\w$]*$/i.test(text) ? "" : '"';
  code.write(quote).name(text, name, spell).write(quote);
}
