import { isWithin, rebase } from "../workspace/paths.js";
import type { DocumentChange, WorkspaceEdit } from "./schema.js";
import { fromWorkspaceUri } from "./uri.js";

/** The text edits and file operations of a plan, in the order in which they run. */
export function documentChangesOf(edits: readonly WorkspaceEdit[]): DocumentChange[] {
  return edits.flatMap(({ documentChanges }) => documentChanges);
}

/** The one path that a change names; for a move, its source and its destination. */
export function pathsOf(change: DocumentChange): string[] {
  if ("textDocument" in change) return [fromWorkspaceUri(change.textDocument.uri)];
  return (change.kind === "rename" ? [change.oldUri, change.newUri] : [change.uri]).map(fromWorkspaceUri);
}

/** Where a file or folder is after a change, which may move it or a folder above it. */
export function pathAfter(path: string, change: DocumentChange): string {
  if (!("oldUri" in change)) return path;
  const from = fromWorkspaceUri(change.oldUri);
  return isWithin(path, from) ? rebase(path, from, fromWorkspaceUri(change.newUri)) : path;
}
