import { MortiseError } from "../workspace/errors.js";
import { FileContent } from "../workspace/file-content.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { SnapshotEditor } from "../workspace/snapshot-editor.js";
import type { Span, TextFile } from "../workspace/text-file.js";
import { documentChangesOf } from "./document-changes.js";
import type { DocumentChange, TextEdit, WorkspaceEdit } from "./schema.js";
import { fromWorkspaceUri } from "./uri.js";

export interface Splice extends Span {
  text: string;
}

/**
 * The snapshot that the edits produce. Verification, previews, chaining and apply all come through here, so they
 * cannot disagree. An edit whose `oldText` is not at its range is `E_STALE_PLAN`.
 */
export function replay(snapshot: Snapshot, edits: readonly WorkspaceEdit[]): Snapshot {
  const editor = new SnapshotEditor(snapshot);
  for (const change of documentChangesOf(edits)) replayChange(editor, change);
  return editor.current;
}

function replayChange(editor: SnapshotEditor, change: DocumentChange): void {
  if ("textDocument" in change) {
    const path = fromWorkspaceUri(change.textDocument.uri);
    const document = editor.current.document(path);
    const splices = change.edits.map((edit) => toSplice(path, document, edit));
    editor.write(path, FileContent.fromText(applySplices(path, document, splices), path, document.encoding));
  } else if (change.kind === "create") {
    editor.create(fromWorkspaceUri(change.uri), new FileContent(Buffer.alloc(0)));
  } else if (change.kind === "rename") {
    editor.move(fromWorkspaceUri(change.oldUri), fromWorkspaceUri(change.newUri));
  } else {
    editor.remove(fromWorkspaceUri(change.uri));
  }
}

function toSplice(path: string, document: TextFile, { range, oldText, newText }: TextEdit): Splice {
  const start = document.lspExactOffset(range.start);
  const end = document.lspExactOffset(range.end);
  if (start === undefined || end === undefined || end < start || document.text.slice(start, end) !== oldText) {
    const line = range.start.line + 1;
    throw new MortiseError(
      "E_STALE_PLAN",
      `${path}:${line} does not hold the text that the edit replaces. Plan again.`,
      {
        changed_files: [path],
        line,
      },
    );
  }
  return { start, end, text: newText };
}

/** Inserts at one position keep their order, and come before a replacement that starts there. */
export function inTextOrder<T extends Span>(spans: readonly T[]): T[] {
  return spans.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

function applySplices(path: string, document: TextFile, splices: readonly Splice[]): string {
  const parts: string[] = [];
  let done = 0;
  for (const { start, end, text } of inTextOrder(splices)) {
    if (start < done) {
      const line = document.lineAt(start);
      throw new MortiseError("E_INVALID_PLAN", `Two edits overlap at ${path}:${line}. Merge them into one.`, {
        path,
        line,
      });
    }
    parts.push(document.text.slice(done, start), text);
    done = end;
  }
  return parts.join("") + document.text.slice(done);
}
