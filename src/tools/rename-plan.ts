import { z } from "zod";
import { nounFor } from "../model/declaration.js";
import { draftFor } from "../refactor/draft-for.js";
import { resolveTarget } from "../refactor/resolve-target.js";
import { targetArguments } from "./arguments.js";
import { definePlanTool } from "./define-plan-tool.js";

export const renamePlan = definePlanTool({
  name: "rename_plan",
  title: "Plan a rename",
  description:
    "Plans renaming a symbol and every use of it. Refuses a name that would clash with or capture another, and warns of mentions that it left.",
  planType: "RenamePlan",
  arguments: {
    kind: z.enum(["symbol"]).default("symbol"),
    ...targetArguments,
    new_name: z.string(),
    keep_exported_name: z.boolean().default(false).describe("Leave an alias, so that re-exports keep the old name."),
  },
  async draft(args, context) {
    const target = await resolveTarget(context, args);
    const action = `Renames ${nounFor(target.symbol ?? target)} ${target.name} to ${args.new_name}`;
    const request = { target, newName: args.new_name, keepExportedName: args.keep_exported_name };
    await draftFor(context, "rename", { path: target.site.path, kind: "symbol", action }, request);
  },
});
