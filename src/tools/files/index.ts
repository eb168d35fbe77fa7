import { applyEdits } from "./apply-edits.js";
import { applyWorkspaceEdit } from "./apply-workspace-edit.js";
import { batchExecute } from "./batch.js";
import { listFiles, readFile } from "./read.js";
import { renameDirectory, renameFile } from "./rename.js";
import { createFile, deleteFile, writeFile } from "./write.js";

export const fileTools = [
  createFile,
  readFile,
  writeFile,
  deleteFile,
  renameFile,
  renameDirectory,
  listFiles,
  batchExecute,
  applyWorkspaceEdit,
  applyEdits,
] as const;
