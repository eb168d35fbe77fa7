import { isTestPath } from "../../../../model/test-conventions.js";
import type { Context } from "../../../language.js";
import { embedsScripts } from "../../../shared/text/file-kinds.js";
import { viewOf } from "../../compiler/compiler.js";
import { roughSpecifiers } from "../../compiler/module-graph.js";
import { resolveSpecifiers } from "../../imports/resolution.js";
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

function looseImporters(context: Context): Map<string, string[]> {
  const { snapshot } = context;
  let importers = known.get(snapshot);
  if (importers) return importers;
  importers = new Map();
  known.set(snapshot, importers);
  const uses = snapshot
    .files()
    .filter(embedsScripts)
    .flatMap((path) =>
      roughSpecifiers(snapshot.tryDocument(path)).map((specifier) => ({ path, specifier, kind: "import" as const })),
    );
  const targets = resolveSpecifiers(context, uses);
  const resolved = uses.map(({ path }, index) => ({ path, candidates: targets[index] ?? [] }));
  for (const { path, candidates } of [...resolved, ...unresolvedImports(context)])
    for (const file of candidates) if (!importers.get(file)?.push(path)) importers.set(file, [path]);
  return importers;
}
