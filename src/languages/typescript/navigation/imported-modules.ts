import type { TextFile } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { parseFile } from "../compiler/parse.js";

const cache = new WeakMap<TextFile, string[]>();

/** Of imports, re-exports, `import()` and `require()`, in source order. */
export async function importedModules(context: Context, path: string): Promise<string[]> {
  const document = context.snapshot.document(path);
  let modules = cache.get(document);
  if (!modules) {
    const specifiers = parseFile(context, path).imports.toSorted((a, b) => a.pos - b.pos);
    modules = [...new Set(specifiers.map((specifier) => specifier.getText().slice(1, -1)))];
    cache.set(document, modules);
  }
  return [...modules];
}
