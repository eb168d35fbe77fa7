import type { GapSearch, SubjectGap } from "../languages/api/gaps.js";
import type { ChangeSet } from "../plan/change-set.js";
import type { Objection } from "../plan/draft.js";
import { GAP_KINDS, type Gap, remedyOf } from "../plan/gap.js";
import { carryMark, type EditKind, markAt } from "../plan/marks.js";
import type { PlanGap, PlanWarning } from "../plan/schema.js";
import { nameOfSubject } from "../plan/subject.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { listSome } from "../workspace/wording.js";

/** What a chain is unsure of. Its places follow each step's edits, so at the end they are those of the final tree. */
export interface Doubts {
  gaps: PlanGap[];
  warnings: PlanWarning[];
}

export function placeGap(snapshot: Snapshot, gap: Gap, check: PlanGap["check"]): PlanGap {
  const { code, message, path, span } = gap;
  return { code, message, ...markAt(snapshot, path, span), remedy: remedyOf(gap), check };
}

/** A step's doubts, at their places before its edits. A warning at a gap is about that gap, and shares its fate. */
export function raisedDoubts(search: GapSearch, found: readonly Gap[], own: readonly PlanWarning[]): Doubts {
  const { snapshot, mentions } = search;
  const gaps = found.map((gap) => placeGap(snapshot, gap, "bindings"));
  const gapAt = new Map(gaps.map((gap) => [`${gap.line}:${gap.path}`, gap]));
  const warnings = own.map((warning) => {
    const gap = gapAt.get(`${warning.line}:${warning.path}`);
    if (!gap || !warning.message.includes(gap.message)) return warning;
    const { path, line, character, text } = gap;
    return { ...warning, in_result: { path, line, ...(text !== undefined && { character, text }) }, gap: gap.code };
  });
  const leftovers = mentions.map(({ path, start, end, message, gap }) => {
    const mark = markAt(snapshot, path, { start, end });
    return { code: "leftover_mention", message, path, line: mark.line, in_result: mark, ...(gap && { gap }) };
  });
  return { gaps, warnings: [...warnings, ...leftovers] };
}

/** The doubts that are left after some edits, at their new places. */
export function carryDoubts({ gaps, warnings }: Doubts, changes: ChangeSet, after: Snapshot, kind: EditKind): Doubts {
  return {
    gaps: gaps.flatMap((gap) => {
      const { character: _character, text: _text, ...rest } = gap;
      const mark = carryMark(gap, changes, after, isOnlyShownAtFile(gap) ? "own" : kind);
      return mark ? [{ ...rest, ...mark }] : [];
    }),
    warnings: warnings.flatMap((warning) => {
      if (!warning.in_result) return [warning];
      const mark = carryMark(warning.in_result, changes, after, kind);
      return mark ? [{ ...warning, in_result: mark }] : [];
    }),
  };
}

/** Whether a gap is about a whole step, so that deleting the file at which it is listed does not mend it. */
function isOnlyShownAtFile({ code, text }: PlanGap): boolean {
  const isAboutStep = ["unverified_step", "analysis_bound", "unknown_effect", "loaded_by_convention"].includes(code);
  return isAboutStep && text === undefined;
}

/** Deleted code cannot be mended afterwards, so a delete refuses where a gap may hide a use. */
export function objectionToRemoval(gaps: readonly SubjectGap[]): Objection | undefined {
  const hiding = gaps.filter(({ subject }) => subject.change === "removed");
  const [first] = hiding;
  if (!first) return undefined;
  const isNamed = hiding.some(({ code }) => GAP_KINDS[code].source === "reached by name");
  return {
    name: isNamed ? "E_STILL_REFERENCED" : "E_UNSAFE_REFACTORING",
    problem: `${listSome([...new Set(hiding.map(({ subject }) => nameOfSubject(subject)))])} may still be in use.`,
    remedy: isNamed
      ? "Remove those uses first, or pass force if they mean something else."
      : `${remedyOf(first)} If it is unused, pass force.`,
    places: hiding.map(({ path, span, message }) => ({ path, offset: span?.start ?? 0, reason: message })),
  };
}
