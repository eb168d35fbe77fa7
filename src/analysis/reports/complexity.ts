import { count } from "../../workspace/wording.js";
import { lacksComments } from "../categories/quality.js";
import { DEFAULT_THRESHOLDS } from "../findings/catalog.js";
import type { Study } from "../findings/study.js";
import { ANONYMOUS, average, type MeasuredFunction, ratio, sum } from "../measures/functions.js";

export type Rating = "simple" | "moderate" | "complex" | "very_complex";

/** The highest cognitive complexity of each rating but the last. */
const RATINGS: readonly [Rating, number][] = [
  ["simple", 5],
  ["moderate", 10],
  ["complex", 20],
];

const RECOMMENDATIONS: Record<Rating, string | null> = {
  simple: null,
  moderate: null,
  complex: "Extract its branches into functions of their own.",
  very_complex: "Split it before changing it further.",
};

export interface FunctionReport {
  name: string;
  qualified_name: string;
  file_path: string;
  line: number;
  cyclomatic: number;
  cognitive: number;
  max_nesting_depth: number;
  sloc: number;
  total_lines: number;
  comment_lines: number;
  comment_ratio: number;
  parameters: number;
  rating: Rating;
  issues: string[];
  recommendation: string | null;
}

export interface ComplexityTotals {
  average_complexity: number;
  average_cognitive_complexity: number;
  max_complexity: number;
  max_cognitive_complexity: number;
  total_functions: number;
  total_sloc: number;
  average_sloc: number;
}

export interface ComplexityReport extends ComplexityTotals {
  functions: FunctionReport[];
  total_issues: number;
  summary: string;
}

export function ratingOf(cognitive: number): Rating {
  return RATINGS.find(([, most]) => cognitive <= most)?.[0] ?? "very_complex";
}

export async function complexityReport(study: Study): Promise<ComplexityReport> {
  const measured = (await study.measured()).flatMap(({ functions }) => functions);
  const functions = measured.map((each) => reportOn(study, each));
  const troubled = functions.filter(({ issues }) => issues.length > 0).length;
  const totals = totalsOf(measured);
  return {
    functions,
    ...totals,
    total_issues: sum(functions, ({ issues }) => issues.length),
    summary: `${count(functions.length, "function")}, ${troubled} with issues. The highest cognitive complexity is ${totals.max_cognitive_complexity}.`,
  };
}

export function totalsOf(functions: readonly MeasuredFunction[]): ComplexityTotals {
  const highest = (measure: "cyclomatic" | "cognitive"): number =>
    functions.reduce((most, each) => Math.max(most, each[measure]), 0);
  return {
    average_complexity: average(functions, "cyclomatic"),
    average_cognitive_complexity: average(functions, "cognitive"),
    max_complexity: highest("cyclomatic"),
    max_cognitive_complexity: highest("cognitive"),
    total_functions: functions.length,
    // The lines of a closure are among those of the function around it.
    total_sloc: sum(functions, ({ isNested, sloc }) => (isNested ? 0 : sloc)),
    average_sloc: average(functions, "sloc"),
  };
}

export function lineOf(
  study: Study,
  { path, nameSpan, start }: Pick<MeasuredFunction, "path" | "nameSpan" | "start">,
): number {
  return study.document(path).lineAt(nameSpan?.start ?? start);
}

function reportOn(study: Study, measured: MeasuredFunction): FunctionReport {
  const { cyclomatic, cognitive, nestingDepth, sloc, commentLines, parameters } = measured;
  const over = (label: string, value: number, most: number): string[] =>
    value > most ? [`${label} ${value} is over ${most}`] : [];
  const rating = ratingOf(cognitive);
  return {
    name: measured.name ?? ANONYMOUS,
    qualified_name: measured.qualifiedName,
    file_path: measured.path,
    line: lineOf(study, measured),
    cyclomatic,
    cognitive,
    max_nesting_depth: nestingDepth,
    sloc,
    total_lines: measured.totalLines,
    comment_lines: commentLines,
    comment_ratio: ratio(commentLines, sloc),
    parameters: parameters.length,
    rating,
    issues: [
      ...over("Cognitive complexity", cognitive, DEFAULT_THRESHOLDS.cognitive_complexity),
      ...over("Cyclomatic complexity", cyclomatic, DEFAULT_THRESHOLDS.cyclomatic_complexity),
      ...over("Nesting depth", nestingDepth, DEFAULT_THRESHOLDS.nesting_depth),
      ...over("The number of parameters", parameters.length, DEFAULT_THRESHOLDS.parameter_count),
      ...over("Length", sloc, DEFAULT_THRESHOLDS.function_length),
      ...(lacksComments(measured) ? [`The comment ratio is only ${ratio(commentLines, sloc)}`] : []),
    ],
    recommendation: RECOMMENDATIONS[rating],
  };
}
