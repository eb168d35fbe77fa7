// Writes JSX as plain TypeScript. Astro and MDX mix the components of several frameworks, and no one JSX runtime
// types them all.
//
//   <ul>{items.map((item) => <Row {item} />)}</ul>          items.map((item) => __propsOf(Row)({ item: item }))

import * as ts from "typescript/ast";
import type { Span } from "../../../../workspace/text-file.js";
import { childrenOf, spanOf } from "../../syntax/nodes.js";
import { writeKey, writeShorthand, writeTagName } from "../tags.js";
import type { VirtualCode } from "../virtual-code.js";

/** A part of the parsed text that is the same as the source at `source`. */
export interface Segment extends Span {
  source: number;
}

export class JsxWriter {
  readonly #code: VirtualCode;
  readonly #segments: readonly Segment[];

  constructor(code: VirtualCode, segments: readonly Segment[]) {
    this.#code = code;
    this.#segments = segments;
  }

  /** Copies a node, but for the JSX in it. */
  write(node: ts.Node): VirtualCode {
    let offset = node.getStart();
    for (const element of outermostJsxIn(node)) {
      this.#copy(node, offset, element.getStart());
      this.#element(element);
      offset = element.end;
    }
    this.#copy(node, offset, node.end);
    return this.#code;
  }

  #copy(node: ts.Node, from: number, to: number): void {
    const { text } = node.getSourceFile();
    let offset = from;
    for (const { start, end, source } of this.#segments) {
      const [first, last] = [Math.max(start, from), Math.min(end, to)];
      if (first >= last) continue;
      this.#code.write(text.slice(offset, first)).copy({ start: source + first - start, end: source + last - start });
      offset = last;
    }
    this.#code.write(text.slice(offset, to));
  }

  #element(node: ts.Node): void {
    const code = this.#code;
    const opening = ts.isJsxElement(node) ? node.openingElement : ts.isJsxSelfClosingElement(node) ? node : undefined;
    const children = ts.isJsxElement(node) || ts.isJsxFragment(node) ? [...node.children] : [];
    const name = opening && isComponent(opening.tagName) ? this.#sourceOf(spanOf(opening.tagName)) : undefined;
    const attributes = [...(opening?.attributes.properties ?? [])];
    // `client:load` and `slot` are for the framework, and no props.
    const isProp = (each: ts.Node): boolean =>
      !ts.isJsxAttribute(each) || !/:|^(?:slot|key)$/.test(each.name.getText());
    code.write("__content(");
    if (name) {
      writeTagName(code.write("__propsOf("), name).write(")(").anchor("{ ", name);
      for (const attribute of attributes.filter(isProp)) this.#prop(attribute);
      if (children.some((child) => child.getText().trim() !== "")) code.write("...{ children: __untyped() }");
      code.anchor("}", name).write("), ");
      const closing = ts.isJsxElement(node) ? this.#sourceOf(spanOf(node.closingElement.tagName)) : undefined;
      if (closing) writeTagName(code, closing).write(", ");
    }
    for (const attribute of attributes.filter((each) => !name || !isProp(each))) {
      const readsKeys =
        !ts.isJsxAttribute(attribute) || /^(?:class:list|style|define:vars)$/.test(attribute.name.getText());
      if (ts.isJsxAttribute(attribute) && !(attribute.initializer && ts.isJsxExpression(attribute.initializer)))
        continue;
      code.write(readsKeys ? "Object.keys(" : "");
      this.#value(attribute).write(readsKeys ? " as any), " : ", ");
    }
    for (const child of children) {
      const inner = ts.isJsxExpression(child) ? child.expression : ts.isJsxText(child) ? undefined : child;
      if (inner) this.write(inner).write(", ");
    }
    code.write(")");
  }

  #prop(attribute: ts.JsxAttribute | ts.JsxSpreadAttribute): void {
    const code = this.#code;
    if (ts.isJsxAttribute(attribute)) {
      const [shorthand, key] = [this.#shorthandOf(attribute), this.#sourceOf(spanOf(attribute.name))];
      if (shorthand) writeShorthand(code, attribute.name.getText(), shorthand, "key");
      else if (key) writeKey(code, key);
      else code.write(JSON.stringify(attribute.name.getText()));
    }
    code.write(ts.isJsxAttribute(attribute) ? ": " : "...");
    this.#value(attribute).write(", ");
  }

  #value(attribute: ts.JsxAttribute | ts.JsxSpreadAttribute): VirtualCode {
    const code = this.#code;
    const shorthand = ts.isJsxAttribute(attribute) && this.#shorthandOf(attribute);
    if (shorthand) return writeShorthand(code, attribute.name.getText(), shorthand, "value");
    const given = ts.isJsxAttribute(attribute) ? attribute.initializer : attribute.expression;
    const value = given && ts.isJsxExpression(given) ? given.expression : given;
    if (!value) return code.write("true");
    // A string of JSX may span lines, and has no escapes.
    if (value === given && ts.isStringLiteral(value) && /[\\\n]/.test(value.getText()))
      return code.write(JSON.stringify(value.text));
    return this.write(value);
  }

  /** Astro's `{price}`, which its compiler has spelled out. */
  #shorthandOf({ name }: ts.JsxAttribute): Span | undefined {
    const span = this.#sourceOf(spanOf(name));
    const { source } = this.#code;
    if (!span || !/\{\s*$/.test(source.slice(Math.max(0, span.start - 20), span.start))) return undefined;
    return { start: source.lastIndexOf("{", span.start), end: source.indexOf("}", span.end) + 1 };
  }

  #sourceOf({ start, end }: Span): Span | undefined {
    const segment = this.#segments.find((each) => each.start <= start && end <= each.end);
    return segment && { start: segment.source + start - segment.start, end: segment.source + end - segment.start };
  }
}

export const JSX_HELPERS = "function __content(...__parts: any[]): any {}\n";

function isComponent(name: ts.Node): boolean {
  return !/^(?:[a-z][^.]*|.*[-:].*|Fragment)$/.test(name.getText());
}

function outermostJsxIn(node: ts.Node): ts.Node[] {
  const isJsx = ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node) || ts.isJsxFragment(node);
  return isJsx ? [node] : childrenOf(node).flatMap(outermostJsxIn);
}
