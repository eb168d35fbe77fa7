import { z } from "zod";
import type { DraftContext } from "../../languages/api/language.js";
import type { Plan, PlanType } from "../../plan/schema.js";
import { loadPlan } from "../../plan/store.js";
import type { Anchor } from "../../refactor/anchors.js";
import { parseNodeId } from "../../refactor/node-id.js";
import { makePlan, type StepRequest } from "../../refactor/pipeline.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { safetyArguments } from "./arguments.js";
import { defineTool, type Tool } from "./define.js";

const planArguments = { ...safetyArguments, base_plan_id: z.string().min(1).optional() };

type Arguments<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export type PlanTool<Name extends string, Shape extends z.ZodRawShape> = Tool<
  Name,
  z.ZodObject<Shape & typeof planArguments>,
  Plan
> & {
  toStep(args: Arguments<Shape & typeof planArguments>): StepRequest;
};

export interface PlanToolDefinition<Name extends string, Shape extends z.ZodRawShape> {
  name: Name;
  title: string;
  description: string;
  planType: PlanType;
  arguments: Shape;
  /** Rewrites the paths that are not in `path`, `destination` or `nodeId` as root-relative ones. */
  portable?(args: Arguments<Shape>, snapshot: Snapshot): Arguments<Shape>;
  /** Returns an anchor where the arguments may point at code by its position. */
  draft(args: Arguments<Shape>, context: DraftContext): Promise<Anchor | undefined>;
}

/** A `*_plan` tool: it drafts edits, and gains `verify`, `force`, `base_plan_id` and the pipeline. */
export function definePlanTool<const Name extends string, Shape extends z.ZodRawShape>(
  definition: PlanToolDefinition<Name, Shape>,
): PlanTool<Name, Shape> {
  const { name, title, description, planType } = definition;
  const split = (all: unknown): Arguments<typeof planArguments> & { own: Arguments<Shape> } => {
    const { verify, force, base_plan_id, ...own } = all as Arguments<typeof planArguments>;
    return { verify, force, base_plan_id, own: own as Arguments<Shape> };
  };
  const toStep = (all: unknown): StepRequest => {
    const { force, own } = split(all);
    return {
      force,
      async draft(context) {
        const anchor = await definition.draft(own, context);
        const portable = definition.portable?.(own, context.snapshot) ?? own;
        const args = withPortablePaths({ ...portable, ...anchor }, context.snapshot);
        return { type: planType, step: { tool: name, args: { ...args, ...(force && { force }) } } };
      },
    };
  };
  const tool = defineTool({
    name,
    title,
    description,
    toolset: "core",
    effect: "plan",
    input: z.strictObject({ ...definition.arguments, ...planArguments }) as z.ZodObject<Shape & typeof planArguments>,
    async run(all, context) {
      const { verify, base_plan_id } = split(all);
      const base = base_plan_id === undefined ? undefined : loadPlan(context.workspace, base_plan_id);
      return makePlan(context, [toStep(all)], { verify, base });
    },
  });
  return { ...tool, toStep };
}

/** A plan holds no absolute path, and its id must not depend on how a path was spelled. */
function withPortablePaths(args: Record<string, unknown>, snapshot: Snapshot): Record<string, unknown> {
  const portable = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== undefined));
  for (const key of ["path", "destination"]) {
    const given = portable[key];
    if (typeof given !== "string") continue;
    // A closing slash says "into this folder".
    portable[key] = (snapshot.resolve(given) || ".") + (key === "destination" && /[\\/]$/.test(given) ? "/" : "");
  }
  if (typeof portable.nodeId === "string") {
    const { kind, path, name } = parseNodeId(snapshot, portable.nodeId);
    portable.nodeId = `${kind}:${path}:${name}`;
  }
  return portable;
}
