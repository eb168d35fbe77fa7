// What the tags of Svelte, Astro and MDX have in common: a tag is a call with an object of props.
//
//   <Tag {price} label="a" />          __propsOf(Tag)({ price: price, label: "a" })

import type { Span } from "../../../workspace/text-file.js";
import type { Spelling, VirtualCode } from "./virtual-code.js";

/** A tag may be a component of any framework: Vue, Svelte as a class or a function, or React and its like. */
export const TAG_HELPERS = `
type __Props<C> = 0 extends 1 & C ? any
  : C extends new (...__values: any) => { $$prop_def: infer P } ? P
  : C extends new (...__values: any) => { $props: infer P } ? P
  : "z_$$bindings" extends keyof C ? (C extends (__internals: any, __props: infer P) => any ? P : any)
  : C extends (__props: infer P, ...__values: any) => any ? P
  : C extends new (__props: infer P, ...__values: any) => any ? P : any;
function __propsOf<C>(__component: C): (__props: __Props<NonNullable<C>>) => any { return null!; }
function __untyped(...__values: any[]): any {}
`;

/** In lower case a tag would be an element of the page. */
export const asTagName: Spelling = (name) => (/^\p{Lu}[\w$]*$/u.test(name) ? name : undefined);

/** The `Card` or `ui.Card` of a tag. */
export function writeTagName(code: VirtualCode, span: Span): VirtualCode {
  return code.copy(span, code.source.slice(span.start, span.end).includes(".") ? undefined : asTagName);
}

/** Without its colon. A name such as `aria-label` is quoted. */
export function writeKey(code: VirtualCode, span: Span): VirtualCode {
  const isPlain = /^[A-Za-z_$][\w$]*$/.test(code.source.slice(span.start, span.end));
  return isPlain ? code.copy(span) : code.glue('"', span.start).copy(span).glue('"', span.end);
}

/** One side of `{price}` or `bind:price`, which is spelled out if that side changes. */
export function writeShorthand(
  code: VirtualCode,
  name: string,
  span: Span,
  side: "key" | "value",
  prefix = "",
): VirtualCode {
  // A directive keeps its modifiers, as in `style:color|important`.
  const key = prefix === "" ? name : code.source.slice(span.start, span.end);
  return code.name(name, span, (text) => (side === "key" ? `${prefix}${text}={${name}}` : `${key}={${text}}`));
}
