import type { DraftContext, Language } from "../languages/api/language.js";
import { belongsTo, languageOf, languagesPresent, optionalCapability } from "../languages/api/lookup.js";
import { PACKAGE_SYSTEMS } from "../languages/registry.js";
import { mendAssets } from "../languages/shared/assets/references.js";
import { brokenLinks } from "../languages/shared/gaps/broken-links.js";
import { mendGlobs } from "../languages/shared/gaps/globs.js";
import type { Move } from "../plan/change-set.js";
import { MortiseError } from "../workspace/errors.js";
import { assertUnprotected, baseName, extensionOf, joinPaths } from "../workspace/paths.js";
import { isSamePath } from "../workspace/platform.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { SnapshotEditor } from "../workspace/snapshot-editor.js";

export interface PathMove {
  kind: "file" | "directory";
  /** As the caller gave it. */
  path: string | undefined;
  /** As the caller gave it. With a closing slash it is the folder to move into. */
  destination: string;
  verb?: "Moves" | "Renames";
}

/** Drafts the move of one file or folder, from a caller's arguments. */
export async function draftPathMove(context: DraftContext, request: PathMove): Promise<void> {
  const { workspace, snapshot, draft } = context;
  const { kind, destination, verb = "Moves" } = request;
  const from = resolveSource(snapshot, request);
  const named = snapshot.resolve(destination, { followLink: false });
  const isInto = /[\\/]$/.test(destination) || (kind === "file" && verb === "Moves" && snapshot.isDirectory(named));
  const to = isInto ? joinPaths(snapshot.resolve(destination), baseName(from)) : named;
  if (to === from)
    throw new MortiseError("E_ALREADY_EXISTS", `${from} is already there. Choose another destination.`, { path: to });
  if (kind === "file" && languageOf(workspace, from) && extensionOf(to) === "" && !snapshot.isDirectory(to)) {
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `${to} has no extension. Give ${to}${extensionOf(from)} for a file, or ${to}/ for a folder to move into.`,
      { path: to },
    );
  }
  draft.action = `${verb} ${kind} ${from} to ${to}`;
  draft.metadata.kind = kind;
  draft.guarantee = "only respells";
  await draftMoves(context, [{ from, to }]);
}

/**
 * Puts moves of files or folders in the draft, and has every language mend what refers to them. The metadata gains
 * `files_moved`, and `files_updated` and `imports_updated` for the references that were respelled.
 */
export async function draftMoves(context: DraftContext, moves: readonly Move[]): Promise<void> {
  const { snapshot, draft, task } = context;
  const trial = new SnapshotEditor(snapshot);
  for (const { from, to } of moves) {
    for (const end of [from, to]) assertUnprotected(end);
    trial.move(from, to);
    draft.changes.move(from, to);
    if (!snapshot.isFile(from)) draft.guards.push({ kind: "listing", path: from });
  }

  const affected = new Set<string>();
  let checksDependents = false;
  for (const language of languagesPresent(context)) {
    const movePaths = await optionalCapability(language, "movePaths");
    const own = movedFiles(context).filter((file) => language.extensions.includes(extensionOf(file)));
    if (own.length > 0) draft.metadata.language ??= language.id;
    const message = `Imports of this file are not updated for ${language.name}.`;
    if (!movePaths) for (const path of own) draft.gaps.push({ code: "not_checked", message, path });
    await task.checkpoint(`Updating ${language.name} references`);
    draft.affected = "dependents";
    await movePaths?.(context, { moves });
    const narrowed = draft.affected as Set<string> | "dependents";
    if (narrowed === "dependents") checksDependents ||= touchesLanguage(context, language);
    else for (const file of narrowed) affected.add(file);
  }
  draft.affected = checksDependents ? "dependents" : affected;
  for (const { message } of brokenLinks(draft.changes)) draft.warn("broken_link", `${message} Make it again.`);
  await mendWorkspaces(context);
  await mendAssets(context, movedFiles(context));
  await mendGlobs(context);

  const edited = draft.changes
    .toWorkspaceEdit()
    .documentChanges.flatMap((change) => ("edits" in change ? [change] : []));
  Object.assign(draft.metadata, {
    files_moved: movedFiles(context).length,
    files_updated: edited.length,
    imports_updated: edited.reduce((sum, { edits }) => sum + edits.length, 0),
  });
}

/** After the moves of a draft, every package is still a member of its workspace, and found by those who depend on it. */
async function mendWorkspaces(context: DraftContext): Promise<void> {
  const names = [...new Set(context.snapshot.files().map(baseName))];
  for (const { manifest, mendWorkspace } of PACKAGE_SYSTEMS) {
    if (mendWorkspace && names.some((name) => manifest.test(name))) (await mendWorkspace())(context);
  }
}

/** A caller who names a symbol did not mean to move its whole file. */
export function assertNoSymbol(kind: string, args: Record<string, unknown>): void {
  const extra = ["symbol", "symbols", "nodeId"].find((name) => args[name] !== undefined);
  if (extra === undefined) return;
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    `The kind "${kind}" takes a path. Leave out ${extra}, or use the kind "symbol".`,
  );
}

function movedFiles({ snapshot, draft }: DraftContext): string[] {
  return draft.changes.moves.flatMap(({ from }) => (snapshot.isFile(from) ? [from] : snapshot.filesIn(from)));
}

function touchesLanguage({ snapshot, draft }: DraftContext, language: Language): boolean {
  return snapshot.files().some((file) => belongsTo(language, file) && draft.changes.touches(file));
}

function resolveSource(snapshot: Snapshot, { kind, path }: PathMove): string {
  if (path === undefined) throw new MortiseError("E_INVALID_ARGUMENT", `Give the path of the ${kind} to move.`);
  const from = snapshot.resolveExisting(path);
  if (!isSamePath(from, snapshot.resolve(path, { followLink: false }))) {
    throw new MortiseError("E_NOT_SUPPORTED", `${path} is a symbolic link. Move ${from}, which it leads to.`, { path });
  }
  const actual = snapshot.isFile(from) ? "file" : "directory";
  if (actual !== kind)
    throw new MortiseError("E_INVALID_ARGUMENT", `${path} is a ${actual}. Use the kind "${actual}".`, { path });
  return from;
}
