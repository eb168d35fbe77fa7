// Writes the attributes and directives of a tag: the props of a component, and the plain expressions of an element.

import type { AST } from "svelte/compiler";
import type { Span } from "../../../../workspace/text-file.js";
import { lookUpOf } from "../list-keys.js";
import { writeKey, writeShorthand, writeTagName } from "../tags.js";
import type { VirtualCode } from "../virtual-code.js";
import { spanOf } from "./estree.js";

type Attribute = AST.ElementLike["attributes"][number];
type Named = Extract<Attribute, { name: string }>;

/** In brackets. */
export function writeExpression(code: VirtualCode, expression: object): VirtualCode {
  const span = spanOf(expression);
  return code.glue("(", span.start).copy(span).glue(")", span.end);
}

/** What Svelte reads from the result of an action, and from that of a transition or an animation. */
const ACTION_KEYS = ["update", "destroy"];
const TRANSITION_KEYS = ["delay", "duration", "easing", "css", "tick"];

/** As a statement of its own it would look like a value that nothing uses. */
export function writeUse(code: VirtualCode, expression: object): VirtualCode {
  return writeExpression(code.write("["), expression).write("];\n");
}

export function writeComponent(code: VirtualCode, tag: AST.ElementLike, writeSnippets: () => void): void {
  const name = { start: tag.start + 1, end: tag.start + 1 + tag.name.length };
  code.write("__propsOf(");
  if (tag.type === "SvelteComponent") writeExpression(code, tag.expression);
  else if (tag.type === "SvelteSelf") code.write("__Component");
  else writeTagName(code, name);
  code.write(")(").anchor("{ ", name);
  const rest = writeProps(code, tag, (each) => !/^(?:this|slot|--.*)$/.test(each));
  writeSnippets();
  const isContent = (node: AST.Fragment["nodes"][number]): boolean =>
    node.type === "Text" ? node.data.trim() !== "" : node.type !== "Comment" && node.type !== "SnippetBlock";
  if (tag.fragment.nodes.some(isContent)) code.anchor("children", name).write(": __untyped() ");
  code.anchor("}", name).write(");\n");

  const closing = code.source.lastIndexOf(`</${tag.name}`, tag.end) + 2;
  if (tag.type === "Component" && code.source[tag.end - 2] !== "/" && closing > name.end)
    writeTagName(code, { start: closing, end: closing + tag.name.length }).write(";\n");
  for (const each of rest) {
    if (each.type === "OnDirective") writeEvent(code, tag, each);
    else writeAttribute(code, each);
  }
}

/** The inside of the object that a component or a slot is given. Returns the other attributes. */
export function writeProps(code: VirtualCode, tag: AST.ElementLike, isProp: (name: string) => boolean): Attribute[] {
  const rest: Attribute[] = [];
  for (const attribute of tag.attributes) {
    if (attribute.type === "SpreadAttribute") writeExpression(code.write("..."), attribute.expression).write(", ");
    else if ((attribute.type !== "Attribute" && attribute.type !== "BindDirective") || !isProp(attribute.name))
      rest.push(attribute);
    else {
      if (isShorthand(code, attribute))
        writeShorthand(code, attribute.name, spanOf(attribute), "key", prefixOf(code, attribute));
      else writeKey(code, nameSpanOf(code, attribute));
      writeValue(code.write(": "), attribute).write(", ");
    }
  }
  return rest;
}

function writeEvent(code: VirtualCode, tag: AST.ElementLike, directive: AST.OnDirective): void {
  const name = nameSpanOf(code, directive);
  code.write("__on(");
  if (tag.type === "SvelteComponent") code.write("__untyped()");
  else
    code
      .write("__eventsOf(")
      .derived(tag.type === "SvelteSelf" ? "__Component" : tag.name, name)
      .write(")");
  code.write('["');
  if (directive.expression) code.copy(name);
  else code.anchor(directive.name, name, "The event is passed on under its name.");
  code.write('"])(');
  (directive.expression ? code.copy(spanOf(directive.expression)) : code.write("null")).write(");\n");
}

export function writeElement(code: VirtualCode, tag: AST.ElementLike): void {
  if (tag.type === "SvelteElement" && "start" in tag.tag) writeExpression(code, tag.tag).write(";\n");
  for (const attribute of tag.attributes) writeAttribute(code, attribute, tag);
}

