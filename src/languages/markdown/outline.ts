import type { Declaration } from "../../model/declaration.js";
import type { TextFile } from "../../workspace/text-file.js";
import { descendantsOfKind, kindOf, parseText, type SyntaxNode, spanOf } from "../shared/tree/parse.js";

/** Headings, nested by level. Each spans its section. */
export function markdownOutline({ text }: TextFile): Declaration[] {
  const roots: Declaration[] = [];
  const open: { level: number; declaration: Declaration }[] = [];
  const closeSections = (level: number, at: number): void => {
    const end = text.slice(0, at).trimEnd().length;
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.declaration.span.end = end;
      open.pop();
    }
  };

  for (const heading of descendantsOfKind(
    parseText("markdown", withinGrammar(text)),
    "atx_heading",
    "setext_heading",
  )) {
    const content = heading.field("heading_content");
    const written = content?.text().replace(/(^|\s)#+\s*$/, "") ?? "";
    if (!content || written.trim() === "") continue;
    const level = levelOf(heading);
    const span = spanOf(heading);
    const start = spanOf(content).start + written.length - written.trimStart().length;
    closeSections(level, span.start);
    const declaration: Declaration = {
      name: written.trim().replace(/\s+/g, " "),
      kind: "String",
      noun: "heading",
      span,
      nameSpan: { start, end: start + written.trim().length },
      children: [],
    };
    (open.at(-1)?.declaration.children ?? roots).push(declaration);
    open.push({ level, declaration });
  }
  closeSections(0, text.length);
  return roots;
}

/** The grammar misses a closing fence with blanks after it, and a heading without a line end. Offsets are kept. */
function withinGrammar(text: string): string {
  return `${text.replace(/(?<=```|~~~)[ \t]+$/gm, (blanks) => "\n".repeat(blanks.length))}\n`;
}

function levelOf(heading: SyntaxNode): number {
  return Number(/_h(\d)_/.exec(heading.children().map(kindOf).join(" "))?.[1] ?? 1);
}
