// Appends to a file of Angular classes one function for each, which says what its template and metadata use.

import * as ng from "@angular/compiler";
import { joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { Host } from "../framework.js";
import { LOOK_UP } from "../list-keys.js";
import { VirtualCode } from "../virtual-code.js";
import { domEvent, writeHandler } from "./bindings.js";
import type { ClassSource, Quoted } from "./classes.js";
import { doubtFormPaths, followFormPaths, formPathsIn } from "./form-paths.js";
import { namesPorts, whySetByName, writeNamedPorts } from "./inputs-by-name.js";
import { declareLabels } from "./labels.js";
import { classesIn, TemplateScope } from "./scope.js";
import { TemplateWriter } from "./template.js";
import { classNameIn, pipeTableOf, Writer, writeClassType } from "./writer.js";

/** They have bodies, since a value that is given to a function without one counts as handed on. */
const HELPERS = `
type __Event<K> = K extends keyof HTMLElementEventMap ? HTMLElementEventMap[K] : any;
type __Element<K> = K extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[K] : any;
type __Typed<T, R> = 0 extends 1 & T ? any : R;
type __Emitted<T> = T extends { subscribe(__next: (__value: infer V) => any): any } ? V : T extends PromiseLike<infer V> ? V : T extends null | undefined ? never : any;
${LOOK_UP}
function __maybe(): boolean { return null!; }
function __untyped(...__values: any[]): any {}
function __text(...__values: any[]): string { return null!; }
function __async<T>(__source: T): __Typed<T, __Emitted<T> | null> { return null!; }
function __slice<T>(__list: T, ...__bounds: any[]): T { return __list; }
function __keyValue<T>(__object: T): __Typed<T, T extends ReadonlyMap<infer K, infer V> ? { key: K; value: V }[] : T extends object ? { key: string; value: T[keyof T] }[] : null> { return null!; }
function __payload<T>(__output: T): __Typed<T, T extends { emit(__value?: infer V): void } ? V : __Emitted<T>> { return null!; }
function __set<W = any>(__input: import("@angular/core").InputSignalWithTransform<any, W>, __value: NoInfer<W>): void {}
function __unwrap<T>(__value: T): __Typed<T, T extends { (): infer V; set: any } ? V : T> { return null!; }
function __create<A extends any[], D>(__class: new (...__values: A) => D): (__inputs: Partial<D>) => D { return null!; }
`;

/**
 * What Angular allows and TypeScript does not: private, protected and read-only inputs, `??` beside `||`, unused
 * variables and values, and a condition that is constant.
 */
const ALLOWED = [2341, 2445, 2446, 2540, 5076, 6133, 2695, 2774, 2801, 2869, 2871, 2872, 2873, 7006, 7027];

export function generate(path: string, text: string, host: Host): VirtualCode | undefined {
  const classes = classesIn(path, text, host).filter(({ summary }) => summary.kind !== "NgModule");
  let formPaths = formPathsIn(path, text);
  if (classes.length + formPaths.length === 0 && !namesPorts(text)) return undefined;
  const code = new VirtualCode(path, text).write(HELPERS);
  code.movesAsWritten = true;
  for (const each of ALLOWED) code.ignoredErrors.generated.add(each);
  writeNamedPorts(code, host);
  for (const [index, source] of classes.entries()) {
    const template = templateOf(code, source, host);
    code.unmapped.push(...source.unread.map((span) => ({ path, ...span })));
    if (!source.isTopLevel) {
      if (template) code.unmapped.push(template);
      continue;
    }
    const { summary, pipeName, nameSpan } = source;
    const self = classNameIn(path, summary);
    const parameters = summary.typeParameters;
    const generics = (part: "name" | "text"): string =>
      parameters.length > 0 ? `<${parameters.map((each) => each[part])}>` : "";
    if (pipeName && summary.kind === "Pipe") {
      code
        .write(`export interface ${pipeTableOf(summary)} { "`)
        .copy(pipeName)
        .declare(pipeName, "String", "pipe");
      code.write(`": ${self}${parameters.length > 0 ? `<${parameters.map(() => "any")}>` : ""} }\n`);
      continue;
    }
    if (summary.kind === "Component" && source.keepsItself)
      code.closedProps.push({ ...source.span, owner: summary.name });
    const scope = new TemplateScope(host, summary);
    code.write(`function __template${index}${generics("text")}(this: ${self}${generics("name")}) {\n`);
    for (const { text: name, ...span } of source.hostProperties)
      code.write("this.").anchor(name, span, `@HostBinding() sets the property that is called ${name}.`).write(";\n");
    for (const port of scope.portsOf(summary, "inputs").filter(({ isAliased }) => !isAliased)) {
      const reason = whySetByName(host, summary, port);
      if (reason) code.write("this.").anchor(port.field, nameSpan, reason).write(";\n");
    }
    writeMetadata(new Writer(code, scope), source);
    declareLabels(new Writer(code, scope), source, host);
    if (template) writeTemplate(new Writer(code, scope, template.path), template, source);
    if (template && template.path !== path)
      formPaths.push(...formPathsIn(template.path, code.templates.get(template.path) ?? ""));
    formPaths = followFormPaths(code, formPaths, source.span, template);
    code.write("}\n");
  }
  doubtFormPaths(code, formPaths);
  return code;
}

function templateOf(code: VirtualCode, source: ClassSource, host: Host): (Span & { path: string }) | undefined {
  const { template, templateUrl } = source;
  if (!templateUrl) return template && { path: code.path, start: template.start, end: template.end };
  const path = joinPaths(parentOf(code.path), templateUrl.text);
  const text = host.read(path);
  if (text === undefined) {
    const { start, end } = templateUrl;
    code.errors.push({ path: code.path, start, end, message: "The template file cannot be found." });
    return undefined;
  }
  code.addTemplate(path, text);
  return { path, start: 0, end: text.length };
}

function writeTemplate(writer: Writer, { start, end }: Span, { viewQueries }: ClassSource): void {
  const { code, path, text } = writer;
  const { nodes, errors } = ng.parseTemplate(text, path, {
    range: { startPos: start, endPos: end, startLine: 0, startCol: 0 },
    escapedString: path === code.path,
    preserveWhitespaces: true,
    preserveLineEndings: true,
    leadingTriviaChars: [],
  });
  if (errors?.length) {
    // The rest of the message quotes the expression and gives its line, which an edit above would change.
    code.errors.push(...errors.map(({ span, msg }) => ({ ...writer.at(span), message: msg.replace(/ in \[.*/s, "") })));
    code.unmapped.push({ path, start, end });
    return;
  }
  new TemplateWriter(writer, viewQueries).view(nodes);
  if (path === code.path) code.followed.push({ start, end });
}

function writeMetadata(writer: Writer, { summary, selector, host, memberNames, exposed }: ClassSource): void {
  const { code, scope } = writer;
  const member = ({ text, ...span }: Quoted): unknown =>
    code.write("this.") && writer.name(text, writer.at(span)).write(";\n");
  for (const name of memberNames) member(name);
  code.followed.push(...memberNames);

  // An input that the selector asks for keeps working only if both are renamed.
  const inputs = scope.portsOf(summary, "inputs").filter(({ isAliased }) => !isAliased);
  for (const { 1: text = "", index } of selector?.text.matchAll(/\[([\w$]+)/g) ?? []) {
    const start = (selector?.start ?? 0) + index + 1;
    const ports = [...inputs, ...scope.portsOf(summary, "outputs").filter(({ isAliased }) => !isAliased)];
    if (ports.some(({ field }) => field === text)) member({ text, start, end: start + text.length });
  }

  for (const { directive, port, alias } of exposed) {
    const target = scope.resolve(directive);
    if (!target) continue;
    const ports = [...scope.portsOf(target, "inputs"), ...scope.portsOf(target, "outputs")];
    if (ports.find(({ name }) => name === port.text)?.isAliased !== false) continue;
    code.write("(null! as ");
    writeClassType(writer.code, target, writer.at(port)).write(").");
    // Templates keep the name under which it is exposed.
    code.name(port.text, writer.at(port), (name) => (alias ? name : `${name}: ${port.text}`)).write(";\n");
  }

  const parser = new ng.Parser(new ng.Lexer());
  const location = new ng.ParseLocation(new ng.ParseSourceFile("", writer.path), 0, 0, 0);
  const place = new ng.ParseSourceSpan(location, location);
  for (const { key, value } of host) {
    const isEvent = key.startsWith("(");
    const ast = parser[isEvent ? "parseAction" : "parseBinding"](value.text, place, value.start);
    const quote = writer.text[value.start - 1];
    code.followed.push(value);
    if (ast.errors.length > 0) code.unmapped.push(writer.at(value));
    else if (isEvent) writeHandler(writer, ast, quote, () => domEvent(writer, key.slice(1, -1)));
    else writer.use(ast, quote);
  }
}
