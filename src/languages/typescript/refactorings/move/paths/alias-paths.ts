import { isWithin, joinPaths, parentOf } from "../../../../../workspace/paths.js";
import type { DraftContext } from "../../../../api/language.js";
import { translate } from "../../../../shared/text/patterns.js";
import { isRelative, movedPath, respellPath } from "../../../../shared/text/relative-paths.js";
import { declaredAliases } from "../../../projects/compiler-options.js";
import { layoutOf } from "../../../projects/layouts.js";
import { moduleAfter } from "./config-paths.js";
import type { Link } from "./respell.js";

/** The part of a target that spells a path: not Jest's `<rootDir>`, nor the `/$1` of a pattern. */
const SPELLED = /^(<rootDir>\/?|\/)?(.*?)(\/(\$1|\\\\1|\*).*|\/)?$/s;

/** Keeps each alias of a bundler or a test runner leading to the same file or folder. */
export function mendAliases(context: DraftContext): void {
  const { snapshot, draft } = context;
  for (const { path, scope, targets = [] } of layoutOf(context).aliases) {
    for (const { place, literal } of targets) {
      if (!literal || context.draft.changes.overlapsEdit({ path, ...literal })) continue;
      const [, lead = "", written = ""] = SPELLED.exec(snapshot.text(path).slice(literal.start, literal.end)) ?? [];
      const target = place.replace(/(^|\/)[^/]*\*.*/, "");
      const bases = [parentOf(path), scope, joinPaths(target, ...written.split("/").map(() => ".."))];
      const base = bases.find((each) => written !== "" && joinPaths(each, written) === target);
      if (base === undefined) continue;
      const baseAfter =
        base === parentOf(path) && base !== scope
          ? parentOf(movedPath(draft.changes, path))
          : movedPath(draft.changes, base);
      const moved = snapshot.isDirectory(target) ? movedPath(draft.changes, target) : moduleAfter(context, target);
      const respelled = respellPath(written, baseAfter, moved);
      if (respelled === written || (lead === "/" && isRelative(respelled) && !isWithin(moved, baseAfter))) continue;
      const start = literal.start + lead.length;
      draft.changes.replace({ path, start, end: start + written.length }, respelled);
    }
  }
}

/** A test runner may put a stub in the place of what one specifier means, and another spelling escapes that. */
export function checkReplacedSpecifiers(context: DraftContext, links: readonly Link[]): void {
  const layout = layoutOf(context);
  for (const { key, scope, targets, path, start, end } of layout.aliases) {
    const escaping = links.find(({ reference, specifier }) => {
      const project = layout.ownerOf(reference.path);
      const matches = (each: string): boolean => translate(each, key, "") !== undefined;
      if (!project || !isWithin(reference.path, scope) || key === "*") return false;
      if (matches(reference.specifier) === matches(specifier)) return false;
      const written = matches(specifier) ? specifier : reference.specifier;
      const meant = Object.entries(declaredAliases(project)).flatMap(([pattern, places]) =>
        places.map((place) => translate(written, pattern, place)),
      );
      return targets?.some(({ place }) => !meant.includes(translate(written, key, place)));
    });
    if (!escaping) continue;
    const { reference, specifier } = escaping;
    const message = `The alias ${key} treats "${reference.specifier}" and its new spelling "${specifier}" differently.`;
    context.draft.gaps.push({ code: "path_in_text", message, path, span: { start, end } });
  }
}
