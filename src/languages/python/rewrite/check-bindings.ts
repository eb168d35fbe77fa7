import type { DraftContext } from "../../api/language.js";
import { projectOf } from "../projects/project.js";

/** Has the verifier follow each name in the text that the draft replaces. It adds those of the new text itself. */
export function checkBindingsOfEdits({ snapshot, draft }: DraftContext): void {
  const project = projectOf(snapshot);
  for (const path of draft.changes.editedFiles().filter((each) => project.sources.includes(each)))
    for (const span of draft.changes.editedSpans(path))
      for (const [name] of snapshot
        .text(path)
        .slice(span.start, span.end)
        .matchAll(/\p{ID_Continue}+/gu))
        draft.boundNames.add(name);
}
