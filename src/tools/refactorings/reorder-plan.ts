import { z } from "zod";
import { anchorTarget } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { resolveTarget } from "../../refactor/resolve-target.js";
import { subjectOf } from "../../refactor/subjects.js";
import { MortiseError } from "../../workspace/errors.js";
import { targetArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

export const reorderPlan = definePlanTool({
  name: "reorder_plan",
  title: "Plan a reordering",
  description:
    "Plans reordering a function's parameters, with its overloads, overrides and calls; or sorting a file's imports within their groups.",
  planType: "ReorderPlan",
  arguments: {
    kind: z.enum(["parameters", "imports"]),
    ...targetArguments,
    order: z.array(z.string().min(1)).optional().describe("Parameters: every name, in the new order."),
    strategy: z.enum(["alphabetical"]).optional().describe("Imports: the order to sort in."),
  },
  async draft(args, context) {
    const { kind, order } = args;
    if (kind === "imports") {
      if (args.path === undefined || order !== undefined) {
        throw new MortiseError("E_INVALID_ARGUMENT", "To sort imports, give the path of a file, and no order.");
      }
      const path = context.snapshot.resolveFile(args.path);
      await draftFor(context, "sortImports", { path, kind, action: `Sorts the imports of ${path}` }, { path });
      return undefined;
    }
    if (order === undefined) {
      throw new MortiseError("E_INVALID_ARGUMENT", "No order was given. List the parameters' names in the new order.");
    }
    const target = await resolveTarget(context, args);
    const action = `Reorders the parameters of ${target.name} to (${order.join(", ")})`;
    const drafting = { path: target.site.path, kind, action, subjects: [subjectOf(target, "signature")] };
    await draftFor(context, "changeSignature", drafting, { target, order });
    return anchorTarget(args, target);
  },
});
