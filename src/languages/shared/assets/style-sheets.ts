// The paths in CSS, Sass, Less and Stylus. They are read from tokens, which all of these share but for `//` comments.

import { createRequire } from "node:module";
import type { CSSToken } from "@csstools/css-tokenizer";
import type { Span } from "../../../workspace/text-file.js";

/**
 * - `url`: a file by its full name.
 * - `style`: a style sheet, whose extension, leading underscore or index may be left out.
 * - `script`: a module, which may be written likewise, or with ".js" for ".ts".
 */
export type AssetKind = "url" | "style" | "script";

export interface WrittenAsset extends Span {
  kind: AssetKind;
  /** It stands in quotes and is no URL, so it may hold spaces. */
  isRaw: boolean;
}

const STATEMENTS: Record<string, AssetKind> = {
  import: "style",
  use: "style",
  forward: "style",
  require: "style",
  reference: "style",
  config: "script",
  plugin: "script",
};
const FUNCTIONS: Record<string, AssetKind> = {
  url: "url",
  src: "url",
  "image-set": "url",
  "-webkit-image-set": "url",
  "load-css": "style",
};

/** `dialect` is an extension without its dot. The spans are counted from `offset`. */
export function assetsInStyles(text: string, dialect: string, offset = 0): WrittenAsset[] {
  const found: WrittenAsset[] = [];
  const add = (kind: AssetKind, start: number, end: number, isRaw: boolean): void =>
    void found.push({ kind, start: offset + start, end: offset + end, isRaw });
  const endsAtLine = /^(sass|styl)/.test(dialect);
  const calls: string[] = [];
  let [statement, previous] = ["", ""];
  for (const { type, raw, start } of tokensOf(text, !/^(p|post)?css$/.test(dialect))) {
    const word = raw.toLowerCase();
    const expected = STATEMENTS[statement];
    const isNext = calls.length === 0 && (/^[@,)]/.test(previous) || previous === "");
    if (type === "at-keyword-token") statement = word.slice(1);
    else if (type === "function-token" || type === "(-token") calls.push(word.slice(0, -1));
    else if (type === ")-token") calls.pop();
    else if (type === "url-token") {
      const [, lead = "", path = ""] = /^(.{4}\s*)(.*?)\s*\)?$/s.exec(raw) ?? [];
      add(statement === "import" ? "style" : "url", start + lead.length, start + lead.length + path.length, false);
    } else if (type === "string-token") {
      const isComposed = previous === "from" && ["composes", "value"].includes(statement);
      const called = previous === ":" ? undefined : FUNCTIONS[calls.at(-1) ?? ""];
      const kind = isComposed || (called && statement === "import") ? "style" : (called ?? (isNext && expected));
      if (kind) add(kind, start + 1, start + raw.length - 1, true);
    } else if (word === "composes" && calls.length === 0 && statement === "") statement = word;
    else if (/^[;{}]$/.test(raw) || (endsAtLine && type === "whitespace-token" && /[\r\n]/.test(raw))) {
      statement = "";
      if (raw === ";") calls.length = 0;
    } else if (endsAtLine && expected && previous.startsWith("@") && type !== "whitespace-token") {
      // The indented dialects need no quotes.
      add(expected, start, start + (/^[^\s,;]*/.exec(text.slice(start, start + 300))?.[0].length ?? 0), false);
    }
    if (type !== "whitespace-token") previous = word;
  }
  return found;
}

function* tokensOf(text: string, hasLineComments: boolean): Generator<{ type: string; raw: string; start: number }> {
  const load = createRequire(import.meta.url);
  const { tokenizer } = load("@csstools/css-tokenizer") as typeof import("@csstools/css-tokenizer");
  let [base, stream] = [0, tokenizer({ css: text })];
  while (!stream.endOfFile()) {
    const [type, raw, at] = stream.nextToken() as CSSToken;
    const start = base + at;
    if (hasLineComments && raw === "/" && text[start + 1] === "/") {
      // What follows may hold a quote or open a comment, so reading starts anew on the next line.
      const lineEnd = /[\r\n]|$/g;
      lineEnd.lastIndex = start;
      base = lineEnd.exec(text)?.index ?? text.length;
      stream = tokenizer({ css: text.slice(base) });
    } else if (type !== "comment") yield { type, raw, start };
  }
}
