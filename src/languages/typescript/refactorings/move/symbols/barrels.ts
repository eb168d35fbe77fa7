import { listSome } from "../../../../../workspace/wording.js";
import type { ExportEntry } from "../../../modules/export-entries.js";
import type { Module } from "../../../modules/modules.js";
import { type Job, placeOf } from "./job.js";
import { wouldLoseEffects } from "./lost-effects.js";

/** Makes a module with `export *` of the source or the destination export exactly what it did. */
export function mendBarrel(job: Job, barrel: Module, areNew = false): void {
  const { source, destination, moving, modules } = job;
  const starOf = (module: Module | undefined): ExportEntry | undefined =>
    module &&
    barrel.exports.find(({ exported, specifier }) => exported === "*" && barrel.targetOf(specifier) === module.path);
  const [fromSource, fromDestination] = [starOf(source), starOf(destination)];
  const isOwn = (name: string): boolean => barrel.exports.some(({ exported }) => exported === name);
  const leaving =
    (moving.isWholeFile && modules.starredNames(source)) || moving.exports.map(({ exported }) => exported);
  const passed = new Set(leaving.filter((name) => !areNew && name !== "default" && !isOwn(name)));

  const hadBefore = (name: string): boolean =>
    !areNew && (job.localAt(modules.originOf(barrel, name)) === name || (fromSource !== undefined && passed.has(name)));
  const gained = [...job.offered].filter((name) => name !== "default" && !isOwn(name) && !hadBefore(name));
  const isSpelledOut =
    fromDestination && gained.length > 0 && spellOut(job, barrel, fromDestination, gained, new Set());
  if (!fromSource) return;
  const leaked = [...job.exposed].filter((name) => !isOwn(name));
  if (leaked.length > 0) spellOut(job, barrel, fromSource, leaked, job.keepsExports ? new Set() : passed);
  if (job.keepsExports) return;
  const reference = barrel.references.find(({ node }) => node === fromSource.statement);
  const isEmptied =
    moving.isWholeFile ||
    (job.exposed.size === 0 && source.exports.length === moving.exports.length && passed.size > 0);
  if (isEmptied && reference && !wouldLoseEffects(job, barrel, reference))
    job.editorOf(barrel).removeNode(fromSource.statement);

  for (const name of passed) {
    const local = job.localBehind(name) ?? name;
    const imported = job.exportNameOf(local);
    const isCovered = barrel === destination || (fromDestination && !fromDestination.isTypeOnly && !isSpelledOut);
    if (isCovered && imported === name) continue;
    const isTypeOnly = fromSource.isTypeOnly || (modules.originOf(source, name)?.isTypeOnly ?? false);
    const specifier = job.specifierFrom(barrel, fromSource.specifier);
    job.editorOf(barrel).add({ syntax: "export", specifier, imported, local: name, isTypeOnly }, fromSource.statement);
  }
}

/** Replaces a star with the names that it stood for, so that it does not pass on new ones. Returns whether it could. */
function spellOut(
  job: Job,
  barrel: Module,
  star: ExportEntry,
  unwanted: readonly string[],
  gone: ReadonlySet<string>,
): boolean {
  const { modules, context } = job;
  const { specifier = "", statement } = star;
  const module = modules.find(barrel.targetOf(specifier));
  const names = modules.starredNames(module);
  if (!names) {
    context.draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `${barrel.path} would come to export ${listSome(unwanted)}.`,
      remedy: "Replace that export * with a list of names first.",
      places: [
        {
          ...placeOf(barrel, statement),
          reason: "also passes on the names of a dependency, so it cannot be spelled out",
        },
      ],
    });
    return false;
  }
  const editor = job.editorOf(barrel);
  const kept = names.filter((name) => !gone.has(name) && !barrel.exports.some(({ exported }) => exported === name));
  editor.removeNode(statement, { keepLoading: kept.length === 0 && !star.isTypeOnly });
  for (const name of kept) {
    const isTypeOnly = star.isTypeOnly || (modules.originOf(module, name)?.isTypeOnly ?? false);
    editor.add({ syntax: "export", specifier, imported: name, local: name, isTypeOnly }, statement);
  }
  const message = `export * is now a list of names, so that it does not pass on ${listSome(unwanted)}.`;
  context.draft.warn("barrel_spelled_out", message, placeOf(barrel, statement));
  return true;
}
