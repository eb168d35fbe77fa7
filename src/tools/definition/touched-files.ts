import path from "node:path";
import { pathToFileURL } from "node:url";
import { documentChangesOf } from "../../plan/document-changes.js";
import type { Plan, TextEdit } from "../../plan/schema.js";
import { fromWorkspaceUri } from "../../plan/uri.js";
import { isWithin, rebase } from "../../workspace/paths.js";

/** The files whose text a plan edits, by the paths that they end at, with the number of edits. New ones are left out. */
export function editedFilesOf({ edits }: Pick<Plan, "edits">): Map<string, number> {
  const files = new Map<string, { edits: number; isNew: boolean }>();
  for (const change of documentChangesOf(edits)) {
    if ("textDocument" in change) {
      const path = fromWorkspaceUri(change.textDocument.uri);
      const { edits = 0, isNew = false } = files.get(path) ?? {};
      files.set(path, { edits: edits + change.edits.length, isNew });
    } else if (change.kind === "create") {
      files.set(fromWorkspaceUri(change.uri), { edits: 0, isNew: true });
    } else {
      const from = fromWorkspaceUri(change.kind === "rename" ? change.oldUri : change.uri);
      for (const [path, entry] of [...files].filter(([path]) => isWithin(path, from))) {
        files.delete(path);
        if (change.kind === "rename") files.set(rebase(path, from, fromWorkspaceUri(change.newUri)), entry);
      }
    }
  }
  return new Map([...files].flatMap(([path, { edits, isNew }]) => (isNew ? [] : [[path, edits] as const])));
}

/** Every path whose bytes a plan changes, created and removed ones included. */
export function modifiedFilesOf({ file_checksums, result_checksums }: Plan): string[] {
  return Object.keys(result_checksums).filter((path) => result_checksums[path] !== file_checksums[path]);
}

export interface ImportUpdates {
  files_updated: number;
  imports_updated: number;
  updated_paths: string[];
}

export function importUpdatesOf(plan: Plan): ImportUpdates {
  const edited = editedFilesOf(plan);
  return {
    files_updated: edited.size,
    imports_updated: [...edited.values()].reduce((sum, edits) => sum + edits, 0),
    updated_paths: [...edited.keys()].sort(),
  };
}

export interface FileEdits {
  uri: string;
  file: string;
  editCount: number;
  edits: ({ line: number; character: number } & Pick<TextEdit, "oldText" | "newText">)[];
}

/** The text edits of a plan's first step, by file, with lines from 1. A formatter's edits are not among them. */
export function listEdits(plan: Plan, root: string): { changes: FileEdits[]; totalFiles: number; totalEdits: number } {
  const changes = (plan.edits[0]?.documentChanges ?? []).flatMap((change): FileEdits[] => {
    if (!("textDocument" in change)) return [];
    const file = fromWorkspaceUri(change.textDocument.uri);
    const edits = change.edits.map(({ range: { start }, oldText, newText }) => {
      return { line: start.line + 1, character: start.character, oldText, newText };
    });
    return [{ uri: pathToFileURL(path.join(root, file)).href, file, editCount: edits.length, edits }];
  });
  const totalEdits = changes.reduce((sum, { editCount }) => sum + editCount, 0);
  return { changes, totalFiles: changes.length, totalEdits };
}
