import { errorBody } from "../tools/session/error-body.js";
import type { ErrorBody } from "../workspace/errors.js";
import type { TaskOptions } from "../workspace/task.js";

// What a server and a workspace's process say to each other. A process has one job at a time.

export type ToWorker<Job> = { type: "start"; job: Job } | { type: "cancel" };

export type FromWorker =
  { type: "progress"; message: string } | { type: "done"; result: object } | { type: "failed"; error: ErrorBody };

export interface Worker<Job> {
  perform(job: Job, task: TaskOptions): Promise<object>;
  close(): Promise<void>;
}

/** Makes this process a worker of the one that forked it. It ends when that one lets go of it, or dies. */
export function takeJobs<Job>(worker: Worker<Job>): void {
  if (!process.connected) return;
  let cancel = new AbortController();
  process.on("message", (message: ToWorker<Job>) => {
    if (message.type === "cancel") return cancel.abort();
    cancel = new AbortController();
    const onProgress = (message: string): void => send({ type: "progress", message });
    worker.perform(message.job, { signal: cancel.signal, onProgress }).then(
      (result) => send({ type: "done", result }),
      (error: unknown) => send({ type: "failed", error: errorBody(error) }),
    );
  });
  process.once("disconnect", () => {
    cancel.abort();
    void worker.close();
  });
  // A service manager signals every process at once, and a commit under way must still finish.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => undefined);
}

function send(message: FromWorker): void {
  if (process.connected) process.send?.(message, undefined, undefined, () => undefined);
}
