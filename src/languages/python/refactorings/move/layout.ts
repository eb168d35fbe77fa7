// Moved code can be joined to the rest in several ways. Each is tried on paper, and the plainest that keeps what
// importing each module does is written.

import { Draft } from "../../../../plan/draft.js";
import type { DraftContext } from "../../../api/language.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { findLoadChange, type LoadChange, type LoadComparison } from "../../semantics/effects/load-changes.js";

export interface Layout {
  /** Imports go to their sorted places, and not where those that they replace were. */
  sorts?: boolean;
  /** What the code takes from other modules of the workspace is imported inside its functions. With `inPlace`, so is what the old module takes from the code. */
  defers?: boolean;
  /** The old module imports the new one where the code stood, and its importers go on importing it first. */
  inPlace?: boolean;
  /** What the code needs from the old module while it loads goes along, even if other code uses it. */
  takesAlong?: boolean;
  /** The old module is deleted. */
  deletes?: boolean;
}

/** Drafts one layout, and says what to compare. */
export type LayoutWriter = (context: DraftContext, layout: Layout) => Omit<LoadComparison, "changes">;

/** Returns the layout that it wrote. */
export async function writeBestLayout(
  context: DraftContext,
  layouts: readonly [Layout, ...Layout[]],
  write: LayoutWriter,
): Promise<Layout> {
  const tried: { layout: Layout; change: LoadChange | undefined }[] = [];
  for (const layout of layouts) {
    await context.task.checkpoint();
    const draft = new Draft(context.snapshot);
    const comparison = write({ ...context, draft }, layout);
    if (draft.objections.length > 0) {
      if (tried.length === 0 && !layout.deletes && draft.objections.some(({ name }) => name === "E_NAME_CONFLICT"))
        break;
      continue;
    }
    const change = findLoadChange({ ...comparison, changes: draft.changes });
    tried.push({ layout, change });
    if (!change) break;
  }
  const best = tried.find(({ change }) => !change) ?? tried.find(({ change }) => change?.isRemote) ?? tried[0];
  const { layout = layouts[0], change } = best ?? {};
  write(context, layout);
  if (change) report(context, change);
  return layout;
}

function report(context: DraftContext, { kind, problem, place, isRemote }: LoadChange): void {
  const remedy =
    kind === "cycle"
      ? "Choose another destination, or move what they share too, with symbols."
      : "Choose another destination, such as a new module, or first move the effect into a function.";
  if (!isRemote) objectAsUnsafe(context, problem, remedy, place);
  else {
    const span = { start: place.offset, end: place.offset + 1 };
    context.draft.gaps.push({ code: "unknown_effect", message: problem, remedy, path: place.path, span });
  }
}
