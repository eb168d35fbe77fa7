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

export function isHelper({ rule, exports }: Loading, file: string, text: string): boolean {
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
