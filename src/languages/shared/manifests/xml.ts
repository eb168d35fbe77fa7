import type { Span } from "../../../workspace/text-file.js";

export interface XmlElement extends Span {
  name: string;
  parent: XmlElement | undefined;
  children: XmlElement[];
  /** What stands between its tags, trimmed. Entities are left as written. */
  content: Span & { value: string };
  attributes: Map<string, Span & { value: string }>;
}

const MARKUP = /<!--[\s\S]*?-->|<!\[CDATA\[[\s\S]*?\]\]>|<[?!][^>]*>|<(\/?)([\w:.-]+)((?:"[^"]*"|'[^']*'|[^"'>])*)>/g;
const ATTRIBUTE = /([\w:.-]+)\s*=\s*(["'])(.*?)\2/dgs;

/** Where the elements of a project file stand, in source order. Nothing in a comment counts. */
export function scanXml(text: string): XmlElement[] {
  const elements: XmlElement[] = [];
  let open: XmlElement | undefined;
  for (const { 0: tag, 1: closes, 2: name, 3: rest = "", index } of text.matchAll(MARKUP)) {
    const end = index + tag.length;
    if (name === undefined) continue;
    if (closes && open) {
      const inner = text.slice(open.end, index);
      const start = open.end + Math.max(0, inner.search(/\S/));
      open.content = { start, end: start + inner.trim().length, value: inner.trim() };
      open.end = end;
      open = open.parent;
    } else if (!closes) {
      const content = { start: end, end, value: "" };
      const element: XmlElement = {
        name,
        parent: open,
        children: [],
        start: index,
        end,
        content,
        attributes: new Map(),
      };
      for (const { 1: key = "", 3: value = "", indices } of tag.matchAll(ATTRIBUTE)) {
        const start = index + (indices?.[3]?.[0] ?? 0);
        element.attributes.set(key, { start, end: start + value.length, value });
      }
      elements.push(element);
      open?.children.push(element);
      if (!rest.endsWith("/")) open = element;
    }
  }
  return elements;
}

export function childOf(element: XmlElement | undefined, name: string): XmlElement | undefined {
  return element?.children.find((child) => child.name === name);
}
