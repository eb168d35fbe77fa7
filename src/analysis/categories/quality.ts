import { holds } from "../../model/code-facts.js";
import { isTestPath } from "../../model/test-conventions.js";
import { groupBy } from "../../workspace/group-by.js";
import type { Span } from "../../workspace/text-file.js";
import { count } from "../../workspace/wording.js";
import type { Thresholds } from "../findings/catalog.js";
import type { Goal } from "../findings/extractions.js";
import {
  advice,
  excessOf,
  type Observation,
  percent,
  placeOfFunction,
  type Suggestion,
  severityOf,
} from "../findings/finding.js";
import type { Checks, Study } from "../findings/study.js";
import { average, type MeasuredFile, type MeasuredFunction, ratio, sum } from "../measures/functions.js";
import { innermostAround } from "../measures/nesting.js";
import { measureTypes } from "../measures/types.js";

const LABELS = {
  cognitive_complexity: "cognitive complexity",
  cyclomatic_complexity: "cyclomatic complexity",
  nesting_depth: "nesting depth",
  parameter_count: "parameter count",
  function_length: "length",
} as const;

type Measure = keyof typeof LABELS;

const MEASURES = Object.keys(LABELS) as Measure[];
const PLAIN_NUMBERS = [0, 1, 2];
/** The same with a type's suffix, as in `1.0f` or `2_u8`. */
const SUFFIXED_PLAIN_NUMBER = /^[012](\.0*)?_?([fdlmu]{1,3}|[iuf](\d+|size))$/i;
const MOST_OPERATORS = 3;
const SPARSE_COMMENTS = { above: 20, ratio: 0.1 };
/** The share of a file's lines, in percent, that is in no function over a threshold. */
const MAINTAINABILITY = { high: 25, medium: 50 };

export const qualityChecks: Checks<"quality"> = {
  async complexity(study) {
    const isLeftTo = (kind: string): boolean => study.kinds.includes(kind);
    const measures = MEASURES.filter((measure) =>
      measure === "function_length" ? !isLeftTo("smells") : measure.endsWith("complexity") || !isLeftTo("readability"),
    );
    const functions = await functionsOf(study);
    study.totals.average_cyclomatic_complexity = average(functions, "cyclomatic");
    study.totals.average_cognitive_complexity = average(functions, "cognitive");
    return functions.flatMap((each) => overThreshold(study, each, "complexity", measures));
  },

  async smells(study) {
    const files = await study.measured();
    return [
      ...(await functionsOf(study)).flatMap((each) => overThreshold(study, each, "long_method", ["function_length"])),
      ...godClasses(study, files),
      ...(await magicNumbers(study)),
    ];
  },

  async maintainability(study) {
    await functionsOf(study);
    return (
      (await study.measured())
        .filter(({ functions }) => functions.length > 0)
        .map((file) => rate(study, file))
        // Among other kinds, a row for each healthy file would bury the faults.
        .filter(({ severity }) => severity !== "info" || study.kinds.length === 1)
    );
  },

  async readability(study) {
    return (await functionsOf(study)).flatMap((each) => [
      ...overThreshold(study, each, "deep_nesting", ["nesting_depth"]),
      ...overThreshold(study, each, "too_many_parameters", ["parameter_count"]),
      ...longConditions(each),
      ...(lacksComments(each) && !isTestPath(each.path) ? [sparseComments(each)] : []),
    ]);
  },
};

export function lacksComments({ sloc, commentLines }: MeasuredFunction): boolean {
  return sloc > SPARSE_COMMENTS.above && commentLines / sloc < SPARSE_COMMENTS.ratio;
}

/** The unnamed numbers inside functions, but for 0, 1 and 2. */
export function magicNumbersIn(
  study: Study,
  { path, facts, functions }: MeasuredFile,
): { span: Span; value: string; holder: MeasuredFunction }[] {
  const functionAt = innermostAround(functions);
  return facts.numbers.flatMap((span) => {
    const value = study.textOf(path, span);
    const holder = functionAt(span.start);
    const isPlain = PLAIN_NUMBERS.includes(Number(value)) || SUFFIXED_PLAIN_NUMBER.test(value);
    return holder && !isPlain ? [{ span, value, holder }] : [];
  });
}

