import type { Context, DraftContext } from "../languages/api/language.js";
import type { Stage } from "../languages/api/package-system.js";
import type { Problem } from "../languages/api/verifier.js";
import { findGaps } from "../languages/shared/gaps/find-gaps.js";
import { type Citation, Draft, type Objection } from "../plan/draft.js";
import { checkFileCount } from "../plan/limits.js";
import { citePlaces, refusal } from "../plan/refusal.js";
import { replay } from "../plan/replay.js";
import type { NewError, Plan, PlanGap, PlanStep, PlanType, PlanWarning } from "../plan/schema.js";
import { savePlan } from "../plan/store.js";
import { MortiseError } from "../workspace/errors.js";
import { assertUnprotected } from "../workspace/paths.js";
import { type Chain, chainFrom, emptyChain, extendReach } from "./chain.js";
import { carryDoubts, objectionToRemoval, placeGap, raisedDoubts } from "./doubts.js";
import { seal } from "./seal.js";
import { subjectsOf } from "./subjects.js";
import { checkBindings, checkErrors, type ErrorReport } from "./verify.js";

/** One step to plan. */
export interface StepRequest {
  force: boolean;
  /** Keeps the config's formatter off, for a caller who gave the exact text. */
  isVerbatim?: boolean;
  /** Fills in the draft, on the state that the earlier steps left. Returns the step as the plan records it. */
  draft(context: DraftContext): Promise<{ type: PlanType; step: PlanStep; stages?: readonly Stage[] }>;
  /** Says in an error which of several steps it came from. */
  explain?(error: MortiseError): MortiseError;
}

export interface PlanOptions {
  verify: boolean;
  /** A plan whose result the steps start from. */
  base?: Plan | undefined;
}

/** Draft, verify, seal, store: the path of every mutating tool. `context.snapshot` is the disk. */
export async function makePlan(
  context: Context,
  requests: readonly StepRequest[],
  { verify, base }: PlanOptions,
): Promise<Plan> {
  const chain = base ? chainFrom(context.snapshot, base) : emptyChain(context.snapshot);
  let last: Draft | undefined;
  for (const [index, request] of requests.entries()) {
    if (requests.length > 1) await context.task.checkpoint(`Planning step ${index + 1} of ${requests.length}`);
    last = await extendChain(context, chain, request, verify);
  }

  let report: ErrorReport | undefined;
  if (verify) {
    const only = chain.steps.length === 1 ? last : undefined;
    const copiesCode = chain.steps.some(({ tool }) => tool === "inline_plan");
    const respelled = only?.guarantee === "only respells" ? only.subjects : undefined;
    report = await checkErrors({ ...context, snapshot: chain.snapshot }, chain.edits, chain.affected, {
      copiesCode,
      respelled,
    });
    const { problems } = report;
    const [first] = requests;
    if (only && first)
      await explained(first, async () => {
        refuseNameClashes(chain, only, problems, first.force);
        if (!only.isAuthored && !first.force) refuseBrokenRules(chain, problems);
      });
    const { foreseen } = last ?? {};
    for (const problem of problems) if (foreseen?.explains(problem)) problem.message += ` ${foreseen.advice}`;
  }
  const plan = seal(chain, report);
  savePlan(context.workspace, plan);
  return plan;
}

/** Plans one more step. Returns its draft, unless it has several. */
export async function extendChain(
  context: Context,
  chain: Chain,
  request: StepRequest,
  verify: boolean,
): Promise<Draft | undefined> {
  const before = chain.snapshot;
  const draft = await explained(request, () => addStep(context, chain, request, verify));
  // After each step, so that a step sees the same text whether it came with the others or by base_plan_id.
  if (!request.isVerbatim && context.workspace.config.formatter)
    await (await import("./format.js")).formatStep(context, chain, before);
  return draft;
}

async function explained<T>(request: StepRequest, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof MortiseError && request.explain ? request.explain(error) : error;
  }
}

async function addStep(
  context: Context,
  chain: Chain,
  request: StepRequest,
  verify: boolean,
): Promise<Draft | undefined> {
  const draft = new Draft(chain.snapshot, [...chain.edits]);
  const { type, step, stages: given = [] } = await request.draft({ ...context, snapshot: chain.snapshot, draft });
  const stages = [...draft.followUps, ...given];
  const options = { force: request.force, verify, deletes: type === "DeletePlan" };
  draft.isAuthored ||= request.isVerbatim ?? false;
  await addDraft(context, chain, draft, options);
  for (const stage of stages) {
    await context.task.checkpoint();
    const next = new Draft(chain.snapshot);
    await stage({ ...context, snapshot: chain.snapshot, draft: next });
    next.isAuthored ||= draft.isAuthored;
    await addDraft(context, chain, next, options);
  }
  chain.type = type;
  chain.metadata = draft.metadata;
  chain.actions.push(draft.action);
  chain.steps.push(step);
  return stages.length === 0 ? draft : undefined;
}

