// What the checker infers for a cycle of untyped code depends on which file it reads first, so a type error may come
// and go. A new name for a module or a global changes no type: it can only make a name lead nowhere, or elsewhere.

import type { SymbolSubject } from "../../../plan/subject.js";
import { findWord } from "../../../workspace/mentions.js";
import type { Comparison, Problem } from "../../api/verifier.js";
import { stemOf } from "../modules/modules.js";
import { usesPyright } from "../projects/environment.js";
import { declaredAt } from "../semantics/uses/declared.js";

/** The errors that are about types alone. A name that leads elsewhere is found by the binding check. */
const MISMATCHES =
  /^report(CallIssue|ArgumentType|AssignmentType|ReturnType|OperatorIssue|IndexIssue|Optional\w+|\w*Overload\w*|Incompatible\w+|GeneralTypeIssues|AttributeAccessIssue)$/;

/** Only Pyright minds that an override has other names than its base. Who may pass them by name is found as a gap. */
const NAMES_PARAMETER_OTHERWISE =
  /^(Method "\w+" overrides class|Base classes for class) .*(\n\s*Parameter \d+ name mismatch: .*)+$/;

export function mayHaveCaused(
  { before, after }: Comparison,
  subjects: readonly SymbolSubject[],
  problem: Problem,
): boolean {
  const { code, message, path, start } = problem;
  if (NAMES_PARAMETER_OTHERWISE.test(message) && !usesPyright(before.snapshot)) return false;
  // Members and parameters are part of types.
  const isPartOfType = ({ site }: SymbolSubject): boolean =>
    !/\.pyi?$/.test(site.path) || declaredAt(before.snapshot, site).exposure !== "export";
  if (!MISMATCHES.test(code) || /import symbol|of module/.test(message) || subjects.some(isPartOfType)) return true;
  const partsOf = (file: string): string[] => stemOf(file).split("/").slice(-1);
  const moved = after.snapshot.changes().filter((each) => each.exists !== before.snapshot.isFile(each.path));
  const words = [
    ...subjects.flatMap(({ name, newName = name }) => [name, newName]),
    ...moved.flatMap((each) => partsOf(each.path)),
  ];
  const line = after.snapshot.document(path).preview(start, 400);
  return words.some((word) => findWord(`${message}\n${line}`, word).length > 0);
}
