import { joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { layoutOf } from "../projects/layouts.js";
import { fileAt } from "./resolution.js";
import { routesFrom, translate } from "./routes.js";

/** A file or folder that a written path may mean, and the folder that it then starts from. */
export interface PathMeaning {
  from: string;
  target: string;
}

/** A path may start at its file, its package or the root, may go through an alias, and may name what a source is built into. */
export function meaningOfPath(context: Context, holder: string, written: string): PathMeaning | undefined {
  const { snapshot } = context;
  const layout = layoutOf(context);
  const home = layout.packageOf(holder)?.directory ?? "";
  const served = written.startsWith("/") ? ["public", "static"].map((folder) => joinPaths(home, folder)) : [];
  for (const from of new Set([parentOf(holder), home, "", ...served])) {
    const place = joinPaths(from, written.replace(/^\/+/, "")).replace(/\/$/, "");
    if (place.startsWith("..")) continue;
    const file = snapshot.isDirectory(place) ? place : fileAt(snapshot, place);
    const source =
      file && layout.ownerOf(file) ? file : layout.tracer.traceFile(layout.packageOf(place)?.directory ?? "", place);
    const target = file === place && snapshot.isDirectory(place) ? place : (source ?? file);
    if (target !== undefined) return { from, target };
  }
  for (const { key, target: pattern } of /^[@~$#]/.test(written) ? routesFrom(layout, holder) : []) {
    const place = pattern.endsWith("*") ? translate(written, key, pattern) : undefined;
    const target = place === undefined || place.startsWith("..") ? undefined : fileAt(snapshot, place);
    if (target !== undefined) return { from: parentOf(pattern), target };
  }
  return undefined;
}
