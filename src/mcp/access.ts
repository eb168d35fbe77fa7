import type { Tool } from "../tools/definition/define.js";
import { NEVER_SHARED, TOOLSETS, type Toolset } from "../tools/definition/toolsets.js";
import { MortiseError } from "../workspace/errors.js";

/** Which tools a server offers, and how it answers. */
export interface Access {
  /** Listed besides `core`. */
  toolsets: readonly Toolset[];
  readOnly: boolean;
  /** False lets only the commands that the config names run. Default: true. */
  commands?: boolean;
  /** Queries are answered in plain lines, and long work outlives its call. */
  compact?: boolean;
}

/** The flag under which the config's formatter never runs, if one was given. */
export function flagAgainstFormatter({ readOnly, commands }: Access): string | undefined {
  if (readOnly) return "--read-only";
  return commands === false ? "--no-commands" : undefined;
}

export function isListed(tool: Tool, access: Access): boolean {
  const isOffered = TOOLSETS[tool.toolset] === "listed" || access.toolsets.includes(tool.toolset);
  return isOffered && whyWithheld(tool, access) === undefined;
}

export function assertCallable(tool: Tool, access: Access): void {
  const reason = whyWithheld(tool, access);
  if (reason === undefined) return;
  throw new MortiseError("E_PERMISSION_DENIED", `${tool.name} ${reason}`, { tool: tool.name, toolset: tool.toolset });
}

/** The rest of a sentence that starts with the tool's name. */
function whyWithheld({ effect, toolset, mcp }: Tool, { toolsets, readOnly, commands }: Access): string | undefined {
  if (readOnly && effect === "write") {
    return 'writes, and this server was started with --read-only. Plans can be made here, and applied with "mortise apply".';
  }
  if (commands === false && mcp?.runsPrograms) {
    return 'runs programs that the project chooses, and this server was started with --no-commands. Call it with "mortise tool".';
  }
  if (TOOLSETS[toolset] !== "off" || toolsets.includes(toolset)) return undefined;
  let remedy = toolset === "tenants" ? 'Use "mortise serve".' : `Start the server with --toolsets ${toolset}.`;
  if (toolsets.includes("tenants") && NEVER_SHARED.includes(toolset))
    remedy = "A shared server never offers it: run Mortise locally.";
  return `is in the toolset ${toolset}, which is off. ${remedy}`;
}
