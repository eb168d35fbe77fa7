// Tells which part of a working tree's changes some refactorings account for. No stored edit is trusted: the steps are
// planned again on the base, in memory, and the result is compared with the files as they are.

import { baselineAt } from "../../analysis/findings/baseline.js";
import { pastApplies } from "../../apply/history.js";
import type { Context } from "../../languages/api/language.js";
import { findMismatches } from "../../plan/freshness.js";
import { replay } from "../../plan/replay.js";
import type { Plan, PlanGap } from "../../plan/schema.js";
import { loadPlan } from "../../plan/store.js";
import { emptyChain } from "../../refactor/chain.js";
import { formattedText } from "../../refactor/format.js";
import { extendChain } from "../../refactor/pipeline.js";
import { blocksOf } from "../../review/blocks.js";
import type { ExplainedFile, Explanation } from "../../review/explanation.js";
import { compareLines, type DiffLine } from "../../review/hunks.js";
import { MortiseError } from "../../workspace/errors.js";
import { FileContent } from "../../workspace/file-content.js";
import { askGit } from "../../workspace/git.js";
import { findWord } from "../../workspace/mentions.js";
import { CONFIG_FILE } from "../../workspace/paths.js";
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

interface PastStep extends ForeignStep {
  /** It was applied before the base was committed, so it is no surprise if it has been done there. */
  mayBeInBase?: boolean;
}

export async function explainChanges(context: Context, request: ExplainRequest): Promise<Explanation> {
  const real = context.snapshot;
  const baseline = baselineAt(context, request.base);
  const base = baseline.context.snapshot;
  const skipped: string[] = [];
  const steps: readonly PastStep[] = request.steps ?? stepsInHistory(context, base, request.base, skipped);

  const chain = emptyChain(base);
  const actions: string[] = [];
  for (const [index, step] of steps.entries()) {
    await context.task.checkpoint(`Planning step ${index + 1} of ${steps.length} on ${request.base}`);
    const trial = { ...emptyChain(chain.snapshot), gaps: chain.gaps };
    try {
      await extendChain(context, trial, await toRequest(step, "E_INVALID_ARGUMENT"), true);
    } catch (error) {
      if (!(error instanceof MortiseError) || error.name === "E_CANCELLED") throw error;
      if (step.mayBeInBase) continue;
      skipped.push(
        `Step ${index + 1} (${step.tool}) cannot be planned on ${request.base}: ${error.message.split("\n")[0]}`,
      );
      continue;
    }
    // Text that a caller wrote, or a refusal that was forced, needs a reader as much as any other change.
    if (trial.authoredEdits.some((edit) => !trial.mentionEdits.includes(edit)) || trial.forced.length > 0) continue;
    // So do the strings and data that a rename respells only because they hold the same word.
    const [firstAuthored] = trial.authoredEdits;
    const snapshot =
      firstAuthored === undefined ? trial.snapshot : replay(chain.snapshot, trial.edits.slice(0, firstAuthored));
    Object.assign(chain, { snapshot, gaps: trial.gaps });
    actions.push(...trial.actions);
  }

  const paths = new Set([...base.layer.files.keys(), ...chain.snapshot.layer.files.keys(), ...baseline.unread]);
  for (const path of request.except) paths.delete(path);
  const editor = new SnapshotEditor(chain.snapshot);
  const files: ExplainedFile[] = [];
  const missed = new Set<string>();
  for (const path of [...paths].sort()) {
    await context.task.checkpoint();
    const isUnread = baseline.unread.includes(path);
    const isPlanned = !isSame(base, chain.snapshot, path);
    const isChanged = isUnread || !isSame(base, real, path);
    if (!isPlanned && !isChanged) continue;
    if (isChanged && !isUnread && !isSame(chain.snapshot, real, path)) {
      const formatted = await formattedLike(context, chain.snapshot, path);
      if (formatted) editor.write(path, formatted);
    }
    const isExplained = !isUnread && isSame(editor.current, real, path);
    files.push({ path, status: isExplained ? "planned" : isPlanned ? "mixed" : "manual" });
    if (!isChanged) missed.add(path);
  }
  const { moves } = baseline;
  return {
    base: request.base,
    actions,
    skipped,
    files,
    missed,
    moves,
    gaps: chain.gaps.flatMap((gap) => gapIn(real, chain.snapshot, gap)),
    refactored: editor.current,
    real,
  };
}

/**
 * The refactored file after the formatter, where the real one has been through it too. The config names the formatter,
 * so a change to it is never put down to formatting.
 */
async function formattedLike(context: Context, refactored: Snapshot, path: string): Promise<FileContent | undefined> {
  const [planned, real] = [refactored.tryDocument(path), context.snapshot.tryDocument(path)];
  if (!planned || !real || path === CONFIG_FILE) return undefined;
  const text = await formattedText(context, path, planned.text);
  if (text === undefined || text === planned.text) return undefined;
  const isFormatted = text === real.text || (await formattedText(context, path, real.text)) === real.text;
  return isFormatted ? FileContent.fromText(text, path, planned.encoding) : undefined;
}

/** A gap at its place in the real tree, unless the branch has mended it by changing its text. */
function gapIn(real: Snapshot, refactored: Snapshot, gap: PlanGap): PlanGap[] {
  const [planned, now] = [refactored, real].map((tree) => tree.tryDocument(gap.path)?.text);
  if (gap.text === undefined || planned === undefined || now === undefined || planned === now) return [gap];
  const isAtGap = ({ sign, before }: DiffLine): boolean => sign !== "+" && before === gap.line;
  const { lines = [] } = blocksOf(compareLines(planned, now)).find((block) => block.lines.some(isAtGap)) ?? {};
  const [start = ""] = gap.text.split(/\r?\n/);
  const kept = lines.find((line) =>
    line.sign === " " ? isAtGap(line) : line.sign === "+" && findWord(line.text, start).length > 0,
  );
  return kept ? [{ ...gap, line: kept.after }] : [];
}

/** Oldest first, without the applies that the base already holds. */
function stepsInHistory({ workspace }: Context, base: Snapshot, ref: string, skipped: string[]): PastStep[] {
  const commit = askGit(base.root, ["merge-base", "--end-of-options", ref, "HEAD"]).trim();
  const committedAt = Date.parse(askGit(base.root, ["show", "--no-patch", "--format=%cI", commit]).trim());
  return [...pastApplies(workspace)].reverse().flatMap(({ record }) => {
    if (!record?.files.applied_files.some((path) => base.layer.files.has(path))) return [];
    // Git keeps whole seconds.
    const mayBeInBase = Date.parse(record.applied_at) < committedAt + 1000;
    try {
      const plan = loadPlan(workspace, record.plan_id);
      return isHeldBy(base, plan) ? [] : plan.steps.map((step) => ({ ...step, mayBeInBase }));
    } catch (error) {
      if (!(error instanceof MortiseError)) throw error;
      if (!mayBeInBase) skipped.push(`The plan of an apply is no longer stored: ${record.description}.`);
      return [];
    }
  });
}

function isHeldBy(base: Snapshot, { result_checksums }: Plan): boolean {
  return findMismatches(base, result_checksums).length === 0;
}

function isSame(a: Snapshot, b: Snapshot, path: string): boolean {
  const [size, other] = [a.sizeOf(path), b.sizeOf(path)];
  if (size !== other || size === undefined) return size === other;
  return size > a.disk.maxFileBytes
    ? a.originOf(path) === b.originOf(path)
    : a.read(path)?.checksum === b.read(path)?.checksum;
}
