import picomatch from "picomatch";
import type { Context, DraftContext } from "../languages/api/language.js";
import { capabilityFor, languagesPresent, optionalCapability, sourceFilesOf } from "../languages/api/lookup.js";
import { matchEntryPoints } from "../model/entry-points.js";
import { MortiseError } from "../workspace/errors.js";
import { isWithin } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";

const CLEAN_UPS = {
  unused_imports: { capability: "deleteUnusedImports", noun: "unused imports" },
  dead_code: { capability: "deleteDeadCode", noun: "dead code" },
} as const;

export interface CleanUp {
  kind: keyof typeof CLEAN_UPS;
  path: string | undefined;
  scope: "file" | "directory" | "workspace" | undefined;
  entryPoints: readonly string[] | undefined;
}

/** Runs a clean-up in each language that has files in the scope. */
export async function draftCleanUp(context: DraftContext, cleanUp: CleanUp): Promise<void> {
  const { snapshot, draft, workspace } = context;
  const { capability, noun } = CLEAN_UPS[cleanUp.kind];
  const path = resolveScope(snapshot, cleanUp);
  const where = path || "the workspace";
  if (snapshot.isFile(path)) await capabilityFor(workspace, path, capability);
  const entryPoints = cleanUp.kind === "dead_code" ? entryPointsOf(context, cleanUp.entryPoints) : [];

  const cleaned: string[] = [];
  let unsupported: string | undefined;
  for (const language of languagesPresent(context)) {
    const files = (await sourceFilesOf(context, language)).filter((file) => isWithin(file, path));
    if (files.length === 0) continue;
    const clean = await optionalCapability(language, capability);
    if (clean) {
      cleaned.push(language.id);
      await clean(context, { files, entryPoints });
    } else if (language.capabilities.symbolAt) {
      unsupported ??= files[0];
      draft.warn("not_cleaned", `${language.name} files were left alone: ${noun} cannot be found in that language.`);
    }
  }
  if (cleaned.length === 0 && unsupported) await capabilityFor(workspace, unsupported, capability);
  if (cleaned.length === 0 && snapshot.isFile(path)) {
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      `${path} is build output or ignored, so it is not analysed. Name its source.`,
      { path },
    );
  }

  const hasEdits = draft.changes.toWorkspaceEdit().documentChanges.length > 0;
  draft.action = hasEdits ? `Removes ${noun} from ${where}` : `Finds no ${noun} in ${where}`;
  Object.assign(draft.metadata, { kind: cleanUp.kind, language: cleaned[0] });
}

/** An entry point as a root-relative path or glob. */
export function portableEntryPoint(snapshot: Snapshot, given: string): string {
  const { base, glob, negated } = picomatch.scan(given.replaceAll("\\", "/"));
  const resolved = [snapshot.resolve(base || "."), glob].filter(Boolean).join("/") || ".";
  return negated ? `!${resolved}` : resolved;
}

/** A misspelt entry point would make live code look dead, so each must match a file. */
export function entryPointsOf({ snapshot, workspace }: Context, given: readonly string[] = []): string[] {
  const patterns = (given.length > 0 ? given : workspace.config.entry_points).map((each) =>
    portableEntryPoint(snapshot, each),
  );
  const idle = patterns.find(
    (each) => !each.startsWith("!") && matchEntryPoints(snapshot.files(), [each]).length === 0,
  );
  if (idle === undefined) return patterns;
  throw new MortiseError(
    given.length > 0 ? "E_FILE_NOT_FOUND" : "E_INVALID_CONFIG",
    `The entry point ${idle} matches no file. Correct it in entry_points: relative paths start at the workspace root.`,
    { path: idle },
  );
}

function resolveScope(snapshot: Snapshot, { kind, path: given, scope }: CleanUp): string {
  if (given === undefined && scope !== "workspace") {
    throw new MortiseError("E_INVALID_ARGUMENT", `Say where to look for ${kind}: give path, or scope workspace.`);
  }
  const path = snapshot.resolveExisting(given ?? ".");
  const actual = snapshot.isFile(path) ? "file" : "directory";
  if (scope === "workspace") return "";
  if (scope === undefined || scope === actual) return path;
  throw new MortiseError("E_INVALID_ARGUMENT", `${given} is a ${actual}, but scope is ${scope}. Leave scope out.`, {
    path,
  });
}
