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
import type { Chain } from "./chain.js";
import { carryDoubts } from "./doubts.js";

/**
 * Respells the docs, comments and tooling that refer to what a step renamed or moved. They are an edit of their own,
 * so that a view can show them apart from the code's.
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

  const changes = new ChangeSet(after.snapshot);
  for (const { path, start, end, text } of respellings) {
    const old = search.snapshot.text(path).slice(start, end);
    for (const place of draft.changes.placesAfter({ path, offset: start })) {
      const span = { path: place.path, start: place.offset, end: place.offset + old.length };
      const isTaken = changes.editedSpans(span.path).some((edit) => edit.start < span.end && span.start < edit.end);
      if (!isTaken && after.snapshot.text(span.path).startsWith(old, span.start)) changes.replace(span, text);
    }
  }
  const edit = changes.toWorkspaceEdit();
  if (edit.documentChanges.length === 0) return;
  chain.mentionEdits.push(chain.edits.length);
  chain.edits.push(edit);
  chain.snapshot = replay(after.snapshot, [edit]);
  Object.assign(chain, carryDoubts(chain, changes, chain.snapshot, "authored"));
}
