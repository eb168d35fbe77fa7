import { MortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { compareText } from "../workspace/wording.js";
import type { Citation, Objection } from "./draft.js";

const PLACES_IN_MESSAGE = 8;
const PLACES_IN_DETAILS = 200;

export interface CitedPlace {
  path: string;
  line: number;
  character: number;
  reason: string;
  preview: string;
}

/** In file order, each once. */
export function citePlaces(snapshot: Snapshot, citations: readonly Citation[]): CitedPlace[] {
  const unique = new Map(citations.map((each) => [`${each.path}:${each.offset}:${each.reason}`, each]));
  return [...unique.values()]
    .sort((a, b) => compareText(a.path, b.path) || a.offset - b.offset)
    .map(({ path, offset, reason }) => {
      const document = snapshot.tryDocument(path);
      const position = document?.position(offset) ?? { line: 1, character: 0 };
      return { path, ...position, reason, preview: document?.preview(offset) ?? "" };
    });
}

/** The error for an objection: the problem, each place, and the remedy. */
export function refusal(snapshot: Snapshot, { name, problem, remedy, places }: Objection): MortiseError {
  const cited = citePlaces(snapshot, places);
  const lines = cited
    .slice(0, PLACES_IN_MESSAGE)
    .map(({ path, line, character, reason }) => `  ${path}:${line}:${character + 1} ${reason}`);
  if (cited.length > PLACES_IN_MESSAGE) lines.push(`  and ${cited.length - PLACES_IN_MESSAGE} more`);
  return new MortiseError(name, [problem, ...lines, remedy].join(lines.length > 0 ? "\n" : " "), {
    places: cited.slice(0, PLACES_IN_DETAILS),
    total: cited.length,
  });
}
