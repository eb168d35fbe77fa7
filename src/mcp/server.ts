import { setImmediate as nextTurn } from "node:timers/promises";
import {
  type InputRequiredResult,
  isInputRequiredResult,
  type ListToolsResult,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Tool } from "../tools/definition/define.js";
import { allTools, findTool } from "../tools/registry.js";
import { parseArguments } from "../tools/session/normalize.js";
import { VERSION } from "../tools/version.js";
import { type Access, assertCallable, isListed } from "./access.js";
import { returnsPlan, type ToolCall } from "./answer.js";
import { instructionsWith, runsCommands, toListedTool, withoutLabels } from "./listing.js";
import { DEFAULT_WAIT_SECONDS, type LongCalls, type Work, waitArgument } from "./long-calls.js";
import { withProgress } from "./progress.js";
import { errorReply, type Reply } from "./reply.js";

/** What a transport decides: who may call what, and on which workspace. */
export interface Host {
  access: Access;
  /** A sentence for the server's instructions. */
  choosingWorkspace: string;
  /** The arguments with which a caller chooses a workspace, such as `root`. */
  argumentsOf(tool: Tool): Record<string, z.ZodType>;
  /** Asked for each listing: whether planning may run a formatter. After a no, none may run. */
  announcesFormatter(request: ServerContext): Promise<boolean>;
  /** The work on the workspace that those arguments, in `call.extra`, choose. Or what the client must tell first. */
  prepare(tool: Tool, call: ToolCall, request: ServerContext): Promise<Work | InputRequiredResult>;
  longCalls: LongCalls;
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
    { capabilities: { tools: {} }, instructions: instructionsWith(host.choosingWorkspace, host.access) },
  );
  const pending = new Set<Promise<unknown>>();
  const tracked = <T>(answer: Promise<T>): Promise<T> => {
    pending.add(answer);
    return answer.finally(() => pending.delete(answer));
  };
  server.setRequestHandler("tools/list", (_, request) => tracked(list(host, request)));
  server.setRequestHandler("tools/call", ({ params }, request) =>
    tracked(answer(host, params.name, params.arguments, request).catch(errorReply)),
  );
  async function idle(): Promise<void> {
    // The SDK takes a turn to start a handler, and another to send its answer.
    await nextTurn();
    await Promise.allSettled(pending);
    await nextTurn();
  }
  return { server, idle };
}

async function list(host: Host, request: ServerContext): Promise<ListToolsResult> {
  const programs = { formatter: await host.announcesFormatter(request), anyCommand: host.access.commands !== false };
  const listed = (await allTools()).filter((tool) => isListed(tool, host.access));
  const tools = listed.map((tool) => {
    // Every tool takes wait_seconds, as the instructions say. The listing has room for it only where commands run.
    const extra = { ...ownArguments(host, tool), ...(runsCommands(tool) && waitArgument) };
    return toListedTool(tool, extra, programs);
  });
  // A shared server's own tools and workspace_id would take the listing over the size that clients accept.
  return { tools: host.access.toolsets.includes("tenants") ? tools.map(withoutLabels) : tools };
}

async function answer(
  host: Host,
  name: string,
  given: unknown,
  request: ServerContext,
): Promise<Reply | InputRequiredResult> {
  const callable = await findTool(name);
  const { tool } = callable;
  assertCallable(tool, host.access);
  const options = { extra: { ...ownArguments(host, tool), ...waitArgument }, defaults: tool.mcp?.defaults };
  const { compact = false } = host.access;
  const call = { name, compact, ...parseArguments(callable, given, options) };
  const work = await host.prepare(tool, call, request);
  if (isInputRequiredResult(work)) return work;
  const seconds =
    waitArgument.wait_seconds.parse(call.extra.wait_seconds) ?? (compact ? DEFAULT_WAIT_SECONDS : undefined);
  return withProgress(request, (onProgress) =>
    host.longCalls.answer(tool, call, work, seconds, { signal: request.mcpReq.signal, onProgress }),
  );
}

function ownArguments(host: Host, tool: Tool): Record<string, z.ZodType> {
  return { ...(returnsPlan(tool) && detailArgument), ...host.argumentsOf(tool) };
}
