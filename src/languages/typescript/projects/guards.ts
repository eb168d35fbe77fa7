import { isProtected } from "../../../workspace/paths.js";
import type { DraftContext } from "../../api/language.js";
import { COMPONENT_EXTENSIONS } from "../components/virtual-files.js";
import { SOURCE_EXTENSIONS } from "../syntax/file-types.js";
import { layoutOf } from "./layouts.js";

/** Makes the plan stale once a source gains a mention of one of these words. */
export function guardMentions(context: DraftContext, words: Iterable<string>): void {
  const exclude = layoutOf(context).outputDirectories;
  const extensions = [...SOURCE_EXTENSIONS, ...COMPONENT_EXTENSIONS];
  for (const word of words) context.draft.guards.push({ kind: "mentions", word, extensions, exclude });
}

/** Makes the plan stale once a config that decides what these files mean has changed. */
export function guardProjectsOf(context: DraftContext, files: Iterable<string>): void {
  const layout = layoutOf(context);
  const configs = new Set([...files].flatMap((file) => layout.ownerOf(file)?.config?.sources ?? []));
  for (const path of [...configs].sort()) {
    if (context.snapshot.isListed(path) && !isProtected(path)) context.draft.guards.push({ kind: "checksum", path });
  }
}
