import { holds } from "../../model/code-facts.js";
import { UseGraph } from "../../model/reachability.js";
import { isTestPath } from "../../model/test-conventions.js";
import { count, listSome } from "../../workspace/wording.js";
import { advice, type Observation, percent, placeOfFunction } from "../findings/finding.js";
import type { Study } from "../findings/study.js";
import { type MeasuredFile, type MeasuredFunction, sum } from "../measures/functions.js";
import { type LineCoverage, readCoverage } from "../measures/lcov.js";
import { innermostAround } from "../measures/nesting.js";

/** From an lcov file if there is one. Otherwise from which names the tests lead to, which is only an upper bound. */
export async function testCoverage(study: Study): Promise<Observation[]> {
  const tests = await study.tests();
  const files = (await study.measured()).filter(({ path }) => !isTestPath(path));
  const subjectsOf = ({ path, functions }: MeasuredFile): MeasuredFunction[] =>
    functions.filter(
      ({ isNested, name, start }) =>
        !isNested && name !== undefined && !tests.get(path)?.cases.some((test) => holds(test, start)),
    );
  study.countSymbols(sum(files, (file) => subjectsOf(file).length));
  const coverage = readCoverage(study.context.snapshot, study.allFiles);
  if (coverage.size === 0) return byStaticReach(study, files.flatMap(subjectsOf));

  const covered = files.flatMap((file) => coverage.get(file.path) ?? []);
  const hits = covered.flatMap((each) => [...each.hits.values()]);
  const reports = [...new Set([...coverage.values()].map(({ report }) => report))];
  const share = hits.length === 0 ? 0 : percent(hits.filter(Boolean).length, hits.length);
  Object.assign(study.totals, { coverage_source: "lcov", reports, coverage_percent: share });
  return files.flatMap((file): Observation[] => {
    const [lines, subjects] = [coverage.get(file.path), subjectsOf(file)];
    if (lines) return subjects.flatMap((each) => byLines(study, each, lines));
    if (subjects.length === 0) return [];
    const message = `It is not in ${listSome(reports, 2)}, so no test loaded it or it was left out.`;
    return [
      {
        kind: "untested_file",
        severity: "low",
        path: file.path,
        metrics: { coverage_source: "lcov", function_count: subjects.length },
        message,
      },
    ];
  });
}

function byLines(study: Study, measured: MeasuredFunction, { hits, report }: LineCoverage): Observation[] {
  const document = study.document(measured.path);
  const [head = 0, last = 0] = [measured.nameSpan?.start ?? measured.start, measured.end - 1].map((at) =>
    document.lineAt(at),
  );
  // The first line runs when the function is declared, whether or not it is called.
  const lines = Array.from({ length: last - head + 1 }, (_, index) => head + index).filter(
    (line) => hits.has(line) && (line > head || head === last),
  );
  const missed = lines.filter((line) => hits.get(line) === 0);
  if (missed.length === 0) return [];
  const share = percent(lines.length - missed.length, lines.length);
  const message = `${measured.qualifiedName} is ${share}% covered, by ${report}. Not run: line ${listSome(missed.map(String))}.`;
  const observed = untested(
    study,
    measured,
    message,
    { coverage_source: "lcov", coverage_percent: share, uncovered_lines: missed.length },
    missed.length,
  );
  return [share === 0 ? observed : { ...observed, kind: "partly_tested", severity: "low" }];
}

async function byStaticReach(study: Study, subjects: readonly MeasuredFunction[]): Promise<Observation[]> {
  const [files, tests] = [await study.measured(study.allFiles), await study.tests(study.allFiles)];
  const names = await study.read(study.allFiles, (reader, path) => reader.names(study.context, path));
  const graph = new UseGraph<string | MeasuredFunction>();
  for (const { path, functions } of files) {
    const named = functions.filter(({ name, isNested }) => name !== undefined && !isNested);
    const holderAt = innermostAround(named);
    const testAt = innermostAround(tests.get(path)?.cases ?? []);
    for (const each of named) graph.addUse((each.kind === "Constructor" ? each.typeName : each.name) ?? "", each);
    const isTest = isTestPath(path);
    for (const { name, offset } of names.get(path) ?? []) {
      const holder = holderAt(offset);
      if (isTest || testAt(offset)) graph.addRoot(name);
      else if (holder) graph.addUse(holder, name);
    }
  }
  const { live } = graph.walk();
  const unreached = subjects.filter((each) => !live.has(each));
  Object.assign(study.totals, {
    coverage_source: "static_reach",
    coverage_percent: percent(subjects.length - unreached.length, subjects.length),
  });
  study.warnings.add(
    "There is no lcov file for these sources, so coverage is static reach: what the tests name, and what that names. No test was run.",
  );
  return unreached.map((each) =>
    untested(
      study,
      each,
      `No test leads to ${each.qualifiedName}, by static reach.`,
      { coverage_source: "static_reach" },
      each.sloc,
    ),
  );
}

function untested(
  study: Study,
  measured: MeasuredFunction,
  message: string,
  metrics: Observation["metrics"],
  lines: number,
): Observation {
  const { qualifiedName, cognitive, cyclomatic } = measured;
  return {
    kind: "untested",
    severity: cognitive > study.thresholds.cognitive_complexity ? "high" : "medium",
    ...placeOfFunction(measured),
    metrics: { ...metrics, cognitive_complexity: cognitive },
    message,
    suggest: advice(
      "add_test",
      `Test ${qualifiedName}, which has ${count(cyclomatic, "path")}.`,
      `Covers up to ${count(lines, "more line")}`,
    ),
  };
}
