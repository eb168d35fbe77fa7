// Writes the names, classes and expressions of one template or `host` as TypeScript.
//
//   total(cart) | money: "EUR"          (null! as __Money).money.transform(this.total(this.cart), "EUR")

import * as ng from "@angular/compiler";
import { parentOf } from "../../../../workspace/paths.js";
import type { FileSpan, Span } from "../../../../workspace/text-file.js";
import { relativePath } from "../../../shared/text/relative-paths.js";
import { isValidName } from "../../syntax/names.js";
import { insideQuotes } from "../spellings.js";
import type { Spelling, VirtualCode } from "../virtual-code.js";
import type { AngularClass } from "./classes.js";
import type { TemplateScope } from "./scope.js";

/** Angular's own pipes whose result has the type of its input, or that go by its keys. All others give text. */
const BUILT_IN_PIPES = new Map([
  ["async", "__async("],
  ["slice", "__slice("],
  ["keyvalue", "((__object, __order?: any) => (Object.keys(__object as any), __keyValue(__object)))("],
  ["json", "JSON.stringify("],
  ...["date", "number", "currency", "percent", "uppercase", "lowercase", "titlecase", "i18nPlural", "i18nSelect"].map(
    (name) => [name, "__text("] as const,
  ),
]);

export class Writer {
  readonly code: VirtualCode;
  readonly scope: TemplateScope;
  /** The file that holds the template. */
  readonly path: string;
  readonly text: string;
  #locals: ReadonlySet<string> = new Set();
  #spell: Spelling | undefined;
  #variables = 0;

  constructor(code: VirtualCode, scope: TemplateScope, file = code.path) {
    this.code = code;
    this.scope = scope;
    this.path = file;
    this.text = code.templates.get(file) ?? code.source;
  }

  at(span: Span | ng.ParseSourceSpan): FileSpan {
    const { start, end } =
      span instanceof ng.ParseSourceSpan ? { start: span.start.offset, end: span.end.offset } : span;
    return { path: this.path, start, end };
  }

  newVariable(): string {
    return `__${++this.#variables}`;
  }

  /** Writes `body` where the template's variables of these names hide the members of the class. */
  withLocals(names: readonly string[], body: () => void): void {
    const outer = this.#locals;
    this.#locals = new Set([...outer, ...names]);
    body();
    this.#locals = outer;
  }

  /** It can be edited only if the source spells it so. */
  name(name: string, source: FileSpan): VirtualCode {
    const text = source.path === this.path ? this.text : this.code.source;
    return text.slice(source.start, source.end) === name ? this.code.copy(source) : this.code.anchor(name, source);
  }

  /** A template may call a variable `default` or `new`. */
  variable(name: string, source: FileSpan): VirtualCode {
    return !isValidName(name, "variable") ? this.code.anchor(`__${name}`, source) : this.name(name, source);
  }

  /** In brackets. `quote` is that of the attribute around it. */
  expression(given: ng.AST, quote?: string): VirtualCode {
    const ast = given instanceof ng.ASTWithSource ? given.ast : given;
    const { code } = this;
    if (ast instanceof ng.EmptyExpr) return code.write("(undefined)");
    if (ast instanceof ng.Interpolation || ast instanceof ng.Chain) {
      code.write("__text(");
      for (const part of ast.expressions) this.expression(part, quote).write(", ");
      return code.write(")");
    }
    if (!this.#isAsWritten(ast)) {
      code.unmapped.push(this.at(ast.sourceSpan));
      return code.write("(null as any)");
    }
    const quoted = quote === '"' || quote === "'" ? insideQuotes(quote) : (text: string) => text;
    const isInString = this.path === code.path;
    this.#spell = (text) => (isInString && /[`\\]|\$\{/.test(text) ? undefined : quoted(text));
    code.glue("(", ast.sourceSpan.start, this.path);
    this.#write(ast);
    return code.glue(")", ast.sourceSpan.end, this.path);
  }

  /** As a statement of its own it would look like a value that nothing uses. */
  use(ast: ng.AST, quote?: string): VirtualCode {
    this.code.write("[");
    return this.expression(ast, quote).write("];\n");
  }

