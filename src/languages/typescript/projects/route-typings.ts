// Typings that a framework generates for each route, which `rootDirs` puts beside it: SvelteKit's "./$types" and
// React Router's "./+types/home".

import { baseName, parentOf } from "../../../workspace/paths.js";
import { relativePath } from "../../shared/text/relative-paths.js";

const ROUTE_TYPINGS = /^\.\/(\$types|\+types\/[^/]+?)(\.[jt]s)?$/;

export function isRouteTypings(specifier: string): boolean {
  return ROUTE_TYPINGS.test(specifier);
}

/** The specifier of a route's own typings, once the route has moved from one path to another. */
export function routeTypingsAfter(specifier: string, from: string, to: string): string {
  const stemOf = (file: string): string => baseName(file).replace(/\.\w+$/, "");
  const [, name, ending = ""] = ROUTE_TYPINGS.exec(specifier) ?? [];
  if (name === "$types") return specifier;
  if (name === `+types/${stemOf(from)}`) return `./+types/${stemOf(to)}${ending}`;
  return relativePath(parentOf(to), `${parentOf(from)}/${specifier}`.replace(/^\//, ""));
}

/** The parameters in a route's path, from which its typings are made. */
export function parametersOf(route: string): string {
  return (route.match(/\[[^/]*\]|\$\w*/g) ?? []).sort().join(" ");
}
