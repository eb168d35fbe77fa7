// The props of a custom element are its attributes, and its events are the DOM's. Any page may use them by name.

import { baseName } from "../../../workspace/paths.js";
import type { Span } from "../../../workspace/text-file.js";
import type { Host } from "./framework.js";
import { componentImportsIn } from "./imports.js";
import type { VirtualCode } from "./virtual-code.js";

export const AS_CUSTOM_ELEMENT = "The component is a custom element, so any page may use this name.";

const DEFINITION =
  /\bdefineCustomElement\(\s*([\w$]+)|\bcustomElements\.define\([^,]*,\s*(?!defineCustomElement)([\w$]+)/g;

/** Whether a script of the workspace makes an element of a component with this file name. */
export function isDefinedAsElement(path: string, host: Host): boolean {
  return host.lookUp(definedElements, baseName(path)) !== undefined;
}

/** Says that the keys of `type` are read by name. */
export function writeElementKeys(code: VirtualCode, type: string, source: Span): void {
  code.write(`declare const __attributes: ${type};\nObject.keys(`).anchor("__attributes", source, AS_CUSTOM_ELEMENT);
  code.write(" as any);\n");
}

function definedElements(files: readonly string[], host: Host): Map<string, true> {
  const table = new Map<string, true>();
  for (const path of files.filter((file) => /\.(?:[cm]?[jt]sx?|vue|svelte|html)$/.test(file))) {
    const text = host.read(path) ?? "";
    if (!text.includes("ustomElement")) continue;
    const defined = [...text.matchAll(DEFINITION)].map(([, vue, svelte]) => vue ?? svelte);
    for (const [local, specifier] of componentImportsIn(text))
      if (defined.includes(local)) table.set(baseName(specifier), true);
  }
  return table;
}
