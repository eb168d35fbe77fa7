const DEFAULT_IMPORT = /\bimport\s+([\w$]+)[^"']*["']([^"']+\.(?:vue|svelte))["']/g;

/** The specifier of each component that a text imports, by its local name. It spares tables a parse of every file. */
export function componentImportsIn(text: string): Map<string, string> {
  return new Map([...text.matchAll(DEFAULT_IMPORT)].map(([, local = "", specifier = ""]) => [local, specifier]));
}
