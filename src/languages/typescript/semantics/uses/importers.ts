import { isTestPath } from "../../../../model/test-conventions.js";
import type { Context } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { embeddedImports } from "../../modules/embedded-imports.js";
import { unresolvedImports } from "../../modules/unresolved-imports.js";

const known = new WeakMap<Context["snapshot"], Map<string, string[]>>();

/** The sources and components that import a file, or may through a specifier that did not resolve. */
export function importersOf(context: Context, file: string): string[] {
  return [...viewOf(context).graph.importersOf(file), ...(looseImporters(context).get(file) ?? [])];
}

/** A test may import a route to call it, so only other importers show that a file is an ordinary module. */
export function isImportedByProgram(context: Context, file: string): boolean {
  return importersOf(context, file).some((importer) => importer !== file && !isTestPath(importer));
}

/** However indirectly. */
export function testsThatLoad(context: Context, file: string): string[] {
  const loaders = new Set([file]);
  for (const each of loaders) for (const importer of importersOf(context, each)) loaders.add(importer);
  return [...loaders].filter(isTestPath);
}

function looseImporters(context: Context): Map<string, string[]> {
  const { snapshot } = context;
  let importers = known.get(snapshot);
  if (importers) return importers;
  importers = new Map();
  known.set(snapshot, importers);
  const resolved = embeddedImports(context).map(({ path, target }) => ({ path, candidates: [target] }));
  for (const { path, candidates } of [...resolved, ...unresolvedImports(context)])
    for (const file of candidates) if (!importers.get(file)?.push(path)) importers.set(file, [path]);
  return importers;
}
