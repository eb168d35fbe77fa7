import type { ModuleResolutionEntry } from "typescript/sync";
import { parentOf } from "../../../workspace/paths.js";
import { isRouteTypings, routeTypingsAfter } from "../projects/route-typings.js";
import { roughSpecifiers } from "../syntax/rough-specifiers.js";
import type { ImportRequest } from "./module-graph.js";
import type { CompilerView } from "./view.js";

/**
 * A route's generated typings stay where they are until the framework writes them again. So that a moved route can be
 * checked, it keeps the old ones, and their imports follow the moves.
 */
export function resolutionsOfMovedTypings({ snapshot, layout, compiler }: CompilerView): ModuleResolutionEntry[] {
  if (!layout.configs.some(({ options }) => options.rootDirs)) return [];
  const moves = snapshot
    .changes()
    .flatMap(({ path, exists, origin }) => (exists && origin && origin !== path ? [[origin, path] as const] : []));
  if (moves.length === 0) return [];
  const destinations = new Map(moves);
  const disk = compiler.viewOf(snapshot.base);
  const entries: ModuleResolutionEntry[] = [];
  const add = ({ file, specifier }: ImportRequest, target: string): void => {
    const result = { resolvedFileName: compiler.names.absolute(target) };
    entries.push({ moduleName: specifier, containingDirectory: compiler.names.absolute(parentOf(file)), result });
  };
  for (const [from, to] of moves) {
    const project = disk.layout.ownerOf(from) ?? disk.layout.projects.find(({ config }) => config?.options.rootDirs);
    const resolve = (file: string, specifier: string): string | undefined =>
      disk.graph.resolveAll([{ file, specifier }], project)[0]?.[0];
    const generated = new Set<string>();
    for (const specifier of roughSpecifiers(snapshot.base.tryDocument(from)).filter(isRouteTypings)) {
      const typings = resolve(from, specifier);
      if (typings === undefined || snapshot.base.isListed(typings)) continue;
      add({ file: to, specifier: routeTypingsAfter(specifier, from, to) }, typings);
      generated.add(typings);
    }
    for (const file of generated) {
      for (const specifier of roughSpecifiers(snapshot.base.tryDocument(file))) {
        const target = resolve(file, specifier);
        const moved = target && destinations.get(target);
        if (moved) add({ file, specifier }, moved);
        else if (target && !snapshot.base.isListed(target)) generated.add(target);
      }
    }
  }
  return entries;
}
