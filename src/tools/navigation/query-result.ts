import type { Target } from "../../model/target.js";

/** What every query's result ends with. */
export interface QueryFooter {
  /** Present where the result may be incomplete. */
  warnings?: string[];
  meta: { durationMs: number; resolvedVia?: Target["resolvedVia"] };
}

/** Starts the clock of a query. The function that it returns makes the footer. */
export function startQuery(): (warnings?: readonly string[], resolvedVia?: Target["resolvedVia"]) => QueryFooter {
  const started = performance.now();
  return (warnings = [], resolvedVia = undefined) => ({
    ...(warnings.length > 0 && { warnings: [...warnings] }),
    meta: { durationMs: Math.round(performance.now() - started), ...(resolvedVia && { resolvedVia }) },
  });
}
