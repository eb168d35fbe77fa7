export const KINDS = {
  quality: ["complexity", "smells", "maintainability", "readability"],
  dead_code: ["imports", "symbols", "parameters", "variables", "types", "unreachable"],
  dependencies: ["imports", "graph", "circular", "coupling", "cohesion", "depth"],
  structure: ["symbols", "hierarchy", "interfaces", "inheritance", "modules"],
  documentation: ["coverage", "quality", "style", "examples", "todos"],
  tests: ["coverage", "quality", "assertions", "organization"],
} as const;

export type Category = keyof typeof KINDS;
export type KindOf<Name extends Category> = (typeof KINDS)[Name][number];

export const CATEGORIES = Object.keys(KINDS) as Category[];

/** A finding is made where a measure is above its threshold. The names are those in its `metrics`. */
export const DEFAULT_THRESHOLDS = {
  cyclomatic_complexity: 15,
  cognitive_complexity: 10,
  nesting_depth: 4,
  parameter_count: 5,
  function_length: 50,
  method_count: 20,
  file_length: 1000,
  efferent_coupling: 15,
  dependency_depth: 10,
  inheritance_depth: 4,
  interface_size: 10,
  assertion_count: 10,
};

export type Thresholds = typeof DEFAULT_THRESHOLDS;

/** Most severe first. */
export const FINDING_SEVERITIES = ["high", "medium", "low"] as const;
export type FindingSeverity = (typeof FINDING_SEVERITIES)[number];

export function isAtLeast(severity: FindingSeverity, least: FindingSeverity): boolean {
  return FINDING_SEVERITIES.indexOf(severity) <= FINDING_SEVERITIES.indexOf(least);
}
