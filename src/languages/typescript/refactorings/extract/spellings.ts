// Whether moved code keeps its types cannot be foreseen: inference, contextual types and narrowing all depend on
// where it stands. So a writer offers several spellings with the same behaviour, best first, and the compiler picks.

import type * as ts from "typescript/ast";
import { Draft } from "../../../../plan/draft.js";
import type { Context, DraftContext } from "../../../api/language.js";
import type { Problem } from "../../../api/verifier.js";
import type { OpenFile } from "../../compiler/view.js";
import { isInside } from "../../scopes/nesting.js";
import { objectTo } from "../../semantics/objections.js";
import { type TrialResult, Trials } from "../../verification/trials.js";
import { type Assertion, assertionsFor, writeAssertion } from "./assertions.js";
import { ExtractRewriter } from "./extract-rewriter.js";
import type { Obstacle } from "./obstacles.js";

export type Spelling = (rewriter: ExtractRewriter) => void;

export interface SpellingGroup {
  spellings: readonly Spelling[];
  /** Other files that these spellings could break, where another group would not. */
  alsoCheck?: readonly string[];
}

const UNUSED = "TS6133";
const MAX_REPAIRS = 4;

/**
 * Drafts the first spelling that brings no new error. Within a group each is tried as it is, and then the nearest miss
 * with assertions for the narrowing that it lost. With obstacles it objects, and drafts the best spelling untried for
 * a caller who forces the plan. `site` is the extracted code's first node.
 */
export async function draftSpellings(
  context: DraftContext,
  file: OpenFile,
  site: ts.Node,
  groups: Iterable<SpellingGroup>,
  obstacles: readonly Obstacle[],
): Promise<void> {
  const { draft, task } = context;
  const trial = new Trial(context, file, site);
  let first: [Spelling, Problem[]] | undefined;
  for (const { spellings, alsoCheck = [] } of groups) {
    const misses: [Spelling, TrialResult][] = [];
    for (const spelling of spellings) {
      for (const { evidence, ...concern } of obstacles) objectTo(context, concern, ...evidence);
      await task.checkpoint();
      const result = obstacles.length > 0 ? undefined : await trial.run(spelling, [], alsoCheck);
      if (!result?.errors.length) return trial.write(context, spelling, []);
      misses.push([spelling, result]);
      first ??= [spelling, result.errors];
    }
    const [spelling, result] = misses.sort(([, a], [, b]) => a.errors.length - b.errors.length)[0] ?? [];
    const assertions = spelling && result && (await trial.repair(spelling, result, alsoCheck));
    if (!spelling || !assertions) continue;
    for (const { node } of assertions) {
      const message = `The compiler can no longer work out what ${node.getText()} is here, so the code now says it.`;
      draft.warn("TYPE_ASSERTED", message, { path: file.path, offset: node.getStart() });
    }
    return trial.write(context, spelling, assertions);
  }
  const [spelling, errors = []] = first ?? [];
  if (spelling) trial.write(context, spelling, []);
  const isUnused = errors.every(({ code }) => code === UNUSED);
  const places = errors.map(({ code, message }) => [site, `${code}: ${message}`] as const);
  const [problem, remedy] = isUnused
    ? ["A name would be left unused, which this project does not allow.", "Select code whose value is used."]
    : ["The code compiles only where it stands.", "Select more of the code around it, or annotate its types first."];
  objectTo(context, { problem, remedy }, ...places);
}

class Trial {
  readonly #context: Context;
  readonly #file: OpenFile;
  readonly #site: ts.Node;
  /** By edit, since different choices often spell the same text. */
  readonly #results = new Map<string, TrialResult>();
  readonly #trials: Trials;

  constructor(context: Context, file: OpenFile, site: ts.Node) {
    this.#context = context;
    this.#file = file;
    this.#site = site;
    this.#trials = new Trials(context);
  }

  write(context: DraftContext, spelling: Spelling, assertions: readonly Assertion[]): void {
    const rewriter = new ExtractRewriter(context, this.#file);
    // From the inside out: those in the extracted code move with it, and those around it hold what replaces it.
    const sorted = assertions.toSorted((a, b) => a.node.getWidth() - b.node.getWidth());
    const around = sorted.filter(({ node }) => node !== this.#site && isInside(this.#site, node));
    for (const assertion of sorted) if (!around.includes(assertion)) writeAssertion(rewriter, assertion);
    spelling(rewriter);
    for (const assertion of around) writeAssertion(rewriter, assertion);
    rewriter.commit();
  }

  async run(spelling: Spelling, assertions: readonly Assertion[], alsoCheck: readonly string[]): Promise<TrialResult> {
    const { snapshot } = this.#context;
    const { path } = this.#file;
    const draft = new Draft(snapshot);
    this.write({ ...this.#context, draft }, spelling, assertions);
    const { changes } = draft;
    const key = JSON.stringify(changes.toWorkspaceEdit());
    const known = this.#results.get(key);
    if (known) return known;
    const result = await this.#trials.run(changes, [path, ...alsoCheck]);
    this.#results.set(key, result);
    return result;
  }

  /** The assertions with which a spelling compiles, if there are such. */
  async repair(
    spelling: Spelling,
    failed: TrialResult,
    alsoCheck: readonly string[],
  ): Promise<Assertion[] | undefined> {
    const assertions: Assertion[] = [];
    let result = failed;
    for (let round = 0; round < MAX_REPAIRS; round++) {
      const more = assertionsFor(this.#file, this.#site, result).filter(
        ({ node }) => !assertions.some((each) => each.node === node),
      );
      if (more.length === 0) return undefined;
      assertions.push(...more);
      result = await this.run(spelling, assertions, alsoCheck);
      if (result.errors.length === 0) return assertions;
    }
    return undefined;
  }
}
