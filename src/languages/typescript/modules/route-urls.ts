// The URL that a framework makes of a file's path.
//
//   app/(shop)/items/[id]/page.tsx    /items/[id]        app/routes/_shop.items.$id.tsx    /items/$id

import { isWithin, parentOf } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { isSourceFile } from "../syntax/file-types.js";
import { loadedFilesIn } from "./loaded-files.js";
import type { Loading } from "./tool-in-use.js";

export interface FileRoute {
  loading: Loading;
  url: string;
}

/** A segment that stands for a value. */
export const PARAMETER = /\[.*\]|\$/;

/** `text` is that of the file. One that exports nothing that the router reads is a helper beside the routes. */
export function routeOf(context: Context, file: string, text: string): FileRoute | undefined {
  const loading = loadedFilesIn(context)
    .needed(file)
    .find(({ rule }) => rule.route);
  const route = loading?.rule.route;
  if (!loading || !route || isHelper(loading, file, text)) return undefined;
  let segments = loading.tool.segmentsBelow(route.from, file);
  if (route.by === "folder" || (route.by === "dots" && segments.length > 1)) segments.pop();
  if (route.by === "dots")
    segments = segments
      .flatMap((name) => name.split(/\.(?![^[]*\])/))
      .filter((name) => !name.startsWith("_"))
      .map((name) => name.replace(/_$/, ""));
  const path = segments.filter((name) => !/^(\([^.$]*\)|@.*)$/.test(name)).join("/");
  const url = `${route.prefix ?? ""}/${route.by === "file" ? path.replace(/\+api$/, "").replace(/(^|\/)index(?=$|\.)/, "") : path}`;
  return { loading, url: url.replace(/(?<=.)\/(?=$|\.)/, "") };
}

export function isHelper({ tool, rule, exports }: Loading, file: string, text: string): boolean {
  if (rule.forbidsHelpers && !tool.listsExtensions) return false;
  if (rule.route?.by !== "file" || !exports || !isSourceFile(file)) return false;
  const names = exports.map((name) => name.replace("*", "\\w*")).join("|");
  return !new RegExp(`\\bexport\\s*(\\*|=)|\\bexports\\b|\\bexport\\b[^;=(]*\\b(${names})\\b`).test(text);
}

/** The layouts and the like that apply to a route. */
export function wrappersOf(context: Context, file: string, { tool }: Loading): string[] {
  return context.snapshot
    .files()
    .filter((other) => other !== file && isWithin(file, parentOf(other)))
    .filter((other) => tool.loadingsOf(other).some(({ rule }) => rule.wraps));
}

/** The other files of the same route, such as the `+page.ts` of a `+page.svelte`, and the routes that nest by name. */
export function companionsOf(context: Context, file: string, { tool, rule }: Loading): string[] {
  const { route } = rule;
  if (!route || route.by === "file") return [];
  const idOf = (each: string): string => `${tool.segmentsBelow(route.from, each)[0]}.`;
  const belongs = (other: string): boolean =>
    route.by === "folder"
      ? parentOf(other) === parentOf(file)
      : idOf(other).startsWith(idOf(file)) || idOf(file).startsWith(idOf(other));
  return context.snapshot
    .files()
    .filter((other) => other !== file && belongs(other) && tool.loadingsOf(other).some((each) => each.rule === rule));
}

/** The files that answer the same URL as a route, and are no part of it. Next.js's slots share URLs on purpose. */
export function rivalsOf(context: Context, file: string, { loading, url }: FileRoute): string[] {
  const own = companionsOf(context, file, loading);
  return context.snapshot
    .files()
    .filter((other) => other !== file && !own.includes(other) && !`/${other}/${file}`.includes("/@"))
    .filter((other) => loading.tool.loadingsOf(other).some(({ rule }) => rule.route))
    .filter((other) => routeOf(context, other, context.snapshot.tryDocument(other)?.text ?? "")?.url === url);
}
