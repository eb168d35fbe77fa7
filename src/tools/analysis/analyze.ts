import { z } from "zod";
import type { AnalysisRequest, AnalysisResult, ScopeName } from "../../analysis/findings/analyze.js";
import {
  CATEGORIES,
  type Category,
  DEFAULT_THRESHOLDS,
  FINDING_SEVERITIES,
  KINDS,
  type Thresholds,
} from "../../analysis/findings/catalog.js";
import type { Subject } from "../../analysis/findings/study.js";
import type { Context } from "../../languages/api/language.js";
import { MortiseError } from "../../workspace/errors.js";
import { nearestNames } from "../../workspace/wording.js";
import { pagingArguments, targetArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";

const input = z.strictObject({
  category: z.enum(CATEGORIES),
  kind: z.string().optional().describe("Default: all."),
  scope: z.enum(["workspace", "directory", "file", "symbol"]).optional(),
  path: targetArguments.path,
  symbol: targetArguments.symbol,
  nodeId: targetArguments.nodeId,
  thresholds: z.record(z.string(), z.number().min(0)).optional().describe("By the names in metrics."),
  severity_filter: z.enum(FINDING_SEVERITIES).default("low").describe("The least severe to list."),
  include_suggestions: z.boolean().default(true),
  ...pagingArguments(1000, 100_000),
});

export type AnalyzeArguments = z.output<typeof input>;

export const analyzeTool = defineTool({
  name: "analyze",
  title: "Analyse the code",
  description: `Lists findings, worst first; a suggestion's refactor_call plans the fix. Kinds: ${CATEGORIES.map((category) => `${category}: ${KINDS[category].join(", ")}`).join("; ")}.`,
  toolset: "core",
  effect: "read",
  input,
  async run(args, context): Promise<AnalysisResult> {
    const { analyze } = await import("../../analysis/findings/analyze.js");
    return analyze(context, await analysisRequest(context, args));
  },
});

export async function analysisRequest(context: Context, args: AnalyzeArguments): Promise<AnalysisRequest> {
  const { category, limit, offset } = args;
  return {
    category,
    kinds: kindsOf(category, args.kind),
    thresholds: thresholdsOf(args.thresholds ?? {}),
    ...(await scopeOf(context, args)),
    leastSeverity: args.severity_filter,
    includeSuggestions: args.include_suggestions,
    limit,
    offset,
  };
}

function kindsOf(category: Category, given: string | undefined): readonly string[] {
  const kinds: readonly string[] = KINDS[category];
  if (given === undefined || given === "all") return kinds;
  // A finding's own kind, such as unused_imports or unreachable_code, is understood too.
  const name = given.replace(/^unused[_-]|[_-]code$/g, "");
  const kind = kinds.find((each) => each === name || each === `${name}s`);
  if (kind) return [kind];
  const home = CATEGORIES.find((each) => KINDS[each].some((other) => other === given));
  const hint = home ? ` ${given} is a kind of ${home}.` : "";
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    `${category} has no kind ${given}. Choose from ${kinds.join(", ")}.${hint}`,
    { kinds },
  );
}

function thresholdsOf(given: Record<string, number>): Thresholds {
  const thresholds: Record<string, number> & Thresholds = { ...DEFAULT_THRESHOLDS };
  const names = Object.keys(DEFAULT_THRESHOLDS);
  for (const [written, value] of Object.entries(given)) {
    const name = written.replace(/(?<=[a-z])(?=[A-Z])|-/g, "_").toLowerCase();
    if (!names.includes(name)) {
      const nearest = names.find((each) => each.startsWith(name)) ?? nearestNames(name, names)[0];
      throw new MortiseError(
        "E_INVALID_ARGUMENT",
        `There is no threshold ${written}. Did you mean ${nearest}? Choose from ${names.join(", ")}.`,
      );
    }
    thresholds[name] = value;
  }
  return thresholds;
}

async function scopeOf(
  context: Context,
  { scope, path: given, symbol, nodeId }: AnalyzeArguments,
): Promise<{ scope: ScopeName; subject: Subject }> {
  const { snapshot } = context;
  if (scope === "symbol" || symbol !== undefined || nodeId !== undefined) {
    const { resolveTarget } = await import("../../refactor/resolve-target.js");
    const { symbol: found, site } = await resolveTarget(context, { path: given, symbol, nodeId });
    return {
      scope: "symbol",
      subject: found ? { path: found.path, span: found.span } : { path: site.path, span: site },
    };
  }
  if (given === undefined && scope !== undefined && scope !== "workspace")
    throw new MortiseError("E_INVALID_ARGUMENT", `scope ${scope} needs a path. Give one, or use scope workspace.`);
  const path = snapshot.resolveExisting(given ?? "");
  const actual = snapshot.isFile(path) ? "file" : "directory";
  if (scope === "workspace" || (path === "" && scope === undefined))
    return { scope: "workspace", subject: { path: "" } };
  if (scope === undefined || scope === actual) return { scope: actual, subject: { path } };
  throw new MortiseError("E_INVALID_ARGUMENT", `${given} is a ${actual}, but scope is ${scope}. Leave scope out.`, {
    path,
  });
}
