import { printable, UNPRINTABLE } from "../printable.js";

/** Trusted HTML. Only the `html` tag makes it, so text cannot reach the page unescaped by mistake. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Part = Markup | string | number | false | undefined | readonly Part[];

/** A template in which each inserted string is escaped, and stays text. */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(literals.reduce((source, literal, index) => source + sourceOf(parts[index - 1]) + literal));
}

const RIGHT_TO_LEFT = String.raw`[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]+`;
const SPECIAL = new RegExp(`(${UNPRINTABLE.source})|(${RIGHT_TO_LEFT}(?: ${RIGHT_TO_LEFT})*)`, "gu");

/**
 * Text for an element's body. An escape is set off from text that merely spells one, and right-to-left words are
 * isolated, or the browser would reverse the code between them.
 */
export function shown(text: string): Markup {
  const parts: Part[] = [];
  let done = 0;
  for (const { 0: found, 1: unprintable, index } of text.matchAll(SPECIAL)) {
    parts.push(
      text.slice(done, index),
      unprintable ? html`<span class="escape">${found}</span>` : html`<bdi>${found}</bdi>`,
    );
    done = index + found.length;
  }
  return html`${parts}${text.slice(done)}`;
}

function sourceOf(part: Part): string {
  if (part === false || part === undefined) return "";
  if (part instanceof Markup) return part.source;
  if (typeof part === "object") return part.map(sourceOf).join("");
  const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };
  return printable(String(part)).replace(/[&<>"']/g, (mark) => entities[mark] ?? mark);
}
