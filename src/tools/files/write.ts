import { z } from "zod";
import { draftPathDeletion } from "../../refactor/delete-paths.js";
import { draftFileWrite } from "../../refactor/raw/write-file.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { defineWriteTool } from "../definition/define-write-tool.js";

const path = z.string().min(1).describe("The file.");
const content = z.string().describe("The whole text, written as given.");

function withPortablePath<Args extends { path: string }>(args: Args, snapshot: Snapshot): Args {
  return { ...args, path: snapshot.resolve(args.path) };
}

export const createFile = defineWriteTool({
  name: "create_file",
  title: "Create a file",
  description: "Creates a file, and the folders above it. New errors are reported as warnings.",
  toolset: "files",
  planType: "EditPlan",
  isRaw: true,
  arguments: {
    path,
    content: content.default(""),
    overwrite: z.boolean().default(false).describe("Replace a file that exists."),
  },
  portable: withPortablePath,
  async draft(args, context) {
    draftFileWrite(context, args);
    return [];
  },
  report: ({ path }, _plan, isApplied) => ({ path, created: isApplied }),
});

export const writeFile = defineWriteTool({
  name: "write_file",
  title: "Write a file",
  description:
    "Replaces a file's text, keeping its encoding and mode, or creates the file. New errors are reported as warnings.",
  toolset: "files",
  planType: "EditPlan",
  isRaw: true,
  arguments: { path, content },
  portable: withPortablePath,
  async draft(args, context) {
    draftFileWrite(context, { ...args, overwrite: true });
    return [];
  },
  report: ({ path }, _plan, isApplied) => ({ path, written: isApplied }),
});

export const deleteFile = defineWriteTool({
  name: "delete_file",
  title: "Delete a file",
  description: "Deletes a file that nothing imports. With force it deletes one in use, and a missing one is no error.",
  toolset: "files",
  planType: "DeletePlan",
  arguments: { path },
  portable: withPortablePath,
  async draft({ path, force }, context) {
    const { snapshot, draft } = context;
    const resolved = snapshot.resolve(path);
    if (snapshot.isDirectory(resolved)) snapshot.resolveFile(path);
    if (force && !snapshot.isFile(resolved)) draft.action = `Deletes file ${resolved}`;
    else await draftPathDeletion(context, "file", path);
    return [];
  },
  report({ path }, { edits }, isApplied) {
    const existed = edits.length > 0;
    return { path, deleted: existed && isApplied, ...(!existed && { reason: "not_exists" as const }) };
  },
});
