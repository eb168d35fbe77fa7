import { matchEntryPoints } from "../../../model/entry-points.js";
import { joinPaths } from "../../../workspace/paths.js";
import type { Context } from "../../language.js";
import { isDeclarationFile } from "../file-types.js";
import { conventionOf, isUsualEntry } from "../modules/conventions.js";
import { declaredEntriesOf } from "../modules/declared-entries.js";
import { layoutOf } from "../projects/layouts.js";
import { leavesOf, type WorkspacePackage } from "../projects/workspace-packages.js";
import { sourcesNamedIn } from "./path-mentions.js";

export { declaredEntriesOf };

export interface EntryPoints {
  /** They run, and all that they export is used. */
  files: Set<string>;
  /** Those of them that start a program or are a library's face, unlike tests and configs. */
  mains: Set<string>;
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
    for (const { target } of sourcesNamedIn(context, joinPaths(each.directory, "package.json"), scripts, 0))
      files.add(target);
  }
  for (const file of layout.sources) {
    const convention = conventionOf(layout, file);
    if (convention === "collected" || convention === "tool" || isDeclarationFile(file)) files.add(file);
    else if (convention === "router" || (given.length === 0 && isUsualEntry(layout, file))) mains.add(file);
  }
  return { files: new Set([...mains, ...files]), mains, untraced };
}
