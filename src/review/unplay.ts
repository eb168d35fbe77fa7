import { replay } from "../plan/replay.js";
import type { DocumentChange, TextEdit } from "../plan/schema.js";
import { fromWorkspaceUri } from "../plan/uri.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Position, TextFile } from "../workspace/text-file.js";

/** The state before some changes, from a tree that holds their result. Deleted files stay missing. */
export function unplay(snapshot: Snapshot, changes: readonly DocumentChange[]): Snapshot {
  let state = snapshot;
  let pending: DocumentChange[] = [];
  const edited = new Set<string>();
  // Each replay copies the layer, so one is made only when a text edit must see the changes that wait.
  for (const change of changes.toReversed()) {
    if ("textDocument" in change) {
      if (edited.has(change.textDocument.uri) || edited.size < pending.length) {
        state = replay(state, [{ documentChanges: pending }]);
        pending = [];
        edited.clear();
      }
      edited.add(change.textDocument.uri);
    }
    pending.push(...inverse(state, change));
  }
  return replay(state, [{ documentChanges: pending }]);
}

function inverse(state: Snapshot, change: DocumentChange): DocumentChange[] {
  if ("textDocument" in change) {
    return [
      { ...change, edits: inverseEdits(state.document(fromWorkspaceUri(change.textDocument.uri)), change.edits) },
    ];
  }
  if (change.kind === "rename") return [{ kind: "rename", oldUri: change.newUri, newUri: change.oldUri }];
  return change.kind === "create" ? [{ kind: "delete", uri: change.uri }] : [];
}

function inverseEdits(result: TextFile, edits: readonly TextEdit[]): TextEdit[] {
  const compare = (a: Position, b: Position): number => a.line - b.line || a.character - b.character;
  const inOrder = edits.toSorted((a, b) => compare(a.range.start, b.range.start) || compare(a.range.end, b.range.end));
  // Where the previous edit ended, before and after: the text that follows it has moved by as much.
  let oldEnd: Position = { line: 0, character: 0 };
  let newEnd = oldEnd;
  return inOrder.map(({ range, oldText, newText }) => {
    const shift = range.start.line === oldEnd.line ? newEnd.character - oldEnd.character : 0;
    const start = { line: range.start.line + newEnd.line - oldEnd.line, character: range.start.character + shift };
    oldEnd = range.end;
    newEnd = result.lspPosition(result.lspOffset(start) + newText.length);
    return { range: { start, end: newEnd }, oldText: newText, newText: oldText };
  });
}
