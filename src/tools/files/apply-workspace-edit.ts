import { z } from "zod";
import { portableChange, stagesOf } from "../../refactor/raw/document-changes.js";
import { MortiseError } from "../../workspace/errors.js";
import { defineWriteTool } from "../definition/define-write-tool.js";
import { modifiedFilesOf } from "../definition/touched-files.js";

const index = z.number().int().min(0);
const position = z.object({ line: index, character: index });
const uri = z.string().min(1);
const flag = z.boolean().optional();

// LSP's versions and annotations mean nothing outside an editor, so these objects drop what they do not name.
const textEdits = z.array(
  z.object({
    range: z.object({ start: position, end: position }),
    newText: z.string(),
    oldText: z.string().optional(),
  }),
);
const options = z
  .object({ overwrite: flag, ignoreIfExists: flag, ignoreIfNotExists: flag, recursive: flag })
  .optional();
const documentChange = z.union([
  z.object({ textDocument: z.object({ uri }), edits: textEdits }),
  z.object({ kind: z.enum(["create", "delete"]), uri, options }),
  z.object({ kind: z.literal("rename"), oldUri: uri, newUri: uri, options }),
]);

type DocumentChange = z.output<typeof documentChange>;

interface WorkspaceEdit {
  changes?: Record<string, z.output<typeof textEdits>> | undefined;
  documentChanges?: DocumentChange[] | undefined;
}

export const applyWorkspaceEdit = defineWriteTool({
  name: "apply_workspace_edit",
  title: "Apply an LSP WorkspaceEdit",
  description:
    "Applies another tool's LSP WorkspaceEdit, all or nothing, with undo. Lines count from 0 here. Overlaps and ranges out of bounds are refused; new errors are reported as warnings.",
  toolset: "files",
  planType: "EditPlan",
  isRaw: true,
  arguments: {
    changes: z.record(z.string(), textEdits).optional().describe("Text edits by path or file URI."),
    documentChanges: z
      .array(documentChange)
      .optional()
      .describe("Text edits and file operations, in order. Used in place of changes where both are given."),
  },
  portable: (edit, snapshot) => ({ documentChanges: changesOf(edit).map((each) => portableChange(snapshot, each)) }),
  async draft(edit, { snapshot, draft }) {
    draft.action = "Applies a workspace edit";
    draft.metadata.kind = "text";
    return stagesOf(snapshot, changesOf(edit));
  },
  report: (_edit, plan) => ({ files_modified: modifiedFilesOf(plan), total_edits: plan.summary.total_edits }),
});

function changesOf({ changes, documentChanges }: WorkspaceEdit): DocumentChange[] {
  if (!changes && !documentChanges) throw new MortiseError("E_INVALID_ARGUMENT", "Give changes or documentChanges.");
  if (documentChanges?.length) return documentChanges;
  return Object.entries(changes ?? {}).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
}
