import type { DraftContext } from "../languages/api/language.js";
import { languageOf, languagesPresent, optionalCapability } from "../languages/api/lookup.js";
import { MortiseError } from "../workspace/errors.js";
import { assertUnprotected, isWithin } from "../workspace/paths.js";
import { isSamePath } from "../workspace/platform.js";
import { count, listSome } from "../workspace/wording.js";
import { wasDeleted } from "./already-done.js";

/** Deletes a file or a folder, and has every language of the workspace object if it still uses any of it. */
export async function draftPathDeletion(
  context: DraftContext,
  kind: "file" | "directory",
  given: string | undefined,
): Promise<void> {
  const { snapshot, draft, workspace } = context;
  if (given !== undefined && wasDeleted(draft, snapshot.resolve(given))) {
    draft.action = `Deletes ${kind} ${snapshot.resolve(given)}`;
    return;
  }
  const path = resolveDeleted(context, kind, given);
  const files = kind === "file" ? [path] : snapshot.filesIn(path);
  draft.action = `Deletes ${kind} ${path}`;
  const language = files.map((file) => languageOf(workspace, file)?.id).find(Boolean);
  Object.assign(draft.metadata, { kind, language });
  draft.changes.delete(path);
  if (kind === "directory") {
    draft.guards.push({ kind: "listing", path });
    objectToUnlisted(context, path);
  }

  for (const each of languagesPresent(context)) {
    await (await optionalCapability(each, "deletePaths"))?.(context, { files });
  }
}

function resolveDeleted({ snapshot }: DraftContext, kind: "file" | "directory", given: string | undefined): string {
  if (given === undefined) throw new MortiseError("E_INVALID_ARGUMENT", `Give the path of the ${kind} to delete.`);
  const path = snapshot.resolveExisting(given);
  if (path === "")
    throw new MortiseError("E_INVALID_ARGUMENT", "The workspace root cannot be deleted. Name a folder in it.");
  assertUnprotected(path);
  if (!isSamePath(snapshot.resolve(given, { followLink: false }), path)) {
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      `${given} is a symbolic link to ${path}. Remove the link yourself, or name ${path} to delete what it leads to.`,
      { path: given },
    );
  }
  const actual = snapshot.isFile(path) ? "file" : "directory";
  if (actual !== kind)
    throw new MortiseError("E_INVALID_ARGUMENT", `${given} is a ${actual}, not a ${kind}. Use kind ${actual}.`, {
      path,
    });
  return path;
}

/** Nobody has reviewed what git ignores, and git cannot bring it back. */
export function objectToUnlisted({ snapshot, draft }: DraftContext, directory: string): void {
  const { disk } = snapshot;
  const isEmptyFolder = (entry: string): boolean => {
    const origin = snapshot.originOf(entry) ?? entry;
    return disk.stat(origin)?.isDirectory() === true && disk.fs.readdirSync(`${disk.root}/${origin}`).length === 0;
  };
  const unlisted = snapshot
    .unlisted()
    .filter((entry) => (isWithin(entry, directory) || isWithin(directory, entry)) && !isEmptyFolder(entry));
  if (unlisted.length === 0) return;
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `${directory} holds ${count(unlisted.length, "ignored or linked entry", "ignored or linked entries")}, which no plan shows: ${listSome(unlisted)}.`,
    remedy: "Move or remove them first, or pass force to delete them too.",
    places: [],
  });
}
