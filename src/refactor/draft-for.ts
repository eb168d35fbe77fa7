import type { DraftContext } from "../languages/api/language.js";
import { capabilityAt, languageAt } from "../languages/api/lookup.js";
import type { Refactoring, RefactoringCapabilities } from "../languages/api/refactorings.js";
import type { SymbolSubject } from "../plan/subject.js";

type RequestOf<Name extends keyof RefactoringCapabilities> = Parameters<RefactoringCapabilities[Name]>[1];

export interface Drafting {
  /** The file whose language does the work. */
  path: string;
  /** For the plan's metadata. */
  kind: string;
  /** The start of the plan's description. The refactoring may say it better. */
  action: string;
  /** What it is aimed at, where that is a declaration that other code may use. */
  subjects?: readonly SymbolSubject[];
}

/** Has a file's language draft one refactoring. */
export async function draftFor<Name extends keyof RefactoringCapabilities>(
  context: DraftContext,
  name: Name,
  { path, kind, action, subjects = [] }: Drafting,
  request: RequestOf<Name>,
): Promise<void> {
  const { draft } = context;
  const refactoring = (await capabilityAt(context, path, name)) as Refactoring<RequestOf<Name>>;
  draft.action = action;
  draft.subjects.push(...subjects);
  Object.assign(draft.metadata, { kind, language: (await languageAt(context, path))?.id });
  await refactoring(context, request);
}
