import { count } from "../../workspace/wording.js";

const SHOWN_LENGTH = 40;

/** `module#export`, taken apart. */
export interface NamedExport {
  /** A package, a dotted Python module, or a path from the root. */
  module: string;
  /** `default` for a default export, and `*` for the module itself. Dots lead on to its members. */
  exported: string;
}

export interface RewriteRequest {
  /** The files of this language to look in. */
  files: readonly string[];
  find: string;
  /** Without it the matches are only listed. */
  replace: string | undefined;
  /** What a name in either pattern means. */
  names: ReadonlyMap<string, NamedExport>;
  /** The type that each of these metavariables must have, by its name without the `$`. */
  types: ReadonlyMap<string, string>;
}

/** The start of the plan's description, such as "Rewrites 3 matches of pad($A)". */
export function describeRewrite({ find, replace }: Pick<RewriteRequest, "find" | "replace">, matches: number): string {
  const line = find.trim().replace(/\s+/g, " ");
  const shown = line.length > SHOWN_LENGTH ? `${line.slice(0, SHOWN_LENGTH)}…` : line;
  if (matches === 0) return `Finds no match of ${shown}`;
  return `${replace === undefined ? "Finds" : "Rewrites"} ${count(matches, "match", "matches")} of ${shown}`;
}
