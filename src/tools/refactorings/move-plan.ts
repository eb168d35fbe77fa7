import { z } from "zod";
import type { DraftContext } from "../../languages/api/language.js";
import { languageOf } from "../../languages/api/lookup.js";
import { nounFor } from "../../model/declaration.js";
import { declarationOf, type Target } from "../../model/target.js";
import { anchorTarget } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { assertNoSymbol, draftPathMove } from "../../refactor/move-paths.js";
import { resolveTarget, type TargetArguments } from "../../refactor/resolve-target.js";
import { subjectOf } from "../../refactor/subjects.js";
import { MortiseError } from "../../workspace/errors.js";
import { listSome } from "../../workspace/wording.js";
import { targetArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

export const movePlan = definePlanTool({
  name: "move_plan",
  title: "Plan a move",
  description:
    "Plans moving top-level symbols to another file (to_module: a new one), or moving a file or directory. Imports, mocks, config paths and Markdown links follow.",
  planType: "MovePlan",
  arguments: {
    kind: z.enum(["symbol", "to_module", "file", "directory"]).default("symbol"),
    ...targetArguments,
    symbols: z.array(z.string().min(1)).min(1).optional().describe("Several names in path, to move together."),
    destination: z.string().min(1).describe("The new path. End it with / to move a file or directory into a folder."),
  },
  async draft({ kind, destination: given, ...args }, context) {
    if (kind === "file" || kind === "directory") {
      assertNoSymbol(kind, args);
      await draftPathMove(context, { kind, path: args.path, destination: given });
      return undefined;
    }
    const targets = await resolveTargets(context, args);
    const { path } = declarationOf(targets[0]);
    const destination = resolveDestination(context, given, path, kind === "to_module");
    const noun = targets.length === 1 ? `${nounFor(declarationOf(targets[0]))} ` : "";
    const action = `Moves ${noun}${listSome(targets.map(({ name }) => name))} to ${destination}`;
    const subjects = targets.map((target) => ({ ...subjectOf(target, "moved"), destination }));
    await draftFor(context, "moveSymbols", { path, kind, action, subjects }, { targets, destination });
    return anchorTarget(args, targets[0]);
  },
});

async function resolveTargets(
  context: DraftContext,
  { symbols, ...target }: TargetArguments & { symbols?: string[] | undefined },
): Promise<[Target, ...Target[]]> {
  const hasTarget = !symbols || (target.symbol ?? target.nodeId ?? target.line) !== undefined;
  const targets = hasTarget ? [await resolveTarget(context, target)] : [];
  const path = targets[0] ? declarationOf(targets[0]).path : target.path;
  for (const symbol of new Set(symbols)) targets.push(await resolveTarget(context, { path, symbol }));
  const files = [...new Set(targets.map((each) => declarationOf(each).path))];
  if (files.length === 1) return targets as [Target, ...Target[]];
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    `The symbols are declared in ${listSome(files)}. Move those of one file at a time, chained with base_plan_id.`,
  );
}

function resolveDestination(
  { workspace, snapshot }: DraftContext,
  given: string,
  source: string,
  isNew: boolean,
): string {
  const path = snapshot.resolve(given);
  const refuse = (problem: string): never => {
    throw new MortiseError("E_INVALID_ARGUMENT", problem, { path });
  };
  if (snapshot.isDirectory(path) || /[\\/]$/.test(given)) refuse(`${given} is a folder. Give the file to move into.`);
  if (isNew && snapshot.isFile(path)) {
    throw new MortiseError("E_ALREADY_EXISTS", `${path} already exists. To move into it, use the kind "symbol".`, {
      path,
    });
  }
  if (path === source) refuse(`${path} is where it is declared. Choose another file.`);
  const language = languageOf(workspace, source);
  if (language && languageOf(workspace, path) !== language)
    refuse(`${path} is not a ${language.name} file. End its name with ${listSome(language.extensions)}.`);
  return path;
}
