import path from "node:path";
import { baseName, joinPaths, parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import { mendManifestPaths } from "../shared/manifests/paths.js";
import { treeOf } from "../shared/tree/tree.js";

/** The arguments of a target that go before `path:`. */
const BEFORE_PATH = /^(name|dependencies)\s*:/;

/** The files of a module see each other wherever they are, so only Package.swift names paths. */
export async function movePaths(context: DraftContext): Promise<void> {
  for (const manifest of context.snapshot.files().filter((file) => baseName(file) === "Package.swift")) {
    mendManifestPaths(context, manifest, /\bpath:\s*"([^"]+)"/dg);
    nameMovedFolders(context, manifest);
  }
}

/** A target without `path:` is found by its name, until its folder moves. */
function nameMovedFolders({ snapshot, draft: { changes } }: DraftContext, manifest: string): void {
  const home = parentOf(changes.pathAfter(manifest) ?? manifest);
  for (const call of treeOf("swift", snapshot.document(manifest)).descendants("call_expression")) {
    const [, kind, name] = /^\.(target|executableTarget|testTarget)\(\s*name:\s*"([^"]+)"/.exec(call.text) ?? [];
    const values = call.descendants("value_arguments")[0]?.parts ?? [];
    const isDependency = call
      .lineage()
      .some((node) => node.is("value_argument") && node.text.startsWith("dependencies"));
    if (!name || isDependency || values.some(({ text }) => /^path\s*:/.test(text))) continue;
    const usual = `${kind === "testTarget" ? "Tests" : "Sources"}/${name}`;
    const moved = changes.pathAfter(joinPaths(parentOf(manifest), usual));
    const last = values.findLast(({ text }) => BEFORE_PATH.test(text));
    if (last && moved !== undefined && moved !== joinPaths(home, usual)) {
      changes.insert(
        { path: manifest, offset: last.end },
        `, path: ${JSON.stringify(path.posix.relative(home, moved))}`,
      );
    }
  }
}
