// With mdsvex a Markdown file is a component. Its code is not mapped, so the config lists it to be searched as text.

import { baseName, isWithin, joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { Host, Table } from "../framework.js";
import { VirtualCode } from "../virtual-code.js";

const CONFIG = /^(svelte|vite)\.config\.[cm]?[jt]s$/;
const FRONT_MATTER = /^---\r?\n[\s\S]*?\n---/;
/** Its keys become `metadata`, and the props of the layout. */
const KEY = /(?<=^[\s-]*)[\w$]+(?=:)/gm;
const EXAMPLE = /^ *(```|~~~)[\s\S]*?^ *\1|`[^`\n]*`/gm;
const CODE = /<script\b[\s\S]*?<\/script>|<[A-Z][^>]*>|\{[^}]*\}/g;

/** By the folder of each config. */
const documents: Table<string[]> = (files) =>
  new Map(
    files
      .filter((file) => CONFIG.test(baseName(file)))
      .map(parentOf)
      .map((root) => [
        root,
        files.filter((file) => /\.(md|svx)$/.test(file) && isWithin(file, joinPaths(root, "src"))),
      ]),
  );

export function generateForMdsvex(path: string, text: string, host: Host): VirtualCode | undefined {
  if (!CONFIG.test(baseName(path)) || !text.includes("mdsvex")) return undefined;
  const code = new VirtualCode(path, text);
  for (const file of host.lookUp(documents, parentOf(path)) ?? []) {
    const document = host.read(file) ?? "";
    const [head = ""] = FRONT_MATTER.exec(document) ?? [];
    const body = document.slice(head.length).replace(EXAMPLE, (example) => " ".repeat(example.length));
    for (const { 0: part, index } of [...head.matchAll(KEY), ...(" ".repeat(head.length) + body).matchAll(CODE)])
      code.unmapped.push({ path: file, start: index, end: index + part.length });
  }
  return code;
}
