import { ModuleKind, type ModuleResolutionEntry } from "typescript/sync";
import { joinPaths } from "../../../workspace/paths.js";
import { translate } from "../../shared/text/patterns.js";
import { conditionsOf, declaredAliases } from "../projects/compiler-options.js";
import { bestKey } from "../projects/conditions.js";
import type { ProjectSpec } from "../projects/layout.js";
import { entriesUnder } from "../projects/workspace-packages.js";
import type { CompilerView } from "./view.js";

const MODES = [
  ["import", ModuleKind.ESNext],
  ["require", ModuleKind.CommonJS],
] as const;

/** The entries of workspace packages that have one source for `import` and another for `require`, which `paths` cannot say. */
export function resolutionsByMode({ layout, compiler }: CompilerView, project: ProjectSpec): ModuleResolutionEntry[] {
  const own = layout.packageOf(joinPaths(project.directory, "package.json"));
  const aliased = Object.keys(declaredAliases(project)).filter((key) => key !== "*");
  return layout.links.visibleFrom(project.directory, own).flatMap((each) => {
    const tables = MODES.map(([mode]) => entriesUnder(each, conditionsOf(layout, project, mode)));
    return MODES.flatMap(([, resolutionMode], index) =>
      [...(tables[index] ?? [])]
        .filter(([key, [target]]) => target !== undefined && target !== tables[1 - index]?.get(key)?.[0])
        .flatMap(([key, [target = ""]]) =>
          layout.sources.flatMap((source) => {
            const moduleName = translate(source, target, key) ?? translate(source.replace(/\.\w+$/, ""), target, key);
            if (moduleName === undefined || bestKey(aliased, moduleName)) return [];
            if (bestKey(tables[index]?.keys() ?? [], moduleName) !== key) return [];
            return { moduleName, resolutionMode, result: { resolvedFileName: compiler.names.absolute(source) } };
          }),
        ),
    );
  });
}
