import type { JsonSchema } from "./json-schema.js";

/** The arguments that many tools share. Their schemas say nothing, to keep the MCP listing short. */
const SHARED_NOTES = new Map([
  ["kind", "What to do."],
  ["path", "A file or folder."],
  ["symbol", "A name, such as total, Users.find or total.rate."],
  ["line", "Counts from 1."],
  ["character", "Counts from 0, in UTF-16 units."],
  ["nodeId", "kind:path:name, as results give it."],
  ["symbol_kind", "Breaks a tie between equal names."],
  ["text", "An exact snippet to select."],
  ["range", "Positions {start, end} to select; end is exclusive."],
  ["new_name", "The new name."],
  ["newName", "The new name."],
  ["name", "The name for the new declaration."],
  ["all_occurrences", "Also replace each copy of the selection that has the same value."],
  ["depth", "0 is files only, 1 adds declarations, 2 members, 3 and up locals."],
  ["includeImports", "List what each file imports."],
  ["includeDeclaration", "List the declaration too."],
  ["include_suggestions", "Work out a fix for each finding."],
  ["query", "Part of a name, its initials, or Type.member."],
  ["verify", "Check syntax, types and bindings."],
  ["force", "Go on past a refusal or a failed verification."],
  ["base_plan_id", "Plan on the result of this plan, and give one plan for both."],
  ["plan_id", "A plan's id, or the start of it."],
  ["dry_run", "Make every check, and write nothing."],
  ["validate_checksums", "Refuse files that have changed since the plan was made."],
  ["rollback_on_error", "Restore the files when the validation fails."],
  ["limit", "The most records to return."],
  ["offset", "How many records to skip."],
]);

/** What an argument means, for help texts and the reference. */
export function noteOn(name: string, schema: JsonSchema): string {
  return schema.description ?? SHARED_NOTES.get(name) ?? "";
}
