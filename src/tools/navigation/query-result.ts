import type { GapResult } from "../../analysis/navigation/gaps.js";
import type { Target } from "../../model/target.js";
import { count, listSome } from "../../workspace/wording.js";

const GAPS_SHOWN = 20;

/** What every query's result ends with. */
export interface QueryFooter {
  /** Present where the result may be incomplete. */
  warnings?: string[];
  /** The first of the places that may be uses too. */
  gaps?: GapResult[];
  total_gaps?: number;
  meta: { durationMs: number; resolvedVia?: Target["resolvedVia"] };
}

type Finish = (
  warnings?: readonly string[],
  resolvedVia?: Target["resolvedVia"],
  gaps?: readonly GapResult[],
) => QueryFooter;

/** Starts the clock of a query. The function that it returns makes the footer. */
export function startQuery(): Finish {
  const started = performance.now();
  return (given = [], resolvedVia = undefined, gaps = []) => {
    const places = listSome(gaps.map(({ path, line, code }) => `${path}:${line} (${code})`));
    const warnings = [
      ...given,
      ...(gaps.length > 0 ? [`${count(gaps.length, "more place")} may use it: ${places}.`] : []),
    ];
    return {
      ...(warnings.length > 0 && { warnings }),
      ...(gaps.length > 0 && { gaps: gaps.slice(0, GAPS_SHOWN), total_gaps: gaps.length }),
      meta: { durationMs: Math.round(performance.now() - started), ...(resolvedVia && { resolvedVia }) },
    };
  };
}
