// Svelte runs `$: total = price * 2` and `$derived(price * 2)` again when `price` changes, because it is read there.
// To TypeScript they run once, so an extract or an inline could move that read in or out unnoticed.

import { plainText } from "../../../plan/change-set.js";
import { findWord } from "../../../workspace/mentions.js";
import type { Refactoring } from "../../api/refactorings.js";
import { virtualCodeIn } from "../components/virtual-files.js";
import { overlaps } from "./positions.js";

/** Refuses where the refactoring changes which reactive names such a place reads. */
export function keepingTrackedReads<Request extends { kind: string }>(
  refactoring: Refactoring<Request>,
): Refactoring<Request> {
  return async (context, request) => {
    await refactoring(context, request);
    const { snapshot, draft } = context;
    const edits = [...draft.changes.edits()].sort((a, b) => b.start - a.start);
    for (const path of new Set(edits.map((edit) => edit.path))) {
      const code = virtualCodeIn(snapshot, path);
      for (const { start, end, names, followsCalls } of code?.tracked ?? []) {
        const inside = edits.filter((edit) => edit.path === path && overlaps(edit, { start, end }));
        const isRemoved = inside.some((edit) => edit.start <= start && end <= edit.end && edit.pieces.length === 0);
        if (inside.length === 0 || isRemoved || (followsCalls && request.kind === "function")) continue;
        const before = snapshot.text(path).slice(start, end);
        const after = inside.reduce(
          (text, edit) =>
            text.slice(0, Math.max(0, edit.start - start)) + plainText(edit.pieces) + text.slice(edit.end - start),
          before,
        );
        const name = names.find((each) => findWord(before, each).length > 0 !== findWord(after, each).length > 0);
        if (name === undefined) continue;
        draft.object({
          name: "E_UNSAFE_REFACTORING",
          problem: `The change would alter what runs again when ${name} changes.`,
          remedy: "Write a derived value for it with text_edit_plan.",
          places: [{ path, offset: start, reason: "this depends on what is read inside it" }],
        });
      }
    }
  };
}
