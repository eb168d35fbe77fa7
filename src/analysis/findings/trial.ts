import type { Context } from "../../languages/language.js";
import { languageOf, optionalCapability } from "../../languages/lookup.js";
import type { ExtractRequest } from "../../languages/refactorings.js";
import { Draft } from "../../plan/draft.js";
import { replay } from "../../plan/replay.js";
import { checkBindings, checkErrors } from "../../refactor/verify.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Study } from "./study.js";

/** Each trial loads or checks a program, so one report runs no more than these. */
const MOST_TRIALS = 60;
/** After one of these, no other trial in that language can do better. */
const LANGUAGE_WIDE: readonly string[] = ["E_NO_LANGUAGE_SERVER", "E_LANGUAGE_SERVER", "E_TIMEOUT"];

const states = new WeakMap<Study, { verified: number; unavailable: Set<string> }>();

/** Plans and verifies an extraction as `extract_plan` would, and stores nothing. Gives the state after it, if it passes. */
export async function tryExtraction(study: Study, request: ExtractRequest): Promise<Context | undefined> {
  const { context } = study;
  const language = languageOf(context.workspace, request.selection.path);
  const extract = await optionalCapability(language, "extract");
  const state = states.get(study) ?? { verified: 0, unavailable: new Set<string>() };
  states.set(study, state);
  if (!language || !extract || state.unavailable.has(language.id)) return undefined;
  if (state.verified >= MOST_TRIALS) {
    study.warnings.add(
      `Only the first ${MOST_TRIALS} extractions were tried out. For a refactor_call on later findings, narrow path or use offset.`,
    );
    return undefined;
  }
  await context.task.checkpoint(`Trying a suggestion in ${request.selection.path}`);
  try {
    const draft = new Draft(context.snapshot);
    await extract({ ...context, draft }, request);
    if (draft.objections.length > 0 || draft.unchecked.length > 0) return undefined;
    state.verified++;
    const edit = draft.changes.toWorkspaceEdit();
    const after = { ...context, snapshot: replay(context.snapshot, [edit]) };
    const bindings = await checkBindings({ before: context, after }, draft);
    const errors = await checkErrors(
      after,
      [edit],
      draft.affected === "dependents" ? "dependents" : [...draft.affected],
    );
    const [unchecked] = [...bindings.unchecked, ...errors.unchecked];
    if (unchecked !== undefined)
      study.warnings.add(`An extraction is not offered, since it could not be verified. ${unchecked}`);
    return unchecked === undefined && bindings.places.length + errors.problems.length === 0 ? after : undefined;
  } catch (error) {
    if (!(error instanceof MortiseError) || error.name === "E_CANCELLED") throw error;
    if (LANGUAGE_WIDE.includes(error.name)) {
      state.unavailable.add(language.id);
      study.warnings.add(`No ${language.name} extraction is offered. ${error.message}`);
    }
    return undefined;
  }
}
