import { documentChangesOf } from "../plan/document-changes.js";
import { canonicalJson } from "../plan/identity.js";
import type { CheckStatus, Plan } from "../plan/schema.js";
import { fromWorkspaceUri } from "../plan/uri.js";
import { compareText } from "../workspace/wording.js";

/** How a plan that was made again differs from the first. */
export interface PlanDifference {
  /** Whether both make the same edits, at the same places, to the same bytes. */
  same_edits: boolean;
  /** Touched only by the new plan. */
  files_added: string[];
  /** Touched only by the old plan. */
  files_dropped: string[];
  /** Touched by both, with other text replaced. Edits that merely sit on other lines do not count. */
  files_changed: string[];
  total_edits: { before: number; after: number };
  verification: { before: CheckStatus; after: CheckStatus };
}

export function differenceOf(old: Plan, fresh: Plan): PlanDifference {
  const effect = ({ edits, file_checksums, result_checksums }: Plan): string =>
    canonicalJson([edits, file_checksums, result_checksums]);
  const [before, after] = [replacementsOf(old), replacementsOf(fresh)];
  const sorted = (paths: Iterable<string>): string[] => [...paths].sort(compareText);
  return {
    same_edits: effect(old) === effect(fresh),
    files_added: sorted(after.keys()).filter((path) => !before.has(path)),
    files_dropped: sorted(before.keys()).filter((path) => !after.has(path)),
    files_changed: sorted(after.keys()).filter((path) => before.has(path) && before.get(path) !== after.get(path)),
    total_edits: { before: old.summary.total_edits, after: fresh.summary.total_edits },
    verification: { before: old.verification.status, after: fresh.verification.status },
  };
}

/** For each touched path, the texts that are replaced there, without their positions. */
function replacementsOf(plan: Plan): Map<string, string> {
  const texts = new Map(Object.keys(plan.file_checksums).map((path) => [path, ""]));
  for (const change of documentChangesOf(plan.edits)) {
    if (!("textDocument" in change)) continue;
    const path = fromWorkspaceUri(change.textDocument.uri);
    const replaced = JSON.stringify(change.edits.map(({ oldText, newText }) => [oldText, newText]));
    texts.set(path, (texts.get(path) ?? "") + replaced);
  }
  return texts;
}
