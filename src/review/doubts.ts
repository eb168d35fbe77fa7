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
