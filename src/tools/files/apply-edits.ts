import { z } from "zod";
import type { DraftContext } from "../../languages/api/language.js";
import { draftRangeEdits, type RangeEdit } from "../../refactor/raw/range-edits.js";
import { MortiseError } from "../../workspace/errors.js";
import { findWord } from "../../workspace/mentions.js";
import { defineWriteTool } from "../definition/define-write-tool.js";
import { modifiedFilesOf } from "../definition/touched-files.js";

const line = z.number().int().min(1, "lines count from 1");
const column = z.number().int().min(0);

// These objects drop the descriptive fields that other tools add.
const dependencyUpdate = z.object({
  target_file: z.string().min(1),
  old_reference: z.string().min(1),
  new_reference: z.string(),
});
const editPlan = z.object({
  source_file: z.string().min(1),
  edits: z
    .array(
      z.object({
        file_path: z.string().min(1).nullish().describe("Default: source_file."),
        location: z.object({ start_line: line, start_column: column, end_line: line, end_column: column }),
        original_text: z.string().optional(),
        new_text: z.string(),
      }),
    )
    .default([]),
  dependency_updates: z.array(dependencyUpdate).default([]),
  validations: z
    .array(z.unknown())
    .max(0, "must be empty, since a plan runs no command: name a default validation in the config instead")
    .optional(),
});

export const applyEdits = defineWriteTool({
  name: "apply_edits",
  title: "Apply an edit plan",
  description:
    "Applies another tool's edits to a file and its dependents, all or nothing, with undo. Overlaps, ranges out of bounds and an original_text that does not match are refused; new errors are reported as warnings.",
  toolset: "files",
  planType: "EditPlan",
  isRaw: true,
  arguments: {
    edit_plan: editPlan.describe("Lines count from 1 and columns from 0. The dependency_updates follow the edits."),
    validate_before_apply: z.boolean().optional().describe("Has no effect: edits are always checked."),
  },
  portable: ({ edit_plan: { source_file, edits, dependency_updates } }, snapshot) => ({
    edit_plan: {
      source_file: snapshot.resolve(source_file),
      edits: edits.map((edit) => ({
        ...edit,
        file_path: edit.file_path ? snapshot.resolve(edit.file_path) : undefined,
      })),
      dependency_updates: dependency_updates.map((each) => ({
        ...each,
        target_file: snapshot.resolve(each.target_file),
      })),
    },
  }),
  async draft({ edit_plan: { source_file, edits, dependency_updates } }, { snapshot, draft }) {
    draft.action = `Applies the edits for ${snapshot.resolve(source_file)}`;
    draft.metadata.kind = "text";
    const files = new Map<string, RangeEdit[]>();
    for (const { file_path, location, original_text, new_text } of edits) {
      const path = snapshot.resolveFile(file_path ?? source_file);
      const start = { line: location.start_line - 1, character: location.start_column };
      const end = { line: location.end_line - 1, character: location.end_column };
      const edit = { range: { start, end }, oldText: original_text, newText: new_text };
      if (!files.get(path)?.push(edit)) files.set(path, [edit]);
    }
    for (const [path, list] of files) draftRangeEdits(draft.changes, path, list);
    return dependency_updates.map((update) => async (context) => draftReferenceUpdate(context, update));
  },
  report: (_args, plan) => ({ files_modified: modifiedFilesOf(plan), total_edits: plan.summary.total_edits }),
});

/** A reference that stands alone in quotes is a specifier, so that `./user` does not also change `./user/list`. */
function draftReferenceUpdate({ snapshot, draft }: DraftContext, update: z.output<typeof dependencyUpdate>): void {
  const { old_reference: old, new_reference } = update;
  const path = snapshot.resolveFile(update.target_file);
  const text = snapshot.text(path);
  const around = (start: number): string => text.charAt(start - 1) + text.charAt(start + old.length);
  const mentions = findWord(text, old);
  const quoted = mentions.filter((start) => /^(["'`])\1$/.test(around(start)));
  const isPath = /[/\\]/.test(old);
  const found = quoted.length > 0 ? quoted : mentions.filter((start) => !isPath || !/[./\\-]/.test(around(start)));
  if (found.length === 0) {
    const message = `${path} does not hold the reference ${JSON.stringify(old)}. Read the file again.`;
    throw new MortiseError("E_STALE_PLAN", message, { path, changed_files: [path] });
  }
  for (const start of found) draft.changes.replace({ path, start, end: start + old.length }, new_reference);
}
