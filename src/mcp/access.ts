import type { Tool } from "../tools/define.js";
import { NEVER_SHARED, TOOLSETS, type Toolset } from "../tools/toolsets.js";
import { MortiseError } from "../workspace/errors.js";

/** Which tools a server offers. */
export interface Access {
  /** Listed besides `core`. */
  toolsets: readonly Toolset[];
  readOnly: boolean;
}

export function isListed(tool: Tool, { toolsets, readOnly }: Access): boolean {
  if (readOnly && tool.effect === "write") return false;
  return TOOLSETS[tool.toolset] === "listed" || toolsets.includes(tool.toolset);
}

export function assertCallable({ name, effect, toolset }: Tool, { toolsets, readOnly }: Access): void {
  if (readOnly && effect === "write") {
    const message = `${name} writes, and this server was started with --read-only. Plans can be made here, and applied with "mortise apply".`;
    throw new MortiseError("E_PERMISSION_DENIED", message, { tool: name });
  }
  if (TOOLSETS[toolset] === "off" && !toolsets.includes(toolset)) {
    const isShared = toolsets.includes("tenants");
    let remedy = toolset === "tenants" ? 'Use "mortise serve".' : `Start the server with --toolsets ${toolset}.`;
    if (isShared && NEVER_SHARED.includes(toolset)) remedy = "A shared server never offers it: run Mortise locally.";
    const message = `${name} is in the toolset ${toolset}, which is off. ${remedy}`;
    throw new MortiseError("E_PERMISSION_DENIED", message, { tool: name, toolset });
  }
}
