import path from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { type ApplyResult, applyPlan } from "../apply/index.js";
import type { SymbolKind } from "../model/declaration.js";
import type { Target } from "../model/target.js";
import type { Plan, PlanWarning, TextEdit } from "../plan/schema.js";
import { fromWorkspaceUri } from "../plan/uri.js";
import { makePlan, type StepRequest } from "../refactor/pipeline.js";
import { safetyArguments } from "./arguments.js";
import type { ToolContext } from "./define.js";

/** For every tool that plans and applies in one call. */
export const writeArguments = { dry_run: z.boolean().default(false), ...safetyArguments };

export interface WriteOptions extends z.output<z.ZodObject<typeof writeArguments>> {
  /** False only plans. */
  apply?: boolean;
  /** For raw writes: new errors become warnings that do not stop the write. */
  despiteErrors?: boolean;
}

/** The fields that every such tool returns. */
export interface WriteResult extends Pick<Plan, "plan_id" | "description" | "verification"> {
  success: true;
  root: string;
  applied: boolean;
  dry_run: boolean;
  warnings: PlanWarning[];
  validation?: ApplyResult["validation"];
}

/** Plans some steps and hands the plan to apply, so that a direct write is checked and undone like any other. */
export async function planAndApply(
  context: ToolContext,
  steps: readonly StepRequest[],
  { dry_run, verify, force, apply = true, despiteErrors = false }: WriteOptions,
): Promise<{ plan: Plan; result: WriteResult }> {
  const plan = await makePlan(context, steps, { verify });
  const options = { dryRun: dry_run, force: force || despiteErrors, allowCommands: context.policy.allowCommands };
  const outcome = apply ? await applyPlan(context, plan, options) : undefined;
  const tolerated = despiteErrors ? plan.verification.new_errors : [];
  const result: WriteResult = {
    success: true,
    root: context.workspace.root,
    plan_id: plan.plan_id,
    description: plan.description,
    applied: apply && !dry_run,
    dry_run,
    verification: plan.verification,
    warnings: [...tolerated.map((error) => ({ ...error, code: "new_error" })), ...plan.warnings],
    ...(outcome?.validation && { validation: outcome.validation }),
  };
  return { plan, result };
}

export interface FileEdits {
  uri: string;
  file: string;
  editCount: number;
  edits: ({ line: number; character: number } & Pick<TextEdit, "oldText" | "newText">)[];
}

/** The text edits of a plan's first step, by file, with lines from 1. A formatter's edits are not among them. */
export function listEdits(plan: Plan, root: string): { changes: FileEdits[]; totalFiles: number; totalEdits: number } {
  const changes = (plan.edits[0]?.documentChanges ?? []).flatMap((change): FileEdits[] => {
    if (!("textDocument" in change)) return [];
    const file = fromWorkspaceUri(change.textDocument.uri);
    const edits = change.edits.map(({ range: { start }, oldText, newText }) => {
      return { line: start.line + 1, character: start.character, oldText, newText };
    });
    return [{ uri: pathToFileURL(path.join(root, file)).href, file, editCount: edits.length, edits }];
  });
  const totalEdits = changes.reduce((sum, { editCount }) => sum + editCount, 0);
  return { changes, totalFiles: changes.length, totalEdits };
}

export interface SymbolSummary {
  name: string;
  kind: SymbolKind;
  container: string | undefined;
  nodeId: string | undefined;
}

export function summarizeTarget({ name, kind, symbol }: Target): SymbolSummary {
  return { name, kind, container: symbol?.container, nodeId: symbol?.nodeId };
}
