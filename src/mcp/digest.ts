import type { Plan } from "../plan/schema.js";
import { isForced } from "../refactor/chain.js";
import { diffsOf, diffsSince } from "../review/file-diffs.js";
import { unifiedLines } from "../review/unified.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { fitted, MAX_REPLY_LIMIT, type Reply, reply } from "./reply.js";
import { sizeOf } from "./shrink.js";

const DIGEST_LIMIT = 4000;
/** What the digest may use before the diff, which gets the rest. */
const HEAD_LIMIT = 2800;
const FIRST = 5;
/** Each is told twice, as a gap and as a sentence. */
const FIRST_GAPS = 3;

/**
 * A plan as an agent needs it: enough to judge it, and its id as the handle to the rest. The diff leaves out the first
 * `knownEdits`, which the caller saw with the base plan. It leaves room for `notices`.
 */
export function planReply(
  disk: Snapshot,
  plan: Plan,
  wantsWhole: boolean,
  knownEdits = 0,
  notices: readonly string[] = [],
): Reply {
  if (wantsWhole && sizeOf(plan) < MAX_REPLY_LIMIT) return reply(plan);
  const { plan_id, plan_type, description, summary, warnings, verification } = plan;
  const { new_errors, gaps = [], unchecked } = verification;
  const whole = {
    plan_id,
    plan_type,
    description,
    root: disk.root,
    summary,
    verification: {
      ...verification,
      ...(new_errors.length > 0 && { total_new_errors: verification.total_new_errors ?? new_errors.length }),
      new_errors: new_errors.slice(0, FIRST),
      gaps: gaps
        .slice(0, FIRST_GAPS)
        .map(({ code, message, path, line, remedy }) => ({ code, message, path, line, remedy })),
      ...(gaps.length > 0 && { total_gaps: gaps.length }),
      ...(unchecked && { unchecked: unchecked.slice(0, FIRST_GAPS) }),
    },
    warnings: warnings.slice(0, FIRST).map(({ in_result: _, ...warning }) => warning),
    total_warnings: warnings.length,
  };
  const head = fitted(whole, HEAD_LIMIT, (cut) => cut);
  const hidesNotes = head !== whole || Math.max(warnings.length, new_errors.length) > FIRST || gaps.length > FIRST_GAPS;
  const withDiff = (lines: readonly string[], has_more: boolean): object => {
    const next = [
      nextStep(plan),
      knownEdits > 0 && "The diff is this step's alone; plan_show gives the whole chain's.",
      has_more && knownEdits === 0 && `plan_show with offset ${lines.length} gives the rest of the diff.`,
      hidesNotes && 'plan_show with format "summary" gives every error, gap and warning.',
      wantsWhole && 'The whole plan is too large for a reply: page it with plan_show, format "json" and limit.',
    ];
    return { ...head, diff: lines.join(""), has_more, next: next.filter(Boolean).join(" ") };
  };

  const lines: string[] = [];
  // The offset in `next` grows by up to three digits.
  let room = DIGEST_LIMIT - 4 - sizeOf({ ...withDiff([], true), ...(notices.length > 0 && { notices }) });
  for (const line of unifiedLines(knownEdits > 0 ? diffsSince(disk, plan, knownEdits) : diffsOf(disk, plan))) {
    room -= sizeOf(line);
    if (room < 0) return reply(withDiff(lines, true));
    lines.push(`${line}\n`);
  }
  return reply(withDiff(lines, false));
}

function nextStep({ summary, verification }: Plan): string {
  if (summary.affected_files === 0) return "There is nothing to apply.";
  if (verification.new_errors.some(isForced)) return "This plan was forced past a refusal, so apply needs force too.";
  if (verification.status === "failed") return "Apply will refuse this plan: mend it with a step on base_plan_id.";
  if (verification.status === "partial")
    return "Look at the gaps first: mend a real one with a step on base_plan_id. Nothing is written until workspace_apply_edit.";
  if (verification.status === "skipped") return "Apply will refuse this unverified plan without force.";
  return "Nothing is written until workspace_apply_edit is called with this plan_id.";
}
