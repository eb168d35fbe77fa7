import { z } from "zod";
import type { Study } from "../../analysis/findings/study.js";
import type { ComplexityReport } from "../../analysis/reports/complexity.js";
import type { HotspotReport } from "../../analysis/reports/hotspots.js";
import type { RefactoringSuggestion } from "../../analysis/reports/suggestions.js";
import type { Context } from "../../languages/api/language.js";
import { type Paged, pageOf, pagingArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";
import { type QueryFooter, startQuery } from "../navigation/query-result.js";

const path = z.string().optional();

export interface SuggestionReport extends Paged {
  suggestions: RefactoringSuggestion[];
  complexity_report: ComplexityReport;
}

export const analyzeComplexity = defineTool({
  name: "analyze_complexity",
  title: "Measure each function",
  description: "Gives the complexity, nesting, length and rating of each function in a file or folder.",
  toolset: "reports",
  effect: "read",
  input: z.strictObject({ path, ...pagingArguments(10_000, 100_000) }),
  run: (args, context): Promise<ComplexityReport & Paged & QueryFooter> =>
    report(context, args.path, async (study) => {
      const whole = await (await import("../../analysis/reports/complexity.js")).complexityReport(study);
      const { items, ...page } = pageOf(whole.functions, args);
      return { ...whole, functions: items, ...page };
    }),
});

export const suggestRefactoring = defineTool({
  name: "suggest_refactoring",
  title: "Suggest refactorings",
  description:
    "Lists what to simplify in a file or folder, most urgent first. For calls that plan the change, use analyze.",
  toolset: "reports",
  effect: "read",
  input: z.strictObject({ path, ...pagingArguments(10_000, 100_000) }),
  run: (args, context): Promise<SuggestionReport & QueryFooter> =>
    report(context, args.path, async (study) => {
      const suggestions = await (await import("../../analysis/reports/suggestions.js")).suggestionsFor(study);
      const { complexityReport } = await import("../../analysis/reports/complexity.js");
      const { items, ...page } = pageOf(suggestions, args);
      return { suggestions: items, ...page, complexity_report: await complexityReport(study) };
    }),
});

export const findComplexityHotspots = defineTool({
  name: "find_complexity_hotspots",
  title: "Find the most complex code",
  description: "Ranks the functions and classes of a folder or the workspace by complexity.",
  toolset: "reports",
  effect: "read",
  input: z.strictObject({
    path,
    limit: z.number().int().min(1).max(10_000).default(10),
    metric: z.enum(["cognitive", "cyclomatic"]).default("cognitive").describe("What to rank by."),
  }),
  run: (args, context): Promise<HotspotReport & QueryFooter> =>
    report(context, args.path, async (study) =>
      (await import("../../analysis/reports/hotspots.js")).hotspotReport(study, args.metric, args.limit),
    ),
});

async function report<Result>(
  context: Context,
  given: string | undefined,
  make: (study: Study) => Promise<Result>,
): Promise<Result & QueryFooter> {
  const finish = startQuery();
  const { Study } = await import("../../analysis/findings/study.js");
  const study = await Study.open(context, { path: context.snapshot.resolveExisting(given ?? "") });
  return { ...(await make(study)), ...finish([...study.warnings]) };
}
