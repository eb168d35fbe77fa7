import type { Citation } from "../../../../../plan/draft.js";
import { extensionOf, isWithin, joinPaths, parentOf } from "../../../../../workspace/paths.js";
import type { Context, DraftContext } from "../../../../api/language.js";
import { encodeUrlPath, isRelative, movedPath, relativePath } from "../../../../shared/text/relative-paths.js";
import {
  closingSlashOf,
  isPathKind,
  mainTarget,
  resolveSpecifiers,
  spelledPath,
  splitQuery,
} from "../../../modules/resolution.js";
import { specifierCandidates, specifierFor, styleOfSpecifier } from "../../../modules/specifiers.js";
import { sourceOfOutput } from "../../../projects/built-output.js";
import { generatedFor } from "../../../projects/generated-configs.js";
import { layoutOf } from "../../../projects/layouts.js";
import { isRouteTypings, parametersOf, routeTypingsAfter } from "../../../projects/route-typings.js";
import { escapeSpecifier } from "../../../rewrite/import-text.js";
import type { Reference } from "./referrers.js";

/** A reference, and how it stands after the move. */
export interface Link {
  reference: Reference;
  from: string;
  specifier: string;
  /** Undefined where it leads to no file of the workspace. */
  target: string | undefined;
}

interface Trial extends Link {
  /** The specifiers still to try, best first. */
  candidates: string[];
}

/**
 * Gives each reference the first specifier, in its own style, that is shown to resolve in `after` to the moved
 * counterpart of what it resolved to before. That includes references which the compiler does not check.
 */
export function mendSpecifiers(context: DraftContext, after: Context, references: readonly Reference[]): Link[] {
  const { snapshot, draft } = context;
  const trials = references.map((reference) => trialFor(context, after, reference));
  const lost: Citation[] = [];
  draft.hasComparedBindings ||= trials.some(({ candidates }) => candidates.length > 0);
  for (let open = trials.filter(({ candidates }) => candidates.length > 0); open.length > 0; ) {
    for (const trial of open) trial.specifier = trial.candidates.shift() ?? "";
    const found = resolveSpecifiers(
      after,
      open.map(({ from, specifier, reference }) => ({ path: from, specifier, kind: reference.kind })),
    );
    const failed = open.filter(({ target }, index) => mainTarget(found[index] ?? []) !== target);
    for (const trial of failed.filter(({ candidates }) => candidates.length === 0)) {
      const { path, start, specifier } = trial.reference;
      const reason =
        trial.target === undefined ? "would now load a moved file" : `could no longer reach ${trial.target}`;
      lost.push({ path, offset: start, reason: `"${specifier}" ${reason}` });
      trial.specifier = specifier;
    }
    open = failed.filter(({ candidates }) => candidates.length > 0);
  }
  if (lost.length > 0) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "An import would not lead to the same file after the move.",
      remedy: "Choose another destination.",
      places: lost,
    });
  }
  for (const { reference, specifier } of trials) {
    if (specifier === reference.specifier || context.draft.changes.overlapsEdit(reference)) continue;
    draft.changes.replace(reference, escapeSpecifier(specifier, snapshot.text(reference.path).charAt(reference.end)));
  }
  return trials;
}

