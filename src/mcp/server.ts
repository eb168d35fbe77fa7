import { setImmediate as nextTurn } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type ListToolsResult,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { Plan } from "../plan/schema.js";
import type { Tool, ToolContext } from "../tools/define.js";
import { parseArguments } from "../tools/normalize.js";
import { allTools, findTool, runTool } from "../tools/registry.js";
import { VERSION } from "../tools/version.js";
import type { TaskOptions } from "../workspace/task.js";
import { type Access, assertCallable, isListed } from "./access.js";
import { planReply } from "./digest.js";
import { INSTRUCTIONS, toListedTool } from "./listing.js";
import { type RequestExtra, withProgress } from "./progress.js";
import { errorReply, resultReply } from "./reply.js";

/** What a transport decides: who may call what, and on which workspace. */
export interface Host {
  access: Access;
  /** The arguments with which a caller chooses a workspace, such as `root`. */
  arguments: Record<string, z.ZodType>;
  /** Runs `work` on the workspace that the values of those arguments choose. */
  run<T>(chosen: Record<string, unknown>, task: TaskOptions, work: (context: ToolContext) => Promise<T>): Promise<T>;
}

const detailArgument = { detail: z.enum(["digest", "full"]).optional() };

export interface ToolServer {
  server: Server;
  /** Settles when the requests that have arrived are answered. */
  idle(): Promise<void>;
}

/** An MCP server for every tool. It knows no transport. */
export function createServer(host: Host): ToolServer {
  const server = new Server(
    { name: "mortise", title: "Mortise", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const pending = new Set<Promise<unknown>>();
  const tracked = <T>(answer: Promise<T>): Promise<T> => {
    pending.add(answer);
    return answer.finally(() => pending.delete(answer));
  };
  server.setRequestHandler(ListToolsRequestSchema, () => tracked(list(host)));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) =>
    tracked(call(host, params.name, params.arguments, extra).catch(errorReply)),
  );
  async function idle(): Promise<void> {
    // The SDK takes a turn to start a handler, and another to send its answer.
    await nextTurn();
    await Promise.allSettled(pending);
    await nextTurn();
  }
  return { server, idle };
}

async function list(host: Host): Promise<ListToolsResult> {
  const listed = (await allTools()).filter((tool) => isListed(tool, host.access));
  return { tools: listed.map((tool) => toListedTool(tool, ownArguments(host, tool))) };
}

async function call(host: Host, name: string, given: unknown, request: RequestExtra): Promise<CallToolResult> {
  const callable = await findTool(name);
  const { tool } = callable;
  assertCallable(tool, host.access);
  const options = { extra: ownArguments(host, tool), defaults: tool.mcp?.defaults };
  const { args, extra, named } = parseArguments(callable, given, options);
  return withProgress(request, (onProgress) =>
    host.run(extra, { signal: request.signal, onProgress }, async (context) => {
      const result = await runTool(callable, args, context);
      if (returnsPlan(tool)) return planReply(context.snapshot, result as Plan, extra.detail === "full");
      return resultReply(tool, args, result, named.includes("limit") || named.includes("max_chars"));
    }),
  );
}

function ownArguments(host: Host, tool: Tool): Record<string, z.ZodType> {
  return { ...(returnsPlan(tool) && detailArgument), ...host.arguments };
}

function returnsPlan(tool: Tool): boolean {
  return tool.effect === "plan" && tool.toStep !== undefined;
}
