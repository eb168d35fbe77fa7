import type { ProjectLayout } from "./layout.js";
import type { WorkspacePackage } from "./workspace-packages.js";

/** A package, and those of the workspace that it depends on, however indirectly. */
export function packagesNeededBy(layout: ProjectLayout, start: WorkspacePackage): Set<WorkspacePackage> {
  const reached = new Set([start]);
  for (const { dependencies } of reached)
    for (const each of layout.packages) if (each.name !== undefined && dependencies.has(each.name)) reached.add(each);
  return reached;
}

/** `@scope/name` in `@scope/name/sub`. */
export function packageNameIn(specifier: string): string {
  return /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? "";
}
