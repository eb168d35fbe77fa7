import { z } from "zod";
import { capabilityFor, languageOf } from "../languages/lookup.js";
import { nounFor } from "../model/declaration.js";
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
    const { workspace, draft } = context;
    const target = await resolveTarget(context, args);
    const rename = await capabilityFor(workspace, target.site.path, "rename");
    draft.action = `Renames ${nounFor(target.symbol ?? target)} ${target.name} to ${args.new_name}`;
    Object.assign(draft.metadata, { kind: "symbol", language: languageOf(workspace, target.site.path)?.id });
    await rename(context, { target, newName: args.new_name, keepExportedName: args.keep_exported_name });
  },
});
