import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Plan } from "../plan/schema.js";
import { loadPlan } from "../plan/store.js";
import type { Tool, ToolContext } from "../tools/definition/define.js";
import { findTool, runTool } from "../tools/registry.js";
import type { ParsedArguments } from "../tools/session/normalize.js";
import { planReply } from "./digest.js";
import { resultReply } from "./reply.js";

/** A call that is allowed and valid. It is plain data, so that another process can answer it. */
export interface ToolCall extends ParsedArguments {
  /** The tool's name or alias. */
  name: string;
}

/** Runs a call on a workspace, and cuts its result down to a reply. */
export async function answerCall(call: ToolCall, context: ToolContext): Promise<CallToolResult> {
  const answer = await replyTo(call, context);
  const { notices } = context.task;
  if (notices.length === 0) return answer;
  const content = [...answer.content, { type: "text" as const, text: notices.join("\n") }];
  return {
    ...answer,
    content,
    structuredContent: answer.structuredContent && { ...answer.structuredContent, notices },
  };
}

async function replyTo({ name, args, extra, named }: ToolCall, context: ToolContext): Promise<CallToolResult> {
  const callable = await findTool(name);
  const result = await runTool(callable, args, context);
  if (returnsPlan(callable.tool)) {
    const base = typeof args.base_plan_id === "string" ? loadPlan(context.workspace, args.base_plan_id) : undefined;
    return planReply(context.snapshot, result as Plan, extra.detail === "full", base?.edits.length);
  }
  return resultReply(callable.tool, args, result, named.includes("limit") || named.includes("max_chars"));
}

export function returnsPlan(tool: Tool): boolean {
  return tool.returnsPlan ?? (tool.effect === "plan" && tool.toStep !== undefined);
}