function trialFor(context: DraftContext, after: Context, reference: Reference): Trial {
  const { changes } = context.draft;
  const from = movedPath(changes, reference.path);
  const [written, query] = splitQuery(reference.specifier);
  const dress = (path: string): string => {
    const bare = isPathKind(reference.kind) && !isRelative(written) ? path.replace(/^\.\//, "") : path;
    return (reference.kind === "url" && !written.includes(" ") ? encodeUrlPath(bare) : bare) + query;
  };
  const spelled = spelledPath(reference);
  const isStillSpelled =
    spelled === undefined || spelledPath({ ...reference, path: from }) === movedPath(changes, spelled);
  const carried = isStillSpelled
    ? reference.specifier
    : dress(relativePath(parentOf(from), movedPath(changes, spelled)) + closingSlashOf(reference));

  const old = mainTarget(reference.targets);
  if (isRouteTypings(written) && (old === undefined || !context.snapshot.isListed(old)))
    return { reference, from, target: undefined, specifier: followRoute(context, reference, from), candidates: [] };
  // The typings of another route lie beside that route, wherever they are generated.
  if (/\/\$types(\.[jt]s)?$/.test(written) && spelled !== undefined)
    return { reference, from, target: undefined, specifier: carried, candidates: [] };
  if (old === undefined) {
    // A file that is not there yet keeps its place. A dependency must not be shadowed by a moved file.
    return {
      reference,
      from,
      target: undefined,
      specifier: carried,
      candidates: spelled === undefined ? [carried] : [],
    };
  }
  const target = movedPath(changes, old);
  const layout = layoutOf(context);
  const style = styleOfSpecifier(layout, reference, old);
  const home = layout.packageOf(old);
  const link = { reference, from, target, specifier: reference.specifier };
  if (!style.mirror && !isPathKind(reference.kind) && sourceOfOutput(layout, reference.path, written) === old) {
    const message = `${written} is built from ${old}, which moves to ${target}, and no outDir says where that is built to.`;
    const { path, start, end } = reference;
    if (target !== old) context.draft.gaps.push({ code: "path_in_text", message, path, span: { start, end } });
    return { ...link, specifier: carried, candidates: [] };
  }
  // A package that moves whole keeps its name. Only the next install can show that it resolves.
  const isByName = home?.name !== undefined && `${written}/`.startsWith(`${home.name}/`);
  if (
    isByName &&
    changes.pathAfter(joinPaths(home.directory, "package.json")) !== joinPaths(home.directory, "package.json")
  )
    return { ...link, candidates: [] };

  const later = layoutOf(after);
  const isForeign = later.packageOf(from) !== later.packageOf(target);
  const fresh = specifierCandidates(later, from, target, {
    ...style,
    mirror: style.mirror && {
      sources: movedPath(changes, style.mirror.sources),
      output: movedPath(changes, style.mirror.output),
    },
    crossesPackages: style.crossesPackages || isPathKind(reference.kind),
  });
  const isParted = spelled !== undefined && !style.crossesPackages && isForeign;
  const isJoined = isByName && layout.packageOf(reference.path) !== home && !isForeign;
  // `../utils/a` still resolves from a file that moves into utils, but nobody would write it there.
  const direct =
    spelled !== undefined &&
    isDetour(written, from, spelled) &&
    !isDetour(written, reference.path, spelled) &&
    target === old
      ? [dress(relativePath(parentOf(from), spelled))]
      : [];
  const isKept = extensionOf(old) === extensionOf(target) && !isParted && !isJoined;
  const kept = isKept ? [...direct, reference.specifier, carried] : [];
  // What runs from the output cannot import a source that is no longer built.
  if (style.mirror && !isWithin(target, movedPath(changes, style.mirror.sources)))
    return { ...link, candidates: [carried] };
  // A package name or an alias for one file shows nothing of how the importer writes paths.
  const imitated = isJoined || style.route?.includes("*") === false ? [specifierFor(after, from, target)] : [];
  return { ...link, candidates: [...new Set([...kept, ...[...imitated, ...fresh].map(dress)])] };
}

/** Whether a relative path climbs higher than it has to. */
function isDetour(written: string, from: string, spelled: string): boolean {
  const climbs = (path: string): number => path.split("/").filter((part) => part === "..").length;
  return (
    !written.endsWith("/") &&
    !isWithin(from, spelled) &&
    climbs(written) > climbs(relativePath(parentOf(from), spelled))
  );
}

/** The plan is checked against the route's old typings, which hold as long as its parameters are the same. */
function followRoute(context: DraftContext, { path, start, specifier }: Reference, to: string): string {
  const { draft } = context;
  if (to === path) return specifier;
  const command = generatedFor(layoutOf(context), path)?.command;
  const remedy = command ? `Run ${command} after applying.` : "Generate them again after applying.";
  if (parametersOf(path) !== parametersOf(to)) {
    const message = `The parameters of this route change, and with them the types in "${specifier}".`;
    draft.gaps.push({ code: "not_checked", message, remedy: `${remedy} Then check the types.`, path });
  } else if (!draft.warnings.some(({ code }) => code === "generate_again")) {
    draft.warn("generate_again", `The typings of a moved route are generated. ${remedy}`, { path, offset: start });
  }
  return routeTypingsAfter(specifier, path, to);
}
