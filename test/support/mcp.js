import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { CLI, cleanEnv } from "./cli.js";

/** The official client, connected to `mortise mcp` in `cwd`. `call` gives a tool's structured result. */
export async function connect(cwd, flags = [], { roots, env } = {}) {
  const client = new Client({ name: "test", version: "1" }, { capabilities: roots ? { roots: {} } : {} });
  if (roots) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: roots.map((uri) => ({ uri })) }));
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, "mcp", ...flags],
    cwd,
    env: cleanEnv(env),
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const reply = (name, args = {}, options) => client.callTool({ name, arguments: args }, undefined, options);
  return { client, reply, call: async (...request) => (await reply(...request)).structuredContent };
}
