import type { Draft } from "../../../plan/draft.js";
import type { TreeNode } from "../../shared/tree/tree.js";
import type { SourceFile } from "../projects/project.js";
import { taskNameOf } from "../semantics/uses/conventions.js";

/** For a function that gets another name or module. */
export function warnOfTaskName(draft: Draft, file: SourceFile, definition: TreeNode): void {
  const task = taskNameOf(file, definition);
  if (task === undefined) return;
  const message = `The task ${task} gets a new name. Queued messages and stored schedules keep the old one.`;
  draft.warn("task_name_changed", message, { path: file.path, offset: definition.start });
}
