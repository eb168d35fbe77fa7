import type { z } from "zod";
import type { RegisteredTool } from "./tools/registry.js";
import { Session } from "./tools/session/session.js";
import { findRoot } from "./workspace/root.js";

export type { ApplyResult } from "./apply/index.js";
export type { Plan } from "./plan/schema.js";
export { type ErrorName, MortiseError } from "./workspace/errors.js";

export type ToolName = RegisteredTool["name"];

type Named<Name extends ToolName> = Extract<RegisteredTool, { name: Name }>;

export type ToolArguments<Name extends ToolName> = z.input<Named<Name>["input"]>;

export type ToolResult<Name extends ToolName> = Awaited<ReturnType<Named<Name>["run"]>>;

export interface MortiseOptions {
  /** The workspace. Default: `MORTISE_ROOT`, else the nearest folder with `.git` or a config. */
  root?: string;
}

export interface CallOptions {
  /** Cancels the call. A cancelled apply ends all old or all new. */
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
  /** Hears what happened besides the call, such as the recovery of an interrupted apply. Default: a process warning. */
  onNotice?: (message: string) => void;
}

/** One workspace, with its compiler kept warm between calls. Close it when you are done. */
export class Mortise {
  /** The real, absolute path of the workspace. */
  readonly root: string;
  readonly #session: Session;

  constructor({ root }: MortiseOptions = {}) {
    this.root = findRoot({ explicit: root });
    this.#session = new Session({ root: this.root });
  }

  /** Calls a tool. A refusal or a failure rejects with a `MortiseError`. */
  async call<Name extends ToolName>(
    name: Name,
    args: ToolArguments<Name>,
    options?: CallOptions,
  ): Promise<ToolResult<Name>> {
    const onNotice = options?.onNotice ?? ((message: string) => process.emitWarning(message, "MortiseWarning"));
    return (await this.#session.call(name, args, { ...options, onNotice })) as ToolResult<Name>;
  }

  /** Cancels the calls under way, and ends every child process. */
  close(): Promise<void> {
    return this.#session.close();
  }
}
