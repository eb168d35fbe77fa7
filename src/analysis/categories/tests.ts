import { holds, type TestCase, type TestFacts } from "../../model/code-facts.js";
import { isTestPath } from "../../model/test-conventions.js";
import { groupBy } from "../../workspace/group-by.js";
import { count } from "../../workspace/wording.js";
import { advice, excessOf, type Observation } from "../findings/finding.js";
import type { Checks, Study } from "../findings/study.js";
import { type MeasuredFile, ratio, sum } from "../measures/functions.js";
import { testCoverage } from "./test-coverage.js";

/** The cognitive complexity above which a test needs a test of its own. */
const MOST_LOGIC = 5;

interface TestFile extends TestFacts, MeasuredFile {}

export const testChecks: Checks<"tests"> = {
  coverage: testCoverage,

  async quality(study) {
    return (await testFilesOf(study)).flatMap((file) => file.cases.flatMap((test) => faultsOf(study, file, test)));
  },

  async assertions(study) {
    const files = await testFilesOf(study);
    const asserting = await assertingHelpers(study);
    const most = study.thresholds.assertion_count;
    const names = await study.read(
      files.map(({ path }) => path),
      (reader, path) => reader.names(study.context, path),
    );
    let total = 0;
    const observed = files.flatMap(({ path, cases, assertions }) =>
      cases.flatMap((test): Observation[] => {
        const own = assertions.filter(({ start }) => holds(test, start));
        total += own.length;
        const metrics = { assertion_count: own.length };
        const delegates = (): boolean =>
          names.get(path)?.some(({ name, offset }) => holds(test.body ?? test, offset) && asserting.has(name)) ?? false;
        if (own.length === 0 && test.body && !test.isSkipped && !delegates()) {
          const suggest = advice("add_assertion", "Check the result.", "1 more test that can fail for a wrong result");
          return [{ ...about(path, test, "no_assertions", "asserts nothing"), severity: "medium", metrics, suggest }];
        }
        const constant = own
          .filter(({ isConstant }) => isConstant)
          .map((span) => ({
            ...about(path, test, "constant_assertion", "asserts something about literals alone"),
            span,
            metrics,
          }));
        if (own.length <= most) return constant;
        const crowded = about(path, test, "too_many_assertions", `has ${own.length} assertions (over ${most})`);
        return [...constant, { ...crowded, excess: excessOf(own.length, most), metrics }];
      }),
    );
    Object.assign(study.totals, {
      assertion_count: total,
      assertions_per_test: ratio(
        total,
        sum(files, ({ cases }) => cases.length),
      ),
    });
    return observed;
  },

  async organization(study) {
    const files = await testFilesOf(study);
    return files.flatMap(({ path, cases, sloc }): Observation[] => {
      const groups = new Set(cases.map(({ group }) => group).filter(Boolean)).size;
      const metrics = { test_count: cases.length, group_count: groups, file_length: sloc };
      if (cases.length === 0) {
        const isNamedAsTest = isTestPath(path.slice(path.lastIndexOf("/") + 1)) && !path.includes("conftest");
        const message = "It is named like a test file, and holds no test.";
        return isNamedAsTest ? [{ kind: "no_tests", severity: "low", path, metrics, message }] : [];
      }
      const isLarge = sloc > study.thresholds.file_length;
      const repeats = [...groupBy(cases, ({ group, name }) => `${group}\n${name}`).values()].flatMap((all) =>
        all.slice(1),
      );
      return [
        {
          kind: isLarge ? "large_test_file" : "test_file",
          severity: isLarge ? "low" : "info",
          path,
          metrics,
          message: `It has ${count(cases.length, "test")} in ${count(groups, "group")}, and ${count(sloc, "line")} of code.`,
        },
        ...repeats.map(
          (test): Observation => ({
            ...about(path, test, "duplicate_test_name", "has the name of an earlier one"),
            severity: "medium",
          }),
        ),
      ];
    });
  },
};

async function testFilesOf(study: Study): Promise<TestFile[]> {
  const tests = await study.tests();
  const files = (await study.measured())
    .map((file) => ({ ...file, cases: [], assertions: [], ...tests.get(file.path) }))
    .filter(({ path, cases }) => cases.length > 0 || isTestPath(path));
  const total = sum(files, ({ cases }) => cases.length);
  study.countSymbols(total);
  study.totals.test_count = total;
  if (total === 0) study.warnings.add("No test was found in the scope.");
  return files;
}

/** The names of the functions in test code that assert, so that a test which calls one does too. */
async function assertingHelpers(study: Study): Promise<Set<string>> {
  const own = await study.tests();
  const paths = study.allFiles.filter((path) => isTestPath(path) || own.get(path)?.cases.length);
  const helpers = await study.read(paths, (reader, path) => {
    const { assertions, cases } = own.get(path) ?? reader.tests(study.context, path);
    return reader
      .code(study.context, path)
      .functions.filter(
        (each) =>
          assertions.some(({ start }) => holds(each, start)) && !cases.some(({ start }) => start === each.start),
      )
      .flatMap(({ name }) => name ?? []);
  });
  return new Set([...helpers.values()].flat());
}

function faultsOf(study: Study, { path, functions, lines, facts }: TestFile, test: TestCase): Observation[] {
  const { body, isSkipped, isFocused } = test;
  const logic = sum(
    functions.filter(({ start }) => holds(test, start)),
    ({ cognitive }) => cognitive,
  );
  const { sloc } = lines.count(test);
  const metrics = { cognitive_complexity: logic, function_length: sloc };
  const written =
    body &&
    facts.comments
      .filter(({ start }) => holds(body, start))
      .reduce((text, comment) => text.replace(study.textOf(path, comment), ""), study.textOf(path, body));
  const isEmpty = written !== undefined && ["", "pass", "..."].includes(written.replace(/[\s{};]/g, ""));
  const faults = [
    isFocused && {
      ...about(path, test, "focused_test", "is focused, which turns the others off"),
      severity: "high" as const,
    },
    isSkipped && about(path, test, "skipped_test", "is skipped"),
    isEmpty && !isSkipped && { ...about(path, test, "empty_test", "is empty"), severity: "medium" as const },
    logic > MOST_LOGIC && about(path, test, "complex_test", `has cognitive complexity ${logic} (over ${MOST_LOGIC})`),
    sloc > study.thresholds.function_length &&
      about(path, test, "long_test", `has ${sloc} lines (over ${study.thresholds.function_length})`),
  ];
  return faults.flatMap((fault) => (fault ? [{ ...fault, metrics }] : []));
}

function about(path: string, test: TestCase, kind: string, fault: string): Observation {
  const { name, group, start, end } = test;
  return {
    kind,
    severity: "low",
    path,
    span: { start, end },
    symbol: name,
    symbolKind: "Function",
    key: group,
    metrics: {},
    message: `The test "${name}" ${fault}.`,
  };
}
