import type { z } from "zod";
import type { Context } from "../../languages/api/language.js";
import type { StepRequest } from "../../refactor/pipeline.js";
import type { Toolset } from "./toolsets.js";

/** `read` changes nothing, `plan` stores a plan in `.mortise/`, and `write` can change the user's files. */
export type Effect = "read" | "plan" | "write";

/** What the front end allows its callers. */
export interface Policy {
  /** False lets only the validations that the config names run. */
  allowCommands: boolean;
}

export interface ToolContext extends Context {
  policy: Policy;
}

/** Where a tool's MCP form differs from its CLI and library form. */
export interface McpHints<Input extends z.ZodObject, Result> {
  /** Values for arguments that the caller left out. */
  defaults?: Partial<z.input<Input>>;
  /** The reply's text in place of JSON; it must be complete alone. The result may already be cut to fit. */
  text?(result: Result, args: z.output<Input>): string | undefined;
  /** The fields that `offset` pages. Default: any list but `warnings`. */
  paged?: readonly string[];
  /** True for a tool that reaches beyond the workspace, such as to the network. */
  openWorld?: boolean;
  /** True for a tool that runs programs which the workspace's files choose. `--no-commands` drops it. */
  runsPrograms?: boolean;
}

/** A tool, defined once. The MCP listing, the CLI, the library's types and the reference all come from this. */
export interface Tool<
  Name extends string = string,
  Input extends z.ZodObject = z.ZodObject,
  Result extends object = object,
> {
  name: Name;
  title: string;
  description: string;
  toolset: Toolset;
  effect: Effect;
  /** Flat arguments, without `root`, which the front ends take. */
  input: Input;
  run(args: z.output<Input>, context: ToolContext): Promise<Result>;
  /** Lets a recipe or a stored plan name the tool as a step. A step is only planned, even where the tool writes. */
  toStep?(args: z.output<Input>): StepRequest;
  /** Its result is a Plan, though it cannot be a step. */
  returnsPlan?: boolean;
  mcp?: McpHints<Input, Result>;
}

export function defineTool<const Name extends string, Input extends z.ZodObject, Result extends object>(
  tool: Tool<Name, Input, Result>,
): Tool<Name, Input, Result> {
  return tool;
}
