import type { Diagnostic, RequestType, WorkspaceEdit } from "vscode-languageserver-protocol";
import { MortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Task } from "../workspace/task.js";
import type { Workspace } from "../workspace/workspace.js";
import { unsupported } from "./connection.js";
import { Coordinates } from "./coordinates.js";
import { NOT_CHECKED } from "./diagnostics.js";
import type { LanguageServer, Session } from "./language-server.js";
import { isSource, needsMirror } from "./project-state.js";
import { ServerPool } from "./server-pool.js";
import type { ServerSpec } from "./server-spec.js";

const FILES_DIAGNOSED_TOGETHER = 40;

interface Call {
  workspace: Workspace;
  snapshot: Snapshot;
  task: Task;
}

export interface ViewOptions {
  /**
   * Runs the server on a temporary copy of the snapshot. That happens anyway where the snapshot creates, moves or
   * deletes a source or edits a manifest, since open documents cannot express those.
   */
  mirror?: boolean | undefined;
  /** The answer is as good from a live mirror, so one that is running spares starting a server on the root. */
  mayUseMirror?: boolean | undefined;
}

/** A server as it sees the call's snapshot. It is started if it is not running. */
export async function openServer(call: Call, spec: ServerSpec, options: ViewOptions = {}): Promise<ServerView> {
  const { workspace, snapshot, task } = call;
  const pool = workspace.resource(ServerPool);
  // A mirror follows only sources and manifests.
  const sparesStart = options.mayUseMirror && spec.mirror?.isLive && spec.readsOnlySources && pool.runsOnlyMirror(spec);
  const isMirror = options.mirror || spec.mirror?.always || sparesStart || needsMirror(spec, snapshot);
  const server = pool.serverFor(spec, isMirror);
  return server.use(snapshot, task, async (session) => new ServerView(server, session, call));
}

/** Asks a server about one snapshot. Views of different snapshots can be used in any order. */
export class ServerView extends Coordinates {
  readonly #server: LanguageServer;
  readonly #task: Task;
  readonly #keptOpen = new Set<string>();

  constructor(server: LanguageServer, { connection, directory }: Session, { snapshot, task }: Call) {
    super(snapshot, directory, connection.capabilities.positionEncoding);
    this.#server = server;
    this.#task = task;
  }

  get spec(): ServerSpec {
    return this.#server.spec;
  }

  /** For a server that looks only at open files. The file that a request names is opened anyway. */
  keepOpen(paths: Iterable<string>): void {
    for (const path of paths) this.#keptOpen.add(path);
  }

  /** Asked once the server is ready, since it may register a capability while it loads. */
  supports(method: string): Promise<boolean> {
    return this.#whenReady([], async ({ connection }) => connection.supports(method));
  }

