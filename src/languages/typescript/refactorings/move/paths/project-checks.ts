import type { SourceFile } from "typescript/ast";
import type { Citation } from "../../../../../plan/draft.js";
import { baseName, isWithin, joinPaths, parentOf } from "../../../../../workspace/paths.js";
import { listSome } from "../../../../../workspace/wording.js";
import type { Context, DraftContext } from "../../../../api/language.js";
import { movedPath } from "../../../../shared/text/relative-paths.js";
import { isCommonJs, isModuleSyntax } from "../../../modules/module-format.js";
import { mainTarget } from "../../../modules/resolution.js";
import { entryKindOf, translate } from "../../../modules/routes.js";
import { MODULE_ENDING } from "../../../modules/specifiers.js";
import type { ProjectLayout } from "../../../projects/layout.js";
import { layoutOf } from "../../../projects/layouts.js";
import { isJavaScript, isSourceFile, PROJECT_CONFIG } from "../../../syntax/file-types.js";
import { rootDirOf, warnOfDependency, whyUnbuildable } from "../boundaries.js";
import type { Link } from "./respell.js";

/**
 * What a move does to projects and packages, which no check of single files shows. Returns whether it may change how
 * files that it does not edit are compiled.
 */
export function checkProjects(
  context: DraftContext,
  after: Context,
  links: readonly Link[],
  trees: ReadonlyMap<string, SourceFile>,
): boolean {
  const { draft } = context;
  const [before, later] = [layoutOf(context), layoutOf(after)];
  const moved = (path: string): string => movedPath(draft.changes, path);
  const broken: Citation[] = [];
  const left: string[] = [];
  let reconsidered = draft.changes.moves.some(({ from, to }) =>
    [from, to].some((path) => PROJECT_CONFIG.test(baseName(path)) || baseName(path) === "package.json"),
  );

  for (const [path, tree] of trees) {
    const to = moved(path);
    if (to === path) continue;
    const [was, is] = [before.ownerOf(path), later.ownerOf(to)];
    const reason = isSourceFile(to)
      ? (whyOutsideRoot(before, later, path, to) ?? whyWrongFormat(before, later, path, to, tree))
      : undefined;
    if (reason) broken.push({ path, offset: 0, reason });
    if (!was?.isInferred && (!is || is.isInferred)) left.push(path);
    // Its globals, or the settings that its types depend on, are no longer the same.
    reconsidered ||= !was || !is || was.isInferred !== is.isInferred || moved(was.directory) !== is.directory;
    reconsidered ||= path.replace(/.*\./, "") !== to.replace(/.*\./, "");
  }
  for (const { reference, from, specifier, target } of links) {
    const old = mainTarget(reference.targets);
    const place = { path: reference.path, offset: reference.start };
    const packageAfter = (file: string): string =>
      moved(joinPaths(before.packageOf(file)?.directory ?? "", "package.json"));
    const changesPackage = (file: string | undefined): boolean =>
      file !== undefined && parentOf(packageAfter(file)) !== (later.packageOf(moved(file))?.directory ?? "");
    if (changesPackage(reference.path) || changesPackage(old))
      warnOfDependency(draft, later, { from, specifier, target }, place);
    if (
      old === undefined ||
      target === undefined ||
      !["import", "export", "dynamic-import", "import-type"].includes(reference.kind)
    )
      continue;
    const reason = whyUnbuildable(later, { from, specifier, target });
    if (reason && !whyUnbuildable(before, { from: reference.path, specifier: reference.specifier, target: old }))
      broken.push({ ...place, reason });
  }

  if (broken.length > 0) {
    const remedy = "Choose another destination, or first change the config in a step of the same chain.";
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "The project would no longer build or load.",
      remedy,
      places: broken,
    });
  }
  for (const path of left) {
    const message = `${moved(path)} is no longer included by ${before.ownerOf(path)?.key}.`;
    const remedy = "Add it there if it should be.";
    draft.warn("left_project", `${message} ${remedy}`, { path, offset: 0 });
    draft.gaps.push({ code: "not_checked", message, remedy, path });
  }
  const lost = [...trees.keys()].flatMap((path) => {
    const subpath = moved(path) === path ? undefined : publicSubpathOf(before, path);
    return subpath === undefined || subpath === publicSubpathOf(later, moved(path)) ? [] : [subpath];
  });
  if (lost.length > 0)
    draft.warn("entry_point_changed", `Code outside this workspace can no longer import ${listSome(lost)}.`);
  for (const { name, directory } of before.packages) {
    if (name === undefined || moved(directory) === directory) continue;
    draft.warn(
      "package_moved",
      `The package ${name} moves to ${moved(directory)}. Install again to renew its links and the lock file.`,
    );
  }
  return reconsidered;
}

/** How users of a published package name a file through a `*` in its `exports`. */
function publicSubpathOf(layout: ProjectLayout, file: string): string | undefined {
  const own = layout.packageOf(file);
  if (!own || own.manifest.private === true || entryKindOf(layout, file) !== "pattern") return undefined;
  const stem = file.replace(MODULE_ENDING, "");
  return [...own.entries].flatMap(
    ([key, [target = ""]]) => translate(stem, target, key) ?? translate(file, target, key) ?? [],
  )[0];
}

function whyOutsideRoot(before: ProjectLayout, later: ProjectLayout, path: string, to: string): string | undefined {
  const isOutside = (layout: ProjectLayout, file: string): boolean =>
    !isWithin(file, rootDirOf(layout.ownerOf(file)) ?? "");
  return isOutside(later, to) && !isOutside(before, path)
    ? `${to} would be outside the rootDir of ${later.ownerOf(to)?.key}`
    : undefined;
}

/** Node decides by a file's extension and package whether `require` or `import` works in it. */
function whyWrongFormat(
  before: ProjectLayout,
  later: ProjectLayout,
  path: string,
  to: string,
  tree: SourceFile,
): string | undefined {
  if (!isJavaScript(path) || !isJavaScript(to)) return undefined;
  if (isCommonJs(before, path, tree) && isCommonJs(later, to, tree) === false)
    return `it is CommonJS, and ${to} would be an ES module`;
  const mustBeCommonJs = (layout: ProjectLayout, file: string): boolean =>
    file.endsWith(".cjs") || (file.endsWith(".js") && layout.packageOf(file)?.manifest.type === "commonjs");
  const isNowCommonJs = mustBeCommonJs(later, to) && !mustBeCommonJs(before, path);
  return isNowCommonJs && tree.statements.some(isModuleSyntax)
    ? `it is an ES module, and ${to} would be CommonJS`
    : undefined;
}
