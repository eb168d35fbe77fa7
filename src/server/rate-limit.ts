const MINUTE_MS = 60_000;

/** Lets each caller make a minute's requests at once, and gives them back evenly. */
export class RateLimit {
  readonly #intervalMs: number;
  /** When each caller will have its whole allowance again, least recently seen first. */
  readonly #fullAt = new Map<string, number>();

  constructor(perMinute: number) {
    this.#intervalMs = MINUTE_MS / perMinute;
  }

  /** Counts a request and answers 0, or answers how many seconds the caller must wait. */
  take(caller: string, now = Math.floor(performance.now())): number {
    for (const [each, fullAt] of this.#fullAt) {
      if (fullAt > now) break;
      this.#fullAt.delete(each);
    }
    const fullAt = Math.max(this.#fullAt.get(caller) ?? 0, now) + this.#intervalMs;
    const excessMs = Math.round(fullAt - now - MINUTE_MS);
    if (excessMs > 0) return Math.ceil(excessMs / 1000);
    this.#fullAt.delete(caller);
    this.#fullAt.set(caller, fullAt);
    return 0;
  }
}
