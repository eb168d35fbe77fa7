import { z } from "zod";
import { MortiseError } from "../../workspace/errors.js";
import type { TaskOptions } from "../../workspace/task.js";
import type { Tool } from "../definition/define.js";

export interface Registration {
  id: string;
  /** Relative to the tenant's own folder. */
  path: string;
}

export interface Execution {
  /** `null` where the command did not exit by itself. */
  exit_code: number | null;
  timed_out: boolean;
  output: string;
}

/** What the shared server does for one authenticated user. */
export interface Tenant {
  register(registration: Registration): Registration;
  list(): Registration[];
  execute(workspaceId: string, name: string, task: TaskOptions): Promise<Execution>;
}

/** Acts on a tenant, where other tools act on a workspace. */
export interface TenantTool<Name extends string = string, Input extends z.ZodObject = z.ZodObject>
  extends Tool<Name, Input> {
  serve(args: z.output<Input>, tenant: Tenant, task: TaskOptions): Promise<object>;
}

export const workspaceArgument = { workspace_id: z.string().min(1) };

function defineTenantTool<const Name extends string, Input extends z.ZodObject>(
  tool: Omit<TenantTool<Name, Input>, "toolset" | "run">,
): TenantTool<Name, Input> {
  const run = async (): Promise<never> => {
    throw new MortiseError("E_NOT_SUPPORTED", `${tool.name} exists only on a shared server. Use "mortise serve".`);
  };
  return { ...tool, toolset: "tenants", run };
}

export const registerWorkspace = defineTenantTool({
  name: "register_workspace",
  title: "Register a workspace",
  description: "Gives a folder of yours on the server an id, for use as workspace_id.",
  effect: "plan",
  input: z.strictObject({
    id: z
      .string()
      .regex(/^\w[\w.-]{0,127}$/, "must be up to 128 letters, digits, _, . or -, and not start with . or -"),
    path: z.string().min(1).max(4096).describe("Relative to your own folder."),
  }),
  serve: async (registration, tenant) => tenant.register(registration),
});

export const listWorkspaces = defineTenantTool({
  name: "list_workspaces",
  title: "List workspaces",
  description: "Lists your registered workspaces.",
  effect: "read",
  input: z.strictObject({}),
  async serve(_, tenant) {
    const workspaces = tenant.list();
    return { workspaces, total: workspaces.length };
  },
});

export const executeCommand = defineTenantTool({
  name: "execute_command",
  title: "Run a named command",
  description: "Runs a command that the operator has named.",
  effect: "write",
  input: z.strictObject({ ...workspaceArgument, name: z.string().min(1).describe("The command.") }),
  serve: ({ workspace_id, name }, tenant, task) => tenant.execute(workspace_id, name, task),
});

export const tenantTools = [registerWorkspace, listWorkspaces, executeCommand];

export function isTenantTool(tool: Tool): tool is TenantTool {
  return tool.toolset === "tenants";
}
