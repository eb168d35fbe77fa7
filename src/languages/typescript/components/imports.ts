const DEFAULT_IMPORT = /\bimport\s+([\w$]+)[^"']*["']([^"']+\.(?:vue|svelte))["']/g;
const IMPORT = /\bimport\s([^"']*)["']([^"']+)["']/g;

/** The specifier of each component that a text imports, by its local name. It spares tables a parse of every file. */
export function componentImportsIn(text: string): Map<string, string> {
  return new Map([...text.matchAll(DEFAULT_IMPORT)].map(([, local = "", specifier = ""]) => [local, specifier]));
}

/** Where a text imports a name from, under that local name. */
export function importSpecifierOf(text: string, local: string): string | undefined {
  return [...text.matchAll(IMPORT)].find(([, clause = ""]) => clause.split(/[^\w$]+/).includes(local))?.[2];
}
