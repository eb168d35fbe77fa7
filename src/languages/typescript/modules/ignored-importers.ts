// Sources that git ignores, such as local scripts and generated code. No plan edits them, but they import like any other.

import ignore from "ignore";
import { systemErrorCode } from "../../../workspace/errors.js";
import { withinAny } from "../../../workspace/mentions.js";
import { baseName, isProtected, joinPaths } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Context } from "../../api/language.js";
import { viewOf } from "../compiler/compiler.js";
import { roughSpecifiers } from "../compiler/module-graph.js";
import { includedFiles } from "../projects/included-files.js";
import type { ProjectLayout } from "../projects/layout.js";
import { isSourceFile } from "../syntax/file-types.js";
import { nearestProject } from "./routes.js";

/** Larger folders are build output or caches, whatever a config includes. */
const MAX_FOLDER_ENTRIES = 500;
const USUAL_OUTPUT = /^(\..*|dist|build|out|coverage|te?mp|target|vendor)$/;

const known = new WeakMap<Snapshot, Map<string, string[]>>();

/** For each file, the ignored sources that import it. Those that Mortise's own config ignores are left out. */
export function ignoredImporters(context: Context): ReadonlyMap<string, readonly string[]> {
  const { snapshot, workspace } = context;
  let importers = known.get(snapshot);
  if (importers) return importers;
  importers = new Map();
  known.set(snapshot, importers);
  const { layout, graph } = viewOf(context);
  const unwanted = ignore({ allowRelativePaths: true }).add(workspace.config.ignore);
  for (const file of ignoredSources(snapshot, layout).filter((path) => !unwanted.ignores(path))) {
    const requests = roughSpecifiers(snapshot.tryDocument(file)).map((specifier) => ({ file, specifier }));
    for (const target of new Set(graph.resolveAll(requests, nearestProject(layout, file)).flat()))
      if (!importers.get(target)?.push(file)) importers.set(target, [file]);
  }
  return importers;
}

/** Single ignored files, and those in ignored folders that a project includes. */
function ignoredSources(snapshot: Snapshot, layout: ProjectLayout): string[] {
  const isOutput = withinAny(layout.outputDirectories);
  const entries = snapshot
    .unlisted()
    .filter((entry) => !isProtected(entry) && !isOutput(`${entry}/`) && !snapshot.disk.listing.links.has(entry));
  const inFolders = entries
    .filter((entry) => !USUAL_OUTPUT.test(baseName(entry)))
    .flatMap((entry) => sourcesIn(snapshot, entry))
    .sort();
  const included = layout.projects.flatMap(({ config, isInferred }) =>
    config && !isInferred ? includedFiles(config, inFolders) : [],
  );
  const isBuiltInPlace = (file: string): boolean =>
    [".ts", ".tsx"].some((ending) => layout.ownerOf(file.replace(/(\.d\.ts|\.jsx?)$/, ending)));
  return [...new Set([...entries.filter(isSourceFile), ...included])].filter((file) => !isBuiltInPlace(file));
}

function sourcesIn({ disk }: Snapshot, folder: string): string[] {
  const entries = [folder];
  for (const entry of entries) {
    if (entries.length > MAX_FOLDER_ENTRIES) return [];
    if (isProtected(entry) || isSourceFile(entry) || !disk.stat(entry)?.isDirectory()) continue;
    const inside = readable(() => disk.fs.readdirSync(`${disk.root}/${entry}`, { withFileTypes: true }));
    entries.push(...inside.filter((each) => !each.isSymbolicLink()).map(({ name }) => joinPaths(entry, name)));
  }
  return entries.slice(1).filter(isSourceFile);
}

/** An ignored folder may belong to another user, as a database's does, and then holds no source of this project. */
function readable<Entry>(read: () => Entry[]): Entry[] {
  try {
    return read();
  } catch (error) {
    if (["EACCES", "EPERM"].includes(systemErrorCode(error) ?? "")) return [];
    throw error;
  }
}
