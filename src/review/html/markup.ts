import { printable } from "../printable.js";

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

function sourceOf(part: Part): string {
  if (part === false || part === undefined) return "";
  if (part instanceof Markup) return part.source;
  if (typeof part === "object") return part.map(sourceOf).join("");
  const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };
  return printable(String(part)).replace(/[&<>"']/g, (mark) => entities[mark] ?? mark);
}