  /** A command that the server does not declare is meant for an editor. */
  runsCommand(command: string): Promise<boolean> {
    return this.#whenReady(
      [],
      async ({ connection }) => connection.capabilities.executeCommandProvider?.commands.includes(command) ?? false,
    );
  }

  /** `E_NOT_SUPPORTED` where the server does not offer it; `E_LANGUAGE_SERVER` with `details.reason` if it refuses. */
  request<Params, Result>(type: RequestType<Params, Result, unknown>, params: NoInfer<Params>): Promise<Result>;
  request<Result>(method: string, params: unknown): Promise<Result>;
  request<Result>(type: string | { method: string }, params: unknown): Promise<Result> {
    const method = typeof type === "string" ? type : type.method;
    return this.#whenReady(this.#filesNamedBy(params), (session) => this.#send<Result>(session, method, params));
  }

  /** Null where the server refuses, as some do when asked about a word that is no name. */
  tryRequest<Params, Result>(
    type: RequestType<Params, Result, unknown>,
    params: NoInfer<Params>,
  ): Promise<Result | null>;
  tryRequest<Result>(method: string, params: unknown): Promise<Result | null>;
  tryRequest<Result>(type: string | { method: string }, params: unknown): Promise<Result | null> {
    return this.request<Result>(typeof type === "string" ? type : type.method, params).catch((error: unknown) => {
      if (error instanceof MortiseError && error.details.reason !== undefined) return null;
      throw error;
    });
  }

  /** Runs a command, or another request, and returns the edits that the server asks the client to apply meanwhile. */
  captureEdits(params: unknown, method = "workspace/executeCommand"): Promise<WorkspaceEdit[]> {
    return this.#whenReady(this.#filesNamedBy(params), async (session) => {
      const edits: WorkspaceEdit[] = [];
      session.connection.capturedEdits = edits;
      try {
        await this.#send(session, method, params);
      } finally {
        session.connection.capturedEdits = undefined;
      }
      return edits;
    });
  }

  /** Each file is opened for it. Ranges are the server's: read them with `span`. */
  async diagnostics(paths: readonly string[]): Promise<Map<string, Diagnostic[]>> {
    const kept = this.spec.readsOnlySources
      ? await this.#server.use(this.snapshot, this.#task, async (session) => session.kept.of(session.sync.state))
      : undefined;
    const found = new Map(paths.map((path) => [path, kept?.get(path) ?? []]));
    const asked = paths.filter((path) => !kept?.has(path));
    for (let done = 0; done < asked.length; done += FILES_DIAGNOSED_TOGETHER) {
      if (done > 0) this.#task.report(`${this.spec.name} has checked ${done} of ${asked.length} files`);
      const batch = asked.slice(done, done + FILES_DIAGNOSED_TOGETHER);
      const lists = await this.#whenReady(batch.slice(0, 1), (session) => this.#diagnose(session, batch));
      for (const [index, path] of batch.entries()) found.set(path, lists[index] ?? []);
    }
    // An ignored file is no part of the state, and a refusal to check a file may not last.
    for (const [path, list] of found)
      if (this.snapshot.isListed(path) && list.every(({ code }) => code !== NOT_CHECKED)) kept?.set(path, list);
    return found;
  }

  /** Passes on what an editor did with a file. */
  announce(path: string, event: "opened" | "saved" | "closed"): Promise<void> {
    return this.#server.use(this.snapshot, this.#task, async ({ connection, sync }) => {
      if (event === "closed") sync.close(path);
      else sync.open([path]);
      if (event === "saved") connection.notify("textDocument/didSave", { textDocument: { uri: this.uriOf(path) } });
    });
  }

  /** Files are opened first, because some servers load a project only when they see a file of it. */
  #whenReady<Result>(paths: readonly string[], work: (session: Session) => Promise<Result>): Promise<Result> {
    return this.#server.use(this.snapshot, this.#task, async (session) => {
      session.sync.open([...this.#keptOpen, ...paths]);
      await session.connection.untilReady(this.#task);
      await this.#catchUp(session);
      // A server may find out only now that it cannot load the project, which explains any answer or refusal.
      return work(session).finally(() => session.connection.assertLoaded());
    });
  }

  #diagnose({ connection, diagnostics }: Session, batch: readonly string[]): Promise<Diagnostic[][]> {
    const { diagnosticsBarrier } = this.spec;
    if (diagnosticsBarrier) return diagnostics.awaitBarrier(batch, this.#task, diagnosticsBarrier);
    const mode = this.spec.diagnostics ?? (connection.supports("textDocument/diagnostic") ? "pull" : "push");
    return mode === "pull" ? diagnostics.pull(batch, this.#task) : diagnostics.awaitPushed(batch, this.#task);
  }

  async #catchUp(session: Session): Promise<void> {
    const { connection, sync } = session;
    const { catchUp, loadFailure } = this.spec;
    const path = sync.takeChange();
    if (path === undefined) return;
    const request = catchUp?.(this.uriOf(path));
    if (request) await connection.request(request.method, request.params, this.#task);
    if (!loadFailure || session.isProbed) return;
    session.isProbed = true;
    const [found = []] = await this.#diagnose(session, [path]);
    const sign = found.find(({ message }) => typeof message === "string" && loadFailure.test(message));
    if (sign) await connection.failLoading(`${path} has the diagnostic "${sign.message}"`);
  }

  async #send<Result>({ connection }: Session, method: string, params: unknown): Promise<Result> {
    if (!connection.supports(method)) throw unsupported(this.spec.name, method);
    return connection.request<Result>(method, params, this.#task);
  }

  #filesNamedBy(params: unknown): string[] {
    const { textDocument, item } = (params ?? {}) as Record<string, { uri?: string } | undefined>;
    const path = this.pathOf(textDocument?.uri ?? item?.uri ?? "");
    return path !== undefined && isSource(this.spec, path) && this.snapshot.isFile(path) ? [path] : [];
  }
}
