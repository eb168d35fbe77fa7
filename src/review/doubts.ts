import { documentChangesOf, pathAfter, pathsOf } from "../plan/document-changes.js";
import type { Plan, PlanWarning } from "../plan/schema.js";

export interface ShownGap extends PlanWarning {
  remedy?: string;
}

/** A plan from before gaps had places holds only their sentences. */
export function gapsOf({ verification: { gaps, unchecked = [] } }: Plan): ShownGap[] {
  return gaps ?? unchecked.map((message) => ({ code: "not_checked", message }));
}

/** Each once, since many gaps share one. */
export function remediesOf(gaps: readonly ShownGap[]): string[] {
  return [...new Set(gaps.flatMap(({ remedy }) => remedy ?? []))];
}

/** The warnings that do not repeat a gap. */
export function otherWarningsOf({ warnings, verification }: Plan): PlanWarning[] {
  return verification.gaps?.length ? warnings.filter(({ gap }) => !gap) : warnings;
}

/** The files in which the plan only respells docs, comments and tooling, by their final paths. */
export function mentionFilesOf({ edits, verification }: Plan): Set<string> {
  const [mentions, others] = [new Set<string>(), new Set<string>()];
  for (const [index, { documentChanges }] of edits.entries()) {
    const later = documentChangesOf(edits.slice(index + 1));
    const files = verification.mention_edits?.includes(index) ? mentions : others;
    for (const change of verification.mention_edits ? documentChanges : [])
      for (const path of pathsOf(change)) files.add(later.reduce(pathAfter, path));
  }
  return new Set([...mentions].filter((path) => !others.has(path)));
}

/** What `passed` claims less of, where the caller wrote some of the new text. */
export function describeAuthorship({ verification }: Plan): string | undefined {
  if (!verification.authored_edits?.length) return undefined;
  return "It holds authored edits: those are checked to build, and not to keep behaviour.";
}
