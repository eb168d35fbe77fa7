// Sources that git leaves out and no project speaks for. No plan edits them, but they import like any other.

import { withinAny } from "../../../workspace/mentions.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Context } from "../../api/language.js";
import { viewOf } from "../compiler/compiler.js";
import { isBuiltInPlace, sourcesAmong } from "../projects/ignored-files.js";
import { includedFiles } from "../projects/included-files.js";
import type { ProjectLayout } from "../projects/layout.js";
import { roughSpecifiers } from "../syntax/rough-specifiers.js";
import { nearestProject } from "./routes.js";

const MAX_REPOSITORY_ENTRIES = 20_000;

const known = new WeakMap<Snapshot, Map<string, string[]>>();

/** For each file, the ignored sources that import it. Those that Mortise's own config ignores are left out. */
export function ignoredImporters(context: Context): ReadonlyMap<string, readonly string[]> {
  const { snapshot } = context;
  let importers = known.get(snapshot);
  if (importers) return importers;
  importers = new Map();
  known.set(snapshot, importers);
  const { layout, graph } = viewOf(context);
  for (const file of ignoredSources(snapshot, layout)) {
    const requests = roughSpecifiers(snapshot.tryDocument(file)).map((specifier) => ({ file, specifier }));
    for (const target of new Set(graph.resolveAll(requests, nearestProject(layout, file)).flat()))
      if (!importers.get(target)?.push(file)) importers.set(target, [file]);
  }
  return importers;
}

/** Single ignored files, those in ignored folders that a project includes, and those of nested repositories. */
function ignoredSources(snapshot: Snapshot, layout: ProjectLayout): string[] {
  const isOutput = withinAny(layout.outputDirectories);
  const { ignored, repositories } = snapshot.disk.listing;
  const found = sourcesAmong(
    snapshot,
    ignored.filter((entry) => !isOutput(`${entry}/`)),
  );
  const included = layout.projects.flatMap(({ config, isInferred }) =>
    config && !isInferred ? includedFiles(config, found) : [],
  );
  const single = found.filter((file) => ignored.includes(snapshot.originOf(file) ?? file));
  const nested = sourcesAmong(snapshot, repositories, MAX_REPOSITORY_ENTRIES);
  return [...new Set([...single, ...included, ...nested])].filter(
    (file) => !layout.ownerOf(file) && !isBuiltInPlace(file, (source) => layout.ownerOf(source) !== undefined),
  );
}
