import type { Place } from "../../../plan/change-set.js";
import { baseName, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Context } from "../../language.js";
import { searchableFiles } from "../../leftovers.js";
import { roughSpecifiers } from "../compiler/module-graph.js";
import { isSourceFile, PROJECT_CONFIG } from "../file-types.js";
import { fileAt, type LinkedFile, resolveSpecifiers } from "../imports/resolution.js";
import { layoutOf } from "../projects/layouts.js";
import { isQuoted, walk } from "../syntax/nodes.js";

/** A place that names a file in a way that no compiler follows. */
export interface PathMention extends Place {
  target: string;
}

const EMBEDS_CODE = /\.(vue|svelte|astro|mdx|html|marko)$/;
const PROSE = /\.(md|markdown|txt|rst|adoc|snap|log)$|ignore$/i;
const PATH = /(?<![\w@./*-])(?:[\w@./-]+\.(?:[cm]?[jt]s|[jt]sx)(?![\w.])|\.\.?\/[\w@./-]+)/g;

/** The imports of components and pages, and their `<script src>`. */
export function embeddedImports(context: Context): PathMention[] {
  const { snapshot } = context;
  const files = searchableFiles(snapshot, layoutOf(context).outputDirectories).filter((file) => EMBEDS_CODE.test(file));
  const uses = files.flatMap((path) =>
    roughSpecifiers(snapshot.tryDocument(path)).map((specifier) => ({ path, specifier, kind: "import" as const })),
  );
  const imported = resolveSpecifiers(context, uses).flatMap((targets, index) => {
    const { path, specifier } = uses[index] as (typeof uses)[number];
    return targets.map((target) => ({ path, offset: Math.max(0, snapshot.text(path).indexOf(specifier)), target }));
  });
  const scripts = files.flatMap((path) =>
    [...(snapshot.tryDocument(path)?.text ?? "").matchAll(/<script\b[^>]*\bsrc=[^>]*/g)].flatMap(({ 0: tag, index }) =>
      sourcesNamedIn(context, path, tag, index),
    ),
  );
  return [...imported, ...scripts];
}

/** The sources that are named in configs and shell scripts, and in the strings of `files`. */
export function pathMentions(context: Context, files: readonly LinkedFile[]): PathMention[] {
  const { snapshot } = context;
  const mentions = searchableFiles(snapshot, layoutOf(context).outputDirectories)
    .filter((file) => !isSourceFile(file) && !PROSE.test(file) && !PROJECT_CONFIG.test(baseName(file)))
    .flatMap((path) => sourcesNamedIn(context, path, snapshot.tryDocument(path)?.text ?? "", 0));
  for (const { path, sourceFile, references } of files) {
    const specifiers = new Set(references.map(({ end }) => end + 1));
    walk(sourceFile, (node) => {
      if (isQuoted(node) && !specifiers.has(node.end))
        mentions.push(...sourcesNamedIn(context, path, node.text, node.getStart()));
    });
  }
  return mentions.filter(({ path, target }) => path !== target);
}

/** A path may start at the file, its package or the root, and may name what a source is built into. */
export function sourcesNamedIn(context: Context, path: string, text: string, offset: number): PathMention[] {
  const layout = layoutOf(context);
  return [...text.matchAll(PATH)].flatMap(({ 0: written, index }) => {
    const home = layout.packageOf(path)?.directory ?? "";
    const target = [parentOf(path), home, ""]
      .map((directory) => joinPaths(directory, written.replace(/^\/+/, "")))
      .filter((file) => !file.startsWith(".."))
      .flatMap((file) => [
        fileAt(context.snapshot, file),
        layout.tracer.traceFile(layout.packageOf(file)?.directory ?? "", file),
      ])
      .find((file) => file !== undefined && layout.ownerOf(file));
    return target === undefined ? [] : [{ path, offset: offset + index, target }];
  });
}
