// What is sound in a module, and not in a component.

import { type ChangeSet, plainText } from "../../../plan/change-set.js";
import type { Citation } from "../../../plan/draft.js";
import { refusal } from "../../../plan/refusal.js";
import { isGenerated, nearestSource } from "./positions.js";
import type { Projection } from "./projection.js";

/** A template holds only expressions, so nothing can be worked out ahead of one. */
export function refuseStatementsInTemplates(projection: Projection, changes: ChangeSet): void {
  const places = [...changes.edits()].flatMap(({ path, start, pieces }): Citation[] => {
    const code = projection.codeOf(path);
    const isInTemplate = code && isGenerated(code, start) && start < code.text.length;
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
