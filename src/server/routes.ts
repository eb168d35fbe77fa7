import type { IncomingMessage, ServerResponse } from "node:http";
import { assertCallable } from "../mcp/access.js";
import { parseArguments } from "../tools/session/normalize.js";
import { executeCommand, listWorkspaces, registerWorkspace, type TenantTool } from "../tools/tenants/index.js";
import { MortiseError } from "../workspace/errors.js";
import { isRecord } from "../workspace/jsonc.js";
import type { Account } from "./account.js";
import { HttpError, sendJson } from "./json-http.js";

/** A request that has been let in. */
export interface Exchange {
  account: Account;
  request: IncomingMessage;
  response: ServerResponse;
  body(): Promise<unknown>;
}

type Handler = (exchange: Exchange, workspaceId: string) => Promise<void>;

const ROUTES: [RegExp, Record<string, Handler>][] = [
  // There is no GET, which would open a stream for messages that this server never starts.
  [/^\/(?:mcp\/?)?$/, { POST: serveMcp, DELETE: serveMcp }],
  [
    /^\/workspaces\/?$/,
    {
      GET: (exchange) => serveTool(exchange, listWorkspaces, {}),
      POST: async (exchange) => serveTool(exchange, registerWorkspace, await exchange.body(), 201),
    },
  ],
  [/^\/workspaces\/([^/]+)$/, { DELETE: forget }],
  [/^\/workspaces\/([^/]+)\/execute$/, { POST: execute }],
];

export async function route(exchange: Exchange, pathname: string): Promise<void> {
  for (const [pattern, handlers] of ROUTES) {
    const match = pattern.exec(pathname);
    if (!match) continue;
    const handler = handlers[exchange.request.method ?? ""];
    if (handler) return handler(exchange, match[1] ?? "");
    const allow = Object.keys(handlers).join(", ");
    throw new HttpError(405, "E_NOT_SUPPORTED", `This path takes only ${allow}.`, { allow });
  }
  throw new MortiseError("E_NOT_FOUND", "There is no such path. This server has /mcp, /workspaces and /health.");
}

async function serveMcp({ account, request, response, body }: Exchange): Promise<void> {
  await account.sessions.handle(request, response, request.method === "POST" ? await body() : undefined);
}

async function forget({ account, response }: Exchange, id: string): Promise<void> {
  sendJson(response, 200, { ...account.registrations.remove(id), deleted: true });
}

async function execute(exchange: Exchange, id: string): Promise<void> {
  // Whatever the body holds, a workspace that is not the caller's is not found.
  exchange.account.registrations.rootOf(id);
  const body = await exchange.body();
  if (isRecord(body) && "command" in body) {
    throw new MortiseError("E_PERMISSION_DENIED", "Only commands that the operator has named can run here. Give name.");
  }
  await serveTool(exchange, executeCommand, isRecord(body) ? { ...body, workspace_id: id } : body);
}

async function serveTool(
  { account, response }: Exchange,
  tool: TenantTool,
  given: unknown,
  status = 200,
): Promise<void> {
  assertCallable(tool, account.access);
  const { args } = parseArguments({ tool }, given);
  const hangUp = new AbortController();
  response.once("close", () => hangUp.abort());
  sendJson(response, status, await tool.serve(args, account, { signal: hangUp.signal }));
}
