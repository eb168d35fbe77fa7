import { z } from "zod";
import { anchorTarget } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { resolveTarget } from "../../refactor/resolve-target.js";
import { subjectOf } from "../../refactor/subjects.js";
import { targetArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

const CALLABLE_KINDS: readonly string[] = ["Function", "Method"];

export const inlinePlan = definePlanTool({
  name: "inline_plan",
  title: "Plan inlining",
  description:
    "Plans replacing the uses of a variable, constant or function with its value or body. Keeps the count and order of side effects, or refuses.",
  planType: "InlinePlan",
  arguments: {
    kind: z.enum(["variable", "constant", "function"]).optional().describe("Default: what the target is."),
    ...targetArguments,
    inline_all: z
      .boolean()
      .optional()
      .describe("At a use: true inlines every use. At the declaration: false keeps the declaration."),
  },
  async draft(args, context) {
    const target = await resolveTarget(context, args);
    const kind = args.kind ?? (CALLABLE_KINDS.includes(target.kind) ? "function" : "variable");
    const action = `Inlines ${kind} ${target.name}`;
    const drafting = { path: target.site.path, kind, action, subjects: [subjectOf(target, "inlined")] };
    await draftFor(context, "inline", drafting, { kind, target, inlineAll: args.inline_all });
    return anchorTarget(args, target);
  },
});
