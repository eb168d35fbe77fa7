// What follows a moved file because of its place: mocks, snapshots, platform variants, and the configs that name it.

import { baseName, extensionOf } from "../../../../../workspace/paths.js";
import type { Context, DraftContext } from "../../../../api/language.js";
import { fileKindOf } from "../../../../shared/text/file-kinds.js";
import { isRelative, movedPath, relativePath, respellPath } from "../../../../shared/text/relative-paths.js";
import { isScriptConfig } from "../../../modules/conventions.js";
import { loadedFilesIn } from "../../../modules/loaded-files.js";
import { routeOf } from "../../../modules/route-urls.js";
import { MODULE_ENDING } from "../../../modules/specifiers.js";
import { twinPlace, twinsIn } from "../../../modules/twins.js";
import { layoutOf } from "../../../projects/layouts.js";
import { findPathStrings } from "../../../semantics/uses/path-strings.js";

/** Those of a moved folder lie in it already. */
export function moveTwinsAlong(context: DraftContext): void {
  const { snapshot, draft } = context;
  const moves = draft.changes.moves.filter(({ from }) => snapshot.isFile(from) && fileKindOf(from) !== "prose");
  for (const { from, to } of moves) {
    const twins = twinsIn(context);
    for (const twin of twins.of(from)) {
      const destination = twinPlace(twins, twin, from, to);
      if (destination === undefined || draft.changes.pathAfter(twin.path) !== twin.path) continue;
      if (snapshot.isFile(destination) || draft.changes.produces(destination)) continue;
      draft.changes.move(twin.path, destination);
      draft.warn("moved_along", `${twin.path} belongs with ${from}, and moves to ${destination}.`);
    }
  }
}

/** Respells `handler: src/jobs.run` and the like, where nothing else has. */
export function mendNamings(context: DraftContext): void {
  const { changes } = context.draft;
  for (const [file, loadings] of loadedFilesIn(context).tools.flatMap((tool) => [...tool.namedFiles()])) {
    for (const { naming } of loadings) {
      if (!naming?.isLiteral || context.draft.changes.overlapsEdit(naming)) continue;
      const written = context.snapshot.text(naming.path).slice(naming.start, naming.end);
      const now = movedPath(changes, file);
      const target = written.endsWith(extensionOf(file)) ? now : now.slice(0, -extensionOf(now).length);
      const respelled = respellPath(written, movedPath(changes, naming.from), target);
      // A function is packed from its folder, so a way out of that folder would lead nowhere.
      const leavesFolder = naming.handler !== undefined && respelled.startsWith("..");
      const staysPut =
        movedPath(changes, naming.path) === naming.path || movedPath(changes, naming.from) !== naming.from;
      if (respelled !== written && !leavesFolder && staysPut) changes.replace(naming, respelled);
    }
  }
}

const AFTER_CWD = /\b(join|resolve)\(\s*process\.cwd\(\),\s*["'`]$/;

/**
 * A string that is the whole path of a moved file follows it where it is surely a path: in a tool's config, as in
 * `entry: "./src/a.ts"`, and in `join(process.cwd(), "fonts/a.ttf")`.
 */
export function mendPathStrings(context: DraftContext): void {
  const { snapshot, draft } = context;
  const { changes } = draft;
  const layout = layoutOf(context);
  const holders = layout.sources.filter((file) =>
    isScriptConfig(file)
      ? movedPath(changes, file) === file
      : snapshot.tryDocument(file)?.text.includes("process.cwd()"),
  );
  const moved = changes.moves.flatMap(({ from }) =>
    snapshot.isFile(from) ? [from] : [from, ...snapshot.filesIn(from)],
  );
  for (const found of holders.length > 0 ? findPathStrings(context, new Set(moved), new Set(), holders) : []) {
    const { path, start, end, written, from, target, kind } = found;
    const text = snapshot.text(path);
    const isWhole =
      /(["'`]!?|<rootDir>)$/.test(text.slice(Math.max(0, start - 9), start)) && /["'`]/.test(text.charAt(end));
    if (kind !== "string" || from === undefined || !isWhole || context.draft.changes.overlapsEdit(found)) continue;
    const home = layout.packageOf(path)?.directory ?? "";
    const isFromCwd = from === home && AFTER_CWD.test(text.slice(Math.max(0, start - 80), start));
    if (!isScriptConfig(path) && !isFromCwd) continue;
    const way = (start: string, file: string): string => {
      const whole = relativePath(start, file).replace(/^\.\//, "");
      return written.endsWith(baseName(target)) ? whole : whole.replace(MODULE_ENDING, "");
    };
    const [was, is] = [way(from, target), way(movedPath(changes, from), movedPath(changes, target))];
    const lead = written.slice(0, -was.length);
    // An alias or a served folder has no way out of it.
    if (was === is || !`/${written}`.endsWith(`/${was}`) || (isRelative(is) && !["", "./"].includes(lead))) continue;
    changes.replace({ path, start, end }, isRelative(is) ? is : (isRelative(was) ? "./" : lead) + is);
  }
}

export function warnOfRoutes(context: DraftContext, after: Context): void {
  const { snapshot, draft } = context;
  if (loadedFilesIn(context).tools.length === 0) return;
  for (const path of draft.changes.moves.flatMap(({ from }) =>
    snapshot.isFile(from) ? [from] : snapshot.filesIn(from),
  )) {
    const text = snapshot.tryDocument(path)?.text ?? "";
    const was = routeOf(context, path, text);
    const is = was && routeOf(after, movedPath(draft.changes, path), text);
    if (was && is && was.url !== is.url)
      draft.warn("route_changed", `The route ${was.url} becomes ${is.url}.`, { path, offset: 0 });
  }
}
