import { setImmediate as nextTurn } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type ListToolsResult,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { Tool } from "../tools/definition/define.js";
import { allTools, findTool } from "../tools/registry.js";
import { parseArguments } from "../tools/session/normalize.js";
import { VERSION } from "../tools/version.js";
import type { TaskOptions } from "../workspace/task.js";
import { type Access, assertCallable, isListed } from "./access.js";
import { returnsPlan, type ToolCall } from "./answer.js";
import { instructionsWith, toListedTool, withoutLabels } from "./listing.js";
import { type RequestExtra, withProgress } from "./progress.js";
import { errorReply } from "./reply.js";

export type Reply = CallToolResult;

/** What a transport decides: who may call what, and on which workspace. */
export interface Host {
  access: Access;
  /** A sentence for the server's instructions. */
  choosingWorkspace: string;
  /** The arguments with which a caller chooses a workspace, such as `root`. */
  argumentsOf(tool: Tool): Record<string, z.ZodType>;
  /** Answers on the workspace that the values of those arguments, in `call.extra`, choose. */
  answer(tool: Tool, call: ToolCall, task: TaskOptions): Promise<Reply>;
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
    { capabilities: { tools: {} }, instructions: instructionsWith(host.choosingWorkspace) },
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
  const tools = listed.map((tool) => toListedTool(tool, ownArguments(host, tool)));
  // A shared server's own tools and workspace_id would take the listing over the size that clients accept.
  return { tools: host.access.toolsets.includes("tenants") ? tools.map(withoutLabels) : tools };
}

async function call(host: Host, name: string, given: unknown, request: RequestExtra): Promise<CallToolResult> {
  const callable = await findTool(name);
  const { tool } = callable;
  assertCallable(tool, host.access);
  const options = { extra: ownArguments(host, tool), defaults: tool.mcp?.defaults };
  const parsed = parseArguments(callable, given, options);
  return withProgress(request, (onProgress) =>
    host.answer(tool, { name, ...parsed }, { signal: request.signal, onProgress }),
  );
}

function ownArguments(host: Host, tool: Tool): Record<string, z.ZodType> {
  return { ...(returnsPlan(tool) && detailArgument), ...host.argumentsOf(tool) };
}