/** `element` is undefined on a component. */
function writeAttribute(code: VirtualCode, attribute: Attribute, element?: AST.ElementLike): void {
  const node = `null! as __Element<"${element?.name}">`;
  switch (attribute.type) {
    case "LetDirective":
      return;
    case "SpreadAttribute":
      code.write("Object.keys(").copy(spanOf(attribute.expression)).write(" as any)");
      break;
    case "AttachTag":
      writeUse(code, attribute.expression);
      break;
    case "UseDirective":
    case "TransitionDirective":
    case "AnimateDirective": {
      const name = nameSpanOf(code, attribute);
      code.anchor(lookUpOf(attribute.type === "UseDirective" ? ACTION_KEYS : TRANSITION_KEYS), name);
      code.copy(name).anchor(attribute.type === "AnimateDirective" ? `(${node}, __untyped()` : `(${node}`, name);
      if (attribute.expression) code.anchor(", ", name).copy(spanOf(attribute.expression));
      code.anchor("))", name);
      break;
    }
    case "OnDirective":
      if (attribute.expression)
        code
          .write(`(null! as __Listen<"${attribute.name}", "${element?.name}">)`)
          .write("(")
          .copy(spanOf(attribute.expression))
          .write(")");
      break;
    default: {
      const isHandler = attribute.type === "Attribute" && element && /^on[a-z]+$/.test(attribute.name);
      const hasCode =
        !("value" in attribute) ||
        attribute.type === "StyleDirective" ||
        partsOf(attribute).some(({ type }) => type !== "Text");
      if (!hasCode) return;
      // The keys of an object become class names.
      const readsKeys = attribute.type === "Attribute" && attribute.name === "class";
      code.write(
        isHandler
          ? `(null! as __Listen<"${attribute.name.slice(2)}", "${element.name}">)(`
          : readsKeys
            ? "Object.keys("
            : "[",
      );
      writeValue(code, attribute).write(readsKeys ? " as any)" : isHandler ? ")" : "]");
    }
  }
  code.write(";\n");
}

function writeValue(
  code: VirtualCode,
  attribute: AST.Attribute | AST.StyleDirective | AST.BindDirective | AST.ClassDirective,
): VirtualCode {
  const expression = "expression" in attribute ? attribute.expression : undefined;
  if (expression?.type === "SequenceExpression" && attribute.type === "BindDirective")
    return code.write("__accessors(").copy(spanOf(expression)).write(")");
  const parts = "value" in attribute ? partsOf(attribute) : [];
  const [first] = parts;
  // A binding both reads and assigns.
  const [opening, closing] = attribute.type === "BindDirective" ? ["(", " ??= __bound())"] : ["", ""];
  code.write(opening);
  if (isShorthand(code, attribute))
    writeShorthand(code, attribute.name, spanOf(attribute), "value", prefixOf(code, attribute));
  else if (expression) writeExpression(code, expression);
  else if (!first) code.write("true");
  else if (parts.length > 1) {
    code.write("(");
    for (const part of parts) if (part.type !== "Text") writeExpression(code, part.expression).write(", ");
    code.write("__untyped())");
  } else if (first.type !== "Text") writeExpression(code, first.expression);
  else if (/^[\w$.]+$/.test(first.raw)) code.glue('"', first.start).copy(first).glue('"', first.end);
  else code.write(JSON.stringify(first.data));
  return code.write(closing);
}

function partsOf({ value }: AST.Attribute | AST.StyleDirective): (AST.Text | AST.ExpressionTag)[] {
  return value === true ? [] : [value].flat();
}

/** `{price}`, `bind:value`, `class:active` and `style:color`. */
function isShorthand({ source }: VirtualCode, { type, start, end }: Named): boolean {
  return type === "Attribute" ? source[start] === "{" : !source.slice(start, end).includes("=");
}

function prefixOf({ source }: VirtualCode, { type, start }: Named): string {
  return type === "Attribute" ? "" : source.slice(start, source.indexOf(":", start) + 1);
}

export function nameSpanOf(code: VirtualCode, attribute: Named): Span {
  const start = attribute.start + prefixOf(code, attribute).length;
  return { start, end: start + attribute.name.length };
}
