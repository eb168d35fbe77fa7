import path from "node:path";
import { baseName, isWithin, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { isRelative, relativePath } from "../../shared/text/relative-paths.js";
import { isComponentFile, virtualCodeIn } from "../components/virtual-files.js";
import { isPathKind, resolveSpecifiers, type SpecifierUse, splitQuery } from "../modules/resolution.js";
import { nearestProject, type Route, routesFrom, translate } from "../modules/routes.js";
import { type Mirror, mirrorOf, sourceOfOutput } from "../projects/built-output.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { moduleSuffixesOf } from "../projects/module-suffixes.js";
import { isJavaScript } from "../syntax/file-types.js";
import { roughSpecifiers } from "../syntax/rough-specifiers.js";

/** How a specifier is written, apart from the file that it names. */
export interface SpecifierStyle {
  /** The key of the alias or package that it goes through. Undefined for a relative path. */
  route: string | undefined;
  /** For a.ts: "a", "a.js" or "a.ts". */
  ending: "none" | "output" | "source";
  /** What follows a folder's name where its index is meant and there is no ending. */
  index: "" | "/" | "/index";
  /** It is relative and leaves its package, so it need not be turned into a package name. */
  crossesPackages: boolean;
  /** It names what the file is built into. */
  mirror?: Mirror | undefined;
  /** The end of the file's name that it leaves to `moduleSuffixes`, such as ".ios". */
  suffix?: string | undefined;
  /** It names a component or an asset, whose ending says nothing of how a module's is written. */
  isOfAsset?: boolean;
}

export const MODULE_ENDING = /(\.d)?\.([cm]?[jt]s|[jt]sx)$/;
const NEIGHBOURS_CONSULTED = 30;

/** The style of a specifier that leads to `target`. */
export function styleOfSpecifier(layout: ProjectLayout, use: SpecifierUse, target: string): SpecifierStyle {
  const [written] = splitQuery(use.specifier);
  const isPath = isRelative(written) || isPathKind(use.kind);
  const hides = (each: string): boolean =>
    target.replace(MODULE_ENDING, "").endsWith(each) && !written.replace(MODULE_ENDING, "").endsWith(each);
  const suffix = moduleSuffixesOf(layout.ownerOf(use.path)).find(hides);
  const spellings = new Set(allSpellings(withoutSuffix(target, suffix)));
  const isBuilt = !isPathKind(use.kind) && sourceOfOutput(layout, use.path, written) === target;
  const route = isPath
    ? undefined
    : routesFrom(layout, use.path).find((each) =>
        spellings.has(translate(written.replace(/\/$/, ""), each.key, each.target) ?? "/"),
      );
  const extension = MODULE_ENDING.exec(written)?.[0];
  const isAsset = !MODULE_ENDING.test(target);
  const isSpelledOut = isAsset ? written.endsWith(path.posix.extname(target)) : /tsx?$|jsx$/.test(extension ?? "");
  const ending = isSpelledOut && target.endsWith(extension ?? "") ? "source" : extension ? "output" : "none";
  return {
    route: route?.key,
    ending,
    index: (/\/index$|\/$/.exec(written)?.[0] ?? "") as SpecifierStyle["index"],
    crossesPackages: isPath && layout.packageOf(use.path) !== layout.packageOf(target),
    mirror: isBuilt ? mirrorOf(layout, joinPaths(parentOf(use.path), written), target) : undefined,
    suffix,
    isOfAsset: isAsset && !isPathKind(use.kind),
  };
}

function withoutSuffix(file: string, suffix: string | undefined): string {
  const stem = file.replace(MODULE_ENDING, "");
  return suffix && stem.endsWith(suffix) ? stem.slice(0, -suffix.length) + file.slice(stem.length) : file;
}

/** The ways in which `from` might name `target`, the nearest to a style first. Neither file need exist. */
export function specifierCandidates(
  layout: ProjectLayout,
  from: string,
  target: string,
  style: SpecifierStyle,
): string[] {
  const { mirror, suffix } = style;
  if (mirror && isWithin(target, mirror.sources)) {
    const built = spell(rebase(target, mirror.sources, mirror.output), style);
    return [relativePath(parentOf(from), built)];
  }
  if (withoutSuffix(target, suffix) !== target)
    return specifierCandidates(layout, from, withoutSuffix(target, suffix), { ...style, suffix: undefined });
  const routes = routesFrom(layout, from);
  // A name that package.json maps to a file leaves out an extension that any other way there may need.
  const isMapped = (route: Route): boolean =>
    route.package?.manifest.exports !== undefined || route.key.startsWith("#");
  const hidesEnding = style.ending === "none" && routes.some((route) => route.key === style.route && isMapped(route));
  const ending =
    hidesEnding || (style.isOfAsset && MODULE_ENDING.test(target)) ? usualEnding(layout, from) : style.ending;
  const spellings = [...new Set([spell(target, { ...style, ending }), ...allSpellings(target)])];
  const relative = spellings.map((spelling) => relativePath(parentOf(from), spelling));
  const through = (routes: Route[]): string[] =>
    routes
      .flatMap((route) => {
        const own = route.key === style.route ? style : ({ ending: "none", index: "" } as const);
        const tried = isMapped(route) ? [spell(target, own), ...spellings] : spellings;
        return tried.flatMap((spelling, rank) => {
          const specifier = translate(spelling, route.target, route.key);
          return specifier === undefined ? [] : [{ specifier, rank: route.key.includes("*") ? rank : -1 }];
        });
      })
      .sort((a, b) => a.rank - b.rank || a.specifier.length - b.specifier.length)
      .map(({ specifier }) => specifier);

  const isForeign = layout.packageOf(from) !== layout.packageOf(target);
  const usable = routes.filter(
    (route) => (isForeign || route.package === undefined) && (!route.isOfTool || route.key === style.route),
  );
  const wasOwnName = routes.some((route) => route.key === style.route && route.package === layout.packageOf(from));
  const same = through((wasOwnName ? routes : usable).filter(({ key }) => key === style.route));
  const wantsRoute = style.route !== undefined || (isForeign && !style.crossesPackages);
  const slash = style.index === "/" && baseName(target).startsWith("index.") && style.ending === "none";
  const ordered = [...same, ...(wantsRoute ? through(usable.filter(({ key }) => key !== "*")) : []), ...relative];
  return [...new Set([...(slash ? [`${ordered[0]?.replace(/\/$/, "")}/`] : []), ...ordered])];
}

/**
 * A new specifier by which `from` imports `target`, written as `models` write theirs. Neither file need exist.
 * Without an example there, the nearest files decide, and then the project's settings.
 */
export function specifierFor(
  context: Pick<Context, "workspace" | "snapshot">,
  from: string,
  target: string,
  models: readonly string[] = [from],
): string {
  const layout = layoutOf(context);
  const project = layout.ownerOf(from) ?? nearestProject(layout, from);
  const written = (style: SpecifierStyle): string =>
    specifierCandidates(
      layout,
      from,
      target,
      isComponentFile(target) ? { ...style, ending: "source" } : style,
    )[0] as string;
  const isAlike = (file: string): boolean => isJavaScript(file) === isJavaScript(from);
  const neighbours = (project?.roots ?? [])
    .filter(isAlike)
    .map((file) => ({ file, gap: sharedLength(file, from) }))
    .sort((a, b) => b.gap - a.gap)
    .slice(0, NEIGHBOURS_CONSULTED)
    .map(({ file }) => file);

  for (const files of [models, neighbours]) {
    const examples = examplesIn(context, files);
    const ownName = `${layout.packageOf(from)?.name}/`;
    const inward = examples.filter(({ specifier }) => !`${specifier}/`.startsWith(ownName));
    const same = inward.find((example) => example.path === from && example.target === target);
    if (same) return same.specifier;
    const built = inward
      .filter(({ path }) => models.includes(path))
      .map((example) => styleOfSpecifier(layout, example, example.target))
      .find(({ mirror }) => mirror && isWithin(target, mirror.sources) && !isWithin(from, mirror.sources));
    if (built) return written(built);
    const nearest = inward
      .filter(({ path, specifier }) => sourceOfOutput(layout, path, specifier) === undefined)
      .filter((example) => layout.packageOf(example.target) === layout.packageOf(example.path))
      .sort((a, b) => sharedLength(b.target, target) - sharedLength(a.target, target))[0];
    if (!nearest) continue;
    const style = styleOfSpecifier(layout, nearest, nearest.target);
    // An alias for one file says nothing of how others are named.
    if (style.route?.includes("*") === false) continue;
    return written({ ...style, crossesPackages: false });
  }
  return written({ route: undefined, ending: usualEnding(layout, from), index: "", crossesPackages: false });
}

/** What works in a file's project, where no example shows it. */
function usualEnding(layout: ProjectLayout, from: string): SpecifierStyle["ending"] {
  const { module, moduleResolution } = (layout.ownerOf(from) ?? nearestProject(layout, from))?.config?.options ?? {};
  const isBundled =
    /^(bundler|node|node10)$/i.test(String(moduleResolution)) || /^(commonjs|preserve)$/i.test(String(module));
  return isBundled && !isJavaScript(from) ? "none" : "output";
}

function examplesIn(
  context: Pick<Context, "workspace" | "snapshot">,
  files: readonly string[],
): (SpecifierUse & { target: string })[] {
  const uses = files.flatMap((path) =>
    roughSpecifiers(context.snapshot.tryDocument(path))
      .filter((specifier) => !/\.d\.ts$|\?/.test(specifier))
      .filter((specifier) => virtualCodeIn(context.snapshot, path)?.source.includes(specifier) !== false)
      .map((specifier) => ({ path, specifier, kind: "import" as const })),
  );
  const targets = resolveSpecifiers(context, uses);
  return uses.flatMap((use, index) => {
    const target = targets[index]?.[0];
    return target !== undefined && MODULE_ENDING.test(target) ? [{ ...use, target }] : [];
  });
}

function sharedLength(a: string, b: string): number {
  const [left, right] = [parentOf(a).split("/"), parentOf(b).split("/")];
  const differs = left.findIndex((part, index) => part !== right[index]);
  return differs === -1 ? left.length + Number(left.length === right.length) : differs;
}

function spell(target: string, { ending, index }: Pick<SpecifierStyle, "ending" | "index">): string {
  if (ending === "source") return target;
  const extension = MODULE_ENDING.exec(target)?.[0];
  if (extension === undefined) return ending === "none" ? target.replace(/\.(json|vue|node)$/, "") : target;
  const stem = target.slice(0, -extension.length);
  const format = /\.([cm])[jt]s$/.exec(extension)?.[1] ?? "";
  if (ending === "output" || format !== "") return `${stem}.${format}js`;
  return baseName(stem) === "index" && index !== "/index" ? parentOf(stem) : stem;
}

function allSpellings(target: string): string[] {
  return [
    spell(target, { ending: "none", index: "" }),
    spell(target, { ending: "none", index: "/index" }),
    spell(target, { ending: "output", index: "" }),
    target,
  ];
}
