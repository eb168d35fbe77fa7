// The imports and exports of a document are its script. Its tags and expressions are joined into one piece of JSX,
// and its prose and examples are left out.

import { parse, postprocess, preprocess } from "micromark";
import { mdxjs } from "micromark-extension-mdxjs";
import type { Span } from "../../../../workspace/text-file.js";
import type { Host } from "../framework.js";
import { JSX_HELPERS, JsxWriter, type Segment } from "../jsx/writer.js";
import { TAG_HELPERS } from "../tags.js";
import { VirtualCode } from "../virtual-code.js";

const MAY_HOLD_CODE = /^(?:import|export)\b|\{|<[A-Z]|<\w+\./m;
const FRONT_MATTER = /^---\r?\n[\s\S]*?\n---/g;
/** Astro imports it. */
const LAYOUT = /^layout:[ \t]*["']?([^\s"'\\]+\.astro)\b/dm;
const EXAMPLES = /^[ \t]*```[\s\S]*?^[ \t]*```|`[^`\n]+`/gm;
const LINKS = /\](?:\(|: *)[^\s)]+\)?/g;
/** Of a document that does not parse. */
const LIKELY_CODE = /^(?:import|export)\b(?:.+\r?\n?)+|<[A-Z][^>]*>|\{[^}]*\}/gm;
/** Site generators allow comments and heading ids, which plain MDX does not. */
const EXTENSIONS = /<!--[\s\S]*?-->|(?<=^#.*)\{#[\w-]+\}/gm;
const CODE = /^mdx(?:Jsx(?:Flow|Text)Tag|(?:Flow|Text)Expression)$/;

export function generate(path: string, text: string, host: Host): VirtualCode {
  const tokens = tokensOf(text);
  const scripts = tokens?.filter(({ type }) => type === "mdxjsEsm") ?? [];
  const code = new VirtualCode(path, text, scripts);
  code.isJavaScript = code.isJsx = true;
  if (!scripts.some(({ start, end }) => /^export\s+default\b/m.test(text.slice(start, end))))
    code.write("export default function __Content(__props: any): any {}\n");
  const prose = text.replace(FRONT_MATTER, blank).replace(EXAMPLES, blank);
  for (const { 0: part, index } of [
    ...text.matchAll(FRONT_MATTER),
    ...prose.matchAll(LINKS),
    ...(tokens ? [] : prose.matchAll(LIKELY_CODE)),
  ])
    code.unmapped.push({ path, start: index, end: index + part.length });
  const [start, end] = LAYOUT.exec(text.match(FRONT_MATTER)?.[0] ?? "")?.indices?.[1] ?? [];
  if (start !== undefined && end !== undefined) code.write('import("').copy({ start, end }).write('");\n');
  if (!tokens) return code;

  let jsx = "<>";
  const segments: Segment[] = [];
  for (const { start, end } of tokens.filter(({ type }) => CODE.test(type))) {
    let written = text.slice(start, end);
    // In a quotation each further line opens with its marker.
    if (/^[ \t]*>/.test(text.slice(text.lastIndexOf("\n", start) + 1, start)))
      written = written.replace(/(?<=\n[ \t>]*)>(?=[ >])/g, " ");
    for (const { 0: part, index } of written.matchAll(/(?<=^|\n[ \t]*)\S[^\n]*/g))
      segments.push({ start: jsx.length + index, end: jsx.length + index + part.length, source: start + index });
    jsx += written;
  }
  if (segments.length === 0) return code;
  code.write(`${TAG_HELPERS}${JSX_HELPERS}async function __markup(props: any) {\n`);
  if (!scripts.some(({ start, end }) => /\bfrontmatter\b/.test(text.slice(start, end))))
    code.write("let frontmatter: any;\n");
  for (const statement of host.parse(`${jsx}</>`, true).statements)
    new JsxWriter(code, segments).write(statement).write(";\n");
  return code.write("}\n");
}

/** Undefined where the document does not parse, as with the syntax of a plugin. */
function tokensOf(text: string): (Span & { type: string })[] | undefined {
  if (!MAY_HOLD_CODE.test(text)) return [];
  const chunks = preprocess()(text.replace(FRONT_MATTER, blank).replace(EXTENSIONS, blank), undefined, true);
  try {
    return postprocess(
      parse({ extensions: [mdxjs()] })
        .document()
        .write(chunks),
    )
      .filter(([kind]) => kind === "enter")
      .map(([, { type, start, end }]) => ({ type, start: start.offset, end: end.offset }));
  } catch {
    return undefined;
  }
}

function blank(part: string): string {
  return part.replace(/[^\r\n]/g, " ");
}
