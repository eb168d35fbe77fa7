import type { ApplyResult, ValidationResult } from "../apply/index.js";
import { printable } from "../review/printable.js";
import { count } from "../workspace/wording.js";
import type { Colors } from "./output.js";

const FILES_LISTED = 20;
const SHORT_ID_LENGTH = 12;

/** Enough of an id to type. */
export function shortId(id: string): string {
  return id.slice(0, SHORT_ID_LENGTH);
}

/** What an apply or an undo changed, how its validation went, and how to take it back. */
export function applyText(result: ApplyResult, action: "apply" | "undo", colors: Colors): string {
  const { dry_run, already_applied, applied_files, validation, warnings } = result;
  const hasWritten = !dry_run && !already_applied && applied_files.length > 0;
  return [
    `${colors.bold(colors.green(headline(result, action)))} ${printable(result.description.replace(/^Undoes: /, ""))}`,
    ...fileLines(result),
    ...(validation ? [validationText(validation, colors)] : []),
    ...warnings.map((warning) => `${colors.yellow("warning")} ${printable(warning)}`),
    ...(dry_run ? ["Nothing was written."] : []),
    ...(hasWritten && action === "apply" ? [`Undo it with: mortise undo ${shortId(result.plan_id)}`] : []),
  ].join("\n");
}

export function validationText({ commands }: ValidationResult, colors: Colors): string {
  return `Validation ${colors.bold(colors.green("passed"))} ${colors.dim(`(${printable(commands.join("; "))})`)}`;
}

function headline({ dry_run, already_applied, applied_files }: ApplyResult, action: "apply" | "undo"): string {
  if (already_applied) return action === "apply" ? "Already applied:" : "Already undone:";
  if (applied_files.length === 0) return "Nothing to do:";
  if (action === "undo") return dry_run ? "Would undo:" : "Undone:";
  return dry_run ? "Would apply:" : "Applied:";
}

function fileLines({ applied_files, created_files, deleted_files, moved_files }: ApplyResult): string[] {
  const origins = new Map(moved_files.map(({ from, to }) => [to, from]));
  const lines = applied_files.slice(0, FILES_LISTED).map((path) => {
    if (origins.has(path)) return `moved    ${origins.get(path)} → ${path}`;
    if (created_files.includes(path)) return `created  ${path}`;
    return `${deleted_files.includes(path) ? "deleted" : "edited "}  ${path}`;
  });
  const rest = applied_files.length - lines.length;
  return [...lines, ...(rest > 0 ? [`and ${count(rest, "more file")}`] : [])].map((line) => `  ${printable(line)}`);
}
