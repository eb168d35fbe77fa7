import type { Place } from "../../../../plan/change-set.js";
import type { Draft } from "../../../../plan/draft.js";
import { isWithin, joinPaths } from "../../../../workspace/paths.js";
import { isRelative } from "../../../shared/text/relative-paths.js";
import { MODULE_ENDING } from "../../modules/specifiers.js";
import { sourceOfOutput } from "../../projects/built-output.js";
import { bestKey } from "../../projects/conditions.js";
import { packageNameIn, packagesNeededBy } from "../../projects/dependencies.js";
import type { ProjectLayout, ProjectSpec } from "../../projects/layout.js";
import { declaredEntries, type WorkspacePackage } from "../../projects/workspace-packages.js";
import { isDeclarationFile, isJavaScript, isSourceFile } from "../../syntax/file-types.js";

/** An import, in the state that a layout describes. */
export interface Crossing {
  from: string;
  specifier: string;
  target: string;
}

/** The folder that must hold all the sources of a project, if it has one. */
export function rootDirOf(project: ProjectSpec | undefined): string | undefined {
  const { rootDir, composite } = (!project?.isInferred && project?.config?.options) || {};
  return typeof rootDir === "string" ? rootDir : composite === true ? project?.directory : undefined;
}

/** Why the project's own build would reject an import. The checker here loads whatever is imported, so it cannot tell. */
export function whyUnbuildable(layout: ProjectLayout, { from, specifier, target }: Crossing): string | undefined {
  const [project, other] = [layout.ownerOf(from), layout.ownerOf(target)];
  if (!project?.config || project.isInferred || !other || !isSourceFile(target) || isDeclarationFile(target))
    return undefined;
  if (packageNameIn(specifier) === layout.packageOf(target)?.name)
    return whyNotByName(layout, { from, specifier, target });
  if (project.config.references.includes(other.key) || sourceOfOutput(layout, from, specifier)) return undefined;
  const { jsx, allowJs, checkJs } = project.config.options;
  if (target.endsWith("x") && jsx === undefined) return `${project.key} does not set jsx, which ${target} would need`;
  const hasTypings = layout.ownerOf(target.replace(/\.([cm]?)jsx?$/, ".d.$1ts")) !== undefined;
  if (isJavaScript(target) && !hasTypings && !allowJs && !checkJs)
    return `${project.key} does not set allowJs, which ${target} would need`;
  const rootDir = rootDirOf(project);
  if (rootDir !== undefined && !isWithin(target, rootDir))
    return `${target} would be outside the rootDir of ${project.key}`;
  const isLeftOut = project.config.options.composite === true && !project.roots.includes(target);
  return isLeftOut ? `${target} would not be included by ${project.key}, which is composite` : undefined;
}

function whyNotByName(layout: ProjectLayout, { from, specifier, target }: Crossing): string | undefined {
  const [own, other] = [layout.packageOf(from), layout.packageOf(target)];
  if (!own || !other || own === other) return undefined;
  if (packagesNeededBy(layout, other).has(own) && !packagesNeededBy(layout, own).has(other))
    return `${from} would import ${other.name}, which depends on its package`;
  if (isBlocked(other, specifier)) return `the exports of ${other.name} do not let ${specifier} be imported`;
  const spelled = joinPaths(other.directory, specifier.slice(packageNameIn(specifier).length + 1));
  const namesSource = spelled.replace(MODULE_ENDING, "") === target.replace(MODULE_ENDING, "");
  const isBuiltElsewhere = layout.ownerOf(target)?.config?.options.outDir !== undefined;
  return namesSource && isBuiltElsewhere && other.manifest.exports === undefined
    ? `no entry of ${other.name} leads to what is built from ${target}`
    : undefined;
}

/** `exports` takes the most specific key that fits, and that may give null. */
function isBlocked({ manifest }: WorkspacePackage, specifier: string): boolean {
  const subpath = `.${specifier.slice(packageNameIn(specifier).length)}`;
  const targets = new Map(declaredEntries(manifest));
  return manifest.exports !== undefined && targets.get(bestKey(targets.keys(), subpath) ?? "")?.length === 0;
}

/** Warns where a file comes to import a package that its own does not depend on, or to reach into one by path. */
export function warnOfDependency(
  draft: Draft,
  layout: ProjectLayout,
  { from, specifier, target }: Omit<Crossing, "target"> & { target: string | undefined },
  place: Place,
): void {
  const own = layout.packageOf(from);
  const other = target === undefined ? undefined : layout.packageOf(target);
  if (!own || own === other) return;
  const manifest = joinPaths(own.directory, "package.json");
  if (other && isRelative(specifier)) {
    const message = `${from} reaches ${target} by a relative path, since no entry of ${other.name ?? "its package"} leads there. Add one to its exports.`;
    draft.warn("crosses_packages", message, place);
    return;
  }
  const name = packageNameIn(specifier);
  const isKnown = other ? other.name === name : layout.packages.some(({ dependencies }) => dependencies.has(name));
  const isDeclared = layout.packages.some(
    ({ directory, dependencies }) => isWithin(from, directory) && dependencies.has(name),
  );
  if (isKnown && !isDeclared)
    draft.warn("missing_dependency", `${from} imports ${name}. Add it to the dependencies in ${manifest}.`, place);
}
