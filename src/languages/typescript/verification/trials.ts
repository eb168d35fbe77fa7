import type { ChangeSet } from "../../../plan/change-set.js";
import { replay } from "../../../plan/replay.js";
import type { Context } from "../../api/language.js";
import type { Problem } from "../../api/verifier.js";
import { verifier } from "./verifier.js";

export interface TrialResult {
  changes: ChangeSet;
  after: Context;
  /** The new ones, at their places in `after`. */
  errors: Problem[];
}

/** Lets a refactoring ask the compiler about edits that it might make. The plan is still verified as a whole. */
export class Trials {
  readonly #context: Context;
  readonly #oldErrors = new Map<string, Problem[]>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** `changes` must move no file. */
  async run(changes: ChangeSet, files: Iterable<string>): Promise<TrialResult> {
    const context = this.#context;
    const after = { ...context, snapshot: replay(context.snapshot, [changes.toWorkspaceEdit()]) };
    const { problems } = await verifier.diagnose(after, [...new Set(files)]);
    const old: Problem[] = [];
    // An error in code that was copied came along from the file that it was copied from.
    const touched = [...after.snapshot.layer.files.keys()].filter((path) => changes.touches(path));
    const suspects = problems.length > 0 ? [...problems.map(({ path }) => path), ...touched] : [];
    for (const path of new Set(suspects)) {
      const known = this.#oldErrors.get(path) ?? (await verifier.diagnose(context, [path])).problems;
      this.#oldErrors.set(path, known);
      old.push(...known);
    }
    return { changes, after, errors: withoutOld(problems, old, changes) };
  }
}

/** Each old error excuses those with its code at its new places, and where there are none, one with its message. */
function withoutOld(problems: readonly Problem[], old: readonly Problem[], changes: ChangeSet): Problem[] {
  const missing = new Set(old.filter(({ isMissingPackage }) => isMissingPackage).map(({ message }) => message));
  const left = problems.filter(({ message }) => !missing.has(message));
  const excuse = (isSame: (problem: Problem) => boolean): boolean => {
    const index = left.findIndex(isSame);
    return index !== -1 && left.splice(index, 1).length > 0;
  };
  const unmatched = old.filter(({ path, start, code }) => {
    const excused = changes
      .placesAfter({ path, offset: start })
      .filter((place) =>
        excuse((each) => each.code === code && each.path === place.path && each.start === place.offset),
      );
    return excused.length === 0;
  });
  for (const { path, code, message } of unmatched)
    excuse((each) => each.path === path && each.code === code && each.message === message);
  return left;
}
