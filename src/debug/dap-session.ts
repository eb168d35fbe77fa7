import { type CommandResult, runShellCommand } from "../apply/shell-command.js";
import type { ServerProcess } from "../lsp/server-process.js";
import { MortiseError } from "../workspace/errors.js";
import { DapClient } from "./dap-client.js";
import { type DebugLaunch, type DebugOutcome, localsOf, MAX_FRAMES, type Pause } from "./debugger.js";

/** How long an adapter may take to say how the program is started. The program's own time begins after that. */
const START_MS = 60_000;
const MAX_WARNINGS = 5;

interface TerminalRequest {
  args: string[];
  env?: Record<string, string>;
}

interface StackFrame {
  id: number;
  name: string;
  line: number;
  source?: { path?: string };
}

/** One run of a program under a debug adapter. Mortise plays the terminal, so the output and processes are its own. */
export class DapSession {
  readonly #adapter: ServerProcess;
  readonly #client: DapClient;
  readonly #launch: DebugLaunch;
  readonly #pauses: Pause[] = [];
  readonly #warnings = new Set<string>();
  readonly #boundLines: (number | undefined)[] = [];

  constructor(adapter: ServerProcess, launch: DebugLaunch) {
    this.#adapter = adapter;
    this.#client = new DapClient(adapter);
    this.#launch = launch;
  }

  /** `configuration` is the adapter's own form of a launch request. */
  async run(adapterID: string, configuration: object, env: Record<string, string>): Promise<DebugOutcome> {
    const { snapshot, timeoutSeconds, signal } = this.#launch;
    const client = this.#client;
    const stop = (): void => this.#adapter.kill();
    const startTimer = setTimeout(stop, START_MS);
    signal?.addEventListener("abort", stop);
    let result: CommandResult;
    try {
      const terminal = client.next<TerminalRequest>("runInTerminal");
      const initialized = client.next("initialized");
      let stops = Promise.resolve();
      client.on<{ threadId: number }>("stopped", ({ threadId }) => {
        // A request fails here when the program has ended or been killed meanwhile.
        stops = stops.then(() => this.#onStop(threadId)).catch(() => undefined);
      });
      client.on<{ output: string }>("output", ({ output }) => this.#onOutput(output));
      const abilities = { pathFormat: "path", linesStartAt1: true, supportsRunInTerminalRequest: true };
      await client.request("initialize", { adapterID, clientID: "mortise", ...abilities });
      const launched = Promise.all([
        client.request("launch", configuration),
        initialized.then(() => this.#configure()),
      ]);
      const command = await Promise.race([terminal, launched.then(() => terminal)]);
      clearTimeout(startTimer);

      const broken = new AbortController();
      launched.catch((error: unknown) => broken.abort(error));
      result = await runShellCommand(command.args, {
        cwd: snapshot.root,
        env: { ...command.env, ...env },
        timeoutSeconds,
        signal: AbortSignal.any([broken.signal, ...(signal ? [signal] : [])]),
      });
      if (broken.signal.aborted && !result.timedOut) throw broken.signal.reason;
    } catch (error) {
      throw signal?.aborted ? new MortiseError("E_CANCELLED", "The call was cancelled.") : error;
    } finally {
      clearTimeout(startTimer);
      signal?.removeEventListener("abort", stop);
      stop();
      await this.#adapter.ended;
    }
    return { ...result, pauses: this.#pauses, boundLines: this.#boundLines, warnings: [...this.#warnings] };
  }

  async #configure(): Promise<void> {
    const { stops } = this.#launch;
    for (const file of this.#files()) {
      const own = stops.filter((stop) => stop.file === file);
      const { breakpoints } = await this.#client.request<{ breakpoints: { verified: boolean; line?: number }[] }>(
        "setBreakpoints",
        { source: { path: file }, breakpoints: own.map(({ line, condition }) => ({ line, condition })) },
      );
      for (const [index, stop] of own.entries()) {
        if (breakpoints[index]?.verified) this.#boundLines[stops.indexOf(stop)] = breakpoints[index].line ?? stop.line;
      }
    }
    await this.#client.request("setExceptionBreakpoints", { filters: [] });
    await this.#client.request("configurationDone");
  }

  async #onStop(threadId: number): Promise<void> {
    const client = this.#client;
    try {
      if (this.#pauses.length >= this.#launch.maxPauses) return;
      const { stackFrames } = await client.request<{ stackFrames: StackFrame[] }>("stackTrace", {
        threadId,
        levels: MAX_FRAMES,
      });
      const frames = stackFrames.map(({ name, source, line }) => ({ name, file: source?.path ?? "", line }));
      const [top] = stackFrames;
      // A program can also stop itself, as Python's breakpoint() does.
      if (!top || !this.#isBoundAt(top)) return;
      this.#pauses.push({ frames, locals: await this.#localsIn(top) });
      if (this.#pauses.length < this.#launch.maxPauses) return;
      for (const path of this.#files()) await client.request("setBreakpoints", { source: { path }, breakpoints: [] });
    } finally {
      await client.request("continue", { threadId });
    }
  }

  /** The program's own output goes to the terminal, so this is the adapter's. */
  #onOutput(text: string): void {
    if (!/conditional breakpoint/.test(text) || this.#warnings.size >= MAX_WARNINGS) return;
    const lines = text.trim().split(/\r?\n/);
    this.#warnings.add(
      `A condition failed, and counted as false. ${[...new Set([lines[0], lines.at(-1)])].join(": ")}`,
    );
  }

  #isBoundAt({ source, line }: StackFrame): boolean {
    return this.#launch.stops.some(({ file }, index) => file === source?.path && this.#boundLines[index] === line);
  }

  async #localsIn({ id: frameId }: StackFrame): Promise<Record<string, string>> {
    const { scopes } = await this.#client.request<{ scopes: { variablesReference: number }[] }>("scopes", { frameId });
    const { variables } = await this.#client.request<{ variables: { name: string; value: string }[] }>("variables", {
      variablesReference: scopes[0]?.variablesReference,
    });
    return localsOf(variables.map(({ name, value }) => [name, value]));
  }

  #files(): Set<string> {
    return new Set(this.#launch.stops.map(({ file }) => file));
  }
}
