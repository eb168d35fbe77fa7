import { z } from "zod";
import type { StepRequest } from "../../refactor/pipeline.js";
import { MortiseError } from "../../workspace/errors.js";
import { defineTool, type Tool } from "../definition/define.js";
import { withStatus } from "../definition/define-write-tool.js";
import { planAndApply, writeArguments } from "../definition/plan-and-apply.js";
import { modifiedFilesOf } from "../definition/touched-files.js";
import { parseArguments } from "../session/normalize.js";
import { renameFile } from "./rename.js";
import { createFile, deleteFile, writeFile } from "./write.js";

const MAX_OPERATIONS = 100;
const TYPES = ["create_file", "write_file", "rename_file", "delete_file"] as const;

const TOOLS: Record<(typeof TYPES)[number], Tool & Required<Pick<Tool, "toStep">>> = {
  create_file: createFile,
  write_file: writeFile,
  rename_file: renameFile,
  delete_file: deleteFile,
};

/** Each operation is checked by its own tool, so that an error can say which one it was. */
const operationSchema = z.looseObject({ type: z.string().describe(`One of ${TYPES.join(", ")}.`) });

export const batchExecute = defineTool({
  name: "batch_execute",
  title: "Run file operations as one",
  description:
    "Creates, writes, renames and deletes files as one plan, in which each operation sees those before it. If one fails, nothing is written and the error's details give failed_at, its index. New errors are reported as warnings.",
  toolset: "files",
  effect: "write",
  input: z.strictObject({
    operations: z
      .array(operationSchema)
      .min(1)
      .max(MAX_OPERATIONS)
      .describe("Each has a type, and the arguments of the tool of that name."),
    ...writeArguments,
  }),
  async run({ operations, ...options }, context) {
    const changedNothing = new Set<number>();
    const steps = operations.map((operation, index): StepRequest => {
      const explain = (error: MortiseError): MortiseError => inOperation(error, operation.type, index);
      const request = toRequest(operation, options.force, explain);
      const draft: StepRequest["draft"] = async (step) => {
        const drafted = await request.draft(step);
        if (step.draft.changes.toWorkspaceEdit().documentChanges.length === 0) changedNothing.add(index);
        return drafted;
      };
      return { ...request, draft, explain };
    });
    const { plan, result } = await planAndApply(context, steps, { ...options, despiteErrors: true });
    const results = plan.steps.map(({ tool, args: { path, old_path, new_path } }, index) => ({
      type: tool,
      success: true,
      changed: !changedNothing.has(index),
      ...(path === undefined ? { old_path, new_path } : { path }),
    }));
    return { ...withStatus(result), results, files_modified: modifiedFilesOf(plan) };
  },
});

function toRequest(
  { type, ...given }: z.output<typeof operationSchema>,
  force: boolean,
  explain: (error: MortiseError) => MortiseError,
): StepRequest {
  try {
    const known = TYPES.find((each) => each === type);
    if (!known) throw new MortiseError("E_INVALID_ARGUMENT", `There is no such type. Use ${TYPES.join(", ")}.`);
    const tool = TOOLS[known];
    const { args } = parseArguments({ tool }, given, { defaults: { force } });
    if (args.dry_run === true || args.verify === false)
      throw new MortiseError("E_INVALID_ARGUMENT", "dry_run and verify hold for the whole batch. Give them there.");
    return tool.toStep(args);
  } catch (error) {
    throw error instanceof MortiseError ? explain(error) : error;
  }
}

function inOperation(error: MortiseError, type: string, index: number): MortiseError {
  const message = `operations[${index}] (${type}) failed, so nothing was written: ${error.message}`;
  return new MortiseError(error.name, message, { ...error.details, failed_at: index }, { cause: error });
}
