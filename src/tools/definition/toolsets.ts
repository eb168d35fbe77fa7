import { MortiseError } from "../../workspace/errors.js";
import { nearestNames } from "../../workspace/wording.js";

/** What an MCP server does with each toolset until `--toolsets` names it. */
export const TOOLSETS = {
  core: "listed",
  direct: "callable",
  editor: "callable",
  reports: "callable",
  system: "callable",
  files: "off",
  packages: "off",
  debug: "off",
  web: "off",
  tenants: "off",
} as const;

export type Toolset = keyof typeof TOOLSETS;

/** `tenants` belongs to the HTTP server, which turns it on by itself. */
export const OPTIONAL_TOOLSETS = (Object.keys(TOOLSETS) as Toolset[]).filter((name) => name !== "tenants");

/** These run programs that the caller chooses, so the HTTP server never offers them. */
export const NEVER_SHARED: readonly Toolset[] = ["packages", "debug"];

/** Reads the value of `--toolsets`: names with commas between them, or `all`. */
export function parseToolsets(list: string): Toolset[] {
  const names = list.split(/[\s,]+/).filter((name) => name !== "");
  return names.flatMap((name) => {
    const matches = OPTIONAL_TOOLSETS.filter((toolset) => name === "all" || toolset === name);
    if (matches.length > 0) return matches;
    const [nearest] = nearestNames(name, OPTIONAL_TOOLSETS);
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `There is no toolset ${name}. Did you mean ${nearest}? Choose from ${OPTIONAL_TOOLSETS.join(", ")}, or all.`,
    );
  });
}
