import { plainText } from "../../../plan/change-set.js";
import { findWord } from "../../../workspace/mentions.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { Refactoring } from "../../api/refactorings.js";
import { virtualCodeIn } from "../components/virtual-files.js";
import { contains } from "./positions.js";

/** Refuses where an extract takes the read of a reactive name out of such a place, or an inline puts one in. */
export function keepingTrackedReads<Request extends { kind: string; selection?: FileSpan }>(
  refactoring: Refactoring<Request>,
): Refactoring<Request> {
  return async (context, request) => {
    await refactoring(context, request);
    const { snapshot, draft } = context;
    const { kind, selection } = request;
    const edits = [...draft.changes.edits()];
    const moved = selection
      ? [{ ...selection, text: snapshot.text(selection.path).slice(selection.start, selection.end) }]
      : edits.map((edit) => ({ ...edit, text: plainText(edit.pieces) }));
    for (const { path, text, ...span } of moved) {
      const tracked = virtualCodeIn(snapshot, path)?.tracked.find((each) => contains(each, span));
      if (!tracked || (tracked.followsCalls && kind === "function")) continue;
      // What an inline writes may be read there already, as the argument of the call is.
      const present = selection ? "" : snapshot.text(path).slice(tracked.start, tracked.end);
      const name = tracked.names.find(
        (each) => findWord(text, each).length > 0 && findWord(present, each).length === 0,
      );
      if (name === undefined) continue;
      draft.object({
        name: "E_UNSAFE_REFACTORING",
        problem: `The change would alter what runs again when ${name} changes.`,
        remedy: "Write a derived value for it with text_edit_plan.",
        places: [{ path, offset: tracked.start, reason: "this depends on what is read inside it" }],
      });
    }
  };
}
