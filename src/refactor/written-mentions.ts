// The search for gaps runs before each step, so it does not see text that an author writes then or later:
//
//   rename_plan      Cart.total → sum
//   text_edit_plan   adds {{ cart.total }} to a template
//
// A checker finds that in a source. For other files, the new text is laid over the disk, where the old declarations
// and files still exist, and the same search runs there.

import type { Context } from "../languages/api/language.js";
import { languageOf } from "../languages/api/lookup.js";
import { findGaps } from "../languages/shared/gaps/find-gaps.js";
import { moduleNameOf } from "../languages/shared/gaps/sought-name.js";
import { fileKindOf } from "../languages/shared/text/file-kinds.js";
import { ChangeSet } from "../plan/change-set.js";
import { fileChangesOf } from "../plan/file-changes.js";
import type { Gap } from "../plan/gap.js";
import type { FileContent } from "../workspace/file-content.js";
import { SnapshotEditor } from "../workspace/snapshot-editor.js";
import { changedDeclarations, changedPaths } from "./subjects.js";

/** The gaps in the text that a step wrote, for all that its chain has taken away. Their places are those of `after`. */
export async function gapsInWrittenText(after: Context, step: ChangeSet): Promise<Gap[]> {
  const { snapshot, workspace } = after;
  const isUnchecked = (path: string): boolean =>
    !languageOf(workspace, path)?.capabilities.verifier && fileKindOf(path) !== "prose" && !!snapshot.tryDocument(path);
  const written = [...step.writtenSpans()].filter(({ path, start, end }) => start < end && isUnchecked(path));
  if (written.length === 0) return [];
  const text = looseSpelling(written.map(({ path, start, end }) => snapshot.text(path).slice(start, end)).join("\n"));
  const mayBeWritten = (name: string): boolean => text.includes(looseSpelling(name));

  const editor = new SnapshotEditor(snapshot.base);
  const laidOver = new Set(written.map(({ path }) => path));
  for (const path of laidOver) editor.write(path, snapshot.read(path) as FileContent);
  const overlay = { ...after, snapshot: editor.current };

  const changed = fileChangesOf(snapshot)
    .filter(({ path }) => !laidOver.has(path))
    .map((change) => ({ from: change.kind === "moved" ? change.from : change.path, to: change.path }));
  const changes = new ChangeSet(overlay.snapshot);
  for (const { from, to } of changed.filter(({ from }) => !snapshot.isFile(from) && mayBeWritten(moduleNameOf(from)))) {
    if (from === to) changes.delete(from);
    else if (!overlay.snapshot.isFile(to)) changes.move(from, to);
  }
  const declarations = await changedDeclarations({ before: overlay, after }, changed);
  const names = declarations.filter(({ change, name }) => change !== "signature" && mayBeWritten(name));

  const { gaps } = await findGaps(overlay, [...names, ...changedPaths(changes)], changes);
  return gaps.filter(
    ({ path, span }) =>
      span && written.some((each) => each.path === path && each.start < span.end && span.start < each.end),
  );
}

/** Markup writes `unitPrice` as `unit-price`, and `getTotal` as `total`. */
function looseSpelling(text: string): string {
  return text
    .toLowerCase()
    .replaceAll("-", "")
    .replace(/^(get|set|is)(?=\w+$)/, "");
}
