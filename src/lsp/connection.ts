import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import {
  type ApplyWorkspaceEditParams,
  CancellationTokenSource,
  type ConfigurationParams,
  createMessageConnection,
  ErrorCodes,
  type InitializeResult,
  LSPErrorCodes,
  type MessageConnection,
  type PublishDiagnosticsParams,
  type RegistrationParams,
  ResponseError,
  type ServerCapabilities,
  StreamMessageReader,
  StreamMessageWriter,
  type WorkspaceEdit,
} from "vscode-languageserver-protocol/node";
import { MortiseError, messageOf } from "../workspace/errors.js";
import type { Task } from "../workspace/task.js";
import { CLIENT_CAPABILITIES, offers } from "./client-capabilities.js";
import { withoutDirectory } from "./coordinates.js";
import { Readiness } from "./readiness.js";
import type { ServerProcess } from "./server-process.js";
import { type Launch, mergeSettings, type ServerSpec, settingsSection } from "./server-spec.js";

const POLL_MS = 10;
const SHUTDOWN_GRACE_MS = 500;
const RETRY_PAUSES_MS = [50, 200, 500, 1000, 2000];
/** What a server answers when its state changed under a request, which is worth asking again. */
const TRANSIENT: readonly number[] = [LSPErrorCodes.ContentModified, LSPErrorCodes.ServerCancelled];

/** The standard requests that null answers: it acknowledges a refresh, and declines a prompt. */
const NEEDS_NO_ANSWER =
  /^(window\/(workDoneProgress\/create|showMessageRequest)|client\/unregisterCapability|workspace\/\w+\/refresh)$/;

/** The JSON-RPC conversation with one server process. Every wait in it ends on a crash, a time-out or a cancel. */
export class Connection {
  readonly process: ServerProcess;
  readonly readiness: Readiness;
  capabilities: ServerCapabilities = {};
  /** While set, the edits that the server asks for are collected here. They are never written. */
  capturedEdits: WorkspaceEdit[] | undefined;
  onDiagnostics: ((params: PublishDiagnosticsParams) => void) | undefined;
  #directory: string | undefined;
  readonly #spec: ServerSpec;
  readonly #timeoutSeconds: number;
  readonly #rpc: MessageConnection;
  readonly #registered = new Set<string>();
  readonly #interrupts = new Set<(error: MortiseError) => void>();

  constructor(spec: ServerSpec, process: ServerProcess, timeoutSeconds: number) {
    this.#spec = spec;
    this.process = process;
    this.#timeoutSeconds = timeoutSeconds;
    this.readiness = new Readiness(spec.readiness?.());
    this.#rpc = createMessageConnection(
      new StreamMessageReader(process.output),
      new StreamMessageWriter(process.input),
    );
    // After a malformed message the stream cannot be trusted, and a lost answer would only end in a time-out.
    this.#rpc.onError(() => process.kill());
    this.#rpc.onClose(() => process.kill());
    void process.ended.then(() => {
      for (const interrupt of this.#interrupts) interrupt(this.#crash());
      this.#rpc.dispose();
    });
  }

  get isAlive(): boolean {
    return this.process.ending === undefined;
  }

