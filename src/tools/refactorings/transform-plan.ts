import { z } from "zod";
import type { DraftContext } from "../../languages/api/language.js";
import type { ConvertExportRequest } from "../../languages/api/refactorings.js";
import { declarationOf, type Target } from "../../model/target.js";
import { type Anchor, anchorSelection, anchorTarget } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { offsetAt, resolveSelection, type SelectionArguments } from "../../refactor/resolve-selection.js";
import { resolveTarget, type TargetArguments } from "../../refactor/resolve-target.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { FileSpan } from "../../workspace/text-file.js";
import { selectionArguments, targetArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

const ACTIONS = { to_async: "Converts to async and await", loop_to_iterator: "Converts a loop to an iterator" };

export const transformPlan = definePlanTool({
  name: "transform_plan",
  title: "Plan a transformation",
  description:
    "to_async turns promise chains into await, or makes a function and its callers async. loop_to_iterator turns a loop into map, filter and the like. bypass_barrel points the importers of path at the declaring modules.",
  planType: "TransformPlan",
  arguments: {
    kind: z.enum(["to_async", "loop_to_iterator", "to_named_export", "to_default_export", "bypass_barrel"]),
    ...targetArguments,
    ...selectionArguments,
  },
  async draft(args, context) {
    const { kind } = args;
    if (kind === "bypass_barrel") return draftBypass(context, args);
    if (kind === "to_named_export" || kind === "to_default_export") return draftExportConversion(context, kind, args);
    const pointed = spanPointedAt(context.snapshot, args);
    const target = pointed ? undefined : await resolveTarget(context, args);
    const span = pointed ?? (target?.site as FileSpan);
    await draftFor(context, "transform", { path: span.path, kind, action: ACTIONS[kind] }, { kind, span, target });
    return target ? anchorTarget(args, target) : anchorSelection(context.snapshot, args, span);
  },
});

async function draftBypass(context: DraftContext, args: TargetArguments): Promise<undefined> {
  if (args.path === undefined || namesSymbol(args))
    throw new MortiseError("E_INVALID_ARGUMENT", "bypass_barrel takes the path of the barrel, and no symbol.");
  const path = context.snapshot.resolveFile(args.path);
  const action = `Imports from the modules behind ${path}`;
  await draftFor(context, "bypassBarrel", { path, kind: "bypass_barrel", action }, { path });
}

async function draftExportConversion(
  context: DraftContext,
  kind: ConvertExportRequest["kind"],
  args: TargetArguments,
): Promise<Anchor | undefined> {
  const file = args.path !== undefined && !namesSymbol(args) ? context.snapshot.resolveFile(args.path) : undefined;
  const target = file === undefined ? await resolveTarget(context, args) : undefined;
  const path = file ?? declarationOf(target as Target).path;
  await draftFor(context, "convertExport", { path, kind, action: "Converts an export" }, { kind, path, target });
  return target && anchorTarget(args, target);
}

function namesSymbol({ symbol, nodeId, line }: TargetArguments): boolean {
  return (symbol ?? nodeId ?? line) !== undefined;
}

/** A selection, a position or the code on a line. Undefined where the caller named a symbol. */
function spanPointedAt(snapshot: Snapshot, args: TargetArguments & SelectionArguments): FileSpan | undefined {
  const { line, character } = args;
  if (args.nodeId !== undefined) return undefined;
  if (args.range !== undefined || args.text !== undefined) return resolveSelection(snapshot, args);
  if (args.symbol !== undefined || args.path === undefined || line === undefined) return undefined;

  const path = snapshot.resolveFile(args.path);
  const start = offsetAt(snapshot, path, { line, character: character ?? 0 });
  return { path, start, end: character === undefined ? snapshot.document(path).lineSpan(line).end : start };
}
