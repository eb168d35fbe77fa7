import type { Context } from "../../languages/language.js";
import { languageOf, optionalCapability } from "../../languages/lookup.js";
import type { ExtractRequest } from "../../languages/refactorings.js";
import { Draft } from "../../plan/draft.js";
import { replay } from "../../plan/replay.js";
import type { WorkspaceEdit } from "../../plan/schema.js";
import { checkBindings, checkErrors } from "../../refactor/verify.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Study } from "./study.js";

/** Drafting asks the checker a few questions, and verifying checks whole files. One report does no more than these. */
const MOST_DRAFTED = 1000;
const MOST_VERIFIED = 20;
/** After one of these, no other trial in that language can do better. */
const LANGUAGE_WIDE: readonly string[] = ["E_NO_LANGUAGE_SERVER", "E_LANGUAGE_SERVER", "E_TIMEOUT"];

/** An extraction whose preconditions hold. */
export interface Trial {
  after: Context;
  isVerified: boolean;
}

const states = new WeakMap<Study, { drafted: number; verified: number; unavailable: Set<string> }>();

/** Plans an extraction as `extract_plan` would, and stores nothing. `helps` can turn it down before it is verified. */
export async function tryExtraction(
  study: Study,
  request: ExtractRequest,
  helps: (after: Context) => boolean = () => true,
): Promise<Trial | undefined> {
  const { context } = study;
  const language = languageOf(context.workspace, request.selection.path);
  const extract = await optionalCapability(language, "extract");
  const state = states.get(study) ?? { drafted: 0, verified: 0, unavailable: new Set<string>() };
  states.set(study, state);
  if (!language || !extract || state.unavailable.has(language.id)) return undefined;
  if (state.drafted++ >= MOST_DRAFTED) {
    study.warnings.add(
      `Only ${MOST_DRAFTED} extractions were tried out. For a refactor_call on later findings, narrow path or use offset.`,
    );
    return undefined;
  }
  await context.task.checkpoint(`Trying a suggestion in ${request.selection.path}`);
  try {
    const draft = new Draft(context.snapshot);
    await extract({ ...context, draft }, request);
    if (draft.objections.length > 0 || draft.unchecked.length > 0) return undefined;
    const edit = draft.changes.toWorkspaceEdit();
    const after = { ...context, snapshot: replay(context.snapshot, [edit]) };
    if (!helps(after)) return undefined;
    if (state.verified++ >= MOST_VERIFIED) return { after, isVerified: false };
    const { passes, unchecked } = await verify(context, after, draft, edit);
    if (unchecked !== undefined) throw new MortiseError("E_LANGUAGE_SERVER", unchecked);
    return passes ? { after, isVerified: true } : undefined;
  } catch (error) {
    if (!(error instanceof MortiseError) || error.name === "E_CANCELLED") throw error;
    if (LANGUAGE_WIDE.includes(error.name)) {
      state.unavailable.add(language.id);
      study.warnings.add(
        `${language.name} extractions are not offered, since they cannot be verified. ${error.message}`,
      );
    }
    return undefined;
  }
}

async function verify(
  before: Context,
  after: Context,
  draft: Draft,
  edit: WorkspaceEdit,
): Promise<{ passes: boolean; unchecked: string | undefined }> {
  const bindings = await checkBindings({ before, after }, draft);
  const errors = await checkErrors(after, [edit], draft.affected === "dependents" ? "dependents" : [...draft.affected]);
  return {
    passes: bindings.places.length + errors.problems.length === 0,
    unchecked: bindings.unchecked[0] ?? errors.unchecked[0],
  };
}
