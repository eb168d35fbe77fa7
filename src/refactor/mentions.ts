import type { GapSearch } from "../languages/api/gaps.js";
import type { Context } from "../languages/api/language.js";
import { searchedFiles } from "../languages/shared/gaps/searched-files.js";
import { respellName } from "../languages/shared/mentions/names.js";
import { respellPaths } from "../languages/shared/mentions/paths.js";
import type { Respelling } from "../languages/shared/mentions/respelling.js";
import { ChangeSet } from "../plan/change-set.js";
import type { Draft } from "../plan/draft.js";
import { replay } from "../plan/replay.js";
import type { PathSubject, Subject } from "../plan/subject.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Chain } from "./chain.js";
import { carryDoubts } from "./doubts.js";

/**
 * Respells the docs, comments and tooling that refer to what a step renamed or moved. They are an edit of their own,
 * so that a view can show them apart from the code's. Those that may change behaviour are a further, authored one.
 */
export async function followMentions(
  chain: Chain,
  search: GapSearch,
  subjects: readonly Subject[],
  draft: Draft,
): Promise<void> {
  const after: Context = { workspace: search.workspace, task: search.task, snapshot: chain.snapshot };
  const files = await searchedFiles(search);
  const moved = subjects.filter((each): each is PathSubject => each.kind !== "symbol" && each.change === "moved");
  let respellings: Respelling[] = moved.length > 0 ? respellPaths(search, moved, files) : [];
  for (const subject of draft.subjects.filter(({ change }) => change === "renamed" || change === "moved"))
    respellings = respellings.concat(await respellName(search, after, subject, files, draft.mentions === "all"));

  const steps = [draft.changes];
  for (const isAuthored of [false, true]) {
    const own = respellings.filter(({ mayChangeBehaviour = false }) => mayChangeBehaviour === isAuthored);
    const changes = carriedThrough(steps, own, chain.snapshot);
    steps.push(changes);
    const edit = changes.toWorkspaceEdit();
    if (edit.documentChanges.length === 0) continue;
    chain.mentionEdits.push(chain.edits.length);
    if (isAuthored) chain.authoredEdits.push(chain.edits.length);
    chain.edits.push(edit);
    chain.snapshot = replay(chain.snapshot, [edit]);
    Object.assign(chain, carryDoubts(chain, changes, chain.snapshot, "authored"));
  }
}

/** Respellings of the text before some steps, as edits of their result. Text that a step has changed stays. */
function carriedThrough(steps: readonly ChangeSet[], respellings: readonly Respelling[], result: Snapshot): ChangeSet {
  const changes = new ChangeSet(result);
  for (const { path, start, end, text } of respellings) {
    const old = steps[0]?.snapshot.text(path).slice(start, end) ?? "";
    const places = steps.reduce(
      (now, step) => now.flatMap((each) => step.placesAfter(each)),
      [{ path, offset: start }],
    );
    for (const place of places) {
      const span = { path: place.path, start: place.offset, end: place.offset + old.length };
      if (!changes.overlapsEdit(span) && result.text(span.path).startsWith(old, span.start))
        changes.replace(span, text);
    }
  }
  return changes;
}
