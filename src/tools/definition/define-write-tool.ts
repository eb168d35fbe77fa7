import { z } from "zod";
import type { DraftContext } from "../../languages/api/language.js";
import type { Stage } from "../../languages/api/package-system.js";
import type { Plan, PlanType } from "../../plan/schema.js";
import type { StepRequest } from "../../refactor/pipeline.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { defineTool, type Tool } from "./define.js";
import { planAndApply, type WriteResult, writeArguments } from "./plan-and-apply.js";
import type { Toolset } from "./toolsets.js";

type Arguments<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;
type Input<Shape extends z.ZodRawShape> = z.ZodObject<Shape & typeof writeArguments>;

export interface Written extends WriteResult {
  status: "applied" | "preview";
}

export function withStatus(result: WriteResult): Written {
  return { ...result, status: result.dry_run ? "preview" : "applied" };
}

export interface WriteToolDefinition<Name extends string, Shape extends z.ZodRawShape, Report extends object> {
  name: Name;
  title: string;
  description: string;
  toolset: Toolset;
  planType: PlanType;
  arguments: Shape;
  /** The caller gives the exact text: it is not formatted, and new errors are warnings that do not stop the write. */
  isRaw?: boolean;
  /** The arguments with root-relative paths, as the plan's step records them. */
  portable(args: Arguments<Shape>, snapshot: Snapshot): Arguments<Shape>;
  /** Returns the stages that follow this draft. */
  draft(args: Arguments<Shape> & { force: boolean }, context: DraftContext): Promise<readonly Stage[]>;
  /** The tool's own result fields, from the portable arguments. */
  report(args: Arguments<Shape>, plan: Plan, isApplied: boolean): Report;
}

/** A tool that plans one step and applies it. Named as a step of a stored plan or a recipe, it only plans. */
export function defineWriteTool<const Name extends string, Shape extends z.ZodRawShape, Report extends object>(
  definition: WriteToolDefinition<Name, Shape, Report>,
): Tool<Name, Input<Shape>, Written & Report> & { toStep(args: z.output<Input<Shape>>): StepRequest } {
  const { name, title, description, toolset, planType, isRaw = false } = definition;
  const split = (all: unknown): Arguments<typeof writeArguments> & { own: Arguments<Shape> } => {
    const { dry_run, verify, force, ...own } = all as Arguments<typeof writeArguments>;
    return { dry_run, verify, force, own: own as Arguments<Shape> };
  };
  const toStep = (all: unknown): StepRequest => {
    const { force, own } = split(all);
    return {
      force,
      isVerbatim: isRaw,
      async draft(context) {
        const stages = await definition.draft({ ...own, force }, context);
        const args = { ...definition.portable(own, context.snapshot), ...(force && { force }) };
        return { type: planType, step: { tool: name, args: JSON.parse(JSON.stringify(args)) }, stages };
      },
    };
  };
  const tool = defineTool({
    name,
    title,
    description,
    toolset,
    effect: "write",
    input: z.strictObject({ ...definition.arguments, ...writeArguments }) as Input<Shape>,
    async run(all, context) {
      const { own: _own, ...options } = split(all);
      const { plan, result } = await planAndApply(context, [toStep(all)], { ...options, despiteErrors: isRaw });
      const report = definition.report(plan.steps[0]?.args as Arguments<Shape>, plan, result.applied);
      return { ...withStatus(result), ...report };
    },
  });
  return { ...tool, toStep };
}
