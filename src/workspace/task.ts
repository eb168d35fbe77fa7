import { setImmediate as nextTurn } from "node:timers/promises";
import { MortiseError } from "./errors.js";

export interface TaskOptions {
  signal?: AbortSignal | undefined;
  onProgress?: ((message: string) => void) | undefined;
}

/** The progress and cancellation of one call. */
export class Task {
  readonly signal: AbortSignal | undefined;
  readonly #onProgress: ((message: string) => void) | undefined;

  constructor({ signal, onProgress }: TaskOptions = {}) {
    this.signal = signal;
    this.#onProgress = onProgress;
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
