import type { Context, DraftContext } from "../../languages/api/language.js";
import { languageOf, optionalCapability } from "../../languages/api/lookup.js";
import type { ExtractRequest, Refactoring, RefactoringCapabilities } from "../../languages/api/refactorings.js";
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

/** A request whose plan passes. */
export interface Trial<Request = ExtractRequest> {
  request: Request;
  after: Context;
}

type Tried = "extract" | "changeSignature";
type RequestOf<Name extends Tried> = Parameters<RefactoringCapabilities[Name]>[1];
type Helps = (after: Context) => boolean;

const tallies = new WeakMap<Study, { trials: number; misses: number; unavailable: Set<string> }>();

/** The first of some extractions in one file that helps, and that `extract_plan` would verify. Nothing is stored. */
export function firstThatPasses(
  study: Study,
  requests: readonly ExtractRequest[],
  helps?: Helps,
): Promise<Trial | undefined> {
  const makers = requests.map((request) => async () => request);
  return tryInTurn(study, "extract", requests[0]?.selection.path ?? "", makers, helps);
}

/** The same for any refactoring of the file at `path`. A request that cannot be made counts as one that fails. */
export async function tryInTurn<Name extends Tried>(
  study: Study,
  name: Name,
  path: string,
  makers: readonly (() => Promise<RequestOf<Name>>)[],
  helps: Helps = () => true,
): Promise<Trial<RequestOf<Name>> | undefined> {
  const { context } = study;
  const tally = tallies.get(study) ?? { trials: 0, misses: 0, unavailable: new Set<string>() };
  tallies.set(study, tally);
  for (const make of makers) {
    const language = languageOf(context.workspace, path);
    if (!language?.capabilities[name] || tally.unavailable.has(language.id)) return undefined;
    if (tally.trials++ >= MOST_TRIALS) {
      study.warnings.add(
        `Only ${MOST_TRIALS} suggestions were tried. For a refactor_call on later findings, narrow path or use offset.`,
      );
      return undefined;
    }
    await context.task.checkpoint(`Trying a suggestion in ${path}`);
    try {
      const request = await make();
      const refactoring = (await optionalCapability(language, name)) as Refactoring<RequestOf<Name>>;
      const after = await resultOf(context, (drafting) => refactoring(drafting, request), helps);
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

async function resultOf(
  before: Context,
  fill: (context: DraftContext) => Promise<void>,
  helps: Helps,
): Promise<Context | undefined> {
  const draft = new Draft(before.snapshot);
  await fill({ ...before, draft });
  if (draft.objections.length > 0 || draft.gaps.length > 0) return undefined;
  const edit = draft.changes.toWorkspaceEdit();
  const after = { ...before, snapshot: replay(before.snapshot, [edit]) };
  if (!helps(after)) return undefined;
  const bindings = await checkBindings({ before, after }, draft);
  const errors = await checkErrors(after, [edit], draft.affected);
  const [unchecked] = [...bindings.gaps, ...errors.gaps];
  if (unchecked !== undefined) throw new MortiseError("E_LANGUAGE_SERVER", unchecked.message);
  return bindings.places.length + errors.problems.length === 0 ? after : undefined;
}
