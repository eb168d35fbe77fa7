import { WorkerProcess } from "../mcp/worker-process.js";
import type { Config } from "../workspace/config.js";
import { MortiseError } from "../workspace/errors.js";
import { relativeToRoot } from "../workspace/paths.js";
import type { TaskOptions } from "../workspace/task.js";
import type { Job, TenantJob } from "./worker.js";

const MAX_WAITING_PER_USER = 256;
const IDLE_MS = 10 * 60 * 1000;
/** How long a process has to heed a cancel. */
const CANCEL_GRACE_MS = 15_000;

export interface PoolSettings {
  operator: Config;
  env: NodeJS.ProcessEnv;
  /** The most processes, and so the most compilers and sets of language servers. */
  maxLiveWorkspaces: number;
  callSeconds: number;
}

export interface Order {
  user: string;
  root: string;
  job: Job;
  /** Shutdown waits for it, where it cancels any other. */
  finishes: boolean;
}

interface Turn extends Order {
  cancel: AbortController;
  begin(): void;
}

/** Shares a bounded number of processes among all workspaces, so that no user can keep the others waiting. */
export class WorkerPool {
  readonly #settings: PoolSettings;
  /** By root, least recently used first. */
  readonly #workers = new Map<string, WorkerProcess<TenantJob>>();
  readonly #waiting = new Set<Turn>();
  readonly #running = new Set<Turn>();
  readonly #outcomes = new Set<Promise<unknown>>();
  #isClosed = false;

  constructor(settings: PoolSettings) {
    this.#settings = settings;
  }

  async run(order: Order, task: TaskOptions): Promise<object> {
    if (this.#isClosed) throw shuttingDown();
    if (countOf(this.#waiting, order.user) >= MAX_WAITING_PER_USER) {
      throw new MortiseError("E_LIMIT_EXCEEDED", `${MAX_WAITING_PER_USER} of your calls are waiting. Try again later.`);
    }
    const outcome = this.#inTurn(order, task);
    this.#outcomes.add(outcome);
    return outcome.finally(() => this.#outcomes.delete(outcome));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const turn of this.#waiting) turn.cancel.abort(shuttingDown());
    for (const turn of this.#running) if (!turn.finishes) turn.cancel.abort(shuttingDown());
    await Promise.allSettled(this.#outcomes);
    await Promise.all([...this.#workers.values()].map((worker) => worker.stop()));
  }

  async #inTurn(order: Order, task: TaskOptions): Promise<object> {
    const { callSeconds, operator } = this.#settings;
    const turn: Turn = { ...order, cancel: new AbortController(), begin: () => undefined };
    const signal = AbortSignal.any([turn.cancel.signal, ...(task.signal ? [task.signal] : [])]);
    let timer: NodeJS.Timeout | undefined;
    try {
      await this.#await(turn, signal, task);
      const late = `The call was stopped after ${callSeconds} s, this server's limit. Ask for less at once.`;
      timer = setTimeout(() => turn.cancel.abort(new MortiseError("E_TIMEOUT", late)), callSeconds * 1000);
      return await (await this.#workerFor(order.root)).run(
        { ...order.job, root: order.root, operator },
        { ...task, signal },
        { writes: order.finishes, graceMs: CANCEL_GRACE_MS },
      );
    } catch (error) {
      const isStopped = error instanceof MortiseError && ["E_CANCELLED", "E_INTERNAL"].includes(error.name);
      throw isStopped && turn.cancel.signal.aborted ? turn.cancel.signal.reason : error;
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(turn);
      this.#running.delete(turn);
      this.#admit();
    }
  }

  #await(turn: Turn, signal: AbortSignal, { onProgress }: TaskOptions): Promise<void> {
    return new Promise((resolve, reject) => {
      turn.begin = resolve;
      signal.addEventListener("abort", () => reject(new MortiseError("E_CANCELLED", "The call was cancelled.")));
      this.#waiting.add(turn);
      this.#admit();
      if (this.#waiting.has(turn)) onProgress?.("Waiting for an earlier call");
    });
  }

  /** Calls on nested roots take turns too: one could swap a folder for a link just after the other has checked it. */
  #admit(): void {
    const { maxLiveWorkspaces } = this.#settings;
    for (const turn of this.#waiting) {
      if (this.#running.size >= maxLiveWorkspaces) return;
      if (countOf(this.#running, turn.user) >= Math.ceil(maxLiveWorkspaces / 2)) continue;
      if ([...this.#running].some(({ root }) => areNested(root, turn.root))) continue;
      this.#waiting.delete(turn);
      this.#running.add(turn);
      turn.begin();
    }
  }

  async #workerFor(root: string): Promise<WorkerProcess<TenantJob>> {
    const { env } = this.#settings;
    const worker =
      this.#workers.get(root) ?? new WorkerProcess({ command: "serve", env, execArgv: [], idleMs: IDLE_MS });
    this.#workers.delete(root);
    this.#workers.set(root, worker);
    const busy = new Set([...this.#running].map((turn) => turn.root));
    const idle = [...this.#workers].find(([each]) => !busy.has(each));
    if (idle && this.#workers.size > this.#settings.maxLiveWorkspaces) {
      this.#workers.delete(idle[0]);
      await idle[1].stop();
    }
    return worker;
  }
}

function countOf(turns: Iterable<Turn>, user: string): number {
  return [...turns].filter((turn) => turn.user === user).length;
}

function areNested(a: string, b: string): boolean {
  return relativeToRoot(a, b) !== undefined || relativeToRoot(b, a) !== undefined;
}

export function shuttingDown(): MortiseError {
  return new MortiseError("E_CANCELLED", "The server is shutting down. Try again when it is back.");
}
