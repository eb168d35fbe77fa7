import type { Task } from "../workspace/task.js";
import type { Workspace } from "../workspace/workspace.js";
import type { KeptFile } from "./keeper.js";

export interface ApplyContext {
  workspace: Workspace;
  task: Task;
}

/** A shell command, or the name of one in the config. */
export interface ValidationRequest {
  command?: string | undefined;
  name?: string | undefined;
  timeout_seconds?: number | undefined;
}

export interface TrialOptions {
  /** Accepts a `failed` or `skipped` plan, and deletes a folder that holds ignored files. */
  force?: boolean | undefined;
  /** Runs after the config's `default` validation. */
  validation?: ValidationRequest | undefined;
  /** False lets only the validations that the config names run. Default: true. */
  allowCommands?: boolean | undefined;
  /** The whole id of the only plan that may be applied. */
  expectId?: string | undefined;
  /** Refuses any plan whose verification is not `passed`, even with `force`. */
  requireVerified?: boolean | undefined;
}

export interface ApplyOptions extends TrialOptions {
  /** Makes every check, but writes nothing and runs no command. */
  dryRun?: boolean | undefined;
  /** False edits a changed file if each replaced text is still in place. Default: true. */
  validateChecksums?: boolean | undefined;
  /** False keeps the change after a failed validation. Default: true. */
  rollbackOnError?: boolean | undefined;
}

export interface UndoOptions {
  /** An id or its prefix. Default: the latest apply. */
  planId?: string | undefined;
  dryRun?: boolean | undefined;
  /** Goes ahead although other files have come to rely on the change. A changed file is still never overwritten. */
  force?: boolean | undefined;
}

export interface ValidationResult {
  passed: boolean;
  /** `null` where the command was ended before it could exit. */
  exit_code: number | null;
  /** Both streams of the last command, with the middle left out where they are long. */
  output: string;
  /** The commands that ran, in order. */
  commands: string[];
}

export interface ChangedFiles {
  /** Every file that was edited, created, deleted or moved; a moved one by its new path. */
  applied_files: string[];
  created_files: string[];
  deleted_files: string[];
  moved_files: { from: string; to: string }[];
}

export interface ApplyResult extends ChangedFiles {
  success: true;
  root: string;
  plan_id: string;
  description: string;
  dry_run: boolean;
  already_applied: boolean;
  /** Absent where no command ran. */
  validation?: ValidationResult;
  /** After a trial, the files that were saved during its validation. */
  kept_files?: KeptFile[];
  /** What the caller should know, such as what a `partial` plan left unchecked. */
  warnings: string[];
}

export interface RecoveryResult {
  root: string;
  /** Whether there was an interrupted commit. */
  recovered: boolean;
  plan_id?: string;
  restored_files: string[];
  /** Where `force` put a journal that could not be used. */
  unusable_journal?: string;
  /** Where `keep` put the journal, with the originals and what the commit had taken out of the tree. */
  kept_journal?: string;
}

export interface HistoryEntry {
  plan_id: string;
  description: string;
  /** In ISO 8601. */
  applied_at: string;
  affected_files: number;
}
