import type { Context } from "../../languages/api/language.js";
import { findGaps } from "../../languages/shared/gaps/find-gaps.js";
import type { Target } from "../../model/target.js";
import { type Gap, remedyOf } from "../../plan/gap.js";
import { markAt } from "../../plan/marks.js";
import { subjectOf } from "../../refactor/subjects.js";
import type { FileSpan } from "../../workspace/text-file.js";

export interface GapResult {
  code: string;
  message: string;
  path: string;
  line: number;
  remedy: string;
}

/** The places that may use a symbol besides those `found`: the same that would make its rename `partial`. */
export async function gapsInUses(context: Context, target: Target, found: readonly FileSpan[]): Promise<GapResult[]> {
  const { gaps } = await findGaps(context, [subjectOf(target, "searched")]);
  const listed = new Set(found.map(({ path, start }) => `${start}:${path}`));
  return gaps
    .filter(({ code, path, span }) => code !== "untyped_use" || !listed.has(`${span?.start}:${path}`))
    .map((gap) => gapResult(context, gap));
}

export function gapResult({ snapshot }: Context, gap: Gap): GapResult {
  const { path, line } = markAt(snapshot, gap.path, gap.span);
  return { code: gap.code, message: gap.message, path, line, remedy: remedyOf(gap) };
}
