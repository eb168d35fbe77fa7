import { matchEntryPoints } from "../../../model/entry-points.js";
import { joinPaths } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { pageScripts } from "../../shared/assets/references.js";
import { conventionOf, isUsualEntry } from "../modules/conventions.js";
import { declaredEntriesOf } from "../modules/declared-entries.js";
import { loadedFilesIn } from "../modules/loaded-files.js";
import { fileAt } from "../modules/resolution.js";
import { meaningOfPath } from "../modules/written-paths.js";
import { layoutOf } from "../projects/layouts.js";
import { leavesOf, type WorkspacePackage } from "../projects/workspace-packages.js";
import { isDeclarationFile } from "../syntax/file-types.js";

const SCRIPT_PATH = /(?<![\w@./*-])(?:[\w@./-]+\.(?:[cm]?[jt]s|[jt]sx)(?![\w.])|\.\.?\/[\w@./-]+)/g;

export interface EntryPoints {
  /** They run, and all that they export is used, but see `taken`. */
  files: Set<string>;
  /** Those of them that start a program or are a library's face, unlike tests and configs. */
  mains: Set<string>;
  /** Those of them from which a known tool reads only some exports, with the names of those. */
  taken: Map<string, string[]>;
  /** The packages that declare an entry whose source was not found, with that entry. */
  untraced: Map<WorkspacePackage, string>;
}

/** What is given takes the place of guesses from usual names. What manifests declare, tests and configs always count. */
export function findEntryPoints(context: Context, given: readonly string[]): EntryPoints {
  const layout = layoutOf(context);
  const mains = new Set(matchEntryPoints(layout.sources, given));
  const files = new Set<string>();
  const untraced = new Map<WorkspacePackage, string>();
  for (const each of layout.packages) {
    for (const { written, sources } of declaredEntriesOf(layout, each)) {
      for (const source of sources) mains.add(source);
      if (sources.length === 0 && each.untraced.length > 0 && given.length === 0) untraced.set(each, written);
    }
    const scripts = leavesOf(each.manifest.scripts).join("\n");
    for (const [written] of scripts.matchAll(SCRIPT_PATH)) {
      const target = meaningOfPath(context, joinPaths(each.directory, "package.json"), written)?.target;
      const source = target === undefined ? target : fileAt(context.snapshot, target);
      if (source !== undefined && layout.ownerOf(source)) files.add(source);
    }
  }
  for (const file of pageScripts(context.snapshot)) if (layout.ownerOf(file)) mains.add(file);
  const taken = new Map<string, string[]>();
  for (const file of layout.sources) {
    const convention = conventionOf(context, file);
    const loadings = loadedFilesIn(context).needed(file);
    const listed = loadings.map(({ exports }) => exports);
    if (convention === "collected" || convention === "tool" || isDeclarationFile(file) || isDocument(file))
      files.add(file);
    else if (convention === "router" || (given.length === 0 && isUsualEntry(layout, file))) mains.add(file);
    const isWhole = mains.has(file) || files.has(file) || listed.includes(undefined);
    if (loadings.length > 0 && !isWhole)
      taken.set(
        file,
        listed.flatMap((names) => names ?? []),
      );
    if (loadings.some(({ tool }) => !tool.framework.loads.some(({ isCollected }) => isCollected))) mains.add(file);
    else if (loadings.length > 0) files.add(file);
  }
  return { files: new Set([...mains, ...files]), mains, taken, untraced };
}

/** It is written for readers, and sites collect such files as content. */
function isDocument(file: string): boolean {
  return file.endsWith(".mdx");
}
