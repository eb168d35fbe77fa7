// rust-analyzer offers no action inside a macro's arguments. Those of the formatting macros are plain expressions,
// so it is shown them as calls, and the `!` is put back afterwards:
//
//   println!("{total} of {}", n)        println ("{} of {}", total, n)

import { ChangeSet, type Place } from "../../plan/change-set.js";
import { Draft } from "../../plan/draft.js";
import type { DraftContext } from "../api/language.js";
import { Rehearsal } from "../shared/server/actions/rehearsal.js";
import { type TreeNode, treeOf } from "../shared/tree/tree.js";

const NAMES = "e?print(?:ln)?|format|write(?:ln)?|panic|assert(?:_eq|_ne)?";
const PLACEHOLDER = /\{\{|\{(\w*)(:[^{}]*)?\}/g;

/** The invocations in a node that can be read as calls. */
export function callLikeMacrosIn(node: TreeNode): TreeNode[] {
  if (new RegExp(`\\b(${NAMES}) \\(`).test(node.source)) return [];
  return node.descendants("macro_invocation").filter(({ text }) => new RegExp(`^(${NAMES})!\\(`).test(text));
}

/** Drafts the view as calls. Where the format string captures `name`, that becomes an argument. */
export function showAsCall(changes: ChangeSet, path: string, macro: TreeNode, name?: string): void {
  const tokens = macro.child("token_tree");
  if (!tokens) return;
  changes.replace({ path, start: tokens.start - 1, end: tokens.start }, " ");
  const format = tokens.child("string_literal", "raw_string_literal");
  if (!format) return;
  const ends = tokens.children.filter((token) => token.start >= format.end && token.is(",", ")"));
  let position = 0;
  for (const { 1: argument, index } of format.text.matchAll(PLACEHOLDER)) {
    if (argument === "") position++;
    const end = ends[position];
    if (name === undefined || argument !== name || !end) continue;
    const captured = { path, start: format.start + index + 1, end: format.start + index + 1 + name.length };
    changes.remove(captured);
    changes.insert({ path, offset: end.start }, [", ", changes.copyOf(captured)]);
  }
}

/** Runs a refactoring on the result of `preparation`, which adds no line, and drafts both as one. */
export async function refactorPrepared(
  context: DraftContext,
  preparation: ChangeSet,
  refactor: (prepared: DraftContext, follow: (place: Place) => Place) => Promise<void>,
): Promise<void> {
  const { snapshot, draft } = context;
  const rehearsal = new Rehearsal(context);
  rehearsal.apply(preparation);
  const prepared = { ...rehearsal.context, draft: new Draft(rehearsal.context.snapshot) };
  await refactor(prepared, (place) => rehearsal.follow(place) ?? place);
  rehearsal.apply(prepared.draft.changes);

  const restoration = new ChangeSet(rehearsal.context.snapshot);
  const calls = new RegExp(`\\b(?:${NAMES}) (?=\\()`, "g");
  for (const path of snapshot
    .files()
    .filter((file) => preparation.touches(file) && !snapshot.text(file).match(calls))) {
    const root = treeOf("rust", rehearsal.context.snapshot.document(path));
    for (const { 0: text, index } of root.source.matchAll(calls))
      restoration.replace({ path, start: index + text.length - 1, end: index + text.length }, "!");
  }
  rehearsal.apply(restoration);
  rehearsal.finish();

  const onSameLine = <Item extends Place>(place: Item): Item => {
    const document = prepared.snapshot.document(place.path);
    const line = document.lineAt(place.offset);
    const { start, end } = snapshot.document(place.path).lineSpan(line);
    return { ...place, offset: Math.min(end, start + place.offset - document.lineSpan(line).start) };
  };
  const { objections, warnings, gaps, guards, boundNames, boundFiles, affected } = prepared.draft;
  for (const objection of objections) draft.object({ ...objection, places: objection.places.map(onSameLine) });
  draft.warnings.push(...warnings);
  for (const { span, ...gap } of gaps) {
    const start = span && onSameLine({ path: gap.path, offset: span.start }).offset;
    draft.gaps.push(
      span && start !== undefined ? { ...gap, span: { start, end: start + span.end - span.start } } : gap,
    );
  }
  draft.guards.push(...guards);
  for (const name of boundNames) draft.boundNames.add(name);
  Object.assign(draft, { boundFiles, affected });
}
