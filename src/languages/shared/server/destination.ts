import type { ChangeSet, Place } from "../../../plan/change-set.js";

/** What a name leads to: a place in the workspace, a whole file (offset -1), or the address of something outside. */
export type Destination = Place | string;

/** Where a destination is after the changes. */
export function carriedOver(changes: ChangeSet, destination: Destination): Destination[] {
  if (typeof destination === "string") return [destination];
  if (destination.offset >= 0) return changes.placesAfter(destination);
  const path = changes.pathAfter(destination.path);
  return path === undefined ? [] : [{ ...destination, path }];
}

export function keyOf(destination: Destination): string {
  return typeof destination === "string" ? destination : `${destination.path}@${destination.offset}`;
}
