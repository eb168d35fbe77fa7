// What a move owes to frameworks, and to the mocks and platform variants of its source.

import type { Target } from "../../../../../model/target.js";
import { symbolsOf, targetAt } from "../../../../api/symbols.js";
import { isComponentFile } from "../../../components/virtual-files.js";
import { isListed } from "../../../frameworks/framework.js";
import { directiveOf } from "../../../modules/bundler-directives.js";
import { conventionOf, isConfigOfTool, isScriptConfig, isUsualEntry } from "../../../modules/conventions.js";
import { loadedFilesIn } from "../../../modules/loaded-files.js";
import { type Twin, twinPlace, twinsIn } from "../../../modules/twins.js";
import { isImportedByProgram } from "../../../semantics/uses/importers.js";
import type { Job } from "./job.js";

export function isReadByFramework({ context, source, moving, modules }: Job): boolean {
  const movesDefault = moving.exports.some(({ exported }) => exported === "default");
  const isOfConfig = movesDefault && isScriptConfig(source.path) && conventionOf(context, source.path) === "tool";
  if (isOfConfig && (isConfigOfTool(modules.layout, source.path) || !isImportedByProgram(context, source.path)))
    return true;
  return loadedFilesIn(context)
    .needed(source.path)
    .some(({ exports }) => !exports || moving.exports.some(({ exported }) => isListed(exported, exports)));
}

/** Whether a tool or a framework may load a file that exists, with no import. */
export function isLoadedByPlace({ context, modules }: Job, path: string): boolean {
  const text = context.snapshot.tryDocument(path)?.text;
  if (text === undefined) return false;
  const isKnown = loadedFilesIn(context).of(path).length > 0 || isUsualEntry(modules.layout, path);
  return isKnown || conventionOf(context, path, text) !== undefined;
}

/** Whether a framework would reject another export of the source, or give it a meaning. */
export function takesNoExports({ context, source }: Job): boolean {
  const isClosed = loadedFilesIn(context)
    .needed(source.path)
    .some(({ rule }) => rule.forbidsOthers);
  return isClosed || isComponentFile(source.path) || directiveOf(source.sourceFile) === "use server";
}

/** The same move in a twin of the source, to a new twin of the destination. */
export interface TwinMove {
  targets: Target[];
  destination: string;
}

/**
 * The moves that keep each twin in step. Where a variant cannot follow, it gives "stay": the source then passes the
 * names on, and its importers go on asking it, so that each platform still gets its own.
 */
export async function twinMovesOf(job: Job): Promise<TwinMove[] | "stay"> {
  const { context, source, moving, modules, path } = job;
  const twins = twinsIn(context);
  const names = new Set(moving.exports.map(({ exported }) => exported));
  const moves: TwinMove[] = [];
  let isWhole = true;
  for (const twin of twins.of(source.path)) {
    const module = twin.kind === "snapshot" ? undefined : modules.find(twin.path);
    const shared = [...names].filter((name) => modules.originOf(module, name));
    if (shared.length === 0) continue;
    const destination = twins.placeOf(source.path).kind ? undefined : twinPlace(twins, twin, source.path, path);
    const { roots } = await symbolsOf(context, twin.path);
    const symbols = shared.flatMap((name) => roots.find((each) => each.name === name && !each.isImport) ?? []);
    const canFollow =
      destination !== undefined &&
      !job.destination &&
      !context.snapshot.isFile(destination) &&
      symbols.length === shared.length &&
      !isImportedByProgram(context, twin.path);
    if (canFollow) moves.push({ targets: symbols.map(targetAt), destination });
    else if (twin.kind === "mock" && !twins.placeOf(source.path).kind) isWhole = false;
    else return stay(job, twin);
  }
  job.movesTwins = isWhole && moves.length > 0;
  return moves;
}

function stay({ context: { draft }, source, destination, path }: Job, twin: Twin): "stay" {
  const lead = `${twin.path} takes the place of ${source.path}, or the reverse`;
  draft.warn("twin_kept", `${lead}, so a re-export stays and importers go on using it.`);
  if (destination?.references.some(({ targets }) => targets.includes(source.path) || targets.includes(twin.path)))
    draft.gaps.push({ code: "twin_file", message: `${lead}, but ${path} would always use the moved code.`, path });
  return "stay";
}
