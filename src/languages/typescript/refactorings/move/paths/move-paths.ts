// Moving src/scale.ts to src/tools/scale.ts:
//
//   import { unit } from './unit.js';      →   import { unit } from '../unit.js';         in the moved file
//   vi.mock("@/scale");                    →   vi.mock("@/tools/scale");                  in its users
//   "main": "dist/scale.js"                →   "main": "dist/tools/scale.js"              in package.json

import { replay } from "../../../../../plan/replay.js";
import { baseName, parentOf } from "../../../../../workspace/paths.js";
import type { DraftContext } from "../../../../api/language.js";
import type { MovePathsRequest } from "../../../../api/refactorings.js";
import { MODULE_ENDING } from "../../../modules/specifiers.js";
import { guardMentions, guardProjectsOf } from "../../../projects/guards.js";
import { isDeclarationFile, isJavaScript } from "../../../syntax/file-types.js";
import { checkReplacedSpecifiers, mendAliases } from "./alias-paths.js";
import { mendComputedPaths } from "./computed-paths.js";
import { mendConfigs } from "./config-paths.js";
import { mendNamings, mendPathStrings, moveTwinsAlong, warnOfRoutes } from "./conventions.js";
import { mendPatterns } from "./glob-paths.js";
import { checkProjects } from "./project-checks.js";
import { findReferrers } from "./referrers.js";
import { mendSpecifiers } from "./respell.js";

export async function movePaths(context: DraftContext, { moves }: MovePathsRequest): Promise<void> {
  const { snapshot, draft } = context;
  for (const move of moves) moveTwin(context, move.from, move.to);
  moveTwinsAlong(context);
  mendConfigs(context);
  const { references, trees } = findReferrers(context);
  for (const [path, sourceFile] of trees) mendComputedPaths(context, path, sourceFile);
  mendAliases(context);
  mendNamings(context);
  mendPatterns(context);
  mendPathStrings(context);
  // Specifiers play no part in resolution, so this state resolves them as the final one will.
  const after = { ...context, snapshot: replay(snapshot, [draft.changes.toWorkspaceEdit()]) };
  const links = mendSpecifiers(context, after, references);
  checkReplacedSpecifiers(context, links);
  warnOfRoutes(context, after);
  const reconsidered = checkProjects(context, after, links, trees);

  draft.affected = reconsidered ? "dependents" : new Set();
  guardMentions(context, new Set(draft.changes.moves.flatMap(({ from, to }) => [from, to].map(moduleNameOf))));
  guardProjectsOf(context, trees.keys());
}

/** Typings and the JavaScript beside them are one module, and no specifier could follow both apart. */
function moveTwin({ snapshot, draft }: DraftContext, from: string, to: string): void {
  const twinOf = (file: string): string =>
    isJavaScript(file) ? file.replace(/\.([cm]?)jsx?$/, ".d.$1ts") : file.replace(/\.d\.([cm]?)ts$/, ".$1js");
  const isSameKind = isJavaScript(from) ? isJavaScript(to) : isDeclarationFile(from) && isDeclarationFile(to);
  const [twin, destination] = [twinOf(from), twinOf(to)];
  if (!isSameKind || !snapshot.isFile(from) || !snapshot.isListed(twin) || draft.changes.touches(twin)) return;
  if (twin === destination) return;
  draft.changes.move(twin, destination);
  draft.warn("moved_along", `${twin} belongs with ${from}, and moves to ${destination}.`);
}

/** The word that a new import of it would hold. */
function moduleNameOf(path: string): string {
  const name = baseName(path).replace(MODULE_ENDING, "");
  return (name === "index" && baseName(parentOf(path))) || name || baseName(path);
}