async function functionsOf(study: Study): Promise<MeasuredFunction[]> {
  const within = study.subject.span;
  const functions = (await study.measured())
    .flatMap((file) => file.functions)
    .filter(({ start }) => !within || holds(within, start));
  study.countSymbols(functions.length);
  return functions;
}

function metricsOf(measured: MeasuredFunction): Record<Measure, number> {
  return {
    cyclomatic_complexity: measured.cyclomatic,
    cognitive_complexity: measured.cognitive,
    nesting_depth: measured.nestingDepth,
    parameter_count: measured.parameters.length,
    function_length: measured.sloc,
  };
}

function exceeded(measured: MeasuredFunction, thresholds: Thresholds, measures = MEASURES): Measure[] {
  const metrics = metricsOf(measured);
  // The callback of a `describe` is as long as its suite.
  const mayBeLong = measured.name === undefined && isTestPath(measured.path);
  return measures.filter((each) => metrics[each] > thresholds[each] && !(each === "function_length" && mayBeLong));
}

function overThreshold(study: Study, measured: MeasuredFunction, kind: string, measures: Measure[]): Observation[] {
  const { thresholds } = study;
  const over = exceeded(measured, thresholds, measures);
  if (over.length === 0) return [];
  const metrics = metricsOf(measured);
  const excess = Math.max(...over.map((each) => excessOf(metrics[each], thresholds[each])));
  const figures = over.map((each) => `${LABELS[each]} ${metrics[each]} (over ${thresholds[each]})`);
  const message = `${measured.qualifiedName} has ${figures.join(", ")}.`;
  return [
    {
      ...placeOfFunction(measured),
      kind,
      severity: severityOf(excess),
      excess,
      metrics,
      message,
      suggest: () => mend(study, measured, over),
    },
  ];
}

async function mend(study: Study, measured: MeasuredFunction, over: readonly Measure[]): Promise<Suggestion[]> {
  const [worst] = over.filter((each) => each !== "parameter_count");
  const goals: Partial<Record<Measure, Goal>> = { cyclomatic_complexity: "cyclomatic", function_length: "sloc" };
  const { suggestSplit } = await import("../findings/extractions.js");
  const { suggestGathering } = await import("../findings/parameter-objects.js");
  return [
    ...(worst ? await suggestSplit(study, measured, goals[worst] ?? "cognitive") : []),
    ...(over.includes("parameter_count") ? await suggestGathering(study, measured) : []),
  ];
}

function godClasses({ thresholds }: Study, files: readonly MeasuredFile[]): Observation[] {
  return measureTypes(files)
    .filter(({ methods, path }) => methods.length > thresholds.method_count && !isTestPath(path))
    .map(({ path, name, kind, start, end, methods, cyclomatic, cognitive, sloc }) => {
      const excess = excessOf(methods.length, thresholds.method_count);
      return {
        kind: "god_class",
        severity: severityOf(excess),
        excess,
        path,
        span: { start, end },
        symbol: name,
        symbolKind: kind,
        metrics: {
          method_count: methods.length,
          total_complexity: cyclomatic,
          total_cognitive_complexity: cognitive,
          sloc,
        },
        message: `${name} has ${count(methods.length, "method")} (over ${thresholds.method_count}).`,
        suggest: advice(
          "split_class",
          `Give each job of ${name} a type of its own.`,
          `${count(methods.length - thresholds.method_count, "method")} must move`,
        ),
      };
    });
}

