// Types what a `<slot>` of Svelte 4 passes, so that `let:item` in a parent leads to it.
//
//   <slot name="row" {item} />          var __slot12 = { item: item };   …   return { "row": __slot12 };

import type { AST } from "svelte/compiler";
import { writeShorthand } from "../tags.js";
import type { VirtualCode } from "../virtual-code.js";
import { nameSpanOf, writeProps } from "./attributes.js";
import { spanOf } from "./estree.js";

export const SLOT_HELPERS = `
type __SlotsOf<C> = 0 extends 1 & C ? any : C extends new (...__values: any) => { $$slot_def: infer S } ? S : any;
function __slotOf<C, N extends string>(__component: C, __name: N): N extends keyof __SlotsOf<C> ? __SlotsOf<C>[N] : any { return null!; }
`;

/** The text of `name="row"` or `slot="row"`. */
export function slotNameOf({ attributes }: AST.ElementLike, key: "name" | "slot"): string | undefined {
  const attribute = attributes.find((each) => each.type === "Attribute" && each.name === key);
  const [value] = attribute?.type === "Attribute" ? [attribute.value].flat() : [];
  return typeof value === "object" && value.type === "Text" ? value.data : undefined;
}

export function writeOutlet(code: VirtualCode, tag: AST.SlotElement): void {
  code.write(`var __slot${tag.start} = { `);
  writeProps(code, tag, (name) => name !== "name" && name !== "slot");
  code.write("};\n");
}

/** A slot that stands in two places has no one declaration of what it passes. */
export function writeOutlets(code: VirtualCode, outlets: readonly AST.SlotElement[]): void {
  const names = outlets.map((tag) => slotNameOf(tag, "name") ?? "default");
  code.write("return { ");
  for (const [index, name] of names.entries()) {
    if (names.indexOf(name) !== index) continue;
    code.write(`${JSON.stringify(name)}: `);
    code.write(names.lastIndexOf(name) === index ? `__slot${outlets[index]?.start}!, ` : "__untyped(), ");
  }
  code.write("};\n");
}

/** `owner` is the component whose slot the tag fills. */
export function writeSlotVariables(code: VirtualCode, tag: AST.ElementLike, owner: AST.ElementLike | undefined): void {
  for (const attribute of tag.attributes.filter((each) => each.type === "LetDirective")) {
    const { name, expression } = attribute;
    const key = nameSpanOf(code, attribute);
    const passed = `__passed${attribute.start}`;
    code.write(`const ${passed} = `);
    if (owner?.type !== "Component") code.write("__untyped()");
    else
      code
        .write("__slotOf(")
        .derived(owner.name, key)
        .write(`, ${JSON.stringify(slotNameOf(tag, "slot") ?? "default")})`);
    code.write('["');
    if (expression) code.copy(key);
    else writeShorthand(code, name, spanOf(attribute), "key", "let:");
    code.write('"]; const ');
    if (expression) code.copy(spanOf(expression));
    else writeShorthand(code, name, spanOf(attribute), "value", "let:");
    code.write(` = ${passed}; `);
  }
}
