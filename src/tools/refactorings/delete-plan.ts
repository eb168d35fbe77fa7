import { z } from "zod";
import { nounFor } from "../../model/declaration.js";
import { anchorTarget } from "../../refactor/anchors.js";
import { draftCleanUp, portableEntryPoint } from "../../refactor/clean-up.js";
import { draftPathDeletion } from "../../refactor/delete-paths.js";
import { draftFor } from "../../refactor/draft-for.js";
import { resolveTarget } from "../../refactor/resolve-target.js";
import { subjectOf } from "../../refactor/subjects.js";
import { MortiseError } from "../../workspace/errors.js";
import { targetArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

export const deletePlan = definePlanTool({
  name: "delete_plan",
  title: "Plan a deletion",
  description:
    "Plans deleting a symbol, file or directory that nothing uses (else lists the uses), or removing unused imports or dead code. What is uncertain is kept and listed.",
  planType: "DeletePlan",
  arguments: {
    kind: z.enum(["symbol", "file", "directory", "unused_imports", "dead_code"]).default("symbol"),
    ...targetArguments,
    scope: z.enum(["file", "directory", "workspace"]).optional().describe("For a clean-up. Default: what path is."),
    entry_points: z
      .array(z.string().min(1))
      .optional()
      .describe("For dead_code: files or globs. Default: found from manifests, tests and tool configs."),
  },
  portable: (args, snapshot) => ({
    ...args,
    entry_points: args.entry_points?.map((given) => portableEntryPoint(snapshot, given)),
  }),
  async draft(args, context) {
    const { kind, path } = args;
    if (kind === "symbol") {
      // A name alone means all the declarations that share it. A line, a kind or a node ID picks one of them.
      const distinct = (args.line ?? args.symbol_kind ?? args.nodeId) !== undefined;
      const found = await resolveTarget(context, args, { distinct });
      const target = distinct ? { ...found, resolvedVia: "position" as const } : found;
      const action = `Deletes ${nounFor(target.symbol ?? target)} ${target.symbol?.qualifiedName ?? target.name}`;
      const subjects = [subjectOf(target, "removed")];
      await draftFor(context, "deleteSymbol", { path: target.site.path, kind, action, subjects }, { target });
      return anchorTarget(args, target);
    }
    // Ignoring one of these would delete far more than the caller named.
    const stray = (["symbol", "nodeId", "line", "character"] as const).find((name) => args[name] !== undefined);
    if (stray) {
      throw new MortiseError(
        "E_INVALID_ARGUMENT",
        `kind ${kind} takes a path, and no ${stray}. Leave ${stray} out, or use kind symbol.`,
      );
    }
    if (kind === "file" || kind === "directory") await draftPathDeletion(context, kind, path);
    else await draftCleanUp(context, { kind, path, scope: args.scope, entryPoints: args.entry_points });
    return undefined;
  },
});
