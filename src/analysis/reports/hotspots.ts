import { count } from "../../workspace/wording.js";
import { DEFAULT_THRESHOLDS } from "../findings/catalog.js";
import type { Study } from "../findings/study.js";
import { ANONYMOUS } from "../measures/functions.js";
import { type MeasuredType, measureTypes } from "../measures/types.js";
import { type ComplexityTotals, lineOf, type Rating, ratingOf, totalsOf } from "./complexity.js";

export type HotspotMetric = "cognitive" | "cyclomatic";

interface Hotspot {
  name: string;
  file_path: string;
  line: number;
  rating: Rating;
}

export interface FunctionHotspot extends Hotspot {
  qualified_name: string;
  complexity: number;
  cognitive_complexity: number;
  sloc: number;
}

export interface ClassHotspot extends Hotspot, Omit<ComplexityTotals, "total_functions"> {
  function_count: number;
  total_complexity: number;
  total_cognitive_complexity: number;
  issues: string[];
}

export interface HotspotReport extends ComplexityTotals {
  metric: HotspotMetric;
  top_functions: FunctionHotspot[];
  top_classes: ClassHotspot[];
  summary: string;
}

export async function hotspotReport(study: Study, metric: HotspotMetric, limit: number): Promise<HotspotReport> {
  const files = await study.measured();
  const functions = files.flatMap((file) => file.functions);
  const other = metric === "cognitive" ? "cyclomatic" : "cognitive";
  const top = <Item extends Record<HotspotMetric, number>>(items: readonly Item[]): Item[] =>
    [...items].sort((a, b) => b[metric] - a[metric] || b[other] - a[other]).slice(0, limit);
  const worst = top(functions);
  const highest = worst[0]
    ? ` The highest ${metric} complexity is ${worst[0][metric]}, in ${worst[0].qualifiedName}.`
    : "";
  return {
    metric,
    top_functions: worst.map((each) => ({
      name: each.name ?? ANONYMOUS,
      qualified_name: each.qualifiedName,
      file_path: each.path,
      line: lineOf(study, each),
      complexity: each.cyclomatic,
      cognitive_complexity: each.cognitive,
      rating: ratingOf(each.cognitive),
      sloc: each.sloc,
    })),
    top_classes: top(measureTypes(files).filter(({ methods }) => methods.length > 0)).map((type) =>
      reportOn(study, type),
    ),
    ...totalsOf(functions),
    summary: `${count(functions.length, "function")} in ${count(files.length, "file")}.${highest}`,
  };
}

function reportOn(study: Study, type: MeasuredType): ClassHotspot {
  const { total_functions, ...totals } = totalsOf(type.methods);
  const { method_count, cognitive_complexity } = DEFAULT_THRESHOLDS;
  const complex = type.methods.filter(({ cognitive }) => cognitive > cognitive_complexity).length;
  return {
    name: type.name,
    file_path: type.path,
    line: lineOf(study, type),
    function_count: total_functions,
    total_complexity: type.cyclomatic,
    total_cognitive_complexity: type.cognitive,
    ...totals,
    rating: ratingOf(totals.average_cognitive_complexity),
    issues: [
      ...(total_functions > method_count ? [`The number of methods ${total_functions} is over ${method_count}`] : []),
      ...(complex > 0 ? [`${count(complex, "method")} over cognitive complexity ${cognitive_complexity}`] : []),
    ],
  };
}
