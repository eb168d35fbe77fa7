import type { TextFile } from "../../../workspace/text-file.js";

const SPECIFIER =
  /(?:\bfrom|\bimport|\brequire|\bmodule|<reference\s+path\s*=)(?:\s|\(|\/\*.*?\*\/)*(["'`])([^"'`\r\n]+)\1/g;

const scanned = new WeakMap<TextFile, string[]>();

/** Every specifier in a file, and perhaps more: one in a comment counts too. */
export function roughSpecifiers(document: TextFile | undefined): string[] {
  if (!document) return [];
  let specifiers = scanned.get(document);
  if (!specifiers) {
    const found = [...document.text.matchAll(SPECIFIER)].map(([whole, , text = ""]) =>
      whole.startsWith("<") ? `./${text}` : text,
    );
    specifiers = [...new Set(found)];
    scanned.set(document, specifiers);
  }
  return specifiers;
}
