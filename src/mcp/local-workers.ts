import type { TaskOptions } from "../workspace/task.js";
import type { LocalJob } from "./local-worker.js";
import { WorkerProcess } from "./worker-process.js";

/** Each may hold a compiler and language servers. */
const MAX_IDLE_WORKERS = 4;
/** A cancelled query or plan that keeps its process busy for longer is killed, so that the next call can begin. */
const CANCEL_GRACE_MS = 2000;

interface Entry {
  worker: WorkerProcess<LocalJob>;
  /** Settles when the last queued call has ended. */
  queue: Promise<unknown>;
  /** One for each call that runs or waits. */
  calls: Set<AbortController>;
}

/** The processes of `mortise mcp`, one for each workspace. The first starts at once, while the server itself loads. */
export class LocalWorkers {
  /** By root, least recently used first. */
  readonly #entries = new Map<string, Entry>();
  #spare: WorkerProcess<LocalJob> | undefined = newWorker();
  #isClosed = false;

  constructor() {
    this.#spare?.start();
  }

  /** A job that writes is never killed: it rolls back by itself. */
  async run(job: LocalJob, writes: boolean, { signal, onProgress }: TaskOptions): Promise<object> {
    const entry = this.#entryOf(job.located.root);
    const call = new AbortController();
    const cancel = (): void => call.abort();
    signal?.addEventListener("abort", cancel);
    if (this.#isClosed || signal?.aborted) cancel();
    if (entry.calls.size > 0) onProgress?.("Waiting for an earlier call");
    entry.calls.add(call);
    const outcome = entry.queue.then(() =>
      entry.worker.run(
        job,
        { signal: call.signal, onProgress },
        { writes, graceMs: writes ? undefined : CANCEL_GRACE_MS },
      ),
    );
    entry.queue = Promise.allSettled([outcome]);
    try {
      return await outcome;
    } finally {
      signal?.removeEventListener("abort", cancel);
      entry.calls.delete(call);
      await this.#stopSurplus();
    }
  }

  /** Cancels the calls under way, waits for them, and ends every process. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const entries = [...this.#entries.values()];
    for (const call of entries.flatMap(({ calls }) => [...calls])) call.abort();
    await Promise.all([this.#spare?.stop(), ...entries.map(({ queue, worker }) => queue.then(() => worker.stop()))]);
  }

  #entryOf(root: string): Entry {
    const entry = this.#entries.get(root) ?? {
      worker: this.#spare ?? newWorker(),
      queue: Promise.resolve(),
      calls: new Set(),
    };
    this.#spare = undefined;
    this.#entries.delete(root);
    this.#entries.set(root, entry);
    return entry;
  }

  async #stopSurplus(): Promise<void> {
    const surplus = [...this.#entries].filter(([, { calls }]) => calls.size === 0).slice(0, -MAX_IDLE_WORKERS);
    for (const [root] of surplus) this.#entries.delete(root);
    await Promise.all(surplus.map(([, { worker }]) => worker.stop()));
  }
}

/** Node's own flags, such as a larger heap, are meant for the work. A debugger's port can have only one owner. */
function newWorker(): WorkerProcess<LocalJob> {
  const execArgv = process.execArgv.filter((flag) => !flag.startsWith("--inspect"));
  return new WorkerProcess({ command: "mcp", env: process.env, execArgv });
}