  async initialize(launch: Launch, directory: string, task: Task): Promise<void> {
    this.#directory = directory;
    const settings = launch.settings ?? {};
    const workspaceFolders = [{ uri: pathToFileURL(directory).href, name: path.basename(directory) }];
    this.#listen({
      "workspace/configuration": (params) =>
        (params as ConfigurationParams).items.map(({ section }) => settingsSection(settings, section)),
      "workspace/workspaceFolders": () => workspaceFolders,
      "client/registerCapability": (params) => {
        for (const { method } of (params as RegistrationParams).registrations) this.#registered.add(method);
      },
      "workspace/applyEdit": (params) => ({
        applied: this.capturedEdits?.push((params as ApplyWorkspaceEditParams).edit) !== undefined,
      }),
    });
    const params = {
      processId: process.pid,
      clientInfo: { name: "mortise" },
      rootPath: directory,
      rootUri: workspaceFolders[0]?.uri,
      workspaceFolders,
      capabilities: mergeSettings({ ...CLIENT_CAPABILITIES }, this.#spec.clientCapabilities),
      initializationOptions: launch.initializationOptions,
    };
    this.capabilities = (await this.request<InitializeResult | null>("initialize", params, task))?.capabilities ?? {};
    this.notify("initialized", {});
    if (launch.settings) this.notify("workspace/didChangeConfiguration", { settings });
    this.readiness.expectWork();
  }

  supports(method: string): boolean {
    return this.#registered.has(method) || offers(this.capabilities, method);
  }

  notify(method: string, params?: object): void {
    try {
      const sent = params ? this.#rpc.sendNotification(method, params) : this.#rpc.sendNotification(method);
      sent.catch(() => this.process.kill());
    } catch {
      // The connection is closed, which the next wait reports.
      this.process.kill();
    }
  }

  async request<Result>(method: string, params: unknown, task: Task): Promise<Result> {
    for (let attempt = 0; ; attempt++) {
      const cancellation = new CancellationTokenSource();
      try {
        return await this.#guarded(`answer ${method}`, task, () =>
          this.#rpc.sendRequest<Result>(method, params, cancellation.token),
        );
      } catch (error) {
        if (error instanceof MortiseError) {
          if (error.name === "E_CANCELLED") cancellation.cancel();
          throw error;
        }
        if (!(error instanceof ResponseError)) {
          await this.kill();
          throw this.#crash();
        }
        const pause = TRANSIENT.includes(error.code) ? RETRY_PAUSES_MS[attempt] : undefined;
        if (pause === undefined) throw this.#refusal(method, error);
        await delay(pause);
      }
    }
  }

  /** `goal` completes "The server did not …". */
  async until(goal: string, task: Task, isReached: () => boolean): Promise<void> {
    if (isReached()) return;
    let isWanted = true;
    await this.#guarded(goal, task, async () => {
      while (isWanted && !isReached()) await delay(POLL_MS);
    }).finally(() => {
      isWanted = false;
    });
  }

  async untilReady(task: Task): Promise<void> {
    const { name } = this.#spec;
    if (this.readiness.verdict === "busy") task.report(`Waiting for ${name} to load the project`);
    await this.until("finish loading the project", task, () => this.readiness.verdict !== "busy");
    await this.assertLoaded();
  }

  async assertLoaded(): Promise<void> {
    const { verdict } = this.readiness;
    if (typeof verdict !== "string") await this.failLoading(verdict.failed);
  }

  /** Ends the process, so that the next call tries afresh. */
  async failLoading(reason: string): Promise<never> {
    const { name, id } = this.#spec;
    await this.kill();
    throw new MortiseError(
      "E_LANGUAGE_SERVER",
      `${name} could not load the project: ${this.#relative(reason).replace(/\.$/, "")}. Check that the project builds, or adjust servers.${id} in the config.`,
      { server: name },
    );
  }

  async close(): Promise<void> {
    if (!this.isAlive) return;
    const timer = setTimeout(() => this.process.kill(), SHUTDOWN_GRACE_MS);
    try {
      await this.#rpc.sendRequest("shutdown");
      this.notify("exit");
    } catch {
      this.process.kill();
    }
    await this.process.ended;
    clearTimeout(timer);
  }

  async kill(): Promise<void> {
    this.process.kill();
    await this.process.ended;
  }

  #listen(handlers: Record<string, (params: unknown) => unknown>): void {
    this.#rpc.onRequest((method, params) => {
      if (Object.hasOwn(handlers, method)) return handlers[method]?.(params) ?? null;
      return NEEDS_NO_ANSWER.test(method)
        ? null
        : new ResponseError(ErrorCodes.MethodNotFound, `Unknown method ${method}`);
    });
    this.#rpc.onNotification((method, params) => {
      if (method === "textDocument/publishDiagnostics") this.onDiagnostics?.(params as PublishDiagnosticsParams);
      this.readiness.observe(method, params);
    });
    this.#rpc.onUnhandledProgress((params) => this.readiness.observe("$/progress", params));
    this.#rpc.listen();
  }

  async #guarded<Result>(goal: string, task: Task, work: () => Promise<Result>): Promise<Result> {
    if (task.signal?.aborted) await task.checkpoint();
    if (!this.isAlive) throw this.#crash();
    let interrupt: (error: unknown) => void = () => undefined;
    const interrupted = new Promise<never>((_, reject) => {
      interrupt = reject;
    });
    const cancel = (): void => void task.checkpoint().catch(interrupt);
    const timer = setTimeout(() => interrupt(this.#timeout(goal)), this.#timeoutSeconds * 1000);
    this.#interrupts.add(interrupt);
    task.signal?.addEventListener("abort", cancel);
    try {
      return await Promise.race([interrupted, work()]);
    } catch (error) {
      // A server that hangs is ended, so that the next call gets a fresh one.
      if (error instanceof MortiseError && error.name === "E_TIMEOUT") await this.kill();
      throw error;
    } finally {
      clearTimeout(timer);
      this.#interrupts.delete(interrupt);
      task.signal?.removeEventListener("abort", cancel);
    }
  }

  #relative(text: string): string {
    return this.#directory ? withoutDirectory(text, this.#directory) : text;
  }

  #timeout(goal: string): MortiseError {
    const { name, id } = this.#spec;
    return new MortiseError(
      "E_TIMEOUT",
      `${name} did not ${goal} within ${this.#timeoutSeconds} s. Try again, or raise servers.${id}.timeout_seconds in the config.`,
      { server: name, timeout_seconds: this.#timeoutSeconds },
    );
  }

  #crash(): MortiseError {
    const { name, install } = this.#spec;
    const { ending, stderr } = this.process;
    const lastWords = stderr ? ` It wrote: ${stderr.slice(-400).replace(/\s+/g, " ")}` : "";
    return new MortiseError(
      "E_LANGUAGE_SERVER",
      `${name} ended unexpectedly (${ending}). Check that it runs, or install it again: ${install}.${lastWords}`,
      { server: name, crashed: true, stderr },
    );
  }

  /** `details.reason` is the server's own text, for callers to whom an error is an answer, as for a rename. */
  #refusal(method: string, error: ResponseError<unknown>): MortiseError {
    const { name } = this.#spec;
    const details = { server: name, method, reason: this.#relative(messageOf(error)), lsp_code: error.code };
    return error.code === ErrorCodes.MethodNotFound
      ? unsupported(name, method)
      : new MortiseError("E_LANGUAGE_SERVER", `${name} refused ${method}: ${details.reason}`, details);
  }
}

export function unsupported(server: string, method: string): MortiseError {
  return new MortiseError("E_NOT_SUPPORTED", `${server} does not offer ${method}. A newer version of it may.`, {
    server,
    method,
  });
}
