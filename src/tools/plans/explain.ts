// Tells which part of a working tree's changes some refactorings account for. No stored edit is trusted: the steps are
// planned again on the base, in memory, and the result is compared with the files as they are.

import { baselineAt } from "../../analysis/findings/baseline.js";
import { pastApplies } from "../../apply/history.js";
import type { Context } from "../../languages/api/language.js";
import { loadPlan } from "../../plan/store.js";
import { emptyChain } from "../../refactor/chain.js";
import { formattedText } from "../../refactor/format.js";
import { extendChain } from "../../refactor/pipeline.js";
import type { ExplainedFile, Explanation } from "../../review/explanation.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { SnapshotEditor } from "../../workspace/snapshot-editor.js";
import { type ForeignStep, toRequest } from "./steps.js";

export interface ExplainRequest {
  base: string;
  /** Default: those of the applies in the history. */
  steps: readonly ForeignStep[] | undefined;
  /** The plans and recipes themselves, which a pull request may add. */
  except: readonly string[];
}

export async function explainChanges(context: Context, request: ExplainRequest): Promise<Explanation> {
  const real = context.snapshot;
  const baseline = baselineAt(context, request.base);
  const base = baseline.context.snapshot;
  const skipped: string[] = [];
  const steps = request.steps ?? stepsInHistory(context, base, skipped);

  const chain = emptyChain(base);
  const actions: string[] = [];
  for (const [index, step] of steps.entries()) {
    await context.task.checkpoint(`Planning step ${index + 1} of ${steps.length} on ${request.base}`);
    const trial = { ...emptyChain(chain.snapshot), gaps: chain.gaps };
    try {
      await extendChain(context, trial, await toRequest(step, "E_INVALID_ARGUMENT"), true);
    } catch (error) {
      if (!(error instanceof MortiseError) || error.name === "E_CANCELLED") throw error;
      skipped.push(
        `Step ${index + 1} (${step.tool}) cannot be planned on ${request.base}: ${error.message.split("\n")[0]}`,
      );
      continue;
    }
    // Text that a caller wrote, or a refusal that was forced, needs a reader as much as any other change.
    if (trial.authoredEdits.length > 0 || trial.forced.length > 0) continue;
    Object.assign(chain, { snapshot: trial.snapshot, gaps: trial.gaps });
    actions.push(...trial.actions);
  }

  const paths = new Set([...base.layer.files.keys(), ...chain.snapshot.layer.files.keys(), ...baseline.unread]);
  for (const path of request.except) paths.delete(path);
  const editor = new SnapshotEditor(chain.snapshot);
  const files: ExplainedFile[] = [];
  for (const path of [...paths].sort()) {
    const isUnread = baseline.unread.includes(path);
    const isPlanned = !isSame(base, chain.snapshot, path);
    let isExplained = !isUnread && isSame(chain.snapshot, real, path);
    const [planned, content] = [chain.snapshot.tryDocument(path)?.text, real.tryDocument(path) && real.read(path)];
    if (!isExplained && !isUnread && isPlanned && planned !== undefined && content) {
      isExplained = (await formattedText(context, path, planned)) === content.document?.text;
      if (isExplained) editor.write(path, content);
    }
    if (isPlanned || !isExplained)
      files.push({ path, status: isExplained ? "planned" : isPlanned ? "mixed" : "manual" });
  }
  return { base: request.base, actions, skipped, files, gaps: chain.gaps, refactored: editor.current, real };
}

/** Oldest first. An apply that touched none of the files that differ from the base came before it. */
function stepsInHistory({ workspace }: Context, base: Snapshot, skipped: string[]): ForeignStep[] {
  return [...pastApplies(workspace)].reverse().flatMap(({ record }) => {
    if (!record?.files.applied_files.some((path) => base.layer.files.has(path))) return [];
    try {
      return loadPlan(workspace, record.plan_id).steps;
    } catch (error) {
      if (!(error instanceof MortiseError)) throw error;
      skipped.push(`The plan of an apply is no longer stored: ${record.description}.`);
      return [];
    }
  });
}

function isSame(a: Snapshot, b: Snapshot, path: string): boolean {
  const [size, other] = [a.sizeOf(path), b.sizeOf(path)];
  if (size !== other || size === undefined) return size === other;
  return size > a.disk.maxFileBytes
    ? a.originOf(path) === b.originOf(path)
    : a.read(path)?.checksum === b.read(path)?.checksum;
}
