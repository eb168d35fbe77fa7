import { ancestorsOf, joinPaths, toPosix } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";

const REPORTS = ["coverage/lcov.info", "lcov.info", "coverage.lcov", "coverage/coverage.lcov", "target/lcov.info"];

export interface LineCoverage {
  /** The lcov file that it is from. */
  report: string;
  /** How often each line that can run did. */
  hits: Map<number, number>;
}

/** By source file, from the lcov files in the usual places at or above the sources. */
export function readCoverage(snapshot: Snapshot, sources: readonly string[]): Map<string, LineCoverage> {
  const coverage = new Map<string, LineCoverage>();
  const known = new Set(sources);
  for (const folder of new Set(sources.flatMap((path) => [...ancestorsOf(path)]))) {
    for (const report of REPORTS.map((name) => joinPaths(folder, name))) {
      let hits: Map<number, number> | undefined;
      for (const record of snapshot.isFile(report) ? snapshot.text(report).split(/\s*[\r\n]\s*/) : []) {
        if (record.startsWith("SF:")) {
          const source = sourceNamed(record.slice("SF:".length), folder, known);
          hits = source === undefined ? undefined : (coverage.get(source)?.hits ?? new Map());
          if (source !== undefined && hits) coverage.set(source, { report, hits });
        } else if (record.startsWith("DA:")) {
          const [line = 0, count = 0] = record.slice("DA:".length).split(",", 2).map(Number);
          if (line > 0) hits?.set(line, (hits.get(line) ?? 0) + (count || 0));
        }
      }
    }
  }
  return coverage;
}

/** A report made on another machine has other absolute paths, so the longest ending that is a source decides. */
function sourceNamed(written: string, folder: string, known: ReadonlySet<string>): string | undefined {
  const parts = toPosix(written).replaceAll("\\", "/").split("/");
  return parts
    .map((_, index) => parts.slice(index).join("/"))
    .flatMap((ending) => [joinPaths(folder, ending), ending])
    .find((path) => known.has(path));
}
