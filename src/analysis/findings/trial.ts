import type { Context } from "../../languages/api/language.js";
import { languageOf, optionalCapability } from "../../languages/api/lookup.js";
import type { ExtractRequest } from "../../languages/api/refactorings.js";
import { Draft } from "../../plan/draft.js";
import { replay } from "../../plan/replay.js";
import { checkBindings, checkErrors } from "../../refactor/verify.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Study } from "./study.js";

/** Each trial type-checks whole files, and the compiler holds its result until the call ends. */
const MOST_TRIALS = 100;
/** After so many trials that led nowhere, each finding gets only one. */
const PATIENCE = 6;
/** After one of these, no other trial in that language can do better. */
const LANGUAGE_WIDE: readonly string[] = ["E_NO_LANGUAGE_SERVER", "E_LANGUAGE_SERVER", "E_TIMEOUT"];

/** An extraction whose plan passes. */
export interface Trial {
  request: ExtractRequest;
  after: Context;
}

type Helps = (after: Context) => boolean;

const tallies = new WeakMap<Study, { trials: number; misses: number; unavailable: Set<string> }>();

/** The first of some extractions in one file that helps, and that `extract_plan` would verify. Nothing is stored. */
export async function firstThatPasses(
  study: Study,
  requests: readonly ExtractRequest[],
  helps: Helps = () => true,
): Promise<Trial | undefined> {
  const { context } = study;
  const tally = tallies.get(study) ?? { trials: 0, misses: 0, unavailable: new Set<string>() };
  tallies.set(study, tally);
  for (const request of requests) {
    const language = languageOf(context.workspace, request.selection.path);
    if (!language?.capabilities.extract || tally.unavailable.has(language.id)) return undefined;
    if (tally.trials++ >= MOST_TRIALS) {
      study.warnings.add(
        `Only ${MOST_TRIALS} extractions were tried. For a refactor_call on later findings, narrow path or use offset.`,
      );
      return undefined;
    }
    await context.task.checkpoint(`Trying a suggestion in ${request.selection.path}`);
    try {
      const after = await resultOf(context, request, helps);
      if (after) return { request, after };
    } catch (error) {
      if (!(error instanceof MortiseError) || error.name === "E_CANCELLED") throw error;
      if (LANGUAGE_WIDE.includes(error.name)) {
        tally.unavailable.add(language.id);
        study.warnings.add(
          `${language.name} extractions are not offered, since they cannot be verified. ${error.message}`,
        );
      }
    }
    if (++tally.misses > PATIENCE) return undefined;
  }
  return undefined;
}

async function resultOf(before: Context, request: ExtractRequest, helps: Helps): Promise<Context | undefined> {
  const extract = await optionalCapability(languageOf(before.workspace, request.selection.path), "extract");
  const draft = new Draft(before.snapshot);
  await extract?.({ ...before, draft }, request);
  if (draft.objections.length > 0 || draft.gaps.length > 0) return undefined;
  const edit = draft.changes.toWorkspaceEdit();
  const after = { ...before, snapshot: replay(before.snapshot, [edit]) };
  if (!helps(after)) return undefined;
  const bindings = await checkBindings({ before, after }, draft);
  const errors = await checkErrors(after, [edit], draft.affected === "dependents" ? "dependents" : [...draft.affected]);
  const [unchecked] = [...bindings.gaps, ...errors.gaps];
  if (unchecked !== undefined) throw new MortiseError("E_LANGUAGE_SERVER", unchecked.message);
  return bindings.places.length + errors.problems.length === 0 ? after : undefined;
}
