import { z } from "zod";
import type { DraftContext } from "../../languages/api/language.js";
import { languageOf } from "../../languages/api/lookup.js";
import type { Target } from "../../model/target.js";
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
    "Plans replacing the uses of a variable, constant, function or type with its definition. Keeps the count and order of side effects, or refuses.",
  planType: "InlinePlan",
  arguments: {
    kind: z.enum(["variable", "constant", "function", "type"]).optional().describe("Default: what the target is."),
    ...targetArguments,
    inline_all: z
      .boolean()
      .optional()
      .describe("At a use: true inlines every use. At the declaration: false keeps the declaration."),
  },
  async draft(args, context) {
    const target = await resolveTarget(context, args);
    const kind = args.kind ?? kindOf(context, target);
    const action = `Inlines ${kind} ${target.name}`;
    const drafting = { path: target.site.path, kind, action, subjects: [subjectOf(target, "inlined")] };
    const request = { target, inlineAll: args.inline_all };
    if (kind === "type") await draftFor(context, "inlineType", drafting, request);
    else await draftFor(context, "inline", drafting, { kind, ...request });
    if (kind === "type") context.draft.guarantee = "keeps signatures";
    return anchorTarget(args, target);
  },
});

function kindOf({ workspace }: DraftContext, { kind, site, symbol }: Target): "function" | "type" | "variable" {
  if (CALLABLE_KINDS.includes(kind)) return "function";
  const isType = kind === "Interface" || symbol?.noun === "type";
  return isType && languageOf(workspace, site.path)?.capabilities.inlineType ? "type" : "variable";
}
