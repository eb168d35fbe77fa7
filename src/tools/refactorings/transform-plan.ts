import { z } from "zod";
import { anchorSelection, anchorTarget } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { offsetAt, resolveSelection, type SelectionArguments } from "../../refactor/resolve-selection.js";
import { resolveTarget, type TargetArguments } from "../../refactor/resolve-target.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { FileSpan } from "../../workspace/text-file.js";
import { selectionArguments, targetArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

const ACTIONS = { to_async: "Converts to async and await", loop_to_iterator: "Converts a loop to an iterator" };

export const transformPlan = definePlanTool({
  name: "transform_plan",
  title: "Plan a transformation",
  description:
    "to_async turns a function's promise chains into await, or makes a plain function and its callers async. loop_to_iterator turns a loop into map, filter, reduce, some, every or find. ",
  planType: "TransformPlan",
  arguments: { kind: z.enum(["to_async", "loop_to_iterator"]), ...targetArguments, ...selectionArguments },
  async draft(args, context) {
    const { kind } = args;
    const pointed = spanPointedAt(context.snapshot, args);
    const target = pointed ? undefined : await resolveTarget(context, args);
    const span = pointed ?? (target?.site as FileSpan);
    await draftFor(context, "transform", { path: span.path, kind, action: ACTIONS[kind] }, { kind, span, target });
    return target ? anchorTarget(args, target) : anchorSelection(context.snapshot, args, span);
  },
});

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
