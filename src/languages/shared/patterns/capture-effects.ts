import type { Citation } from "../../../plan/draft.js";
import type { Dialect, PatternFile } from "./dialect.js";
import type { Match } from "./matcher.js";
import { isCapturing, type Pattern, spellingOf } from "./pattern.js";

/** What a replacement does to the running of the code that each metavariable captures. */
export class CaptureEffects<Native> {
  /** By metavariable, how its code no longer runs as it did. */
  readonly #changes = new Map<string, string>();
  readonly #swaps: [earlier: string, later: string][] = [];
  readonly #spellings = new Map<string, string>();

  constructor(dialect: Dialect<Native>, find: Pattern<Native>, replace: Pattern<Native>) {
    for (const hole of find.holes.filter(isCapturing)) this.#spellings.set(hole.name, spellingOf(hole));
    const names = [...this.#spellings.keys()];
    const doubtfulRuns = (pattern: Pattern<Native>, name: string): number =>
      pattern.usesOf(name).filter(({ node }) => {
        const root = pattern.nodes.find(({ start, end }) => start <= node.start && node.end <= end);
        return root && dialect.mayNotRunOnce(node.native, root.native);
      }).length;
    for (const name of names) {
      const [before, after] = [find.usesOf(name).length, replace.usesOf(name).length];
      const [wasDoubtful, isDoubtful] = [doubtfulRuns(find, name), doubtfulRuns(replace, name)];
      if (after === 0) this.#changes.set(name, "would be dropped");
      else if (after !== before) this.#changes.set(name, after > before ? "would be repeated" : "would run less often");
      else if (wasDoubtful !== isDoubtful) this.#changes.set(name, "would run under another condition");
    }
    const placeOf = (name: string): number => replace.usesOf(name)[0]?.start ?? Number.NaN;
    for (const [index, earlier] of names.entries()) {
      for (const later of names.slice(index + 1)) {
        // Two branches never both run, so their order is none.
        const areBranches = [find, replace].every((each) => doubtfulRuns(each, earlier) && doubtfulRuns(each, later));
        if (placeOf(later) < placeOf(earlier) && !areBranches) this.#swaps.push([earlier, later]);
      }
    }
  }

  /** The captures of a match whose effects would not happen as they did. */
  faultsOf(file: PatternFile<Native>, { captures }: Match<Native>): Citation[] {
    const nodesOf = (name: string): Native[] =>
      captures.find((capture) => capture.name === name)?.nodes.map(({ native }) => native) ?? [];
    const cite = (name: string, what: string): Citation => ({
      path: file.path,
      offset: captures.find((capture) => capture.name === name)?.nodes[0]?.start ?? 0,
      reason: `${this.#spellings.get(name)} ${what}`,
    });
    const changed = [...this.#changes].filter(([name]) => nodesOf(name).length > 0 && file.hasEffect(nodesOf(name)));
    const swapped = this.#swaps.filter(([earlier, later]) => !file.canSwap(nodesOf(earlier), nodesOf(later)));
    return [
      ...changed.map(([name, change]) => cite(name, `has an effect, and ${change}`)),
      ...swapped.map(([earlier, later]) => cite(earlier, `would run after ${this.#spellings.get(later)}`)),
    ];
  }
}
