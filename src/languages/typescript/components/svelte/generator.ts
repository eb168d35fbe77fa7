import { type AST, parse } from "svelte/compiler";
import * as ts from "typescript/ast";
import type { Span } from "../../../../workspace/text-file.js";
import type { Generator, Host } from "../framework.js";
import { LOOK_UP } from "../list-keys.js";
import { TAG_HELPERS } from "../tags.js";
import { VirtualCode } from "../virtual-code.js";
import { spanOf } from "./estree.js";
import { declareEvents } from "./events.js";
import { generateForKit } from "./kit.js";
import { MarkupWriter } from "./markup.js";
import { generateForMdsvex } from "./mdsvex.js";
import { declareComponent } from "./props.js";
import { declareReactivity } from "./reactivity.js";
import { generateForRunes } from "./rune-modules.js";
import { SLOT_HELPERS } from "./slots.js";
import { writeUnnamedProps } from "./unnamed-props.js";

const HELPERS = `
type __Event<K> = K extends keyof HTMLElementEventMap ? HTMLElementEventMap[K] : any;
type __Element<K> = K extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[K] : any;
type __Listen<K, T> = (__handler: ((__event: __Event<K> & { currentTarget: __Element<T> }) => any) | null | undefined) => void;
function __each<T>(__list: T): 0 extends 1 & T ? any[] : (T extends ArrayLike<infer V> | Iterable<infer V> ? V : T extends null | undefined ? never : any)[] { return null!; }
function __valueOf<T>(__store: T): 0 extends 1 & T ? any : T extends { subscribe(__run: (__value: infer V) => any): any } ? V : T extends null | undefined ? T : any { return null!; }
function __accessors<T>(__get: (() => T) | null | undefined, __set: (__value: T) => void): T { return null!; }
function __eventsOf<C>(__component: C): 0 extends 1 & C ? any : (C extends new (...__values: any) => { __events: infer E } ? E : any) & { [__key: string]: any } { return null!; }
function __on<P>(__payload: P): (__handler: ((__event: 0 extends 1 & P ? any : CustomEvent<P>) => any) | null | undefined) => void { return null!; }
function __bound(): never { throw 0; }
${LOOK_UP}
`;

/** Props and bindings are assigned from outside, `$:` is a label, and `await` needs no function around it. */
const ALLOWED = [1308, 1375, 1378, 2454, 7005, 7028, 7034];
/** A sequence stands for the parts of an attribute, and Svelte itself checks what can be bound. */
const ALLOWED_IN_MARKUP = [2695, 2779, 2869, 4111, 6133, 7006, 7027];

const STYLE = /^(<style\b[^>]*>)([\s\S]*?)(?=<\/style>)/gm;
const SCRIPT = /^(<script\b(?:[^>"']|"[^"]*"|'[^']*')*>)([\s\S]*?)<\/script>/gm;

export const generate: Generator = (path, text, host) =>
  path.endsWith(".svelte")
    ? generateComponent(path, text, host)
    : (generateForKit(path, text, host) ?? generateForRunes(path, text, host) ?? generateForMdsvex(path, text, host));

function generateComponent(path: string, text: string, host: Host): VirtualCode {
  let root: AST.Root;
  try {
    // A style sheet may be in a language that Svelte does not parse.
    root = parse(
      text.replace(STYLE, (_, tag: string, rules: string) => tag + " ".repeat(rules.length)),
      { modern: true },
    );
  } catch (error) {
    return withoutMarkup(path, text, error as Error);
  }
  const scripts = [root.instance, root.module].flatMap((script) => script ?? []);
  const code = new VirtualCode(
    path,
    text,
    scripts.map(({ content }) => spanOf(content)),
  );
  code.instanceScript = root.instance ? code.scripts[0] : undefined;
  code.isJavaScript = !scripts.some((script) => /^(?:ts|typescript)$/.test(attributeOf(script, "lang")?.raw ?? ""));
  for (const each of ALLOWED) code.ignoredErrors.script.add(each);
  for (const each of [...ALLOWED, ...ALLOWED_IN_MARKUP]) code.ignoredErrors.generated.add(each);
  for (const part of [root.css, root.options]) if (part) code.unmapped.push({ path, ...spanOf(part) });

  code.write(TAG_HELPERS + SLOT_HELPERS + HELPERS);
  const generics = root.instance && attributeOf(root.instance, "generics");
  if (generics) declareGenerics(code, generics, host);
  declareComponent(code, root, declareReactivity(code, root), host);
  declareEvents(code, root);
  new MarkupWriter(code).root(root.fragment);
  writeUnnamedProps(code, root, host);
  return code;
}

/** The scripts are still code, and all else is searched as text. */
function withoutMarkup(path: string, text: string, error: Error & { position?: [number, number] }): VirtualCode {
  const found = [...text.matchAll(SCRIPT)];
  const scripts = found.map(({ 1: tag = "", 2: body = "", index }) => ({
    start: index + tag.length,
    end: index + tag.length + body.length,
  }));
  const code = new VirtualCode(path, text, scripts).write("export default null as any;\n");
  code.isJavaScript = !found.some(({ 1: tag = "" }) => /\blang=["']?t/.test(tag));
  code.instanceScript = scripts[found.findIndex(({ 1: tag = "" }) => !/\bmodule\b/.test(tag))];
  let start = 0;
  for (const script of [...scripts, { start: text.length, end: text.length }]) {
    code.unmapped.push({ path, start, end: script.start });
    start = script.end;
  }
  const [from = 0, to = from] = error.position ?? [];
  code.errors.push({ path, start: from, end: to, message: error.message.replace(/\n.*/s, "") });
  return code;
}

function attributeOf({ attributes }: AST.Script, name: string): AST.Text | undefined {
  const [value] = [attributes.find((each) => each.name === name)?.value].flat();
  return typeof value === "object" && value.type === "Text" ? value : undefined;
}

/** Each type parameter of `<script generics="T extends Item">` stands for its bound. */
function declareGenerics(code: VirtualCode, { start, end }: Span, host: Host): void {
  const opening = "function f<";
  const [declaration] = host.parse(`${opening}${code.source.slice(start, end)}>() {}`).statements;
  const inSource = (node: ts.Node): Span => ({
    start: start + node.getStart() - opening.length,
    end: start + node.end - opening.length,
  });
  const parameters = declaration && ts.isFunctionDeclaration(declaration) ? declaration.typeParameters : undefined;
  for (const { name, constraint } of parameters ?? []) {
    code.write("type ").copy(inSource(name)).write(" = ");
    (constraint ? code.copy(inSource(constraint)) : code.write("any")).write(";\n");
  }
}
