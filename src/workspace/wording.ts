import { distance } from "fastest-levenshtein";

/** `count(1, "file")` is "1 file"; `count(2, "file")` is "2 files". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** Joins the first items and counts the rest, so that a message stays short. */
export function listSome(items: readonly string[], limit = 5): string {
  const shown = items.slice(0, limit).join(", ");
  return items.length > limit ? `${shown} and ${items.length - limit} more` : shown;
}

/** The candidates that `name` could be a misspelling of, best first. */
export function nearestNames(name: string, candidates: Iterable<string>, limit = 5): string[] {
  const wanted = name.toLowerCase();
  return [...new Set(candidates)]
    .map((candidate) => ({ candidate, gap: distance(wanted, candidate.toLowerCase()) }))
    .sort((a, b) => a.gap - b.gap || compareText(a.candidate, b.candidate))
    .slice(0, limit)
    .map(({ candidate }) => candidate);
}

/** Orders by code unit, so that a plan does not depend on the locale that made it. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
