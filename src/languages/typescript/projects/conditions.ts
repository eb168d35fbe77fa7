// The `exports` of a package.json, as TypeScript reads them: https://nodejs.org/api/packages.html#conditional-exports

import { isRecord } from "../../../workspace/jsonc.js";
import { translate } from "../../shared/text/patterns.js";

/** Each subpath of `exports` with its value. */
export function subpathsOf(exports: unknown): [string, unknown][] {
  const hasSubpaths = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  return hasSubpaths ? Object.entries(exports) : [[".", exports]];
}

/** The targets that these conditions reach, in the order in which they are tried. A `null` ends the search. */
export function targetsUnder(value: unknown, conditions: readonly string[]): string[] {
  const reached = (each: unknown): unknown[] => {
    if (Array.isArray(each)) return each.flatMap(reached);
    if (!isRecord(each)) return [each];
    return Object.entries(each).flatMap(([key, inner]) =>
      key === "default" || conditions.includes(key) ? reached(inner) : [],
    );
  };
  const targets = reached(value);
  return targets
    .slice(0, targets.includes(null) ? targets.indexOf(null) : undefined)
    .filter((each) => typeof each === "string");
}

/** The key that decides for a name, among keys that may hold one `*`: itself, else the one with the longest start. */
export function bestKey(keys: Iterable<string>, name: string): string | undefined {
  const rank = (key: string): number => (key.includes("*") ? key.indexOf("*") : Number.MAX_SAFE_INTEGER);
  return [...keys]
    .filter((key) => translate(name, key, "") !== undefined)
    .sort((a, b) => rank(b) - rank(a) || b.length - a.length)[0];
}