  /** An entity or an escape makes the text differ from what the parser read, and shifts its positions. */
  #isAsWritten(ast: ng.AST): boolean {
    const { start, end } = ast.sourceSpan;
    const escapes = this.path === this.code.path ? /&#?\w+;|\\/ : /&#?\w+;/;
    const isInPlace = (node: ng.AST): boolean =>
      (!(node instanceof ng.ASTWithName) || this.text.slice(node.nameSpan.start, node.nameSpan.end) === nameOf(node)) &&
      childrenOf(node).every(isInPlace);
    return !escapes.test(this.text.slice(start, end)) && isInPlace(ast);
  }

  /** Copies the source of a node, but for what TypeScript says differently. */
  #write(node: ng.AST): void {
    const { start, end } = node.sourceSpan;
    if (node instanceof ng.BindingPipe) this.#pipe(node);
    else if (isBareName(node)) this.#bareName(node);
    else if (node instanceof ng.Call && isBareName(node.receiver) && node.receiver.name === "$any" && node.args[0]) {
      this.code.anchor("(", this.at({ start, end: start + 1 }));
      this.#write(node.args[0]);
      this.code.anchor(" as any)", this.at({ start: end - 1, end }));
    } else {
      const parameters = node instanceof ng.ArrowFunction ? node.parameters.map(({ name }) => name) : [];
      let offset = start;
      for (const child of childrenOf(node).filter((each) => !isPlain(each))) {
        this.#copy(offset, child.sourceSpan.start);
        if (isShorthand(node, child)) this.#shorthand(child);
        else this.withLocals(parameters, () => this.#write(child));
        offset = child.sourceSpan.end;
      }
      this.#copy(offset, end);
    }
  }

  #copy(start: number, end: number): void {
    if (start < end) this.code.copy(this.at({ start, end }), this.#spell);
  }

  #bareName({ name, nameSpan }: ng.PropertyRead): void {
    const isLocal = this.#locals.has(name);
    if (!isLocal) this.code.glue("this.", nameSpan.start, this.path);
    if (isLocal && !isValidName(name, "variable")) this.variable(name, this.at(nameSpan));
    else this.#copy(nameSpan.start, nameSpan.end);
  }

  #shorthand({ name, nameSpan }: ng.PropertyRead): void {
    const source = this.at(nameSpan);
    this.code.name(name, source, (key) => `${key}: ${name}`).write(this.#locals.has(name) ? ": " : ": this.");
    this.code.name(name, source, (value) => `${name}: ${value}`);
  }

  #pipe({ name, nameSpan, exp, args }: ng.BindingPipe): void {
    const { code } = this;
    const use = this.at(nameSpan);
    const pipes = this.scope.pipesCalled(name);
    code.write("(");
    for (const [index, pipe] of pipes.entries()) {
      code.write(index > 0 ? ", (null! as " : "(null! as ");
      writeClassName(code, pipe, use, pipeTableOf(pipe)).write(')["');
      (pipes.length > 1 ? code.anchor(name, use) : code.copy(use)).write('"].').anchor("transform", use);
    }
    if (pipes.length > 0) code.write(")(");
    else code.anchor(BUILT_IN_PIPES.get(name) ?? "__untyped(", use);
    for (const [index, argument] of [exp, ...args].entries()) {
      // A pipe's arguments cannot be reordered as those of a call, so what lies between them is not glue.
      if (index > 0) code.anchor(", ", use);
      // A library's pipe may go by the keys of its options, as the placeholders of a translation do.
      const goesByKeys = index > 0 && pipes.length === 0 && !BUILT_IN_PIPES.has(name);
      if (goesByKeys) code.anchor("Object.keys(", use);
      this.#write(argument);
      if (goesByKeys) code.anchor(" as any)", use);
    }
    code.anchor(pipes.length > 0 ? ")" : "))", use);
  }
}

/** The type of an instance, for the tag or name at `use`. */
export function writeClassType(code: VirtualCode, target: AngularClass, use: Span): VirtualCode {
  const anys = target.typeParameters.map(() => "any");
  return writeClassName(code, target, use).write(anys.length > 0 ? `<${anys}>` : "");
}

export function writeClassName(code: VirtualCode, target: AngularClass, use: Span, name = target.name): VirtualCode {
  return code.derived(classNameIn(code.path, target, name), use);
}

/** Also in its own file it is named through an import, so that a move of the class leaves no need for one. */
export function classNameIn(user: string, target: AngularClass, name = target.name): string {
  if (target.path === user && !target.isExported) return name;
  const specifier = JSON.stringify(relativePath(parentOf(user), target.path).replace(/ts$/, "js"));
  return `import(${specifier}).${target.isDefaultExport && name === target.name ? "default" : name}`;
}

/** The generated interface that holds a pipe under its name, which makes that name a symbol. */
export function pipeTableOf({ name }: AngularClass): string {
  return `__${name}`;
}

function nameOf(node: ng.ASTWithName): string {
  return (node as ng.PropertyRead).name;
}

function isBareName(node: ng.AST): node is ng.PropertyRead {
  return node instanceof ng.PropertyRead && node.receiver instanceof ng.ImplicitReceiver;
}

/** Whether TypeScript reads it as it stands. */
function isPlain(node: ng.AST): boolean {
  return !isBareName(node) && !(node instanceof ng.BindingPipe) && childrenOf(node).every(isPlain);
}

function isShorthand(parent: ng.AST, value: ng.AST): value is ng.PropertyRead {
  const key = parent instanceof ng.LiteralMap ? parent.keys[parent.values.indexOf(value)] : undefined;
  return key?.kind === "property" && key.isShorthandInitialized === true;
}

function childrenOf(node: ng.AST): ng.AST[] {
  const children = Object.values(node)
    .flat()
    .filter((each) => each instanceof ng.AST);
  return children.sort((a, b) => a.sourceSpan.start - b.sourceSpan.start);
}
