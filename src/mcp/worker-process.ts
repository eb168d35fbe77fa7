import { type ChildProcess, fork, spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { MortiseError } from "../workspace/errors.js";
import type { TaskOptions } from "../workspace/task.js";
import type { FromWorker, ToWorker } from "./worker-jobs.js";

/** The bundle starts sooner than the library. It is spelled from the folder above, since this module is in both. */
const CLI = fileURLToPath(new URL("../cli/main.js", import.meta.url));
/** How long a process has to close. */
const CLOSE_GRACE_MS = 15_000;

/**
 * Kills a process group when the server's pipe closes, if the last line said so. A worker that its compiler blocks
 * would not notice that the server was killed.
 */
const WATCHDOG = 'while read -r line; do order=$line; done; [ "$order" = kill ] && kill -s KILL -- "-$0"';

export interface Stopping {
  /** A job that writes outlives a killed server, in order to roll back. */
  writes: boolean;
  /** How long after a cancel it is killed; the next call then rolls back what it had begun. Undefined for never. */
  graceMs: number | undefined;
}

export interface WorkerLaunch {
  /** The command whose hidden flag `--worker` takes the jobs. */
  command: "mcp" | "serve";
  env: NodeJS.ProcessEnv;
  execArgv: string[];
  /** It ends after so long without a job. Default: never. */
  idleMs?: number;
}

interface Live {
  child: ChildProcess;
  watchdog: ChildProcess | undefined;
  ended: Promise<void>;
  hasWorked: boolean;
}

/**
 * The process of one workspace. The compiler blocks whichever process asks it, so tools never run in the server's own.
 * It starts on first use, and again after it has ended.
 */
export class WorkerProcess<Job> {
  readonly #launch: WorkerLaunch;
  #live: Live | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(launch: WorkerLaunch) {
    this.#launch = launch;
  }

  /** Starts it ahead of its first job. */
  start(): void {
    this.#live ??= this.#fork();
  }

  /** One job at a time. */
  async run(job: Job, { signal, onProgress }: TaskOptions, { writes, graceMs }: Stopping): Promise<object> {
    if (signal?.aborted) throw new MortiseError("E_CANCELLED", "The call was cancelled before it began.");
    clearTimeout(this.#idleTimer);
    this.#live ??= this.#fork();
    this.#live.hasWorked = true;
    const { child, watchdog } = this.#live;
    // A failed send means that the process has gone, which its end reports.
    const send = (message: ToWorker<Job>): boolean => child.send(message, () => undefined);
    let killTimer: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      send({ type: "cancel" });
      if (graceMs !== undefined) killTimer = setTimeout(() => kill(child), graceMs);
    };
    signal?.addEventListener("abort", cancel);
    try {
      if (!writes) watchdog?.stdin?.write("kill\n");
      send({ type: "start", job });
      return await outcomeOf(child, onProgress);
    } finally {
      watchdog?.stdin?.write("spare\n");
      clearTimeout(killTimer);
      signal?.removeEventListener("abort", cancel);
      const { idleMs } = this.#launch;
      if (idleMs !== undefined) this.#idleTimer = setTimeout(() => void this.stop(), idleMs).unref();
    }
  }

  async stop(): Promise<void> {
    clearTimeout(this.#idleTimer);
    if (!this.#live) return;
    const { child, ended, hasWorked } = this.#live;
    this.#live = undefined;
    if (child.connected) child.disconnect();
    const killTimer = setTimeout(() => kill(child), hasWorked ? CLOSE_GRACE_MS : 0);
    await ended;
    clearTimeout(killTimer);
  }

  #fork(): Live {
    const { command, env, execArgv } = this.#launch;
    const child = fork(CLI, [command, "--worker"], {
      env,
      execArgv,
      // Ctrl-C at the server's terminal must not reach a compiler in mid-call.
      detached: process.platform !== "win32",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    const watchdog = startWatchdog(child);
    const ended = new Promise<void>((resolve) => {
      const end = (): void => {
        if (this.#live?.child === child) this.#live = undefined;
        kill(child);
        watchdog?.kill();
        resolve();
      };
      child.once("exit", end).on("error", end);
    });
    return { child, watchdog, ended, hasWorked: false };
  }
}

/** Windows ends a child with its parent by itself. */
function startWatchdog({ pid }: ChildProcess): ChildProcess | undefined {
  if (process.platform === "win32" || pid === undefined) return undefined;
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, String(pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // Without a shell, the worker still ends at its next checkpoint.
  watchdog.on("error", () => undefined).stdin.on("error", () => undefined);
  return watchdog;
}

function outcomeOf(child: ChildProcess, onProgress: TaskOptions["onProgress"]): Promise<object> {
  return new Promise((resolve, reject) => {
    const stopListening = (): unknown => child.off("message", onMessage).off("exit", onEnd).off("error", onEnd);
    function onMessage(message: FromWorker): void {
      if (message.type === "progress") {
        onProgress?.(message.message);
        return;
      }
      stopListening();
      if (message.type === "done") resolve(message.result);
      else reject(new MortiseError(message.error.name, message.error.message, message.error.details));
    }
    function onEnd(): void {
      stopListening();
      const message =
        "The workspace's process ended during the call. Try again: an unfinished apply is rolled back first.";
      reject(new MortiseError("E_INTERNAL", message));
    }
    child.on("message", onMessage).once("exit", onEnd).once("error", onEnd);
  });
}

/** With its compiler, which is in its process group. */
function kill(child: ChildProcess): void {
  try {
    if (child.pid !== undefined) process.kill(process.platform === "win32" ? child.pid : -child.pid, "SIGKILL");
  } catch {
    // All of them have ended already.
  }
}
