import { groupBy } from "../../workspace/group-by.js";
import { count } from "../../workspace/wording.js";
import { lacksComments, magicNumbersIn } from "../categories/quality.js";
import { FINDING_SEVERITIES, type FindingSeverity } from "../findings/catalog.js";
import type { RefactorCall } from "../findings/finding.js";
import { gatheringCallFor } from "../findings/parameter-objects.js";
import type { Study } from "../findings/study.js";
import { ANONYMOUS, type MeasuredFunction } from "../measures/functions.js";
import { lineOf } from "./complexity.js";

export interface RefactoringSuggestion {
  kind: string;
  /** The line. */
  location: number;
  file_path: string;
  function_name: string;
  description: string;
  suggestion: string;
  priority: FindingSeverity;
  /** Only where parameters can be gathered into an object. */
  refactor_call?: RefactorCall;
}

interface Rule {
  kind: string;
  label: string;
  value(measured: MeasuredFunction): number;
  /** Above the first it is suggested, and above the second urgent. */
  limits: readonly [number, number];
  suggestion: string;
}

const RULES: readonly Rule[] = [
  {
    kind: "reduce_complexity",
    label: "cognitive complexity",
    value: (each) => each.cognitive,
    limits: [15, 20],
    suggestion: "Extract its branches into functions of their own.",
  },
  {
    kind: "reduce_nesting",
    label: "nesting depth",
    value: (each) => each.nestingDepth,
    limits: [4, 4],
    suggestion: "Return early, and extract the innermost blocks.",
  },
  {
    kind: "consolidate_parameters",
    label: "parameter count",
    value: (each) => each.parameters.length,
    limits: [5, 7],
    suggestion: "Pass the parameters that belong together as one object.",
  },
  {
    kind: "extract",
    label: "length",
    value: (each) => each.sloc,
    limits: [50, 100],
    suggestion: "Extract each of its steps into a function.",
  },
];

/** The most urgent first. */
export async function suggestionsFor(study: Study): Promise<RefactoringSuggestion[]> {
  const suggestions: RefactoringSuggestion[] = [];
  const add = (
    measured: MeasuredFunction,
    kind: string,
    priority: FindingSeverity,
    fault: string,
    suggestion: string,
    location = lineOf(study, measured),
  ): RefactoringSuggestion => {
    const description = `${measured.qualifiedName} has ${fault}.`;
    const made: RefactoringSuggestion = {
      kind,
      location,
      file_path: measured.path,
      function_name: measured.name ?? ANONYMOUS,
      description,
      suggestion,
      priority,
    };
    suggestions.push(made);
    return made;
  };
  for (const file of await study.measured()) {
    for (const measured of file.functions) {
      for (const {
        kind,
        label,
        value,
        limits: [most, urgent],
        suggestion,
      } of RULES) {
        const actual = value(measured);
        if (actual <= most) continue;
        const made = add(
          measured,
          kind,
          actual > urgent ? "high" : "medium",
          `${label} ${actual} (over ${most})`,
          suggestion,
        );
        const call = kind === "consolidate_parameters" ? await gatheringCallFor(study, measured) : undefined;
        if (call) made.refactor_call = call;
      }
      if (lacksComments(measured))
        add(
          measured,
          "improve_documentation",
          "low",
          `${count(measured.commentLines, "comment line")} in ${measured.sloc} lines of code`,
          "Say why, where the code does not.",
        );
    }
    for (const [value, [first, ...others]] of groupBy(magicNumbersIn(study, file), (each) => each.value)) {
      if (!first) continue;
      const fault = `the unnamed number ${value}, which the file uses ${count(others.length + 1, "time")}`;
      add(
        first.holder,
        "replace_magic_number",
        others.length > 0 ? "medium" : "low",
        fault,
        `Give ${value} a name.`,
        study.document(file.path).lineAt(first.span.start),
      );
    }
  }
  return suggestions.sort((a, b) => FINDING_SEVERITIES.indexOf(a.priority) - FINDING_SEVERITIES.indexOf(b.priority));
}
