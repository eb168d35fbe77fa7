import type { AnalysisResult } from "../../analysis/findings/analyze.js";
import type { Finding } from "../../analysis/findings/finding.js";
import { printable } from "../../review/printable.js";
import { count } from "../../workspace/wording.js";
import type { Invocation } from "../invocation.js";
import type { Colors } from "../output.js";

/** A longer place pushes only its own row out. */
const WIDEST_PLACE = 60;

/** One row for each finding, with the fix that can be planned beneath it, and the totals. */
export function findingsText({ findings, summary }: AnalysisResult, invocation: Invocation, colors: Colors): string {
  const placeOf = ({ location: { file_path, range } }: Finding): string =>
    printable(`${invocation.shownPath(file_path)}:${range.start.line}`);
  const paints = { high: colors.red, medium: colors.yellow, low: colors.cyan, info: colors.dim };
  const widthOf = (cell: (finding: Finding) => string): number =>
    findings.reduce((most, each) => Math.max(most, cell(each).length), 0);
  const placeWidth = Math.min(widthOf(placeOf), WIDEST_PLACE);
  const kindWidth = widthOf(({ kind }) => kind);
  const rows = findings.flatMap((finding) => {
    const level = finding.informational ? "info" : finding.severity;
    const cells = [
      paints[level](level.padEnd(6)),
      placeOf(finding).padEnd(placeWidth),
      colors.dim(finding.kind.padEnd(kindWidth)),
      printable(finding.message),
    ];
    const fixes = finding.suggestions
      .filter(({ refactor_call }) => refactor_call)
      .map(({ safety, description, estimated_impact }) =>
        colors.dim(printable(`        ${safety === "safe" ? "safe fix" : "fix"}: ${description} ${estimated_impact}.`)),
      );
    return [cells.join("  "), ...fixes];
  });
  const { high, medium, low } = summary.by_severity;
  const total =
    summary.total_findings === 0
      ? "No findings"
      : `${count(summary.total_findings, "finding")} (${high} high, ${medium} medium, ${low} low)`;
  const figures = Object.entries(summary.metrics).map(([name, value]) =>
    printable(`${name.replaceAll("_", " ")}: ${value}`),
  );
  return [
    ...rows,
    ...(rows.length > 0 ? [""] : []),
    colors.bold(`${total} in ${count(summary.files_analyzed, "file")}.`),
    ...figures,
  ].join("\n");
}
