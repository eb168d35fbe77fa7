import path from "node:path";
import type { ChangeSet } from "../../../plan/change-set.js";
import { joinPaths } from "../../../workspace/paths.js";

/** Whether a path starts with "./" or "../", or is one of those. */
export function isRelative(written: string): boolean {
  return /^\.\.?(\/|$)/.test(written);
}

/** The way from a folder to a path, starting with "./" or "../". Either may lie outside the root. */
export function relativePath(directory: string, to: string): string {
  // Enough made-up folders that nothing climbs past the top.
  const anchor = "/_".repeat(`${to}/${directory}`.split("..").length);
  const relative = path.posix.relative(`${anchor}/${directory}`, `${anchor}/${to}`);
  return relative === "" ? "." : isRelative(relative) ? relative : `./${relative}`;
}

/** `written`, changed to lead from `directory` to `target`. A leading "./" and a closing "/" stay as they are. */
export function respellPath(written: string, directory: string, target: string): string {
  if (joinPaths(directory, written) === target) return written;
  const relative = relativePath(directory, target);
  return (/^\.(\/|$)/.test(written) ? relative : relative.replace(/^\.\//, "")) + (written.endsWith("/") ? "/" : "");
}

/** Where a path is after the moves. It need not exist, and may hold wildcards. */
export function movedPath(changes: ChangeSet, place: string): string {
  return changes.pathAfter(place) ?? place;
}

/** Without its percent-encoding, where that is valid. */
export function decodeUrlPath(written: string): string {
  try {
    return decodeURIComponent(written);
  } catch {
    return written;
  }
}

export function encodeUrlPath(plain: string): string {
  return plain.replace(/[% #?]/g, encodeURIComponent);
}
