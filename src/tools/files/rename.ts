import { z } from "zod";
import type { DraftContext } from "../../languages/api/language.js";
import { draftConsolidation } from "../../packages/consolidate.js";
import type { Plan } from "../../plan/schema.js";
import { draftPathMove } from "../../refactor/move-paths.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { defineWriteTool } from "../definition/define-write-tool.js";
import { type ImportUpdates, importUpdatesOf } from "../definition/touched-files.js";

export interface Paths {
  old_path: string;
  new_path: string;
}

const pathArguments = {
  old_path: z.string().min(1).describe("Where it is."),
  new_path: z.string().min(1).describe("Its whole new path, from the root."),
};

export const renameFile = defineWriteTool({
  name: "rename_file",
  title: "Rename or move a file",
  description: "Renames or moves a file, and mends the imports, config paths and links that lead to it.",
  toolset: "files",
  planType: "RenamePlan",
  arguments: pathArguments,
  portable: withPortablePaths,
  async draft(args, context) {
    await draftRename(context, "file", args);
    return [];
  },
  report,
});

export const renameDirectory = defineWriteTool({
  name: "rename_directory",
  title: "Rename or move a directory",
  description: "Renames or moves a directory, and mends imports, config paths and the manifests of its workspace.",
  toolset: "files",
  planType: "RenamePlan",
  arguments: {
    ...pathArguments,
    consolidate: z
      .boolean()
      .default(false)
      .describe("Merge the Rust crate at old_path into the one that holds new_path, as a module."),
  },
  portable: withPortablePaths,
  async draft(args, context) {
    if (args.consolidate) return draftConsolidation(context, args.old_path, args.new_path);
    await draftRename(context, "directory", args);
    return [];
  },
  report,
});

async function draftRename(context: DraftContext, kind: "file" | "directory", paths: Paths): Promise<void> {
  const { snapshot } = context;
  const actual = snapshot.isFile(snapshot.resolveExisting(paths.old_path)) ? "file" : "directory";
  if (actual !== kind) {
    const message = `${paths.old_path} is a ${actual}. Use rename_${actual}.`;
    throw new MortiseError("E_INVALID_ARGUMENT", message, { path: paths.old_path });
  }
  const destination = withPortablePaths(paths, snapshot).new_path || ".";
  await draftPathMove(context, { kind, path: paths.old_path, destination, verb: "Renames" });
}

function withPortablePaths<Args extends Paths>(args: Args, snapshot: Snapshot): Args {
  const new_path = snapshot.resolve(args.new_path, { followLink: false });
  return { ...args, old_path: snapshot.resolve(args.old_path), new_path };
}

function report(
  { old_path, new_path }: Paths,
  plan: Plan,
): Paths & { files_moved: number; import_updates: ImportUpdates } {
  return { old_path, new_path, files_moved: plan.summary.moved_files, import_updates: importUpdatesOf(plan) };
}