async function magicNumbers(study: Study): Promise<Observation[]> {
  const files = (await study.measured()).filter(
    ({ path, facts }) =>
      facts.numbers.length > 0 && (!isTestPath(path) || !isTestPath(path.slice(study.subject.path.length))),
  );
  const tests = await study.read(
    files.map(({ path }) => path),
    (reader, path) => reader.tests(study.context, path).cases,
  );
  return files.flatMap((file) => {
    const numbers = magicNumbersIn(study, file).filter(
      ({ span }) => !tests.get(file.path)?.some((test) => holds(test, span.start)),
    );
    const equals = groupBy(numbers, ({ value }) => value);
    return numbers.map(({ span, value, holder }): Observation => {
      const occurrences = equals.get(value)?.length ?? 1;
      return {
        ...placeOfFunction(holder),
        kind: "magic_number",
        severity: "low",
        span,
        key: value,
        metrics: { value, occurrences },
        message: `The number ${value} in ${holder.qualifiedName} has no name.`,
        suggest: async () =>
          (await import("../findings/extractions.js")).suggestConstant(study, holder, span, occurrences),
      };
    });
  });
}

function rate({ thresholds }: Study, { path, functions, sloc, commentLines }: MeasuredFile): Observation {
  const troubled = functions.filter((each) => exceeded(each, thresholds).length > 0);
  const outermost = troubled.filter(
    (each) => !troubled.some((other) => other !== each && holds(other.body, each.start)),
  );
  const troubledLines = Math.min(
    sloc,
    sum(outermost, (each) => each.sloc),
  );
  const score = percent(sloc - troubledLines, sloc);
  const severity = score < MAINTAINABILITY.high ? "high" : score < MAINTAINABILITY.medium ? "medium" : "low";
  const names = outermost
    .map(({ qualifiedName }) => qualifiedName)
    .slice(0, 3)
    .join(", ");
  return {
    kind: "maintainability",
    severity: troubled.length > 0 ? severity : "info",
    path,
    metrics: {
      maintainability: score,
      sloc,
      comment_ratio: ratio(commentLines, sloc),
      function_count: functions.length,
      functions_over_threshold: troubled.length,
      average_cyclomatic_complexity: average(functions, "cyclomatic"),
      average_cognitive_complexity: average(functions, "cognitive"),
    },
    message: `Maintainability is ${score} of 100: ${troubledLines} of ${count(sloc, "line")} are in functions over a threshold.`,
    ...(troubled.length > 0 && {
      suggest: advice("simplify_functions", `Start with ${names}.`, `Maintainability ${score} to 100`),
    }),
  };
}

function longConditions(measured: MeasuredFunction): Observation[] {
  const conditions = groupBy(
    measured.branches.filter(({ condition }) => condition !== undefined),
    ({ condition }) => condition,
  );
  return [...conditions.values()]
    .filter((operators) => operators.length > MOST_OPERATORS)
    .map((operators) => ({
      ...placeOfFunction(measured),
      kind: "complex_condition",
      severity: "low",
      span: { start: operators[0]?.offset ?? 0, end: (operators.at(-1)?.offset ?? 0) + 1 },
      metrics: { operator_count: operators.length },
      message: `A condition in ${measured.qualifiedName} has ${operators.length} logical operators (over ${MOST_OPERATORS}).`,
      suggest: advice(
        "extract_variable",
        "Name the parts of the condition.",
        `${count(operators.length - MOST_OPERATORS, "operator")} must move`,
      ),
    }));
}

function sparseComments(measured: MeasuredFunction): Observation {
  const { qualifiedName, sloc, commentLines } = measured;
  const missing = Math.ceil(sloc * SPARSE_COMMENTS.ratio) - commentLines;
  return {
    ...placeOfFunction(measured),
    kind: "sparse_comments",
    severity: "low",
    metrics: { comment_ratio: ratio(commentLines, sloc), function_length: sloc },
    message: `${qualifiedName} has ${count(commentLines, "comment line")} in ${sloc} lines of code.`,
    suggest: advice(
      "improve_documentation",
      "Say why, where the code does not.",
      `${count(missing, "more comment line")} would reach the ratio`,
    ),
  };
}
