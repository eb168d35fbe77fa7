import type { Snapshot } from "../../../workspace/snapshot.js";
import { findWords, textAround } from "../text/word-search.js";

const AFTER = /^\s*(?:as\s|:)\s*([\p{ID_Continue}$]+)/u;
const BEFORE = /([\p{ID_Continue}$]+)\s*[=:]\s*(?:[\p{ID_Continue}$]+\.)*$|\b(default)\s+(?:\w+\s+)*$/u;

/**
 * The files that may use an export: those that spell its name, or one that some file may give it. It errs towards too
 * many, and only spares parsing the rest.
 */
export function filesSpelling(
  snapshot: Snapshot,
  name: string,
  sources: readonly string[],
  files: readonly string[],
): readonly string[] {
  const spellings = new Set([name]);
  const holders = new Set<string>();
  for (let fresh = [name]; fresh.length > 0; ) {
    // An importer calls a module or its default export what it likes.
    if (spellings.has("default") || spellings.has("*") || spellings.has("exports")) return files;
    const found: string[] = [];
    for (const { word, path, document, offsets } of findWords(snapshot, sources, fresh)) {
      holders.add(path);
      for (const offset of offsets) {
        const { before, after } = textAround(document.text, offset, word.length);
        const given = /^\s*[(.<[]/.test(after) && !/\bdefault\b/.test(before) ? null : BEFORE.exec(before);
        for (const alias of [AFTER.exec(after)?.[1], given?.[1], given?.[2]])
          if (alias && !spellings.has(alias) && spellings.add(alias)) found.push(alias);
      }
    }
    fresh = found;
  }
  return files.filter((path) => holders.has(path));
}
