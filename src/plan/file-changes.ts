import type { Snapshot } from "../workspace/snapshot.js";
import { count } from "../workspace/wording.js";
import { checksumOf } from "./checksums.js";
import { documentChangesOf } from "./document-changes.js";
import type { PlanSummary, WorkspaceEdit } from "./schema.js";

/** What happens to one file, as a reviewer thinks of it. */
export type FileChange =
  | { kind: "edited" | "created" | "deleted"; path: string }
  | { kind: "moved"; path: string; from: string; edited: boolean };

/** The net effect of a snapshot's layer, by path. A file that ends as it began is left out. */
export function fileChangesOf(after: Snapshot): FileChange[] {
  const { base } = after;
  const changes = after.changes();
  const movedAway = new Set(
    changes.flatMap(({ path, origin }) => (origin !== undefined && origin !== path ? [origin] : [])),
  );
  return changes.flatMap(({ path, exists, origin, edited }): FileChange[] => {
    const differsFrom = (old: string): boolean => edited && checksumOf(after, path) !== checksumOf(base, old);
    const hadFile = base.isFile(path) && !movedAway.has(path);
    const removal: FileChange[] = hadFile ? [{ kind: "deleted", path }] : [];
    if (!exists) return removal;
    if (origin !== undefined && origin !== path) {
      return [...removal, { kind: "moved", path, from: origin, edited: differsFrom(origin) }];
    }
    if (!hadFile) return [{ kind: "created", path }];
    return differsFrom(path) ? [{ kind: "edited", path }] : [];
  });
}

export function summarize(changes: readonly FileChange[], edits: readonly WorkspaceEdit[]): PlanSummary {
  const amount = (kind: FileChange["kind"]): number => changes.filter((change) => change.kind === kind).length;
  return {
    affected_files: changes.length,
    created_files: amount("created"),
    deleted_files: amount("deleted"),
    moved_files: amount("moved"),
    total_edits: documentChangesOf(edits).reduce(
      (sum, change) => sum + ("edits" in change ? change.edits.length : 0),
      0,
    ),
  };
}

/** "Renames function total to sum" becomes "Renames function total to sum across 3 files". */
export function describePlan(action: string, changes: readonly FileChange[]): string {
  const [first, second] = changes;
  if (!first) return `${action.replace(/,$/, "")}: nothing to change`;
  // "Creates file a.ts" needs no count.
  if (!second && action.endsWith(` ${first.path}`)) return action;
  return `${action} ${second ? "across" : "in"} ${count(changes.length, "file")}`;
}
