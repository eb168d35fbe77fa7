import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { runShellCommand } from "../apply/shell-command.js";
import { DEFAULT_TIMEOUT_SECONDS } from "../apply/validation.js";
import { answerCall, type ToolCall } from "../mcp/answer.js";
import { takeJobs } from "../mcp/worker-jobs.js";
import type { ToolContext } from "../tools/definition/define.js";
import { Session } from "../tools/session/session.js";
import type { Execution } from "../tools/tenants/index.js";
import { type Config, loadConfig } from "../workspace/config.js";
import { confinedFileSystem } from "../workspace/confinement.js";
import { MortiseError } from "../workspace/errors.js";
import { unlessMissing } from "../workspace/file-system.js";
import type { TaskOptions } from "../workspace/task.js";
import { listSome } from "../workspace/wording.js";

export type Job = { kind: "tool"; call: ToolCall; readOnly: boolean } | { kind: "command"; name: string };
export type TenantJob = Job & { root: string; operator: Config };

let open: { config: Config; session: Session } | undefined;

/** The process that answers the calls of `mortise serve` on one workspace. */
export function workForTenant(): void {
  takeJobs({ perform, close: async () => open?.session.close() });
}

async function perform(job: TenantJob, task: TaskOptions): Promise<object> {
  const { root, operator } = job;
  if (unlessMissing(() => fs.realpathSync(root)) !== root) {
    throw new MortiseError("E_NO_WORKSPACE", "The workspace's folder was moved while the call waited. Try again.");
  }
  // The rest of a workspace's own config would name programs to run, or raise limits.
  const { ignore, entry_points, conventions } = loadConfig(root, confinedFileSystem(root));
  const config = {
    ...operator,
    ignore: [...operator.ignore, ...ignore],
    entry_points: [...operator.entry_points, ...entry_points],
    conventions: [...operator.conventions, ...conventions],
  };
  if (!open || !isDeepStrictEqual(open.config, config)) {
    await open?.session.close();
    open = { config, session: new Session({ root, confinedWith: config }) };
  }
  return open.session.run<object>({ ...task, readOnly: job.kind === "tool" && job.readOnly }, (context) =>
    job.kind === "tool" ? answerCall(job.call, context) : execute(job.name, context),
  );
}

async function execute(name: string, { workspace, task }: ToolContext): Promise<Execution> {
  const commands = new Map(Object.entries(workspace.config.validations));
  const named = commands.get(name);
  if (!named) {
    const names = [...commands.keys()];
    const choices = names.length > 0 ? `Give one of: ${listSome(names, 20)}.` : "There are none.";
    const message = `Only commands that the operator has named can run here. ${choices}`;
    throw new MortiseError("E_PERMISSION_DENIED", message, { commands: names });
  }
  await task.checkpoint(`Running ${name}`);
  const { exitCode, timedOut, output } = await runShellCommand(named.command, {
    cwd: workspace.root,
    env: {},
    timeoutSeconds: named.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS,
    signal: task.signal,
  });
  if (task.signal?.aborted) throw new MortiseError("E_CANCELLED", `The call was cancelled, and ${name} was stopped.`);
  const { notices } = task;
  return { exit_code: exitCode, timed_out: timedOut, output, ...(notices.length > 0 && { notices }) };
}
