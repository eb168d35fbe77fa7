import { isRecord } from "../../../workspace/jsonc.js";
import { joinPaths } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { translate } from "../../shared/text/patterns.js";
import { conditionsOf, declaredAliases, writtenAliases } from "../projects/compiler-options.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { stringsIn } from "../projects/tsconfig.js";
import { entriesUnder, leavesOf, type WorkspacePackage } from "../projects/workspace-packages.js";

export { translate };

/** A way to name files other than by a relative path. Both sides may hold one `*`. */
export interface Route {
  key: string;
  /** From the root. */
  target: string;
  /** Set where the key is the name of a workspace package. */
  package?: WorkspacePackage;
  /** Only a bundler or a test runner declares it, so another tool may not know it. */
  isOfTool?: boolean;
}

const known = new WeakMap<ProjectLayout, Map<string, Route[]>>();

/** The tsconfig aliases, `#imports` and workspace packages that a file can use. It need not exist yet. */
export function routesFrom(layout: ProjectLayout, file: string): Route[] {
  const own = layout.packageOf(file);
  const project = layout.ownerOf(file) ?? nearestProject(layout, file);
  const cache = known.get(layout) ?? new Map<string, Route[]>();
  known.set(layout, cache);
  const key = `${project?.key}\n${own?.directory}`;
  let routes = cache.get(key);
  if (!routes) {
    const written = project ? writtenAliases(project) : {};
    const conditions = project && conditionsOf(layout, project);
    routes = [
      ...Object.entries(project ? declaredAliases(project) : {}).flatMap(([key, targets]) =>
        targets.map((target) => ({ key, target, isOfTool: !written[key] })),
      ),
      ...(own ? subpathImports(layout, own) : []),
      ...layout.links
        .visibleFrom(own?.directory ?? "", own)
        .flatMap((each) =>
          [...entriesUnder(each, conditions)].flatMap(([key, targets]) =>
            targets.map((target) => ({ key, target, package: each })),
          ),
        ),
    ];
    cache.set(key, routes);
  }
  return routes;
}

export async function aliasesOf(context: Context): Promise<(file: string) => Route[]> {
  const layout = layoutOf(context);
  return (file) => routesFrom(layout, file);
}

/** The project that a file would most likely join. */
export function nearestProject(layout: ProjectLayout, file: string): ProjectLayout["projects"][number] | undefined {
  return layout.projects
    .filter(({ directory }) => directory === "" || file.startsWith(`${directory}/`))
    .sort((a, b) => b.directory.length - a.directory.length)[0];
}

/** Whether package.json offers a source to other packages: by a name of its own, or through a `*` in `exports`. */
export function entryKindOf(layout: ProjectLayout, file: string): "named" | "pattern" | undefined {
  const own = layout.packageOf(file);
  if (!own) return undefined;
  const { exports, main = "index.js", module, types, typings, source } = own.manifest;
  const entries = leavesOf(exports ?? [main, module, types, typings, source]).map((each) =>
    joinPaths(own.directory, each),
  );
  if (entries.some((entry) => !entry.includes("*") && layout.tracer.traceFile(own.directory, entry) === file))
    return "named";
  const stems = entries
    .filter((entry) => entry.includes("*"))
    .flatMap((entry) => layout.tracer.tracePattern(own.directory, entry) ?? []);
  return stems.some((stem) => translate(file, stem, "*") !== undefined) ? "pattern" : undefined;
}

function subpathImports({ tracer }: ProjectLayout, { manifest, directory }: WorkspacePackage): Route[] {
  return Object.entries(isRecord(manifest.imports) ? manifest.imports : {}).flatMap(([key, value]) =>
    leavesOf(value)
      .filter((written) => written.startsWith("./"))
      .map((written) => joinPaths(directory, written))
      .flatMap((target) => {
        if (!target.includes("*")) return [target, ...stringsIn(tracer.traceFile(directory, target))];
        const stem = tracer.tracePattern(directory, target);
        return [target, ...(stem ? [stem.replace(/\*$/, () => target.slice(target.indexOf("*")))] : [])];
      })
      .map((target) => ({ key, target })),
  );
}
