import { z } from "zod";
import { anchorSelection } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { resolveSelection } from "../../refactor/resolve-selection.js";
import { selectionArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

export const extractPlan = definePlanTool({
  name: "extract_plan",
  title: "Plan an extraction",
  description:
    "Plans giving the selected code a name: as a function (a method where it uses this), a local variable or a module-level constant. Refuses what would change behaviour.",
  planType: "ExtractPlan",
  arguments: {
    kind: z.enum(["function", "variable", "constant"]).default("function"),
    ...selectionArguments,
    name: z.string(),
  },
  async draft({ kind, name, ...where }, context) {
    const selection = resolveSelection(context.snapshot, where);
    const action = `Extracts ${kind} ${name}`;
    await draftFor(context, "extract", { path: selection.path, kind, action }, { kind, selection, name });
    return anchorSelection(context.snapshot, where, selection);
  },
});
