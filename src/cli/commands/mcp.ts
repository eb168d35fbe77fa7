import type { Command } from "commander";
import { OPTIONAL_TOOLSETS, parseToolsets } from "../../tools/definition/toolsets.js";
import { asUsage, perform } from "../action.js";
import { EXIT } from "../output.js";

interface McpFlags {
  toolsets?: string;
  readOnly?: boolean;
  commands: boolean;
}

export function defineMcp(command: Command): void {
  command
    .description("Serves the tools over MCP on stdin and stdout, until the client disconnects.")
    .option("--toolsets <names>", `list more tools: all, or some of ${OPTIONAL_TOOLSETS.join(", ")}`)
    .option("--read-only", "drop every tool that writes to the workspace")
    .option(
      "--no-commands",
      "refuse validation commands that the config does not name, and drop the tools that run programs",
    )
    .action(({ toolsets = "", readOnly = false, commands }: McpFlags) =>
      perform(command, async ({ rootOption: root, task: { signal } }) => {
        const access = { toolsets: asUsage(() => parseToolsets(toolsets)), readOnly };
        const { serveStdio } = await import("../../mcp/stdio.js");
        await serveStdio({ ...access, root, commands, signal });
        return EXIT.done;
      }),
    );
}