async function addDraft(
  context: Context,
  chain: Chain,
  draft: Draft,
  { force, verify, deletes }: { force: boolean; verify: boolean; deletes: boolean },
): Promise<void> {
  for (const objection of draft.objections) overrule(chain, objection, "preconditions", force);

  const edit = draft.changes.toWorkspaceEdit();
  const before = { ...context, snapshot: chain.snapshot };
  const after = { ...context, snapshot: replay(before.snapshot, [edit]) };
  const touched = after.snapshot.changes();
  checkFileCount(touched.length, context.workspace.config.limits.max_plan_files);
  for (const { path } of touched) assertUnprotected(path);
  const subjects = await subjectsOf({ before, after }, draft);
  const search = await findGaps(before, subjects, draft.changes);
  // An authored step claims only that the result builds, so there a certain use stays a gap.
  const certain = draft.isAuthored ? undefined : search.objections[0];
  const objection = certain ?? (deletes ? objectionToRemoval(search.gaps) : undefined);
  if (objection) overrule(chain, objection, "preconditions", force);
  let gaps = [...draft.gaps, ...search.gaps];
  if (verify) {
    const bindings = await checkBindings({ before, after }, draft);
    if (bindings.places.length > 0) overrule(chain, nameConflict(bindings.places), "bindings", force);
    gaps = gaps.concat(bindings.gaps);
    chain.comparedBindings ||= bindings.hasCompared;
  }

  const raised = raisedDoubts(search, gaps, draft.warnings);
  const earlier = carryDoubts(chain, draft.changes, after.snapshot, draft.isAuthored ? "authored" : "refactoring");
  const own = carryDoubts(raised, draft.changes, after.snapshot, "own");
  chain.gaps = earlier.gaps.concat(own.gaps);
  if (draft.isAuthored && verify) await addWrittenGaps(chain, after, draft);
  chain.warnings = earlier.warnings.concat(own.warnings.map((each) => (each.in_result ? each : dated(chain, each))));
  chain.snapshot = after.snapshot;
  if (edit.documentChanges.length > 0) {
    extendReach(chain, draft);
    if (draft.isAuthored) chain.authoredEdits.push(chain.edits.length);
    chain.edits.push(edit);
  }
  const declaring = [...chain.declaredIn, ...draft.subjects.map(({ site }) => site.path)];
  chain.declaredIn = [...new Set(declaring.flatMap((path) => draft.changes.pathAfter(path) ?? []))];
  chain.guards.push(...draft.guards);
  if (draft.mentions && draft.mentions !== "none")
    await (await import("./mentions.js")).followMentions(chain, search, subjects, draft);
}

async function addWrittenGaps(chain: Chain, after: Context, { changes }: Draft): Promise<void> {
  const { gapsInWrittenText } = await import("./written-mentions.js");
  const keyOf = ({ path, line, character }: PlanGap): string => `${line}:${character}:${path}`;
  const known = new Set(chain.gaps.map(keyOf));
  const found = (await gapsInWrittenText(after, changes)).map((gap) => placeGap(after.snapshot, gap, "bindings"));
  chain.gaps = chain.gaps.concat(found.filter((gap) => !known.has(keyOf(gap))));
}

/** Throws the objection, unless the caller forces a plan, which then records it. */
function overrule(chain: Chain, objection: Objection, check: NewError["check"], force: boolean): void {
  if (!force) throw refusal(chain.snapshot, objection);
  const { name: code, problem } = objection;
  const places = citePlaces(chain.snapshot, objection.places);
  if (places.length === 0) chain.forced.push({ check, code, message: problem });
  for (const { path, line, character, reason } of places) {
    chain.forced.push(dated(chain, { check, code, message: `${problem} Here: ${reason}`, path, line, character }));
  }
}

/** A later step's place counts in a text between the first and the last, which a view must be able to find. */
function dated<T extends PlanWarning>({ steps, edits }: Chain, note: T): T {
  return steps.length > 0 && edits.length > 0 && note.path !== undefined
    ? { ...note, after_edits: edits.length }
    : note;
}

/** "Declared twice" is a type error to a compiler, but a conflict where the refactoring brought the name. */
function refuseNameClashes(chain: Chain, draft: Draft, problems: readonly Problem[], force: boolean): void {
  const clashes = draft.boundNames.size > 0 ? problems.filter(({ isNameClash }) => isNameClash) : [];
  if (clashes.length === 0) return;
  const places = clashes.map(({ path, start, message }) => ({ path, offset: start, reason: message }));
  overrule(chain, nameConflict(places), "bindings", force);
}

/** With `force` they stay in the plan as its errors. */
function refuseBrokenRules({ snapshot }: Chain, problems: readonly Problem[]): void {
  const broken = problems.filter(({ isRule }) => isRule);
  if (broken.length === 0) return;
  throw refusal(snapshot, {
    name: "E_UNSAFE_REFACTORING",
    problem: "The result would break a rule of the build. The places are those in the result.",
    remedy: "Do first what the rule asks for, or choose another name, selection or destination.",
    places: broken.map(({ path, start, message }) => ({ path, offset: start, reason: message })),
  });
}

function nameConflict(places: readonly Citation[]): Objection {
  return {
    name: "E_NAME_CONFLICT",
    problem: "A name would clash with another, or change its meaning.",
    remedy: "Choose another name, or first rename the other declaration.",
    places,
  };
}
