import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

/** Starts an MCP server on Node. `call` throws where the tool answers with an error. */
export async function connect(args, cwd, env = {}) {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd,
    env: { ...process.env, ...env },
    stderr: "ignore",
  });
  await client.connect(transport);
  async function call(name, input = {}) {
    const reply = await client.callTool({ name, arguments: input }, undefined, { timeout: 600_000 });
    if (reply.isError) throw new Error(reply.content[0].text);
    return reply.structuredContent;
  }
  return { call, pid: transport.pid, close: () => client.close() };
}
