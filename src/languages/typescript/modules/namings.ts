// The places where a tool's config names a file, and perhaps an export of it.
//
//   setupFiles: ["<rootDir>/up.ts"]      handler: dist/jobs.run      CodeUri: fn/  with  Handler: app.run

import { extensionOf, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { NamedFiles } from "../frameworks/framework.js";
import type { ProjectLayout } from "../projects/layout.js";
import { isSourceFile, SOURCE_EXTENSIONS } from "../syntax/file-types.js";
import { MODULE_ENDING } from "./specifiers.js";
import { allSettingsIn, areSiblings, type Setting, settingsIn } from "./tool-settings.js";

/** The span is that of the path, or of the part of it that the source and its built file share. */
export interface Naming extends FileSpan {
  /** The folder that the span starts from. */
  from: string;
  /** The export that follows the path, as in `src/jobs.run`. */
  handler: string | undefined;
  /** The whole path stands in the span and names no other file, so it can be respelled. */
  isLiteral: boolean;
}

interface Site {
  snapshot: Snapshot;
  layout: ProjectLayout;
}

export function* namingsIn(site: Site, config: string, named: NamedFiles): Iterable<[file: string, Naming]> {
  const { keys, from: fromKey, isHandler, includes } = named;
  const textOf = (path: string): string => site.snapshot.tryDocument(path)?.text ?? "";
  const home = parentOf(config);
  const included = [...(includes ? textOf(config).matchAll(includes) : [])].map(([, path = ""]) =>
    joinPaths(home, path),
  );
  for (const path of new Set([config, ...included.filter((each) => site.snapshot.isListed(each))])) {
    const text = textOf(path);
    const settings = keys?.flatMap((key) => settingsIn(path, text, key).values) ?? allSettingsIn(path, text);
    const starts = fromKey === undefined ? [] : settingsIn(path, text, fromKey).values;
    for (const setting of settings) {
      const { start, end, value } = setting;
      const handler = isHandler ? extensionOf(value).slice(1) : undefined;
      if (handler === "" || (!keys && !isSourceFile(value))) continue;
      const written = (handler ? value.slice(0, -handler.length - 1) : value).replace(/^<rootDir>\//, "");
      const folders = startsOf(text, setting, settings, starts).map((each) => joinPaths(home, each.value));
      const found = [...new Set(folders.length > 0 ? folders : [home])].flatMap(
        (from) => scriptAt(site, from, written) ?? [],
      );
      const spanEnd = Math.max(start, end - (handler ? handler.length + 1 : 0));
      const isLiteral = found.length === 1 && text.slice(start, end) === value;
      for (const { file, from, tail } of found)
        yield [file, { path, start: Math.max(start, spanEnd - tail.length), end: spanEnd, from, handler, isLiteral }];
    }
  }
}

/** A function's own folder is written next to its handler. What is written alone is shared by the others. */
function startsOf(text: string, setting: Setting, settings: readonly Setting[], starts: readonly Setting[]): Setting[] {
  const own = starts.filter(({ start }) => areSiblings(text, start, setting.start));
  const unpaired = starts.filter(({ start }) => !settings.some((each) => areSiblings(text, start, each.start)));
  const isShared =
    text
      .slice(0, setting.start)
      .match(/^\w+(?=:)/gm)
      ?.at(-1) === "Globals";
  return own.length > 0 && !isShared ? own : [...own, ...unpaired];
}

/** The source that a path names, or whose built file it names, and the end of the path that the two share. */
function scriptAt(
  { snapshot, layout }: Site,
  from: string,
  written: string,
): { file: string; from: string; tail: string } | undefined {
  const place = joinPaths(from, written);
  const direct = ["", ...SOURCE_EXTENSIONS]
    .map((extension) => place + extension)
    .find((file) => isSourceFile(file) && snapshot.isListed(file) && layout.ownerOf(file));
  if (direct !== undefined) return { file: direct, from, tail: written };
  const file = isSourceFile(place)
    ? undefined
    : layout.tracer.traceFile(layout.packageOf(place)?.directory ?? "", `${place}.js`);
  if (file === undefined) return undefined;
  const [source, built] = [file.replace(MODULE_ENDING, "").split("/"), written.split("/")];
  const shared: string[] = [];
  while (built.length > 0 && source.length > 0 && built.pop() === source.at(-1)) shared.unshift(source.pop() ?? "");
  return shared.length > 0 ? { file, from: source.join("/"), tail: shared.join("/") } : undefined;
}
