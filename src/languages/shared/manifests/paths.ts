import path from "node:path";
import { joinPaths, parentOf } from "../../../workspace/paths.js";
import type { DraftContext } from "../../api/language.js";

/**
 * Respells the relative paths in a manifest whose file, or the manifest itself, moves. The pattern needs the flags
 * `d` and `g`, and has the path as its first group. Of a glob, the folders before the first wildcard are followed.
 */
export function mendManifestPaths({ snapshot, draft }: DraftContext, manifest: string, pattern: RegExp): void {
  const { changes } = draft;
  const home = parentOf(changes.pathAfter(manifest) ?? manifest);
  for (const match of snapshot.tryDocument(manifest)?.text.matchAll(pattern) ?? []) {
    const spelled = (match[1] ?? "").replace(/[\\/][^\\/]*\*.*|[\\/]$/, "");
    const start = match.indices?.[1]?.[0];
    const named = joinPaths(parentOf(manifest), spelled.replaceAll("\\", "/"));
    const exists = named.startsWith("..") || snapshot.isFile(named) || snapshot.isDirectory(named);
    if (start === undefined || spelled === "" || path.isAbsolute(spelled) || !exists) continue;
    const target = changes.pathAfter(named) ?? named;
    if (joinPaths(home, spelled.replaceAll("\\", "/")) === target) continue;
    const relative =
      path.posix.relative(path.posix.join(snapshot.root, home), path.posix.join(snapshot.root, target)) || ".";
    const dotted = spelled.startsWith(".") && !relative.startsWith(".") ? `./${relative}` : relative;
    const text = spelled.includes("\\") ? dotted.replaceAll("/", "\\") : dotted;
    changes.replace({ path: manifest, start, end: start + spelled.length }, text);
  }
}
