import type { Plan } from "../plan/schema.js";
import { loadPlan } from "../plan/store.js";
import type { Tool, ToolContext } from "../tools/definition/define.js";
import { findTool, runTool } from "../tools/registry.js";
import type { ParsedArguments } from "../tools/session/normalize.js";
import { compactText } from "./compact.js";
import { planReply } from "./digest.js";
import { type Reply, replyLimit, resultReply, withNotices } from "./reply.js";

/** A call that is allowed and valid. It is plain data, so that another process can answer it. */
export interface ToolCall extends ParsedArguments {
  /** The tool's name or alias. */
  name: string;
  /** Answer a query in plain lines. */
  compact: boolean;
}

/** Runs a call on a workspace, and cuts its result down to a reply. */
export async function answerCall(call: ToolCall, context: ToolContext): Promise<Reply> {
  return withNotices(await replyTo(call, context), context.task.notices);
}

async function replyTo({ name, compact, args, extra, named }: ToolCall, context: ToolContext): Promise<Reply> {
  const callable = await findTool(name);
  const { tool } = callable;
  const { workspace, snapshot, task } = context;
  const result = await runTool(callable, args, context);
  if (returnsPlan(tool)) {
    const base = typeof args.base_plan_id === "string" ? loadPlan(workspace, args.base_plan_id) : undefined;
    return planReply(snapshot, result as Plan, extra.detail === "full", base?.edits.length, task.notices);
  }
  const asksForMore = named.includes("limit") || named.includes("max_chars");
  const text = compact && compactText(snapshot, tool.name, result, Number(args.offset), replyLimit(asksForMore));
  return text ? { content: [{ type: "text", text }] } : resultReply(tool, args, result, asksForMore);
}

export function returnsPlan(tool: Tool): boolean {
  return tool.returnsPlan ?? (tool.effect === "plan" && tool.toStep !== undefined);
}
