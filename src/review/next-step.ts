import type { Review } from "./review.js";

export interface NextStep {
  sentence: string;
  command?: string;
}

/** What the reader of a plan can do with it. */
export function nextStepOf({ plan, state, source }: Review): NextStep {
  const { plan_id, summary, verification } = plan;
  const given = source === undefined ? plan_id : shellWord(source);
  if (state === "applied")
    return {
      sentence: "There is nothing left to apply. Where Mortise applied it, this takes it back:",
      command: `mortise undo ${plan_id}`,
    };
  if (state === "stale") {
    const sentence = "Apply will refuse this plan. Make it again on today's files, and review the new one:";
    return { sentence, command: `mortise replan ${given}` };
  }
  if (verification.status === "failed") {
    const remedy = `Mend the errors with a further step, which takes --base-plan-id ${plan_id}.`;
    return { sentence: `Apply will refuse this plan. ${remedy}` };
  }
  if (summary.affected_files === 0) return { sentence: "There is nothing to apply." };
  if (verification.status === "skipped") {
    const sentence = "Apply will refuse this plan, since it was not verified. Make it again with its checks:";
    return { sentence, command: `mortise replan ${given}` };
  }
  const lead = verification.status === "partial" ? "Look at the gaps first. Then, to" : "To";
  return { sentence: `${lead} apply exactly this plan:`, command: `mortise apply ${given} --expect-id ${plan_id}` };
}

/** The command that shows all of a plan. */
export function showCommand({ plan, source }: Review, flags: string): string {
  return `mortise show ${source === undefined ? plan.plan_id : shellWord(source)} ${flags}`;
}

function shellWord(file: string): string {
  const path = file.startsWith("-") ? `./${file}` : file;
  return /^[\w./:@+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
