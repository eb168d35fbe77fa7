import type { InputRequiredResult, Server, ServerContext } from "@modelcontextprotocol/server";
import type { Tool } from "../tools/definition/define.js";
import { type Located, rootArgument, Session } from "../tools/session/session.js";
import { MortiseError, toMortiseError } from "../workspace/errors.js";
import type { TaskOptions } from "../workspace/task.js";
import { type Access, flagAgainstFormatter } from "./access.js";
import { returnsPlan, type ToolCall } from "./answer.js";
import { ClientRoot } from "./client-root.js";
import type { LocalWorkers } from "./local-workers.js";
import { LongCalls, type Work } from "./long-calls.js";
import type { Reply } from "./reply.js";
import type { Host } from "./server.js";

/** What `mortise mcp` decides for its one client: each call's root, and which programs may run there. */
export class LocalHost implements Host {
  readonly access: Access;
  readonly choosingWorkspace = "root moves one call to another folder or worktree.";
  readonly longCalls = new LongCalls();
  readonly #workers: LocalWorkers;
  /** It only locates. The workers run the calls. */
  readonly #session: Session;
  readonly #hasOwnRoot: boolean;
  #clientRoot: ClientRoot | undefined;
  /** The client was told that planning is read-only, so it may run plans without asking anyone. */
  #isPlanningReadOnly = false;

  constructor(root: string | undefined, access: Access, workers: LocalWorkers) {
    this.access = access;
    this.#workers = workers;
    this.#session = new Session({ root, commands: access.commands === false ? "named" : "until-configured" });
    this.#hasOwnRoot = Boolean(root || process.env.MORTISE_ROOT);
    // The config is read before any call can edit it. A bad root or config fails each call, where the agent sees why.
    const home = this.#home(undefined);
    if (home instanceof MortiseError && home.name !== "E_NO_WORKSPACE")
      process.stderr.write(`mortise: ${home.message}\n`);
  }

  /** Takes its roots from this server's client. */
  follow(server: Server): void {
    if (!this.#hasOwnRoot) this.#clientRoot = new ClientRoot(server);
  }

  argumentsOf(): typeof rootArgument {
    return rootArgument;
  }

  /** Without a root of its own, each call names one, which may have a formatter. */
  async announcesFormatter(request: ServerContext): Promise<boolean> {
    if (flagAgainstFormatter(this.access)) return false;
    const home = this.#home(await this.#clientRoot?.of(request));
    this.#isPlanningReadOnly = !(home instanceof MortiseError) && home.config.formatter === undefined;
    return !this.#isPlanningReadOnly;
  }

  async prepare(tool: Tool, call: ToolCall, request: ServerContext): Promise<Work | InputRequiredResult> {
    const question = this.#clientRoot?.questionFor(request);
    if (question) return question;
    const root = rootArgument.root.parse(call.extra.root);
    const located = this.#session.locate({ root, clientRoot: await this.#clientRoot?.of(request) });
    const { formatter, ...unformatted } = located.config;
    const reason = formatter === undefined ? undefined : this.#whyNoFormatter();
    const job = {
      call,
      located: reason ? { ...located, config: unformatted } : located,
      readOnly: this.access.readOnly,
      notices: reason && (returnsPlan(tool) || tool.toStep) ? [`The config's formatter did not run: ${reason}`] : [],
    };
    const run = (task: TaskOptions): Promise<Reply> =>
      this.#workers.run(job, tool.effect === "write", task) as Promise<Reply>;
    return { workspace: located.root, run };
  }

  #whyNoFormatter(): string | undefined {
    const flag = flagAgainstFormatter(this.access);
    if (flag) return `this server was started with ${flag}.`;
    if (!this.#isPlanningReadOnly) return undefined;
    return "this server listed its planning tools as read-only. Start it with this folder as --root.";
  }

  #home(clientRoot: string | undefined): Located | MortiseError {
    try {
      return this.#session.locate({ clientRoot });
    } catch (error) {
      return toMortiseError(error);
    }
  }
}
