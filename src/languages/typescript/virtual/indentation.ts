// The script of a component may be indented as a whole, and a module is not.

import { plainText, type TracedText } from "../../../plan/change-set.js";
import type { Span } from "../../../workspace/text-file.js";
import type { VirtualCode } from "../components/virtual-code.js";
import type { Projection } from "./projection.js";

export type Piece = string | TracedText;

export function indentedImports({ source }: VirtualCode, script: Span, { start, end }: Span, pieces: Piece[]): Piece[] {
  const indent = indentOf(source, script);
  const text = plainText(pieces);
  if (indent === "" || !/^\s*import\s/.test(text)) return pieces;
  const lead = source.slice(source.lastIndexOf("\n", start - 1) + 1, start);
  const isFirstIndented = (at: number): boolean => at > 0 || lead !== "";
  const indented = pieces.map((piece, at) => {
    if (typeof piece !== "string") return piece;
    return piece.replace(isFirstIndented(at) ? /(?<=\n)(?=import\b)/g : /^(?=import\b)/gm, indent);
  });
  return lead === indent && text.endsWith("\n") && /\S/.test(source.charAt(end)) ? [...indented, indent] : indented;
}

export function indentOf(source: string, { start, end }: Span): string {
  return start === 0 ? "" : (/^\s*\n([ \t]*)\S/.exec(source.slice(start, end))?.[1] ?? "");
}

/** Text that leaves a script, without the indentation of that script. The lines of a template literal keep theirs. */
export function outdented(projection: Projection, piece: TracedText): Piece[] {
  const { text, origin } = piece;
  const code = projection.codeOf(origin.path);
  const script = code?.scripts.find(({ start, end }) => start <= origin.offset && origin.offset < end);
  const indent = code && script && code.source.startsWith(text, origin.offset) ? indentOf(code.source, script) : "";
  if (!code || !script || indent === "") return [piece];
  let offset = origin.offset;
  return text.split(/(?<=\n)/).map((line) => {
    const isInLiteral = code.source.slice(script.start, offset).split(/(?<!\\)`/).length % 2 === 0;
    const cut = code.source[offset - 1] === "\n" && !isInLiteral && line.startsWith(indent) ? indent.length : 0;
    const part = { text: line.slice(cut), origin: { path: origin.path, offset: offset + cut } };
    offset += line.length;
    return part;
  });
}
