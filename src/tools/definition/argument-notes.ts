import type { JsonSchema } from "./json-schema.js";

/** Notes for arguments whose schemas have no description, which keeps the MCP listing short. */
const NOTES = new Map([
  ["kind", "What to do."],
  ["path", "A file or folder."],
  ["symbol", "A name, such as total, Users.find or total.rate."],
  ["line", "A line, counting from 1."],
  ["character", "A column, counting from 0 in UTF-16 units."],
  ["nodeId", "A node ID of the form kind:path:name, as results give it."],
  ["symbol_kind", "Chooses among symbols with the same name, such as Class or Property."],
  ["text", "An exact snippet to select."],
  ["range", "The range to select, as {start, end}; the end is not included."],
  ["new_name", "The new name."],
  ["newName", "The new name."],
  ["name", "The name for the new declaration."],
  ["all_occurrences", "Also replace each copy of the selection that has the same value."],
  ["depth", "0 lists files, 1 adds declarations, 2 adds members, and 3 or more adds locals."],
  ["includeImports", "List what each file imports."],
  ["includeDeclaration", "List the declaration too."],
  ["include_suggestions", "Work out a fix for each finding."],
  ["query", "Part of a name, its initials, or Type.member."],
  ["verify", "Check syntax, types and bindings."],
  ["force", "Continue despite a refusal or a failed verification."],
  ["base_plan_id", "Plan on the result of this plan, and give one plan for both."],
  ["plan_id", "A plan's id, or the start of it."],
  ["dry_run", "Make every check, and write nothing."],
  ["validate_checksums", "Refuse files that have changed since the plan was made."],
  ["rollback_on_error", "Restore the files when the validation fails."],
  ["find", "The pattern or text to look for."],
  ["replace", "What replaces each match. Without it, the matches are only listed."],
  ["language", "The language to search, if the pattern matches in several."],
  ["steps", "The calls to plan, in order."],
  ["format", "What to show."],
  ["response_format", "The form of the result. Over MCP, the default is `markdown`."],
  ["mode", "Search the workspace, or outline one file."],
  ["action", "What to find."],
  ["direction", "List callers (incoming) or callees (outgoing)."],
  ["category", "What to analyse."],
  ["scope", "How much code to analyse."],
  ["id", "The id to give the workspace."],
  ["workspace_id", "The id of a registered workspace."],
  ["limit", "The most records to return."],
  ["offset", "How many records to skip."],
]);

/** What an argument means, for help texts and the reference. */
export function noteOn(name: string, schema: JsonSchema): string {
  return schema.description ?? NOTES.get(name) ?? "";
}
