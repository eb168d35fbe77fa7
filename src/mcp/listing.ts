import type { Tool as ListedTool, ToolAnnotations } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Tool } from "../tools/definition/define.js";
import { inputSchemaOf, type JsonSchema } from "../tools/definition/json-schema.js";
import type { Access } from "./access.js";
import { DEFAULT_WAIT_SECONDS } from "./long-calls.js";

const UNLISTED_KEYWORDS = ["minimum", "exclusiveMinimum", "minLength", "maxLength", "minItems", "propertyNames"];
/** A bound this high is a safety net that no caller aims at. */
const MAX_LISTED_BOUND = 1000;

/** Said once here, and not in each tool, since clients limit the size of the listing. */
export function instructionsWith(choosingWorkspace: string, { compact }: Access): string {
  const lines = 'Queries answer with each file\'s path, then "line:text" or "line name:text" for each hit. ';
  return `Mortise refactors in two steps. A *_plan tool verifies a change in memory and writes none of your files; workspace_apply_edit(plan_id) then writes all of it or none, and workspace_undo reverses that. Read a plan's verification and warnings before you apply it.

Target: give nodeId ("kind:path:name", as in every result); or symbol ("Class.method", "function.local") with path unless the name is unique; or path + line + character. symbol_kind breaks ties.
Selection: path + text (an exact snippet; line picks among repeats), or path + range (end exclusive).
Positions: line counts from 1, character from 0 in UTF-16 units.
Paths are relative to the workspace root. ${choosingWorkspace}

Plans: the reply is a digest. plan_show pages the whole diff, and detail "full" returns the plan itself. base_plan_id plans a step on the result of an earlier plan, giving one plan for both; use it to mend a plan that failed on type errors. force turns a refusal into a plan marked failed, and lets apply write such a plan. verify (default true) false skips the checks, and apply then needs force. A stale plan can be made again with plan_show(replan).

Booleans default to false unless the schema says otherwise. Lists take limit and offset. A long reply is cut, and says how to get the rest; giving limit allows a longer one. ${compact ? lines : ""}Every tool takes wait_seconds${compact ? ` (default ${DEFAULT_WAIT_SECONDS})` : ""}: after that long it answers status "running" and goes on, and the same call again collects the result.`;
}

/** Which of the project's programs a server may run. */
export interface Programs {
  formatter: boolean;
  /** Not only the validations that the config names. */
  anyCommand: boolean;
}

export function runsCommands(tool: Tool): boolean {
  return "validation" in tool.input.shape || tool.mcp?.runsPrograms === true;
}

export function toListedTool(tool: Tool, extra: Record<string, z.ZodType>, programs: Programs): ListedTool {
  // The instructions mention symbol_kind, which is seldom needed.
  const { symbol_kind: _, ...shape } = tool.input.shape;
  const { properties, required } = inputSchemaOf(z.object({ ...shape, ...extra }), { edit: dropUnlisted });
  for (const [name, value] of Object.entries(tool.mcp?.defaults ?? {})) {
    Object.assign(properties?.[name] ?? {}, { default: value });
  }
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: {
      type: "object",
      properties: properties as ListedTool["inputSchema"]["properties"],
      ...(required && { required }),
    },
    annotations: hintsOf(tool, programs),
  };
}

function hintsOf(tool: Tool, { formatter, anyCommand }: Programs): ToolAnnotations {
  const openWorldHint = tool.mcp?.openWorld ?? (anyCommand && runsCommands(tool));
  if (tool.effect === "write" || openWorldHint) return { readOnlyHint: false, destructiveHint: true, openWorldHint };
  if (tool.effect === "read") return { readOnlyHint: true, openWorldHint };
  // Breakpoints and registrations are settings that last. A registration is only ever added.
  if (tool.toolset !== "core") return { readOnlyHint: false, destructiveHint: tool.toolset === "debug", openWorldHint };
  // A stored plan is a cache in .mortise/, so planning counts as reading unless it runs a program of the project.
  return { readOnlyHint: !formatter, openWorldHint };
}

/** Keeps the one hint that clients act on. Without hints a tool counts as destructive. */
export function withoutLabels({ title: _, annotations, ...tool }: ListedTool): ListedTool {
  return { ...tool, ...(annotations?.readOnlyHint && { annotations: { readOnlyHint: true } }) };
}

/** Drops what costs characters and tells a model nothing. The server still checks all of it. */
function dropUnlisted(node: JsonSchema): void {
  for (const keyword of UNLISTED_KEYWORDS) delete node[keyword];
  if ((node.maximum ?? 0) > MAX_LISTED_BOUND) delete node.maximum;
  if (["false", "0", "[]"].includes(JSON.stringify(node.default))) delete node.default;
  const { additionalProperties } = node;
  if (Object.keys(additionalProperties ?? {}).length === 0) delete node.additionalProperties;
  if (node.type === "array") node.items ??= {};
}
