import type { Context } from "../../languages/api/language.js";
import { holds } from "../../model/code-facts.js";
import { sha256 } from "../../workspace/file-content.js";
import { compareText } from "../../workspace/wording.js";
import type { GapResult } from "../navigation/gaps.js";
import { type Category, FINDING_SEVERITIES, type FindingSeverity, isAtLeast, type Thresholds } from "./catalog.js";
import type { Finding, Metrics, Observation } from "./finding.js";
import { type Check, Study, type Subject } from "./study.js";

const ID_LENGTH = 12;
const GAPS_SHOWN = 10;

const CHECKS: Record<Category, () => Promise<Record<string, Check>>> = {
  quality: async () => (await import("../categories/quality.js")).qualityChecks,
  dead_code: async () => (await import("../categories/dead-code.js")).deadCodeChecks,
  dependencies: async () => (await import("../categories/dependencies.js")).dependencyChecks,
  structure: async () => (await import("../categories/structure.js")).structureChecks,
  documentation: async () => (await import("../categories/documentation.js")).documentationChecks,
  tests: async () => (await import("../categories/tests.js")).testChecks,
};

export type ScopeName = "workspace" | "directory" | "file" | "symbol";

/** An earlier state of the workspace, whose findings are left out. */
export interface Baseline {
  context: Context;
  /** Today's path of each file that has moved since. */
  moves: ReadonlyMap<string, string>;
}

export interface AnalysisRequest {
  category: Category;
  kinds: readonly string[];
  scope: ScopeName;
  subject: Subject;
  thresholds: Thresholds;
  leastSeverity: FindingSeverity;
  limit: number;
  offset: number;
  includeSuggestions: boolean;
  baseline?: Baseline | undefined;
}

export interface AnalysisResult {
  findings: Finding[];
  summary: {
    total_findings: number;
    returned_findings: number;
    has_more: boolean;
    by_severity: Record<FindingSeverity, number>;
    files_analyzed: number;
    symbols_analyzed: number;
    analysis_time_ms: number;
    /** Figures about the whole scope, such as a share covered. */
    metrics: Metrics;
  };
  metadata: {
    category: Category;
    /** `all` where none was asked for. */
    kind: string;
    scope: ScopeName;
    path: string;
    /** `mixed` for several, and null for none. */
    language: string | null;
    timestamp: string;
    thresholds: Thresholds;
  };
  /** Present where the result may be incomplete. */
  warnings?: string[];
  /** Why code that looks unused is no finding: the gaps for which a delete would refuse. */
  gaps?: GapResult[];
  total_gaps?: number;
}

interface Identified extends Observation {
  id: string;
}

export async function analyze(context: Context, request: AnalysisRequest): Promise<AnalysisResult> {
  const started = performance.now();
  const { category, kinds, subject, thresholds, limit, offset, baseline } = request;
  const earlier = baseline && (await observeBaseline(baseline, request));
  const study = await Study.open(context, subject, thresholds, kinds);
  const observed = identify(await observe(study, request))
    .filter((each) => isAtLeast(severityIn(each), request.leastSeverity))
    .filter((each) => !earlier || isNewOrWorse(each, earlier.get(each.id)))
    .sort(worstFirst);

  const findings: Finding[] = [];
  for (const each of observed.slice(offset, offset + limit)) {
    const suggestions = request.includeSuggestions ? await each.suggest?.() : undefined;
    findings.push({ ...describe(study, each), suggestions: suggestions ?? [] });
  }
  const amount = (severity: FindingSeverity): number => observed.filter((each) => severityIn(each) === severity).length;
  const [language, ...otherLanguages] = study.byLanguage().keys();
  return {
    findings,
    summary: {
      total_findings: observed.length,
      returned_findings: findings.length,
      has_more: offset + limit < observed.length,
      by_severity: { high: amount("high"), medium: amount("medium"), low: amount("low") },
      files_analyzed: study.files.length,
      symbols_analyzed: study.symbolsAnalyzed,
      analysis_time_ms: Math.round(performance.now() - started),
      metrics: study.totals,
    },
    metadata: {
      category,
      kind: kinds.length === 1 ? kinds.join() : "all",
      scope: request.scope,
      path: subject.path || ".",
      language: otherLanguages.length > 0 ? "mixed" : (language?.id ?? null),
      timestamp: new Date().toISOString(),
      thresholds,
    },
    ...(study.warnings.size > 0 && { warnings: [...study.warnings] }),
    ...(study.gaps.length > 0 && { gaps: study.gaps.slice(0, GAPS_SHOWN), total_gaps: study.gaps.length }),
  };
}

async function observe(study: Study, { category, kinds }: AnalysisRequest): Promise<Observation[]> {
  const checks = await CHECKS[category]();
  let observed: Observation[] = [];
  for (const kind of kinds) observed = observed.concat((await checks[kind]?.(study)) ?? []);
  const within = study.subject.span;
  return within ? observed.filter(({ span }) => span && holds(within, span.start)) : observed;
}

/** All of the earlier workspace is looked at, since a file may have moved into the scope. */
async function observeBaseline(
  { context, moves }: Baseline,
  request: AnalysisRequest,
): Promise<Map<string, Observation>> {
  const { path } = request.subject;
  const stayed = moves.size === 0 && (context.snapshot.isFile(path) || context.snapshot.isDirectory(path));
  const study = await Study.open(context, { path: stayed ? path : "" }, request.thresholds, request.kinds);
  const observed = (await observe(study, request)).map((each) => ({
    ...each,
    path: moves.get(each.path) ?? each.path,
  }));
  return new Map(identify(observed).map((each) => [each.id, each]));
}

function isNewOrWorse(now: Observation, before: Observation | undefined): boolean {
  return !before || rankOf(now) < rankOf(before) || (now.excess ?? 0) > (before.excess ?? 0);
}

function identify(observed: readonly Observation[]): Identified[] {
  const seen = new Map<string, number>();
  return observed.map((each) => {
    const identity = [each.kind, each.path, each.symbol, each.key].join("\n");
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    return { ...each, id: `${each.kind}-${sha256(`${identity}\n${seen.get(identity)}`).slice(0, ID_LENGTH)}` };
  });
}

function severityIn({ severity }: Observation): FindingSeverity {
  return severity === "info" ? "low" : severity;
}

function rankOf({ severity }: Observation): number {
  return severity === "info" ? FINDING_SEVERITIES.length : FINDING_SEVERITIES.indexOf(severity);
}

function worstFirst(a: Observation, b: Observation): number {
  return (
    rankOf(a) - rankOf(b) ||
    (b.excess ?? 0) - (a.excess ?? 0) ||
    compareText(a.path, b.path) ||
    (a.span?.start ?? 0) - (b.span?.start ?? 0)
  );
}

function describe(study: Study, observation: Identified): Omit<Finding, "suggestions"> {
  const { id, kind, path, span = { start: 0, end: 0 }, symbol, symbolKind, metrics, message } = observation;
  return {
    id,
    kind,
    severity: severityIn(observation),
    ...(observation.severity === "info" && { informational: true }),
    location: {
      file_path: path,
      range: study.document(path).range(span),
      ...(symbol !== undefined && { symbol }),
      ...(symbolKind && { symbol_kind: symbolKind }),
    },
    metrics,
    message,
  };
}
