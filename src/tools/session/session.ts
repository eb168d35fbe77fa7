import { z } from "zod";
import { recoverIfInterrupted, reportIfInterrupted } from "../../apply/index.js";
import { type Config, loadConfig } from "../../workspace/config.js";
import { MortiseError, toMortiseError } from "../../workspace/errors.js";
import { findRoot } from "../../workspace/root.js";
import { Task, type TaskOptions } from "../../workspace/task.js";
import type { ToolContext } from "../definition/define.js";
import { findTool, runTool } from "../registry.js";
import { parseArguments } from "./normalize.js";
import { WorkspacePool } from "./workspace-pool.js";
import { isInsideOrWorktreeOf } from "./worktrees.js";

/** Which validation commands a caller may run: any, any until the config names some, or only those it names. */
export type CommandRule = "any" | "until-configured" | "named";

export interface SessionOptions {
  /** `--root`. It also confines the `root` argument of each call. */
  root?: string | undefined;
  commands?: CommandRule;
  /** Serves a tenant: the workspace is confined to `root`, has this config, and runs only the commands named there. */
  confinedWith?: Config;
}

/** The root of a call, and the rules there. */
export interface Located {
  root: string;
  config: Config;
  allowCommands: boolean;
}

export interface RunOptions extends TaskOptions {
  /** What another session has located, in place of `root` and `clientRoot`. */
  located?: Located;
  /** A call's own root. */
  root?: string | undefined;
  /** An MCP client's first root. */
  clientRoot?: string | undefined;
  /** False leaves an interrupted commit as it is. */
  recover?: boolean;
  /** Only reports an interrupted commit. */
  readOnly?: boolean | undefined;
}

export const rootArgument = { root: z.string().optional() };

/** What every front end calls tools through. It only ever throws a MortiseError. */
export class Session {
  readonly #root: string | undefined;
  readonly #commands: CommandRule;
  readonly #confinedWith: Config | undefined;
  readonly #pool = new WorkspacePool();
  /** As first read, and kept when a workspace closes: a caller who can edit the config must not gain commands by it. */
  readonly #configs = new Map<string, Config>();
  /** One for each call under way. */
  readonly #calls = new Set<AbortController>();
  /** By root, what cancelled calls had to say. An MCP client never sees their answers, so the next call repeats it. */
  readonly #unheard = new Map<string, string[]>();
  #isClosed = false;

  constructor({ root, commands = "any", confinedWith }: SessionOptions = {}) {
    this.#root = root;
    this.#commands = commands;
    this.#confinedWith = confinedWith;
  }

  /** Calls a tool by its name or an alias, with arguments in any accepted spelling. */
  async call(name: string, given: unknown, options: TaskOptions = {}): Promise<object> {
    const callable = await findTool(name);
    const { args, extra } = parseArguments(callable, given, { extra: rootArgument });
    const root = rootArgument.root.parse(extra.root);
    return this.run({ ...options, root }, (context) => runTool(callable, args, context));
  }

  /** Runs `work` as one call: alone on its workspace, after recovery, on the disk as it is now. */
  async run<T>(options: RunOptions, work: (context: ToolContext) => Promise<T>): Promise<T> {
    // Not AbortSignal.any, which leaves a reference in a long-lived signal for each call.
    const call = new AbortController();
    const cancel = (): void => call.abort();
    this.#calls.add(call);
    options.signal?.addEventListener("abort", cancel);
    if (this.#isClosed || options.signal?.aborted) cancel();
    const task = new Task({ signal: call.signal, onProgress: options.onProgress, onNotice: options.onNotice });
    try {
      await task.checkpoint();
      const { root, config, allowCommands } = options.located ?? this.locate(options);
      return await this.#pool.use(root, { config, confined: this.#confinedWith !== undefined }, async (workspace) => {
        try {
          await task.checkpoint();
          for (const notice of this.#unheard.get(root)?.splice(0) ?? []) task.notify(notice);
          if (options.readOnly) await reportIfInterrupted(workspace, task);
          else if (options.recover !== false) await recoverIfInterrupted(workspace, task);
          return await work({ workspace, snapshot: workspace.snapshot(), task, policy: { allowCommands } });
        } catch (thrown) {
          const plain = toMortiseError(thrown);
          const error = (plain.name === "E_INTERNAL" && workspace.explainFailure(thrown)) || plain;
          if (options.onNotice) throw error;
          const notices = task.notices.filter((notice) => notice !== error.message);
          const unheard = error.details.kept_files ? [...notices, `From an earlier call: ${error.message}`] : notices;
          if (call.signal.aborted) this.#unheard.set(root, [...(this.#unheard.get(root) ?? []), ...unheard]);
          throw notices.length > 0 ? error.adding(notices.join(" "), { notices }) : error;
        } finally {
          workspace.endCall();
        }
      });
    } catch (error) {
      throw toMortiseError(error);
    } finally {
      options.signal?.removeEventListener("abort", cancel);
      this.#calls.delete(call);
    }
  }

  /** The root that a call would use, and the rules there. The first look at a root fixes the commands that its config names. */
  locate({ root: asked, clientRoot }: RunOptions = {}): Located {
    if (this.#root && this.#confinedWith) return { root: this.#root, config: this.#confinedWith, allowCommands: false };
    const home = this.#home(clientRoot, Boolean(asked));
    const root = asked ? findRoot({ explicit: asked, ...(home && { cwd: home }) }) : (home ?? findRoot());
    if (this.#root && home && !isInsideOrWorktreeOf(home, root)) {
      throw new MortiseError(
        "E_OUTSIDE_WORKSPACE",
        `The root ${root} is neither inside ${home} nor a git worktree of its repository. Start Mortise with that root instead.`,
        { root, allowed: home },
      );
    }
    const config = this.#configOf(root);
    if (this.#commands === "any") return { root, config, allowCommands: true };

    // A caller could write a config into any folder and name that as its root, so commands come from home alone.
    const { validations, formatter, servers } = home ? this.#configOf(home) : NO_COMMANDS;
    if (this.#commands === "named" || Object.keys(validations).length > 0) {
      return { root, config: { ...config, validations, formatter, servers }, allowCommands: false };
    }
    return { root, config, allowCommands: Object.keys(config.validations).length === 0 };
  }

  /** Cancels the calls under way, waits for them, and ends every child process. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const call of this.#calls) call.abort();
    await this.#pool.close();
  }

  /** The root of calls that name none. A call that does name one can do without. */
  #home(client: string | undefined, isOptional: boolean): string | undefined {
    try {
      return findRoot({ explicit: this.#root, client });
    } catch (error) {
      if (isOptional && !this.#root) return undefined;
      throw error;
    }
  }

  #configOf(root: string): Config {
    const config = loadConfig(root);
    if (this.#commands === "any") return config;
    const first = this.#configs.get(root) ?? config;
    this.#configs.set(root, first);
    return { ...config, validations: first.validations, formatter: first.formatter, servers: first.servers };
  }
}

const NO_COMMANDS: Pick<Config, "validations" | "formatter" | "servers"> = { validations: {}, servers: {} };
