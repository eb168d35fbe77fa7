import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Config } from "../workspace/config.js";
import { MortiseError } from "../workspace/errors.js";
import type { TaskOptions } from "../workspace/task.js";
import type { FromWorker, Job, ToWorker } from "./messages.js";

/** Spelled from the folder above, since this module is also bundled into the CLI's folder. */
const ENTRY = fileURLToPath(new URL("../server/worker.js", import.meta.url));
const IDLE_MS = 10 * 60 * 1000;
/** How long a process has to heed a cancel or to close. After a kill, the next call rolls back what it had begun. */
const GRACE_MS = 15_000;

export interface WorkerSettings {
  operator: Config;
  env: NodeJS.ProcessEnv;
}

/**
 * The process of one workspace. The compiler blocks whichever process asks it, so tools never run in the server's own.
 * It starts on first use, again after a crash, and ends when idle.
 */
export class WorkerProcess {
  readonly #root: string;
  readonly #settings: WorkerSettings;
  #live: { child: ChildProcess; ended: Promise<void> } | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(root: string, settings: WorkerSettings) {
    this.#root = root;
    this.#settings = settings;
  }

  /** One job at a time. */
  async run(job: Job, { signal, onProgress }: TaskOptions): Promise<object> {
    if (signal?.aborted) throw new MortiseError("E_CANCELLED", "The call was cancelled before it began.");
    clearTimeout(this.#idleTimer);
    this.#live ??= this.#start();
    const { child } = this.#live;
    // A failed send means that the process has gone, which its end reports.
    const send = (message: ToWorker): boolean => child.send(message, () => undefined);
    let killTimer: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      send({ type: "cancel" });
      killTimer = setTimeout(() => kill(child), GRACE_MS);
    };
    signal?.addEventListener("abort", cancel);
    try {
      send({ type: "start", root: this.#root, operator: this.#settings.operator, job });
      return await outcomeOf(child, onProgress);
    } finally {
      clearTimeout(killTimer);
      signal?.removeEventListener("abort", cancel);
      this.#idleTimer = setTimeout(() => void this.stop(), IDLE_MS).unref();
    }
  }

  async stop(): Promise<void> {
    clearTimeout(this.#idleTimer);
    if (!this.#live) return;
    const { child, ended } = this.#live;
    this.#live = undefined;
    if (child.connected) child.disconnect();
    const killTimer = setTimeout(() => kill(child), GRACE_MS);
    await ended;
    clearTimeout(killTimer);
  }

  #start(): { child: ChildProcess; ended: Promise<void> } {
    const child = fork(ENTRY, [], {
      env: this.#settings.env,
      execArgv: [],
      // Ctrl-C at the server's terminal must not reach a compiler in mid-call.
      detached: process.platform !== "win32",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    const ended = new Promise<void>((resolve) => {
      const end = (): void => {
        if (this.#live?.child === child) this.#live = undefined;
        kill(child);
        resolve();
      };
      child.once("exit", end).on("error", end);
    });
    return { child, ended };
  }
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
