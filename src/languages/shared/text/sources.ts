import { isSource } from "../../../lsp/project-state.js";
import type { ServerSpec } from "../../../lsp/server-spec.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { DraftContext } from "../../api/language.js";

export function sourcesOf(snapshot: Snapshot, spec: ServerSpec): string[] {
  return snapshot.files().filter((path) => isSource(spec, path));
}

/** Makes the plan stale once a source gains a mention of one of these words. */
export function guardMentions(
  { draft }: DraftContext,
  { extensions }: Pick<ServerSpec, "extensions">,
  words: Iterable<string>,
): void {
  for (const word of new Set(words)) draft.guards.push({ kind: "mentions", word, extensions, exclude: [] });
}
