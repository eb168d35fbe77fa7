import { z } from "zod";
import { assertOption } from "../../languages/api/lookup.js";
import { anchorSelection } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { resolveSelection } from "../../refactor/resolve-selection.js";
import { selectionArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

export const extractPlan = definePlanTool({
  name: "extract_plan",
  title: "Plan an extraction",
  description:
    "Plans giving the selected code a name: a function (a method where it uses this), variable, module-level constant, type or React component. Refuses what would change behaviour.",
  planType: "ExtractPlan",
  arguments: {
    kind: z.enum(["function", "variable", "constant", "type", "component"]).default("function"),
    ...selectionArguments,
    name: z.string(),
    all_occurrences: z.boolean().optional(),
  },
  async draft({ kind, name, all_occurrences: allOccurrences = false, ...where }, context) {
    const selection = resolveSelection(context.snapshot, where, allOccurrences);
    const drafting = { path: selection.path, kind, action: `Extracts ${kind} ${name}` };
    const request = { selection, name, allOccurrences };
    if (allOccurrences) assertOption(context.workspace, selection.path, "extract.all_occurrences");
    if (kind === "type") await draftFor(context, "extractType", drafting, request);
    else if (kind === "component") await draftFor(context, "extractComponent", drafting, request);
    else await draftFor(context, "extract", drafting, { kind, ...request });
    if (kind === "type") context.draft.guarantee = "keeps declarations";
    return anchorSelection(context.snapshot, where, selection);
  },
});
