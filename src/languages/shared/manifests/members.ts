import picomatch from "picomatch";
import type { ChangeSet } from "../../../plan/change-set.js";
import type { Splice } from "../../../plan/replay.js";
import { baseName, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { movedPath, relativePath, respellPath } from "../text/relative-paths.js";
import type { WrittenString } from "./toml.js";

/** The paths and globs with which a workspace names its packages. A `!` before one takes packages out. */
export interface MemberList {
  manifest: string;
  patterns: readonly WrittenString[];
  /** The edit that adds patterns at the end. */
  append(patterns: readonly string[]): Splice[];
}

/** The folders that hold a manifest of this name. */
export function foldersWith(snapshot: Snapshot, manifest: string): string[] {
  return snapshot.files().flatMap((file) => (baseName(file) === manifest ? [parentOf(file)] : []));
}

/** The way from a manifest's folder to another, as manifests spell it. */
export function pathFrom(home: string, folder: string): string {
  return relativePath(home, folder).replace(/^\.\//, "");
}

export function isMember(patterns: readonly string[], home: string, folder: string): boolean {
  const matches = (pattern: string): boolean => {
    const plain = joinPaths(pattern.replaceAll("\\", "/")) || ".";
    return plain === pathFrom(home, folder) || picomatch.isMatch(pathFrom(home, folder), plain);
  };
  return (
    patterns.some((pattern) => !pattern.startsWith("!") && matches(pattern)) &&
    !patterns.some((pattern) => pattern.startsWith("!") && matches(pattern.slice(1)))
  );
}

/** A path or glob of a manifest, as it must read after the moves. */
export function followPath(changes: ChangeSet, manifest: string, written: string): string {
  if (written.startsWith("!")) return `!${followPath(changes, manifest, written.slice(1))}`;
  if (/^([a-z]+:|[\\/]|\*\*|$)/i.test(written)) return written;
  const plain = written.replaceAll("\\", "/");
  const target = movedPath(changes, joinPaths(parentOf(manifest), plain));
  const respelled = respellPath(plain, parentOf(movedPath(changes, manifest)), target);
  return respelled === plain ? written : respelled;
}

/** Keeps a string's quotes, and leaves alone one that a language has mended already. */
export function respellString(changes: ChangeSet, path: string, old: WrittenString, value: string): void {
  const isMended = changes.overlapsEdit({ path, start: old.start, end: old.end });
  if (isMended || value === old.value) return;
  const quote = changes.snapshot.text(path).charAt(old.start);
  const isPlain = /^[\w.][\w./*@-]*$/.test(value) && quote !== '"';
  const isSingle = quote === "'" && !value.includes("'");
  changes.replace(
    { path, start: old.start, end: old.end },
    isSingle ? `'${value}'` : isPlain ? value : JSON.stringify(value),
  );
}

/**
 * Respells the patterns, and names each member that moves out of their reach. A pattern that is left with no member
 * gives its place to the first of those, since some tools refuse one that matches nothing.
 */
export function mendMembers(changes: ChangeSet, list: MemberList, folders: readonly string[]): void {
  const { manifest, patterns } = list;
  const [home, homeAfter] = [parentOf(manifest), parentOf(movedPath(changes, manifest))];
  const written = patterns.map(({ value }) => value);
  const followed = written.map((value) => followPath(changes, manifest, value));
  const isUnmoved = (path: string): boolean => movedPath(changes, path) === path;
  if ([manifest, ...folders].every(isUnmoved) && followed.every((value, index) => value === written[index])) return;
  const members = folders.filter((folder) => isMember(written, home, folder));
  const moved = members.map((folder) => movedPath(changes, folder));
  const strays = moved
    .filter((folder) => !isMember(followed, homeAfter, folder))
    .map((folder) => pathFrom(homeAfter, folder));
  for (const [index, pattern] of patterns.entries()) {
    const value = followed[index] ?? pattern.value;
    const isEmptied =
      members.some((folder) => isMember([pattern.value], home, folder)) &&
      !moved.some((folder) => isMember([value], homeAfter, folder));
    respellString(changes, manifest, pattern, (isEmptied && value === pattern.value && strays.shift()) || value);
  }
  for (const { text, ...span } of strays.length > 0 ? list.append(strays) : [])
    changes.replace({ path: manifest, ...span }, text);
}
