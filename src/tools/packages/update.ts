import { z } from "zod";
import { MANAGER_IDS } from "../../languages/api/package-manager.js";
import { type Project, type ProjectRequest, withProject } from "../../packages/project.js";
import { type Update, updateAll, updateOne } from "../../packages/update.js";
import { ChangeSet } from "../../plan/change-set.js";
import { rewriteFile } from "../../plan/rewrite.js";
import type { StepRequest } from "../../refactor/pipeline.js";
import { listSome } from "../../workspace/wording.js";
import { defineTool, type ToolContext } from "../definition/define.js";
import { type Written, withStatus } from "../definition/define-write-tool.js";
import { planAndApply, writeArguments } from "../definition/plan-and-apply.js";
import { modifiedFilesOf } from "../definition/touched-files.js";
import { applyWorkspaceEdit } from "../files/apply-workspace-edit.js";

const projectArguments = {
  project_path: z.string().default(".").describe("The project's folder, or its manifest."),
  package_manager: z
    .enum(["auto", ...MANAGER_IDS])
    .default("auto")
    .describe("auto goes by manifests and lock files."),
  ...writeArguments,
  verify: writeArguments.verify.describe("Has no effect: nothing is installed yet that a compiler could check."),
};

export const updateDependency = defineTool({
  name: "update_dependency",
  title: "Update a dependency",
  description:
    "Gives a declared dependency another version. The project's package manager resolves it on a copy of the manifests and lock files, without install scripts. Nothing is installed: run the install_command next.",
  toolset: "packages",
  effect: "write",
  mcp: { openWorld: true, runsPrograms: true },
  input: z.strictObject({
    dependency_name: z.string().min(1).describe("As the manifest names it."),
    version: z.string().trim().min(1).optional().describe("A version or a range. Default: the newest release."),
    ...projectArguments,
  }),
  run: (args, context) =>
    withProject(context, args, async (project) => {
      const update = await updateOne(project, args.dependency_name, args.version);
      const { name: dependency, ...versions } = update;
      return { ...(await applyUpdates(context, project, [update], args)), dependency, ...versions };
    }),
});

export const updateDependencies = defineTool({
  name: "update_dependencies",
  title: "Update all dependencies",
  description:
    "Raises each dependency of a project to its newest release within update_type, and says which it skipped and why. The project's package manager resolves them on a copy of the manifests and lock files, without install scripts. Nothing is installed: run the install_command next.",
  toolset: "packages",
  effect: "write",
  mcp: { openWorld: true, runsPrograms: true },
  input: z.strictObject({
    update_type: z
      .enum(["major", "minor", "patch"])
      .default("minor")
      .describe("The largest change. Below 1.0, a new minor number counts as major."),
    ...projectArguments,
  }),
  run: (args, context) =>
    withProject(context, args, async (project) => {
      const updates = await updateAll(project, args.update_type);
      return {
        ...(await applyUpdates(context, project, updates.updated, args)),
        update_type: args.update_type,
        updates,
      };
    }),
});

export interface AppliedUpdates extends Written {
  package_manager: ProjectRequest["package_manager"];
  files_modified: string[];
  /** Absent where nothing changed. */
  install_command?: string;
  stdout: string;
  stderr: string;
}

/** The plan's step holds the resulting edits and not the request, since a step must never fetch or run anything. */
async function applyUpdates(
  context: ToolContext,
  { manager, scratch }: Project,
  updates: readonly Update[],
  { dry_run, force }: { dry_run: boolean; force: boolean },
): Promise<AppliedUpdates> {
  const changes = new ChangeSet(context.snapshot);
  for (const [path, text] of scratch.changedFiles()) {
    if (context.snapshot.isFile(path)) rewriteFile(changes, path, text);
    else changes.createFile(path, text);
  }
  const edit = applyWorkspaceEdit.toStep(applyWorkspaceEdit.input.parse(changes.toWorkspaceEdit()));
  const step: StepRequest = {
    ...edit,
    async draft(stepContext) {
      const drafted = await edit.draft(stepContext);
      const names = updates.map(({ name, new_version }) => `${name} to ${new_version}`);
      stepContext.draft.action = `Updates ${listSome(names, 3) || "dependencies"}`;
      return drafted;
    },
  };
  const { plan, result } = await planAndApply(context, [step], { dry_run, force, verify: false, despiteErrors: true });
  const { installCommand } = manager;
  const updated = manager.dependencies(scratch).find(({ name }) => name === updates[0]?.name);
  return {
    ...withStatus(result),
    package_manager: manager.id,
    files_modified: modifiedFilesOf(plan),
    ...(updated && { install_command: typeof installCommand === "string" ? installCommand : installCommand(updated) }),
    ...scratch.output,
  };
}
