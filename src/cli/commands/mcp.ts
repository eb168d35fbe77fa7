import { type Command, Option } from "commander";
import { OPTIONAL_TOOLSETS, parseToolsets } from "../../tools/definition/toolsets.js";
import { asUsage, perform } from "../action.js";
import { EXIT } from "../output.js";

interface McpFlags {
  toolsets?: string;
  readOnly?: boolean;
  commands: boolean;
  compact?: boolean;
  worker?: boolean;
}

export function defineMcp(command: Command): void {
  command
    .description("Serves the tools over MCP on stdin and stdout, until the client disconnects.")
    .option("--compact", "answer queries in plain lines, and let long work outlive its call")
    .option("--toolsets <names>", `list more tools: all, or some of ${OPTIONAL_TOOLSETS.join(", ")}`)
    .option("--read-only", "drop every tool that writes to the workspace, and run no formatter")
    .option(
      "--no-commands",
      "refuse validation commands that the config does not name, drop the tools that run programs, and run no formatter",
    )
    .addOption(new Option("--worker").hideHelp())
    .action(async (flags: McpFlags) => {
      if (flags.worker && process.send) return (await import("../../mcp/local-worker.js")).workForStdio();
      // First of all, so that the two processes load side by side.
      const workers = new (await import("../../mcp/local-workers.js")).LocalWorkers();
      return perform(command, async ({ rootOption: root, task: { signal } }) => {
        const { toolsets = "", readOnly = false, commands, compact = false } = flags;
        const access = { toolsets: asUsage(() => parseToolsets(toolsets)), readOnly, commands, compact };
        const { serveStdio } = await import("../../mcp/stdio.js");
        await serveStdio({ ...access, root, workers, signal });
        return EXIT.done;
      }).finally(() => workers.close());
    });
}
