import type { Access } from "../mcp/access.js";
import { HttpSessions } from "../mcp/http.js";
import { resultReply } from "../mcp/reply.js";
import type { Host, Reply } from "../mcp/server.js";
import {
  type Execution,
  isTenantTool,
  type Registration,
  type Tenant,
  workspaceArgument,
} from "../tools/tenants/index.js";
import type { TaskOptions } from "../workspace/task.js";
import type { Job } from "./messages.js";
import { Registrations } from "./registrations.js";
import type { WorkerPool } from "./worker-pool.js";

/** What all accounts share. */
export interface Commons {
  /** The real path of the folder that holds a folder for each user. */
  directory: string;
  access: Access;
  pool: WorkerPool;
}

/** All that one user can reach. A request is only ever handed the account that its token names. */
export class Account implements Tenant {
  readonly access: Access;
  readonly sessions: HttpSessions;
  readonly registrations: Registrations;
  readonly #user: string;
  readonly #pool: WorkerPool;

  constructor(user: string, { directory, access, pool }: Commons) {
    this.#user = user;
    this.#pool = pool;
    this.access = access;
    this.registrations = new Registrations(directory, user);
    this.sessions = new HttpSessions(this.#host());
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

  #host(): Host {
    return {
      access: this.access,
      choosingWorkspace: "Each call names its workspace with workspace_id: see list_workspaces and register_workspace.",
      argumentsOf: (tool) => (isTenantTool(tool) ? {} : workspaceArgument),
      answer: async (tool, call, task) => {
        if (isTenantTool(tool)) return resultReply(tool, call.args, await tool.serve(call.args, this, task), true);
        const id = workspaceArgument.workspace_id.parse(call.extra.workspace_id);
        return (await this.#run(
          id,
          { kind: "tool", call, readOnly: this.access.readOnly },
          tool.effect === "write",
          task,
        )) as Reply;
      },
    };
  }

  #run(workspaceId: string, job: Job, finishes: boolean, task: TaskOptions): Promise<object> {
    return this.#pool.run({ user: this.#user, root: this.registrations.rootOf(workspaceId), job, finishes }, task);
  }
}
