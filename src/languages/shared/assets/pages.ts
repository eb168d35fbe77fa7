// The paths in HTML and in the markup of components: attributes, `<style>` blocks and a page's inline modules.

import { createRequire } from "node:module";
import type { TokenizerCallbacks } from "htmlparser2";
import type { Span } from "../../../workspace/text-file.js";
import { assetsInStyles, type WrittenAsset } from "./style-sheets.js";

const URL_ATTRIBUTE = /^(src|href|xlink:href|poster|data)$/;
const MODULE_IMPORT = /\/\/.*|\/\*[\s\S]*?\*\/|\b(?:from|import)\s*\(?\s*(["'])([^"'\r\n]+)\1/dg;

export interface PageAssets {
  assets: WrittenAsset[];
  /** A `<base>` changes where its relative URLs start. */
  hasBase: boolean;
}

/** A component's scripts are left to its language. */
export function assetsInPage(text: string, isComponent: boolean): PageAssets {
  const { Tokenizer } = createRequire(import.meta.url)("htmlparser2") as typeof import("htmlparser2");
  const page: PageAssets = { assets: [], hasBase: false };
  const attributes = new Map<string, string>();
  let [tag, attribute] = ["", ""];
  const read = (start: number, end: number): string => text.slice(start, end);
  const ignore = (): void => undefined;
  const callbacks: TokenizerCallbacks = {
    onopentagname(start, end) {
      tag = read(start, end).toLowerCase();
      attributes.clear();
    },
    onattribname(start, end) {
      attribute = read(start, end).toLowerCase();
    },
    onattribdata(start, end) {
      attributes.set(attribute, read(start, end));
      if (tag === "base") page.hasBase ||= attribute === "href" && !/^\.?\/?$/.test(read(start, end));
      else page.assets.push(...assetsInAttribute(tag, attribute, read(start, end), { start, end }));
    },
    ontext(start, end) {
      if (tag === "style")
        page.assets.push(...assetsInStyles(read(start, end), attributes.get("lang") ?? "css", start));
      if (tag !== "script" || isComponent || attributes.get("type") !== "module") return;
      for (const { indices } of read(start, end).matchAll(MODULE_IMPORT)) {
        const [from, to] = indices?.[2] ?? [];
        if (from && to) page.assets.push({ kind: "script", start: start + from, end: start + to, isRaw: true });
      }
    },
    onclosetag() {
      tag = "";
    },
    onattribentity: ignore,
    onattribend: ignore,
    oncdata: ignore,
    oncomment: ignore,
    ondeclaration: ignore,
    onend: ignore,
    onopentagend: ignore,
    onprocessinginstruction: ignore,
    onselfclosingtag: ignore,
    ontextentity: ignore,
  };
  const tokenizer = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: isComponent }, callbacks);
  // Astro's frontmatter is code.
  tokenizer.write(text.replace(/^\s*---[\s\S]*?^---/m, (code, at) => (at === 0 ? " ".repeat(code.length) : code)));
  tokenizer.end();
  return page;
}

function assetsInAttribute(tag: string, name: string, value: string, { start }: Span): WrittenAsset[] {
  if (name === "style") return value.includes("url(") ? assetsInStyles(value, "css", start) : [];
  const isList = /^(image)?srcset$/.test(name);
  if (!isList && (!URL_ATTRIBUTE.test(name) || (name === "data" && tag !== "object"))) return [];
  const kind = tag === "script" ? "script" : tag === "style" ? "style" : "url";
  return [...value.matchAll(isList ? /(?<=^\s*|,\s*)[^\s,]+/g : /\S(.*\S)?/gs)].map(({ 0: path, index }) => ({
    kind,
    start: start + index,
    end: start + index + path.length,
    isRaw: false,
  }));
}
