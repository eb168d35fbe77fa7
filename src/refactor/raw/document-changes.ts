import type { DraftContext } from "../../languages/api/language.js";
import type { Stage } from "../../languages/api/package-system.js";
import { fromWorkspaceUri, toWorkspaceUri } from "../../plan/uri.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { objectToUnlisted } from "../delete-paths.js";
import { draftRangeEdits, type RangeEdit } from "./range-edits.js";
import { draftFileWrite } from "./write-file.js";

type Options = { [Name in "overwrite" | "ignoreIfExists" | "ignoreIfNotExists" | "recursive"]?: boolean | undefined };

type TextChange = { textDocument: { uri: string }; edits: RangeEdit[] };

type FileOperation = { options?: Options | undefined } & (
  | { kind: "create" | "delete"; uri: string }
  | { kind: "rename"; oldUri: string; newUri: string }
);

/** An entry of an LSP `documentChanges`. A URI may also be a path, or a plan's own `workspace:/` form. */
export type ForeignChange = TextChange | FileOperation;

/** Each change sees those before it. A run of edits to different files shares a stage, which keeps large ones quick. */
export function stagesOf(snapshot: Snapshot, changes: readonly ForeignChange[]): Stage[] {
  const stages: Stage[] = [];
  let run: Map<string, RangeEdit[]> | undefined;
  for (const change of changes) {
    if (!("textDocument" in change)) {
      run = undefined;
      stages.push(async (context) => draftOperation(context, change));
      continue;
    }
    const path = pathOf(snapshot, change.textDocument.uri);
    if (!run || run.has(path)) {
      const files = new Map<string, RangeEdit[]>();
      stages.push(async ({ draft }) => {
        for (const [file, edits] of files) draftRangeEdits(draft.changes, file, edits);
      });
      run = files;
    }
    run.set(path, change.edits);
  }
  return stages;
}

/** The change as a plan records it, with no absolute path. */
export function portableChange<Change extends ForeignChange>(snapshot: Snapshot, change: Change): Change {
  const portable = (uri: string): string => toWorkspaceUri(pathOf(snapshot, uri, false));
  if ("textDocument" in change) return { ...change, textDocument: { uri: portable(change.textDocument.uri) } };
  if (change.kind === "rename") return { ...change, oldUri: portable(change.oldUri), newUri: portable(change.newUri) };
  return { ...change, uri: portable(change.uri) };
}

function draftOperation(context: DraftContext, operation: FileOperation): void {
  const { snapshot, draft } = context;
  const { overwrite = false, ignoreIfExists, ignoreIfNotExists, recursive } = operation.options ?? {};
  const exists = (path: string): boolean => snapshot.isFile(path) || snapshot.isDirectory(path);
  const isKept = (path: string): boolean => Boolean(ignoreIfExists) && !overwrite && exists(path);

  if (operation.kind === "create") {
    const path = pathOf(snapshot, operation.uri);
    if (!isKept(path)) draftFileWrite(context, { path, content: "", overwrite });
  } else if (operation.kind === "rename") {
    const [from, to] = [entryOf(snapshot, operation.oldUri), entryOf(snapshot, operation.newUri)];
    if (isKept(to) || from === to) return;
    if (overwrite && snapshot.isFile(to)) draft.changes.delete(to);
    if (snapshot.isDirectory(from)) draft.guards.push({ kind: "listing", path: from });
    draft.changes.move(from, to);
  } else {
    const path = entryOf(snapshot, operation.uri);
    if (ignoreIfNotExists && !exists(path)) return;
    if (snapshot.isDirectory(path)) {
      if (!recursive && snapshot.filesIn(path).length > 0) {
        const message = `${path} is a folder with files in it. Set options.recursive to delete them too.`;
        throw new MortiseError("E_INVALID_ARGUMENT", message, { path });
      }
      draft.guards.push({ kind: "listing", path });
      objectToUnlisted(context, path);
    }
    draft.changes.delete(path);
  }
}

function pathOf(snapshot: Snapshot, uri: string, followLink = true): string {
  const path = snapshot.resolve(uri.startsWith("workspace:/") ? fromWorkspaceUri(uri) : uri, { followLink });
  if (path !== "" && !/^(?!file:|workspace:)[a-z][\w+.-]+:\//i.test(uri)) return path;
  throw new MortiseError("E_INVALID_ARGUMENT", `${uri} names no file. Give a file:// URI or a path.`, { uri });
}

/** What moves or goes must be what was named, and not the file that a link leads to. */
function entryOf(snapshot: Snapshot, uri: string): string {
  const path = pathOf(snapshot, uri, false);
  if (path === pathOf(snapshot, uri)) return path;
  throw new MortiseError("E_NOT_SUPPORTED", `${path} is a symbolic link. Move or remove it yourself.`, { path });
}
