import { z } from "zod";
import { nounFor } from "../../model/declaration.js";
import { declarationOf } from "../../model/target.js";
import { anchorTarget } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { resolveFunction } from "../../refactor/resolve-function.js";
import { targetArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

export const replacementArguments = {
  replacement: z.string().describe("The new code. It is indented to fit."),
  mode: z
    .enum(["replace-node", "replace-body"])
    .default("replace-node")
    .describe("Replace the whole declaration, or only its body."),
};

export const replaceMethodPlan = definePlanTool({
  name: "replace_method_plan",
  title: "Plan replacing a function",
  description:
    "Plans replacing a function or method, or only its body. Its doc comment, decorators and export stay unless the replacement has its own. Callers are checked.",
  planType: "ReplaceMethodPlan",
  arguments: { ...targetArguments, ...replacementArguments },
  async draft(args, context) {
    const { replacement, mode } = args;
    const target = await resolveFunction(context, args);
    const symbol = declarationOf(target);
    const action = `Replaces ${mode === "replace-body" ? "the body of " : ""}${nounFor(symbol)} ${symbol.qualifiedName}`;
    context.draft.isAuthored = true;
    await draftFor(context, "replaceMethod", { path: symbol.path, kind: mode, action }, { target, replacement, mode });
    return anchorTarget(args, target);
  },
});
