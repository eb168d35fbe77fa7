import { z } from "zod";
import type { DraftContext } from "../../languages/api/language.js";
import { assertOption, capabilityFor, languageOf } from "../../languages/api/lookup.js";
import { symbolsOf } from "../../languages/api/symbols.js";
import { nounFor } from "../../model/declaration.js";
import { declarationOf, type Target } from "../../model/target.js";
import type { SymbolSubject } from "../../plan/subject.js";
import { type Anchor, anchorTarget } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { assertNoSymbol, draftPathMove } from "../../refactor/move-paths.js";
import { resolveTarget, type TargetArguments } from "../../refactor/resolve-target.js";
import { subjectOf } from "../../refactor/subjects.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { listSome } from "../../workspace/wording.js";
import { mentionsArgument, targetArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

const moveArguments = {
  kind: z.enum(["symbol", "to_module", "file", "directory", "merge"]).optional(),
  ...targetArguments,
  symbols: z.array(z.string().min(1)).min(1).optional().describe("Several names in path."),
  destination: z.string().min(1).optional().describe("The new path. End it with / to move into a folder."),
  into: z.string().min(1).optional().describe("A class: functions become its static methods."),
  mentions: mentionsArgument,
  keep_exported_name: z.boolean().optional().describe("Leave a re-export."),
};

type MoveArguments = z.output<z.ZodObject<typeof moveArguments>>;
type MoveKind = NonNullable<MoveArguments["kind"]>;

export const movePlan = definePlanTool({
  name: "move_plan",
  title: "Plan a move",
  description:
    "Plans moving symbols to another file (to_module: a new one), or moving or merging path. A method becomes a function. Imports, mocks, configs and links follow.",
  planType: "MovePlan",
  arguments: moveArguments,
  portable: (args, snapshot) => ({ ...args, kind: kindOf(args, snapshot) }),
  async draft(args, context) {
    context.draft.mentions = args.mentions ?? "linked";
    const kind = kindOf(args, context.snapshot);
    if (kind === "symbol" || kind === "to_module") return draftSymbolMove(context, kind, args);
    assertNoSymbol(kind, args);
    if (args.into !== undefined || args.keep_exported_name) {
      throw new MortiseError(
        "E_INVALID_ARGUMENT",
        `${args.into ? "into" : "keep_exported_name"} is for moving symbols. Name them with symbol or symbols, or leave it out.`,
      );
    }
    const destination = required(args.destination);
    if (kind === "merge") await draftMerge(context, args.path, destination);
    else await draftPathMove(context, { kind, path: args.path, destination });
    return undefined;
  },
});

/** A path with no symbol means the file or folder. */
function kindOf({ kind, path, symbol, symbols, nodeId, line }: MoveArguments, snapshot: Snapshot): MoveKind {
  if (kind) return kind;
  if (path === undefined || (symbol ?? symbols ?? nodeId ?? line) !== undefined) return "symbol";
  return snapshot.isDirectory(snapshot.resolve(path)) ? "directory" : "file";
}

function required(destination: string | undefined): string {
  if (destination !== undefined) return destination;
  throw new MortiseError("E_INVALID_ARGUMENT", "Give destination, the path to move to.");
}

async function draftSymbolMove(context: DraftContext, kind: MoveKind, args: MoveArguments): Promise<Anchor> {
  const { into: className, keep_exported_name: keepExportedName = false } = args;
  const targets = await resolveTargets(context, args);
  const [target] = targets;
  const declaration = declarationOf(target);
  const { path, parent } = declaration;
  // A language without free functions moves a method from class to class, as a symbol.
  const hasFunctions = languageOf(context.workspace, path)?.capabilities.moveMethod !== undefined;
  const isMethod = hasFunctions && targets.length === 1 && declaration.kind === "Method" && parent?.kind === "Class";
  const given = className === undefined ? required(args.destination) : (args.destination ?? path);
  const destination = resolveDestination(context, given, path, kind === "to_module");
  const noun = targets.length === 1 ? `${nounFor(declaration)} ` : "";
  const place = className === undefined ? `to ${destination}` : `into class ${className} in ${destination}`;
  const action = `Moves ${noun}${listSome(targets.map(({ name }) => name))} ${place}`;
  // What enters or leaves a class is no longer reached under its old name, in any file.
  const change = isMethod || (className !== undefined && destination === path) ? "removed" : "moved";
  const subjects = targets.map((each) => ({ ...subjectOf(each, change), destination }));
  const drafting = { path, kind, action, subjects: keepExportedName && change === "removed" ? [] : subjects };

  if (isMethod) {
    await draftFor(context, "moveMethod", drafting, { target, destination, keepExportedName });
    if (className !== undefined)
      context.draft.followUps.push((next) =>
        draftStaticMethod(next, { path: destination, name: target.name }, className),
      );
  } else if (className !== undefined) {
    await draftFor(context, "moveIntoClass", drafting, { targets, className, destination, keepExportedName });
  } else {
    assertElsewhere(path, destination);
    if (keepExportedName) assertOption(context.workspace, path, "move.keep_exported_name");
    await draftFor(context, "moveSymbols", drafting, { targets, destination, keepExportedName });
  }
  return anchorTarget(args, target);
}

/** A method goes to another class by way of a function, which this then makes a static method in its file. */
async function draftStaticMethod(
  context: DraftContext,
  { path, name }: { path: string; name: string },
  className: string,
): Promise<void> {
  const { roots } = await symbolsOf(context, path);
  const target = await resolveTarget(context, {
    nodeId: roots.find((each) => each.name === name && !each.isImport)?.nodeId,
  });
  const drafting = { path, kind: "symbol", action: "", subjects: [subjectOf(target, "removed")] };
  const request = { targets: [target], className, destination: path, keepExportedName: false };
  await draftFor(context, "moveIntoClass", drafting, request);
}

async function draftMerge(context: DraftContext, source: string | undefined, given: string): Promise<void> {
  const { snapshot } = context;
  if (source === undefined) throw new MortiseError("E_INVALID_ARGUMENT", "Give the path of the file to merge.");
  const path = snapshot.resolveFile(source);
  const destination = resolveDestination(context, given, path, false);
  assertElsewhere(path, destination);
  if (!snapshot.isFile(destination)) return draftPathMove(context, { kind: "file", path, destination });
  await capabilityFor(context.workspace, path, "mergeFiles");
  const subjects = (await symbolsOf(context, path)).roots
    .filter(({ isImport, isLocal }) => !isImport && !isLocal)
    .map(
      ({ name, nameSpan }): SymbolSubject => ({
        kind: "symbol",
        change: "moved",
        name,
        site: { path, ...nameSpan },
        destination,
      }),
    );
  const action = `Merges ${path} into ${destination}`;
  await draftFor(context, "mergeFiles", { path, kind: "merge", action, subjects }, { path, destination });
}

function assertElsewhere(source: string, path: string): void {
  if (path === source)
    throw new MortiseError("E_INVALID_ARGUMENT", `${path} is where it is declared. Choose another file.`, { path });
}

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
  const language = languageOf(workspace, source);
  if (language && languageOf(workspace, path) !== language)
    refuse(`${path} is not a ${language.name} file. End its name with ${listSome(language.extensions)}.`);
  return path;
}
