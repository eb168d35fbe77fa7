import { z } from "zod";
import { draftRewrite } from "../../refactor/rewrite.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

const MAX_PATTERN_LENGTH = 20_000;

export const rewritePlan = definePlanTool({
  name: "rewrite_plan",
  title: "Plan a rewrite by pattern",
  description:
    "Plans replacing all code that fits a pattern ($A: one node, $$$A: several), mending imports. kind text is a literal replace-all. Without replace, lists the matches.",
  planType: "EditPlan",
  arguments: {
    kind: z.enum(["pattern", "text"]).default("pattern"),
    find: z.string().min(1).max(MAX_PATTERN_LENGTH),
    replace: z.string().max(MAX_PATTERN_LENGTH).optional(),
    names: z
      .record(z.string(), z.string())
      .optional()
      .describe('What a name in a pattern means, however imported: {"pad": "src/text.ts#pad"}.'),
    types: z.record(z.string(), z.string()).optional().describe('{"A": "string"}: $A matches only that type.'),
    path: z.string().optional(),
    filter: z.string().optional().describe("A glob."),
    language: z.string().optional(),
  },
  portable: (args, snapshot) => ({
    ...args,
    filter: args.filter?.replace(`${snapshot.root}/`, ""),
    names:
      args.names &&
      Object.fromEntries(Object.entries(args.names).map(([name, to]) => [name, to.replace(`${snapshot.root}/`, "./")])),
  }),
  async draft(args, context) {
    await draftRewrite(context, args);
    return undefined;
  },
});
