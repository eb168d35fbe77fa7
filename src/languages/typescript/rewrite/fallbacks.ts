import type * as ts from "typescript/ast";
import { Draft } from "../../../plan/draft.js";
import type { DraftContext } from "../../api/language.js";
import { viewOf } from "../compiler/compiler.js";
import { statementOf } from "../semantics/flow/order.js";
import { type Concern, type Evidence, objectTo } from "../semantics/objections.js";
import { Trials } from "../verification/trials.js";

const DOES_NOT_COMPILE: Concern = {
  problem: "No way of writing the result compiles.",
  remedy: "Annotate the types that these places rely on first, or pass force and mend the errors by hand.",
};

/** How many times the plainer way of writing a site was found not to compile. */
export type Care = (site: ts.Node) => number;

/**
 * Drafts each site in the simplest way that compiles. Moving code loses narrowing and contextual types, and only the
 * compiler can say whether that matters. So the edits are tried, and the sites with new errors are drafted again with
 * more care, up to `most`. Errors that remain then are objected to.
 */
export async function draftWithFallbacks(
  context: DraftContext,
  sites: readonly ts.Node[],
  most: number,
  build: (context: DraftContext, care: Care) => void,
): Promise<void> {
  const levels = new Map<ts.Node, number>();
  const trials = new Trials(context);
  const care: Care = (site) => levels.get(site) ?? 0;
  for (let round = 0; most > 0 && context.draft.objections.length === 0; round++) {
    await context.task.checkpoint("Trying the edits");
    const draft = new Draft(context.snapshot);
    build({ ...context, draft }, care);
    const failing = draft.objections.length > 0 ? [] : await failingSites(context, trials, draft, sites);
    if (failing.length === 0) break;
    if (round === most) objectTo(context, DOES_NOT_COMPILE, ...failing);
    else for (const site of new Set(failing.map(([site]) => site))) levels.set(site, care(site) + 1);
  }
  build(context, care);
}

async function failingSites(
  context: DraftContext,
  trials: Trials,
  { changes }: Draft,
  sites: readonly ts.Node[],
): Promise<Evidence[]> {
  const view = viewOf(context);
  const located = sites.flatMap((site) => {
    const span = view.spanOf(statementOf(site) ?? site);
    return span ? [{ site, ...span }] : [];
  });
  const { errors } = await trials.run(
    changes,
    located.map(({ path }) => path),
  );
  if (errors.length === 0) return [];
  const offsetAfter = (path: string, from: number, step: number): number => {
    const spans = changes.editedSpans(path);
    let offset = from;
    const edited = (): { start: number; end: number } | undefined =>
      spans.find(({ start, end }) => start <= offset && offset < end);
    for (let span = edited(); span; span = edited()) offset = step < 0 ? span.start - 1 : span.end;
    return changes.placesAfter({ path, offset }).at(-1)?.offset ?? offset;
  };
  const ranges = located.map(({ site, path, start, end }) => {
    return { site, path, start: offsetAfter(path, start - 1, -1), end: offsetAfter(path, end, 1) };
  });
  return errors.flatMap(({ path, start, code, message }) => {
    const inFile = ranges.filter((range) => range.path === path);
    const around = inFile.filter((range) => range.start <= start && start < range.end);
    // An error further on comes from a type that changed at the site before it.
    const blamed = around.length > 0 ? around : [inFile.findLast((range) => range.start <= start) ?? inFile].flat();
    return blamed.map(({ site }): Evidence => [site, `${code}: ${message}`]);
  });
}
