import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { CLI, cleanEnv } from "./cli.js";

/** The SDK's 1.x client, which opens with `initialize`, or its 2.x client on revision 2026-07-28. */
export function newClient({ modern = false, roots } = {}) {
  const info = { name: "test", version: "1" };
  const capabilities = roots ? { roots: {} } : {};
  const client = modern
    ? new Client2(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } })
    : new Client(info, { capabilities });
  const listRoots = () => ({ roots: roots.map((uri) => ({ uri })) });
  if (roots) client.setRequestHandler(modern ? "roots/list" : ListRootsRequestSchema, listRoots);
  onTestFinished(() => client.close());
  const reply = (name, args = {}, options) =>
    client.callTool({ name, arguments: args }, ...(modern ? [options] : [undefined, options]));
  return { client, reply, call: async (...request) => (await reply(...request)).structuredContent };
}

/** An official client, connected to `mortise mcp` in `cwd`. `call` gives a tool's structured result. */
export async function connect(cwd, flags = [], { env, cli = CLI, ...options } = {}) {
  const Transport = options.modern ? Stdio2 : StdioClientTransport;
  const transport = new Transport({ command: process.execPath, args: [cli, "mcp", ...flags], cwd, env: cleanEnv(env) });
  const caller = newClient(options);
  await caller.client.connect(transport);
  return { ...caller, pid: transport.pid };
}
