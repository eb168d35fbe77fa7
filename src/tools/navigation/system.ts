import { z } from "zod";
import { languagesOf } from "../../languages/api/lookup.js";
import { count } from "../../workspace/wording.js";
import { defineTool } from "../definition/define.js";
import { VERSION } from "../version.js";

export const healthCheck = defineTool({
  name: "health_check",
  title: "Check health",
  description: "Reports the version, uptime, memory, languages and running language servers. It starts nothing.",
  toolset: "system",
  effect: "read",
  input: z.strictObject({
    include_details: z.boolean().default(false).describe("Add each language's extensions and capabilities."),
  }),
  async run({ include_details }, context) {
    const { rss, heapUsed, heapTotal } = process.memoryUsage();
    return {
      status: "healthy",
      uptime_seconds: uptime(),
      version: VERSION,
      timestamp: new Date().toISOString(),
      lsp_servers: context.workspace.statuses(),
      plugins: languagesOf(context.workspace).map(({ id, name, extensions, capabilities }) => ({
        id,
        name,
        ...(include_details && { extensions, capabilities: Object.keys(capabilities).sort() }),
      })),
      memory_usage: { rss_bytes: rss, heap_used_bytes: heapUsed, heap_total_bytes: heapTotal },
    };
  },
});

export const systemStatus = defineTool({
  name: "system_status",
  title: "Show status",
  description: "Says in one line that Mortise is up, and on which root.",
  toolset: "system",
  effect: "read",
  input: z.strictObject({}),
  async run(_, context) {
    const running = context.workspace.statuses().filter(({ status }) => status === "running").length;
    const message = `Mortise ${VERSION} is serving ${context.workspace.root}, with ${count(running, "language server")} running.`;
    return { status: "ok", uptime_seconds: uptime(), message };
  },
});

function uptime(): number {
  return Math.floor(process.uptime());
}
