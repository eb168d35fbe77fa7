import { systemErrorCode } from "../workspace/errors.js";
import { listSome } from "../workspace/wording.js";
import type { Workspace } from "../workspace/workspace.js";
import { permissionsOf, renameFlushed, writeFlushed } from "./durable.js";
import { KEPT_FOR, type KeptFile } from "./keeper.js";
import { merge } from "./merge.js";
import { describeKept } from "./rollback.js";
import type { Transaction } from "./transaction.js";
import { TreeView } from "./tree-view.js";

/**
 * After a rollback, makes each edit that was saved during the validation again, on the restored file. An editor's save
 * cannot be told from the validation's own write, so both are treated alike. The set-aside versions stay.
 */
export async function carryOver(
  workspace: Workspace,
  transaction: Transaction,
  files: readonly KeptFile[],
): Promise<KeptFile[]> {
  const outcomes: KeptFile[] = [];
  for (const file of files) {
    const merged_into = await mergeBack(workspace, transaction, file).catch((error: unknown) => {
      // The edit is then reported as one that could not be merged.
      if (systemErrorCode(error)) return undefined;
      throw error;
    });
    outcomes.push(merged_into === undefined ? file : { ...file, merged_into });
  }
  return outcomes;
}

/** Answers the file that now holds the edit. */
async function mergeBack(
  workspace: Workspace,
  { journal, contents, origins }: Transaction,
  { path, kept_at }: KeptFile,
): Promise<string | undefined> {
  const { fs } = workspace;
  const tree = new TreeView(workspace);
  const home = origins.get(path);
  if (home === undefined) return undefined;
  const [stats, checksum] = [tree.stats(home), tree.checksum(home)];
  const original = journal.originals.get(checksum ?? "");
  if (!stats || !original || !tree.stats(kept_at)?.isFile()) return undefined;
  const bytes = await merge(contents.get(path) ?? original, original, fs.readFileSync(tree.absolute(kept_at)));
  if (!bytes) return undefined;
  const file = tree.absolute(`${kept_at}.merged`);
  await writeFlushed(fs, [{ file, bytes, permissions: permissionsOf(stats) }]);
  if (tree.checksum(home) !== checksum) return undefined;
  await renameFlushed(fs, file, tree.absolute(home));
  return home;
}

/** What became of the edits that were saved during a validation. Empty where there were none. */
export function describeEdits(files: readonly KeptFile[]): string {
  const merged = files.flatMap(({ merged_into }) => merged_into ?? []);
  const others = files.filter(({ merged_into }) => merged_into === undefined);
  const folder = files[0]?.kept_at.split("/").slice(0, 3).join("/");
  return [
    merged.length > 0 && `Edits saved during the validation were carried over onto the restored ${listSome(merged)}.`,
    others.length > 0 &&
      `Edits saved during the validation could not be merged, and are no longer in the tree: ${describeKept(others)}.`,
    folder && `The files as they were saved stay in ${folder} ${KEPT_FOR}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
