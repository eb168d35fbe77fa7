import { setImmediate as nextTurn } from "node:timers/promises";
import { MortiseError } from "./errors.js";

export interface TaskOptions {
  signal?: AbortSignal | undefined;
  onProgress?: ((message: string) => void) | undefined;
  onNotice?: ((message: string) => void) | undefined;
}

/** The progress and cancellation of one call. */
export class Task {
  readonly signal: AbortSignal | undefined;
  /** What the caller must hear of whatever the call's outcome, such as a recovery that it began with. */
  readonly notices: string[] = [];
  readonly #onProgress: TaskOptions["onProgress"];
  readonly #onNotice: TaskOptions["onNotice"];

  constructor({ signal, onProgress, onNotice }: TaskOptions = {}) {
    this.signal = signal;
    this.#onProgress = onProgress;
    this.#onNotice = onNotice;
  }

  notify(message: string): void {
    if (this.notices.includes(message)) return;
    this.notices.push(message);
    this.#onNotice?.(message);
  }

  report(message: string): void {
    this.#onProgress?.(message);
  }

  /** Yields to the event loop, since the compiler blocks it, and throws if the call was cancelled meanwhile. */
  async checkpoint(message?: string): Promise<void> {
    if (message) this.report(message);
    await nextTurn();
    if (this.signal?.aborted) throw new MortiseError("E_CANCELLED", "The call was cancelled. Nothing was changed.");
  }
}
