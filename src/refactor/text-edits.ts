import type { DraftContext } from "../languages/api/language.js";
import { languageOf } from "../languages/api/lookup.js";
import type { ChangeSet } from "../plan/change-set.js";
import type { Draft } from "../plan/draft.js";
import { MortiseError } from "../workspace/errors.js";
import { wasDeleted, wasReplaced } from "./already-done.js";
import { findSnippet } from "./resolve-selection.js";

/** What a move used to leave of a file that it emptied, and older recipes go on to edit. */
const EMPTIED_FILE = /^\s*export \{\};?\s*$/;

export interface HandWrittenEdit {
  path: string;
  old_text?: string | undefined;
  new_text: string;
  line?: number | undefined;
}

/** Every snippet is looked for in the text as it is before any of the edits, so their order does not matter. */
export function draftTextEdits({ workspace, snapshot, draft }: DraftContext, edits: readonly HandWrittenEdit[]): void {
  draft.isAuthored = true;
  const languages = new Set<string | undefined>();
  for (const [index, edit] of edits.entries()) {
    try {
      if (edit.old_text) replaceSnippet(draft, edit, edit.old_text);
      else writeNewFile(draft.changes, edit);
    } catch (error) {
      if (!(error instanceof MortiseError) || edits.length === 1) throw error;
      const details = { ...error.details, edit: index + 1 };
      throw new MortiseError(error.name, `Edit ${index + 1}: ${error.message}`, details, { cause: error });
    }
    languages.add(languageOf(workspace, snapshot.resolve(edit.path))?.id);
  }
  Object.assign(draft.metadata, { kind: "text", language: [...languages].find(Boolean) });
}

function replaceSnippet(draft: Draft, edit: HandWrittenEdit, snippet: string): void {
  const { changes } = draft;
  const { snapshot } = changes;
  if (EMPTIED_FILE.test(snippet) && wasDeleted(draft, snapshot.resolve(edit.path))) {
    if (edit.new_text.trim() !== "") writeNewFile(changes, { ...edit, new_text: edit.new_text.replace(/\n?$/, "\n") });
    return;
  }
  const path = snapshot.resolveFile(edit.path);
  if (wasReplaced(draft, path, snippet, edit.new_text, edit.line)) return;
  const span = findSnippet(snapshot, path, snippet, edit.line);
  if (changes.overlapsEdit(span)) {
    const line = snapshot.document(path).lineAt(span.start);
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `Its old_text overlaps that of an earlier edit at ${path}:${line}. Merge the two, or chain them with base_plan_id.`,
      { path, line },
    );
  }
  changes.replace(span, edit.new_text);
}

function writeNewFile(changes: ChangeSet, edit: HandWrittenEdit): void {
  const { snapshot } = changes;
  const path = snapshot.resolve(edit.path);
  const isEmptyFile = snapshot.tryDocument(path)?.text === "";
  if (changes.produces(path) || snapshot.isDirectory(path) || (snapshot.isFile(path) && !isEmptyFile)) {
    throw new MortiseError(
      "E_ALREADY_EXISTS",
      `${path || "The root"} already exists. Give old_text to edit a file, or another path to create one.`,
      { path },
    );
  }
  // An empty file has no text that could be quoted.
  if (isEmptyFile) changes.replaceVerbatim({ path, start: 0, end: 0 }, edit.new_text);
  else changes.createFile(path, edit.new_text);
}
