import type { Move } from "../../../plan/change-set.js";
import { MortiseError } from "../../../workspace/errors.js";
import type { DraftContext } from "../../api/language.js";
import { movePaths } from "../move-paths.js";
import { mendWorkspaces } from "./workspaces.js";

const PACKAGE_VARIABLE = /\bCARGO_(PKG_\w+|MANIFEST_DIR|CRATE_NAME)\b|\bOUT_DIR\b/g;

export function refuse(message: string): MortiseError {
  return new MortiseError("E_UNSAFE_REFACTORING", message);
}

/** Moves files to another crate. Their `use` paths must be mended already. */
export async function moveWithIncludes(context: DraftContext, moves: readonly Move[]): Promise<void> {
  for (const { from, to } of moves) context.draft.changes.move(from, to);
  // Told of no move, it leaves modules alone and mends only the paths of included files.
  await movePaths(context, { moves: [] });
  mendWorkspaces(context);
}

/** These compile in any package, and mean something else in each. */
export function warnOfPackageVariables({ snapshot, draft }: DraftContext, files: readonly string[]): void {
  for (const path of files.filter((file) => file.endsWith(".rs"))) {
    for (const { 0: name, index } of snapshot.tryDocument(path)?.text.matchAll(PACKAGE_VARIABLE) ?? [])
      draft.warn("package_variable", `${name} now describes another package. Check this use.`, { path, offset: index });
  }
}
