// Recipes hold steps that do by hand what the tools now do themselves, such as deleting a file that a move emptied.
// A step that asks for what an earlier step of its chain has done changes nothing, and is no error.
import { documentChangesOf, pathAfter } from "../plan/document-changes.js";
import type { Draft } from "../plan/draft.js";
import { replay } from "../plan/replay.js";
import { fromWorkspaceUri } from "../plan/uri.js";
import { isWithin } from "../workspace/paths.js";
import type { Span, TextFile } from "../workspace/text-file.js";
import { findAll } from "./resolve-selection.js";

/** Whether a file or folder is gone because an earlier step deleted it, or all that it held. */
export function wasDeleted({ changes: { snapshot }, earlier }: Draft, path: string): boolean {
  if (snapshot.isFile(path) || snapshot.isDirectory(path)) return false;
  return documentChangesOf(earlier).some(
    (change) => "uri" in change && change.kind === "delete" && isWithin(fromWorkspaceUri(change.uri), path),
  );
}

/** What a file held before each earlier step that changed it, latest first. Moves are followed. */
function earlierDocuments({ changes: { snapshot }, earlier }: Draft, path: string): TextFile[] {
  const documents: TextFile[] = [];
  let state = snapshot.base;
  for (const [index, edit] of earlier.entries()) {
    const later = documentChangesOf(earlier.slice(index));
    for (const change of edit.documentChanges) {
      if (!("textDocument" in change)) continue;
      const edited = fromWorkspaceUri(change.textDocument.uri);
      const document = later.reduce(pathAfter, edited) === path ? state.tryDocument(edited) : undefined;
      if (document) documents.unshift(document);
    }
    state = replay(state, [edit]);
  }
  return documents;
}

/**
 * Whether earlier steps turned `oldText` into `newText` in a file, and left none of it; with `line`, none on that line.
 * Old text within the new does not count, so `total` → `totalSum` is not done twice.
 */
export function wasReplaced(draft: Draft, path: string, oldText: string, newText: string, line?: number): boolean {
  const now = draft.changes.snapshot.tryDocument(path);
  if (!now || draft.earlier.length === 0) return false;
  const isAsked = (document: TextFile, { start, end }: Span): boolean =>
    line === undefined || (document.lineAt(start) <= line && line <= document.lineAt(end));
  const written = ({ text }: TextFile): Span[] => (newText === "" ? [] : findAll(text, newText));
  const left = (document: TextFile): Span[] => {
    const done = written(document);
    return findAll(document.text, oldText).filter(
      (span) => !done.some(({ start, end }) => start <= span.start && span.end <= end),
    );
  };
  const remaining = left(now);
  // A line is only a hint where the text stands once, so the new text must be there to show that it was meant.
  const isDoneThere = line !== undefined && written(now).some((span) => isAsked(now, span));
  if (isDoneThere ? remaining.some((span) => isAsked(now, span)) : remaining.length > 0) return false;
  return earlierDocuments(draft, path).some((before) => {
    const gained = written(now).length - written(before).length;
    // New text that is part of the old was there before, too.
    return left(before).length > remaining.length && (gained > 0 || (gained === 0 && oldText.includes(newText)));
  });
}
