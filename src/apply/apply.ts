import { fileChangesOf } from "../plan/file-changes.js";
import type { Plan } from "../plan/schema.js";
import { MortiseError, messageOf, toMortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { count, listSome } from "../workspace/wording.js";
import { admit } from "./admission.js";
import { carryOver, describeEdits } from "./carry-over.js";
import { Commit } from "./commit.js";
import { enterHistory, settleHistory } from "./history.js";
import { isStructural } from "./journal.js";
import { JournalFolder } from "./journal-folder.js";
import type { KeptFile } from "./keeper.js";
import { outcomeOf } from "./outcome.js";
import { exclusively, recoverIfInterrupted, rollBack } from "./recovery.js";
import { assertNoConflicts, type RollbackOptions } from "./rollback.js";
import { prepareTransaction, type Transaction } from "./transaction.js";
import type { ApplyContext, ApplyOptions, ApplyResult, ChangedFiles, TrialOptions } from "./types.js";
import { undoGuardsOf } from "./undo-guards.js";
import { chooseValidations, runValidations, type Validation, type ValidationRun } from "./validation.js";

/** Writes a plan, all of it or none, and records it for undo. */
export async function applyPlan(context: ApplyContext, plan: Plan, options: ApplyOptions = {}): Promise<ApplyResult> {
  const application = new Application(context, plan, options);
  return options.dryRun ? application.preview() : application.run("keep");
}

/** Applies, validates and always restores, leaving no history. A failed validation is `E_VALIDATION_FAILED`. */
export async function tryPlan(context: ApplyContext, plan: Plan, options: TrialOptions = {}): Promise<ApplyResult> {
  return new Application(context, plan, options).run("restore");
}

type Ending = "keep" | "restore";

/** One attempt to apply one plan. */
class Application {
  readonly #context: ApplyContext;
  readonly #plan: Plan;
  readonly #options: ApplyOptions;
  readonly #validations: Validation[];
  readonly #result: ApplyResult;

  constructor(context: ApplyContext, plan: Plan, options: ApplyOptions) {
    const { root, config } = context.workspace;
    const warnings = admit(plan, options, config.limits);
    this.#context = context;
    this.#plan = plan;
    this.#options = options;
    this.#validations = chooseValidations(config, options);
    this.#result = {
      success: true,
      root,
      plan_id: plan.plan_id,
      description: plan.description,
      dry_run: options.dryRun ?? false,
      already_applied: false,
      applied_files: [],
      created_files: [],
      deleted_files: [],
      moved_files: [],
      warnings,
    };
  }

  async preview(): Promise<ApplyResult> {
    await recoverIfInterrupted(this.#context.workspace, this.#context.task);
    this.#prepare();
    return this.#result;
  }

  async run(ending: Ending): Promise<ApplyResult> {
    await exclusively(this.#context, async (claim) => {
      const transaction = this.#prepare();
      if (transaction) return this.#write(transaction, ending, claim);
      const run = await this.#validate(claim);
      if (run?.failure)
        throw this.#validationError(run, "The files were already as the plan leaves them, and stay so.");
    });
    return this.#result;
  }

  /** Undefined where there is nothing to write. */
  #prepare(): Transaction | undefined {
    const { force = false, validateChecksums = true, requireVerified = false } = this.#options;
    const outcome = outcomeOf(this.#context.workspace.snapshot(), this.#plan, validateChecksums || requireVerified);
    if (outcome) {
      const { after, drifted } = outcome;
      const transaction = prepareTransaction(after, this.#plan, { force, copyMovedText: this.#validations.length > 0 });
      if (drifted.length > 0) {
        this.#result.warnings.push(`Changed since planning, so the result is not verified: ${listSome(drifted)}.`);
      }
      Object.assign(this.#result, changedFilesOf(after));
      if (transaction.journal.rewrites.length > 0 || isStructural(transaction.journal)) return transaction;
    }
    this.#result.already_applied = true;
    return undefined;
  }

  async #write(transaction: Transaction, ending: Ending, claim: string): Promise<void> {
    const { workspace, task } = this.#context;
    const live = new JournalFolder(workspace);
    const commit = new Commit(this.#context, transaction, live);
    await task.checkpoint(`Writing ${count(this.#result.applied_files.length, "file")}`);

    let strangers: RollbackOptions["strangers"] = "leave";
    let run: ValidationRun | undefined;
    let keeps: boolean;
    try {
      await commit.write();
      await task.checkpoint();
      if (this.#validations.length > 0) strangers = "set-aside";
      run = await this.#validate(claim).finally(() => commit.renewJournal());
      keeps = ending === "keep" && (!run?.failure || this.#options.rollbackOnError === false);
      if (keeps) await this.#record(live);
    } catch (error) {
      throw withEdits(error, await this.#restore(transaction, { strangers, untouched: commit.untouched }));
    }

    if (keeps) {
      await settleHistory(workspace).catch((error: unknown) => {
        this.#result.warnings.push(`The plan is applied, but the history could not be tidied: ${messageOf(error)}.`);
      });
      if (run?.failure) throw this.#validationError(run, "The change was kept, as asked. Undo takes it back.");
      return;
    }
    const kept = await this.#restore(transaction, { strangers });
    if (run?.failure) throw withEdits(this.#validationError(run, "The change was rolled back.", true), kept);
    if (kept.length === 0) return;
    this.#result.kept_files = kept;
    this.#result.warnings.push(describeEdits(kept));
  }

  async #validate(claim: string): Promise<ValidationRun | undefined> {
    const run = await runValidations(this.#context, this.#validations, claim);
    if (run) this.#result.validation = run.result;
    return run;
  }

  async #record(live: JournalFolder): Promise<void> {
    // From the disk, since what a validation has built, or a move has brought out of an ignored place, is not new later.
    const after = this.#context.workspace.snapshot();
    const { plan_id, description, applied_files, created_files, deleted_files, moved_files } = this.#result;
    const files = { applied_files, created_files, deleted_files, moved_files };
    await enterHistory(this.#context.workspace, live, {
      plan_id,
      description,
      files,
      guards: undoGuardsOf(this.#plan, after),
    });
  }

  async #restore(transaction: Transaction, options: RollbackOptions): Promise<KeptFile[]> {
    const { workspace, task } = this.#context;
    task.report("Restoring the files");
    const report = await rollBack(this.#context, transaction.journal, options);
    const kept = await carryOver(workspace, transaction, report.setAside);
    try {
      assertNoConflicts(transaction.journal, report);
    } catch (error) {
      throw withEdits(error, kept);
    }
    return kept;
  }

  #validationError(
    { result, failure, timedOut }: ValidationRun,
    consequence: string,
    rolled_back = false,
  ): MortiseError {
    const evidence = result.output.trim() === "" ? "It printed nothing." : "Its output says why.";
    const remedy = timedOut ? "Raise its timeout_seconds if it needs longer." : evidence;
    return new MortiseError("E_VALIDATION_FAILED", `${failure}. ${remedy} ${consequence}`, {
      plan_id: this.#plan.plan_id,
      rolled_back,
      exit_code: result.exit_code,
      timed_out: timedOut,
      command: result.commands.at(-1),
      output: result.output,
    });
  }
}

/** Whatever ended the call, its error says what became of the edits that were saved during the validation. */
function withEdits(error: unknown, kept_files: KeptFile[]): unknown {
  return kept_files.length > 0 ? toMortiseError(error).adding(describeEdits(kept_files), { kept_files }) : error;
}

function changedFilesOf(after: Snapshot): ChangedFiles {
  const changes = fileChangesOf(after);
  const pathsOf = (kind: string): string[] => changes.filter((change) => change.kind === kind).map(({ path }) => path);
  return {
    applied_files: [...new Set(changes.map(({ path }) => path))],
    created_files: pathsOf("created"),
    deleted_files: pathsOf("deleted"),
    moved_files: changes.flatMap((change) => (change.kind === "moved" ? [{ from: change.from, to: change.path }] : [])),
  };
}
