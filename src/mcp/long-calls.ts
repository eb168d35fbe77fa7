import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Tool } from "../tools/definition/define.js";
import { MortiseError } from "../workspace/errors.js";
import { isRecord } from "../workspace/jsonc.js";
import type { TaskOptions } from "../workspace/task.js";
import type { ToolCall } from "./answer.js";
import { errorReply, type Reply, reply, withNotices } from "./reply.js";

export const waitArgument = { wait_seconds: z.number().min(0).max(86_400).optional() };
/** Most clients give up after 60 s. */
export const DEFAULT_WAIT_SECONDS = 45;

/** How long an uncollected result is kept. That of a query or plan ages with the files, and can be made again. */
const KEPT_MS = { write: 3_600_000, other: 300_000 };
const MAX_KEPT = 64;

/** A call that is ready to run. */
export interface Work {
  /** Tells it from the same call on another workspace. */
  workspace: string;
  run(task: TaskOptions): Promise<Reply>;
}

/** The work of one call, which several requests in turn may wait for. */
class Run {
  readonly tool: Tool;
  readonly workspace: string;
  readonly startedAt = Date.now();
  readonly outcome: Promise<Reply>;
  ended: { at: number; reply: Reply } | undefined;
  latest = "Working";
  readonly #asked: object;
  readonly #cancel = new AbortController();
  readonly #listeners = new Set<(message: string) => void>();

  constructor(tool: Tool, call: ToolCall, work: Work) {
    this.tool = tool;
    this.workspace = work.workspace;
    this.#asked = askedBy(tool, call, work);
    const onProgress = (message: string): void => {
      this.latest = message;
      for (const listener of this.#listeners) listener(message);
    };
    // A turn later, so that the first request hears all progress.
    this.outcome = Promise.resolve()
      .then(() => work.run({ signal: this.#cancel.signal, onProgress }))
      .catch(errorReply)
      .then((reply) => {
        this.ended = { at: Date.now(), reply };
        return reply;
      });
  }

  get isCancelled(): boolean {
    return this.#cancel.signal.aborted;
  }

  isRepeatedBy(tool: Tool, call: ToolCall, work: Work): boolean {
    return isDeepStrictEqual(this.#asked, askedBy(tool, call, work));
  }

  /** Undefined where the time passes first. Cancelling the request cancels the work, but only while it waits. */
  async wait(seconds: number | undefined, { signal, onProgress }: TaskOptions): Promise<Reply | undefined> {
    const cancel = (): void => this.#cancel.abort();
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    if (onProgress) this.#listeners.add(onProgress);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>((resolve) => {
      if (seconds !== undefined) timer = setTimeout(() => resolve(undefined), seconds * 1000);
    });
    try {
      return await Promise.race([this.outcome, late]);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      if (onProgress) this.#listeners.delete(onProgress);
    }
  }
}

/** Lets work outlive the request that began it. Repeating the call joins the work, and collects its result once. */
export class LongCalls {
  /** Those that were answered with "running", oldest first. */
  readonly #kept = new Set<Run>();

  /** Without `seconds`, it waits to the end. */
  async answer(tool: Tool, call: ToolCall, work: Work, seconds: number | undefined, task: TaskOptions): Promise<Reply> {
    this.#forgetOld();
    const earlier = [...this.#kept].find((run) => run.isRepeatedBy(tool, call, work));
    if (!earlier && seconds !== undefined) this.#makeRoom();
    const run = earlier ?? new Run(tool, call, work);
    const age = run.ended && secondsSince(run.ended.at);
    if (earlier) task.onProgress?.(earlier.latest);
    const outcome = await run.wait(seconds, task);
    if (!outcome) {
      this.#kept.add(run);
      return stillRunning(run);
    }
    this.#kept.delete(run);
    const collected = age ? [`This is the result of the earlier call, which ended ${age} s ago.`] : [];
    const isChange = tool.effect === "write" && !outcome.isError && !run.isCancelled && call.args.dry_run !== true;
    return withNotices(outcome, [...collected, ...(isChange ? this.#supersede(run) : [])]);
  }

  /** After a later write, such as an undo, a repeated call is a new wish. How an earlier write ended is still told. */
  #supersede(later: Run): string[] {
    return [...this.#kept].flatMap((run) => {
      if (!run.ended || run.workspace !== later.workspace || run.startedAt > later.startedAt) return [];
      this.#kept.delete(run);
      return run.tool.effect === "write" ? [`An earlier ${run.tool.name} call ${endingOf(run.ended.reply)}`] : [];
    });
  }

  #forgetOld(): void {
    for (const run of this.#kept) {
      const keptMs = run.tool.effect === "write" ? KEPT_MS.write : KEPT_MS.other;
      if (run.isCancelled || (run.ended && Date.now() - run.ended.at > keptMs)) this.#kept.delete(run);
    }
  }

  #makeRoom(): void {
    if (this.#kept.size < MAX_KEPT) return;
    const ended = [...this.#kept].filter((run) => run.ended);
    const oldest = ended.find(({ tool }) => tool.effect !== "write") ?? ended[0];
    if (!oldest) {
      throw new MortiseError("E_LIMIT_EXCEEDED", `${MAX_KEPT} of your calls are still running. Collect some first.`);
    }
    this.#kept.delete(oldest);
  }
}

/** A repeat may wait for another time, and spell its arguments differently. */
function askedBy(tool: Tool, { args, extra }: ToolCall, { workspace }: Work): object {
  return { tool: tool.name, args, detail: extra.detail, workspace };
}

function stillRunning({ tool, startedAt, latest }: Run): Reply {
  return reply({
    status: "running",
    tool: tool.name,
    elapsed_seconds: secondsSince(startedAt),
    progress: latest,
    next: "The call is still running. Repeat it with the same arguments to collect its result; that does not start it again.",
  });
}

function endingOf({ isError, structuredContent: result }: Reply): string {
  if (!isError) return "ran to its end before this one.";
  const message = isRecord(result) && isRecord(result.error) ? String(result.error.message) : "";
  return `failed: ${message.slice(0, 300)}`;
}

function secondsSince(time: number): number {
  return Math.floor((Date.now() - time) / 1000);
}
