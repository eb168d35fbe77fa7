// What is sound in a module, and not in a component.

import { type ChangeSet, plainText } from "../../../plan/change-set.js";
import type { Citation } from "../../../plan/draft.js";
import { refusal } from "../../../plan/refusal.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { DraftContext } from "../../api/language.js";
import { isComponentFile } from "../components/virtual-files.js";
import { contains, nearestSource } from "./positions.js";
import type { Projection } from "./projection.js";

const HAS_RUNES = /\.svelte(\.(\w+\.)?[jt]s)?$/;
const RUNE = /(?<=^[^/*\n]*=\s*|^\s*)\$(state|derived|effect)(?=(\.\w+)?[(<])/m;

/** A template holds only expressions, so nothing can be worked out ahead of one. */
export function refuseStatementsInTemplates(projection: Projection, changes: ChangeSet): void {
  const places = [...changes.edits()].flatMap(({ path, start, pieces }): Citation[] => {
    const code = projection.codeOf(path);
    const isInTemplate = code?.isGenerated(start) && start < code.text.length;
    if (!isInTemplate || !/(^|[;\n])\s*(const|let|var|if|for|return)\b/.test(plainText(pieces))) return [];
    const source = nearestSource(projection, { path, offset: start });
    return [{ path: source.path, offset: source.start, reason: "needs a statement" }];
  });
  if (places.length === 0) return;
  throw refusal(projection.real, {
    name: "E_UNSAFE_REFACTORING",
    problem: "To keep the order in which its code runs, a template would need a statement, which it cannot hold.",
    remedy: "First move that expression into a function of the component's script.",
    places,
  });
}

/** Svelte compiles runes only in the files that are named for it. */
export function objectToStrayRunes({ draft }: DraftContext): void {
  const places = [...draft.changes.edits()].flatMap(({ path, pieces }) =>
    pieces.flatMap((piece): Citation[] => {
      if (typeof piece === "string" || HAS_RUNES.test(path) || !HAS_RUNES.test(piece.origin.path)) return [];
      const rune = RUNE.exec(piece.text);
      return rune
        ? [{ ...piece.origin, offset: piece.origin.offset + rune.index, reason: `${rune[0]} is a rune` }]
        : [];
    }),
  );
  if (places.length === 0) return;
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: "Runes work only in a component, or in a module named like cart.svelte.ts.",
    remedy: "Choose a destination that ends in .svelte.ts or .svelte.js.",
    places,
  });
}

/** A framework's compiler finds some declarations only in the component's own file. */
export function objectToPinnedDeclarations({ draft }: DraftContext, projection: Projection): void {
  const places = copiesOutOfComponents(draft.changes).flatMap(({ path, ...copy }) =>
    (projection.codeOf(path)?.pinned ?? [])
      .filter((name) => contains(copy, name))
      .map(({ start, reason }) => ({ path, offset: start, reason })),
  );
  if (places.length === 0) return;
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: "The component needs this declaration in its own file.",
    remedy: "Leave it there.",
    places,
  });
}

/** The text of components that the edits write into other files. */
export function copiesOutOfComponents(changes: ChangeSet): FileSpan[] {
  return [...changes.edits()].flatMap(({ path, pieces }) =>
    pieces.flatMap((piece): FileSpan[] => {
      if (typeof piece === "string" || piece.origin.path === path || !isComponentFile(piece.origin.path)) return [];
      return [{ path: piece.origin.path, start: piece.origin.offset, end: piece.origin.offset + piece.text.length }];
    }),
  );
}
