// The front matter is the script. Astro's compiler turns the markup into TSX, which is then written as plain code.

import { convertToTsx } from "@astrojs/astro2tsx";
import * as ts from "typescript/ast";
import { nameChildOf } from "../../syntax/nodes.js";
import type { Host } from "../framework.js";
import { JSX_HELPERS, JsxWriter } from "../jsx/writer.js";
import { TAG_HELPERS } from "../tags.js";
import { VirtualCode } from "../virtual-code.js";

const COMPONENT = `
interface __Astro extends Omit<import("astro").AstroGlobal, "props"> { props: __OwnProps; [__key: string]: any }
var Astro!: __Astro;
export default function __Component(__props: __OwnProps): any {}
`;

/** The front matter is the body of an asynchronous function. */
const ALLOWED = [1108, 1308, 1375, 1378, 2454];
const VERBATIM = 0;
const FENCE = "---";

export function generate(path: string, text: string, host: Host): VirtualCode {
  const result = convertToTsx(text);
  const { frontmatterSource: fenced, body } = result;
  const frontMatter =
    result.frontmatterStatus === "closed"
      ? [
          {
            start: text.indexOf(FENCE, fenced.start) + FENCE.length,
            end: text.lastIndexOf(FENCE, fenced.end - FENCE.length),
          },
        ]
      : [];
  // Astro bundles these, so they import as any module does.
  const isBundled = ({ type, content }: (typeof result.scripts)[number]): boolean =>
    type === "processed-module" && /^\s*import\b/m.test(content);
  const code = new VirtualCode(path, text, [
    ...frontMatter,
    ...result.scripts.filter(isBundled).map(({ position }) => position),
  ]);
  code.instanceScript = frontMatter[0];
  for (const each of ALLOWED) code.ignoredErrors.script.add(each);
  for (const each of [...ALLOWED, 7006]) code.ignoredErrors.generated.add(each);
  for (const { position } of [...result.scripts.filter((each) => !isBundled(each)), ...result.styles])
    code.unmapped.push({ path, ...position });

  const script = frontMatter.map(({ start, end }) => text.slice(start, end)).join("");
  const hasProps = /\bProps\b/.test(script) && host.parse(script).statements.some(declaresProps);
  code.write(`${TAG_HELPERS}${JSX_HELPERS}type __OwnProps = `);
  const [name] = hasProps ? [frontMatter[0]?.start ?? 0].map((start) => start + script.search(/\bProps\b/)) : [];

  if (name === undefined) code.write("{ [__key: string]: any }");
  else
    code.anchor(
      "Props",
      { start: name, end: name + "Props".length },
      "Astro finds the type of the props by this name.",
    );
  code.write(`;${COMPONENT}`);

  if (name !== undefined && /\b(?:frontmatter|headings)\b/.test(script)) writeLayoutProps(code, name);

  // The props of a page come from there.
  if (hasProps && /\bgetStaticPaths\b/.test(script))
    code.write(
      "async function __paths(): Promise<__OwnProps> { return (await getStaticPaths(...(null! as Parameters<typeof getStaticPaths>)))[0].props; }\n",
    );

  if (result.hasParseErrors) {
    code.errors.push(...result.diagnostics.map(({ message, position }) => ({ path, ...position, message })));
    code.unmapped.push({ path, start: fenced.end, end: text.length });
    return code;
  }
  const shift = "<>".length - body.start;
  const segments = result.mappings
    .filter(([, , , , kind]) => kind === VERBATIM)
    .map(([start, length, source]) => ({ start: start + shift, end: start + shift + length, source }));
  const { statements } = host.parse(`<>${result.code.slice(body.start, body.end)}</>`, true);
  code.write("async function __markup() {\n");
  for (const statement of statements) new JsxWriter(code, segments).write(statement).write(";\n");
  return code.write("}\n");
}

/** Markdown gives its layout these props, and the keys of the first are those of its front matter. */
function writeLayoutProps(code: VirtualCode, start: number): void {
  const source = { start, end: start + "Props".length };
  code.write("declare const __given: __OwnProps & { [__key: string]: any };\n");
  for (const name of ["frontmatter", "content", "headings", "file", "url"]) {
    const reason = `Astro gives ${name} to the layout of a Markdown page, with keys that it does not check.`;
    code.write("JSON.stringify(").anchor("__given.", source, reason).anchor(name, source, reason).write(");\n");
  }
}

function declaresProps(statement: ts.Statement): boolean {
  if (ts.isImportDeclaration(statement)) return /\bProps\s*(?:[,}]|from\b)/.test(statement.getText());
  return nameChildOf(statement)?.getText() === "Props";
}
