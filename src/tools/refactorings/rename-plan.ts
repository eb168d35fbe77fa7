import { z } from "zod";
import { languageOf, optionalCapability } from "../../languages/api/lookup.js";
import { nounFor } from "../../model/declaration.js";
import { anchorTarget } from "../../refactor/anchors.js";
import { draftFor } from "../../refactor/draft-for.js";
import { assertNoSymbol, draftPathMove } from "../../refactor/move-paths.js";
import { resolveTarget } from "../../refactor/resolve-target.js";
import { subjectOf } from "../../refactor/subjects.js";
import { MortiseError } from "../../workspace/errors.js";
import { extensionOf, joinPaths, parentOf } from "../../workspace/paths.js";
import { mentionsArgument, targetArguments } from "../definition/arguments.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

export const renamePlan = definePlanTool({
  name: "rename_plan",
  title: "Plan a rename",
  description:
    "Plans renaming a symbol, file or directory, and every use of it. Refuses a name that would clash with or capture another, and warns of mentions that it left.",
  planType: "RenamePlan",
  arguments: {
    kind: z.enum(["symbol", "file", "directory"]).default("symbol"),
    ...targetArguments,
    new_name: z.string().describe("For a file or directory: a path from the root, or a name in the same folder."),
    mentions: mentionsArgument,
    keep_exported_name: z.boolean().default(false).describe("Leave an alias, so that re-exports keep the old name."),
  },
  portable(args, snapshot) {
    if (args.kind === "symbol" || isBareName(args.new_name)) return args;
    const path = snapshot.resolve(args.new_name, { followLink: false }) + (/[\\/]$/.test(args.new_name) ? "/" : "");
    return { ...args, new_name: isBareName(path) || path === "/" ? `./${path.replace("/", "")}` : path };
  },
  async draft(args, context) {
    context.draft.mentions = args.mentions ?? "linked";
    if (args.kind !== "symbol") {
      const { kind, path, new_name } = args;
      assertNoSymbol(kind, args);
      if (/^\.{0,2}$/.test(new_name.trim()))
        throw new MortiseError(
          "E_INVALID_NAME",
          `${JSON.stringify(new_name)} cannot name a ${kind}. Choose another name.`,
        );
      const folder = isBareName(new_name) && path !== undefined ? parentOf(context.snapshot.resolve(path)) : undefined;
      const destination = folder === undefined ? new_name : joinPaths(folder, new_name);
      await draftPathMove(context, { kind, path, destination, verb: "Renames" });
      return undefined;
    }
    const target = await resolveTarget(context, args);
    const language = languageOf(context.workspace, target.site.path);
    const moduleNamedAt = language && (await optionalCapability(language, "moduleNamedAt"));
    const module = await moduleNamedAt?.(context, { path: target.site.path, offset: target.site.start });
    if (module) {
      if (!/^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(args.new_name) || args.keep_exported_name)
        throw new MortiseError(
          args.keep_exported_name ? "E_INVALID_ARGUMENT" : "E_INVALID_NAME",
          `${target.name} is a module. Give it a plain name, without keep_exported_name, or move it with move_plan.`,
        );
      const name = args.new_name + (module.kind === "file" ? extensionOf(module.path) : "");
      await draftPathMove(context, { ...module, destination: joinPaths(parentOf(module.path), name), verb: "Renames" });
      return undefined;
    }
    const action = `Renames ${nounFor(target.symbol ?? target)} ${target.name} to ${args.new_name}`;
    const request = { target, newName: args.new_name, keepExportedName: args.keep_exported_name };
    const subjects = [{ ...subjectOf(target, "renamed"), newName: args.new_name }];
    context.draft.guarantee = "only respells";
    await draftFor(context, "rename", { path: target.site.path, kind: "symbol", action, subjects }, request);
    return anchorTarget(args, target);
  },
});

function isBareName(name: string): boolean {
  return !/[\\/]/.test(name);
}
