// `export let tone` is a variable, so no search for members finds the objects that may fill it. Where a tag is given a
// spread, or its component is chosen at run time, each such prop that it may set is named here.

import type { AST } from "svelte/compiler";
import { baseName, parentOf } from "../../../../workspace/paths.js";
import { relativePath } from "../../../shared/text/relative-paths.js";
import type { Host } from "../framework.js";
import { componentImportsIn } from "../imports.js";
import type { VirtualCode } from "../virtual-code.js";
import { spanOf, walk } from "./estree.js";

interface Prop {
  path: string;
  name: string;
}

export function writeUnnamedProps(code: VirtualCode, root: AST.Root, host: Host): void {
  if (!/\{\s*\.\.\.|<svelte:component/.test(code.source)) return;
  walk(root.fragment, (node) => {
    if (!/^(?:Component|SvelteComponent|SvelteSelf)$/.test(node.type)) return;
    const tag = node as unknown as AST.ElementLike;
    for (const attribute of tag.attributes) {
      const isChosen = tag.type === "SvelteComponent";
      const spread = attribute.type === "SpreadAttribute" ? (isChosen ? ["any"] : keysOfTag(code, tag)) : [];
      const keys = isChosen && "name" in attribute ? [`prop ${attribute.name}`] : spread;
      for (const { path, name } of keys.flatMap((key) => host.lookUp(propTable, key) ?? [])) {
        const specifier = JSON.stringify(relativePath(parentOf(code.path), path));
        code.write(`(null! as __Props<typeof import(${specifier}).default>).`);
        code.anchor(name, spanOf(attribute), `This may set the prop ${name} of ${path}.`).write(";\n");
      }
    }
  });
}

/** A component goes by the name of its tag, or by that of the file that the tag is imported from. */
function keysOfTag({ source, path }: VirtualCode, { type, name }: AST.ElementLike): string[] {
  const file = type === "SvelteSelf" ? path : componentImportsIn(source).get(name);
  return [`component ${file === undefined ? name.replace(/.*\./, "").toLowerCase() : nameOfFile(file)}`];
}

function nameOfFile(path: string): string {
  const stem = baseName(path.replace(/(?:\/index)?\.svelte$/, ""));
  return stem.replace(/\W/g, "").toLowerCase();
}

function propTable(files: readonly string[], host: Host): Map<string, Prop[]> {
  const table = new Map<string, Prop[]>();
  for (const path of files.filter((file) => file.endsWith(".svelte"))) {
    const text = host.read(path) ?? "";

    for (const [, name = ""] of text.matchAll(/^\s*(?:<script[^>]*>)?\s*export\s+(?:let|var)\s+([\w$]+)/gm)) {
      for (const key of ["any", `prop ${name}`, `component ${nameOfFile(path)}`])
        if (!table.get(key)?.push({ path, name })) table.set(key, [{ path, name }]);
    }
  }
  return table;
}
