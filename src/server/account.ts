import type { Access } from "../mcp/access.js";
import type { ToolCall } from "../mcp/answer.js";
import { HttpSessions } from "../mcp/http.js";
import { LongCalls } from "../mcp/long-calls.js";
import { type Reply, resultReply } from "../mcp/reply.js";
import type { Host } from "../mcp/server.js";
import type { Tool } from "../tools/definition/define.js";
import {
  type Execution,
  isTenantTool,
  type Registration,
  type Tenant,
  workspaceArgument,
} from "../tools/tenants/index.js";
import type { TaskOptions } from "../workspace/task.js";
import { Registrations } from "./registrations.js";
import type { Job } from "./worker.js";
import type { WorkerPool } from "./worker-pool.js";

/** What all accounts share. */
export interface Commons {
  /** The real path of the folder that holds a folder for each user. */
  directory: string;
  access: Access;
  hasFormatter: boolean;
  pool: WorkerPool;
}

/** All that one user can reach. A request is only ever handed the account that its token names. */
export class Account implements Tenant {
  readonly access: Access;
  readonly sessions: HttpSessions;
  readonly registrations: Registrations;
  readonly #user: string;
  readonly #pool: WorkerPool;

  constructor(user: string, { directory, access, hasFormatter, pool }: Commons) {
    this.#user = user;
    this.#pool = pool;
    this.access = access;
    this.registrations = new Registrations(directory, user);
    this.sessions = new HttpSessions(this.#host(hasFormatter));
  }

  register(registration: Registration): Registration {
    return this.registrations.add(registration);
  }

  list(): Registration[] {
    return this.registrations.list();
  }

  async execute(workspaceId: string, name: string, task: TaskOptions): Promise<Execution> {
    return (await this.#run(workspaceId, { kind: "command", name }, false, task)) as Execution;
  }

  #host(hasFormatter: boolean): Host {
    return {
      access: this.access,
      choosingWorkspace: "Each call names its workspace with workspace_id: see list_workspaces and register_workspace.",
      argumentsOf: (tool) => (isTenantTool(tool) ? {} : workspaceArgument),
      announcesFormatter: async () => hasFormatter,
      prepare: async (tool, call) => ({
        workspace: String(call.extra.workspace_id ?? call.args.workspace_id ?? ""),
        run: (task) => this.#answer(tool, call, task),
      }),
      longCalls: new LongCalls(),
    };
  }

  async #answer(tool: Tool, call: ToolCall, task: TaskOptions): Promise<Reply> {
    if (isTenantTool(tool)) return resultReply(tool, call.args, await tool.serve(call.args, this, task), true);
    const id = workspaceArgument.workspace_id.parse(call.extra.workspace_id);
    const job = { kind: "tool", call, readOnly: this.access.readOnly } as const;
    return (await this.#run(id, job, tool.effect === "write", task)) as Reply;
  }

  #run(workspaceId: string, job: Job, finishes: boolean, task: TaskOptions): Promise<object> {
    return this.#pool.run({ user: this.#user, root: this.registrations.rootOf(workspaceId), job, finishes }, task);
  }
}
