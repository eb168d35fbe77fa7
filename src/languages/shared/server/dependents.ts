import { isManifest, isSource } from "../../../lsp/project-state.js";
import { baseName, parentOf } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { symbolsOf } from "../../api/symbols.js";
import type { Comparison } from "../../api/verifier.js";
import { sourcesOf } from "../text/sources.js";
import type { ServerProfile } from "./profile.js";

const WORDS = /[\p{ID_Continue}$]+/gu;

/**
 * The sources that mention a touched file's module or something that it declares, those that mention one of them,
 * and so on. Names stand in for imports, which several languages do not need within a package.
 */
export async function dependentsByName(
  { spec, grammar }: ServerProfile,
  { before, after }: Comparison,
  touched: readonly string[],
): Promise<string[]> {
  const sources = sourcesOf(after.snapshot, spec);
  if (!grammar || touched.some((path) => isManifest(spec, path))) return sources;

  const waiting = new Map(sources.map((path) => [path, new Set(after.snapshot.tryDocument(path)?.text.match(WORDS))]));
  const found: string[] = [];
  let names = new Set<string>();
  for (const path of touched.filter((each) => isSource(spec, each))) {
    for (const context of [before, after]) for (const name of await namesOf(context, path, true)) names.add(name);
  }
  while (names.size > 0) {
    const wanted = [...names];
    names = new Set();
    for (const [path, words] of waiting) {
      if (!wanted.some((name) => words.has(name))) continue;
      waiting.delete(path);
      found.push(path);
      for (const name of await namesOf(after, path, false)) names.add(name);
    }
  }
  return found;
}

async function namesOf(context: Context, path: string, withMembers: boolean): Promise<string[]> {
  if (!context.snapshot.tryDocument(path)) return [];
  const { all, roots } = await symbolsOf(context, path);
  const declared = (withMembers ? all : roots).filter(({ isLocal, isImport }) => !isLocal && !isImport);
  const stem = baseName(path).replace(/\..*/, "");
  const standsForFolder = ["__init__", "mod"].includes(stem) || withMembers;
  return [stem, ...(standsForFolder ? [baseName(parentOf(path))] : []), ...declared.map(({ name }) => name)];
}
