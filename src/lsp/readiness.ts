/** A notification from a server. */
export interface Notice {
  method: string;
  params: unknown;
  /** For `$/progress`: the step, with the title that its work began under. */
  progress?: { kind: "begin" | "report" | "end"; title: string } | undefined;
}

/** `failed` says why the project could not be loaded. It stands until the server is restarted. */
export type Verdict = "ready" | "busy" | { failed: string };

/** Tells when a server's answers are complete. Many answer at once, and leave out what they have not read yet. */
export interface ReadinessRule {
  /** With this the server starts out busy. It may turn busy again, and each request waits for it. */
  observe?: (notice: Notice) => Verdict | undefined;
  /** Also wait until no progress has been running for this long. */
  quietMs?: number;
  /** For a server that may say "ready" just ahead of saying that it failed: how long to listen for that. */
  graceMs?: number;
}

/** Ready once the server logs a matching line. */
export function readyWhenLogged(pattern: RegExp): ReadinessRule {
  return { observe: (notice) => (pattern.test(loggedText(notice) ?? "") ? "ready" : undefined) };
}

/** Ready when work with a matching title ends, and busy while it runs again. */
export function readyWhenProgressEnds(title: RegExp): ReadinessRule {
  return {
    observe({ progress }) {
      if (!progress || !title.test(progress.title)) return undefined;
      return progress.kind === "end" ? "ready" : "busy";
    },
  };
}

/** For a server of which nothing is known but that it may report progress. */
export function readyWhenQuiet(quietMs = 500): ReadinessRule {
  return { quietMs };
}

/** The text of a log line or a message for the user. */
export function loggedText({ method, params }: Notice): string | undefined {
  if (method !== "window/logMessage" && method !== "window/showMessage") return undefined;
  return (params as { message?: string } | undefined)?.message;
}

interface ProgressParams {
  token?: string | number;
  value?: { kind?: "begin" | "report" | "end"; title?: string };
}

/** Follows one process's notifications and applies its rule. */
export class Readiness {
  readonly #rule: ReadinessRule;
  readonly #running = new Map<unknown, string>();
  #verdict: Verdict;
  #lastActivity = Date.now();
  #firstReady: number | undefined;

  constructor(rule: ReadinessRule = {}) {
    this.#rule = rule;
    this.#verdict = rule.observe ? "busy" : "ready";
  }

  get verdict(): Verdict {
    const { quietMs, graceMs = 0 } = this.#rule;
    if (this.#verdict === "ready" && Date.now() - (this.#firstReady ?? 0) < graceMs) return "busy";
    if (this.#verdict !== "ready" || quietMs === undefined) return this.#verdict;
    return this.isWorking || Date.now() - this.#lastActivity < quietMs ? "busy" : "ready";
  }

  get isWorking(): boolean {
    return this.#running.size > 0;
  }

  /** Starts the quiet period again, after the server was given something that may set it working. */
  expectWork(): void {
    this.#lastActivity = Date.now();
  }

  observe(method: string, params: unknown): void {
    const progress = method === "$/progress" ? this.#track(params as ProgressParams) : undefined;
    if (typeof this.#verdict === "object") return;
    this.#verdict = this.#rule.observe?.({ method, params, progress }) ?? this.#verdict;
    if (this.#verdict === "ready") this.#firstReady ??= Date.now();
  }

  #track({ token, value }: ProgressParams): Notice["progress"] {
    if (!value?.kind) return undefined;
    const title = this.#running.get(token) ?? value.title ?? "";
    if (value.kind === "begin") this.#running.set(token, title);
    if (value.kind === "end") this.#running.delete(token);
    this.expectWork();
    return { kind: value.kind, title };
  }
}
