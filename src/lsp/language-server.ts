import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { ServerConfig } from "../workspace/config.js";
import { MortiseError, messageOf } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Task } from "../workspace/task.js";
import type { ServerStatus } from "../workspace/workspace.js";
import { Connection } from "./connection.js";
import { DiagnosticsReader } from "./diagnostics.js";
import { DocumentSync } from "./document-sync.js";
import { KeptDiagnostics } from "./kept-diagnostics.js";
import { mirrorPathIn, writeMirror } from "./mirror.js";
import { projectStateOf } from "./project-state.js";
import { ServerProcess } from "./server-process.js";
import { type Launch, mergeSettings, type ServerSpec } from "./server-spec.js";

const DEFAULT_TIMEOUT_SECONDS = 120;
const DEFAULT_IDLE_SECONDS = 600;

/** One process of a server, with what it has been told. */
export interface Session {
  connection: Connection;
  sync: DocumentSync;
  diagnostics: DiagnosticsReader;
  kept: KeptDiagnostics;
  directory: string;
  /** Whether it has been asked for the signs of a failed load. */
  isProbed?: boolean;
}

/** A server over its whole life: started when first needed, again after a crash, and stopped when idle. */
export class LanguageServer {
  readonly spec: ServerSpec;
  readonly #config: ServerConfig;
  readonly #isMirror: boolean;
  #session: Session | undefined;
  #scratch: string | undefined;
  #layout: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #idleTimer: NodeJS.Timeout | undefined;
  #starts = 0;
  #isClosed = false;

  constructor(spec: ServerSpec, config: ServerConfig, isMirror: boolean) {
    this.spec = spec;
    this.#config = config;
    this.#isMirror = isMirror;
  }

  get status(): ServerStatus {
    const connection = this.#session?.connection;
    const pid = connection?.isAlive ? connection.process.pid : undefined;
    const { id, name } = this.spec;
    return { language: id, name, status: pid === undefined ? "stopped" : "running", pid, starts: this.#starts };
  }

  /**
   * Runs `work` on a process that sees `snapshot`. Work takes turns, so two snapshots can be asked about side by
   * side. After a crash it is tried once more on a fresh process.
   */
  use<Result>(snapshot: Snapshot, task: Task, work: (session: Session) => Promise<Result>): Promise<Result> {
    const attempt = async (): Promise<Result> => work(await this.#sessionFor(snapshot, task));
    return this.#inTurn(async () => {
      clearTimeout(this.#idleTimer);
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof MortiseError && error.details.crashed)) throw error;
        return await attempt();
      } finally {
        const idleMs = (this.spec.idleSeconds ?? DEFAULT_IDLE_SECONDS) * 1000;
        this.#idleTimer = setTimeout(() => void this.#inTurn(() => this.#stop()), idleMs).unref();
      }
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#stop();
    await this.#queue;
    clearTimeout(this.#idleTimer);
    if (this.#scratch) fs.rmSync(this.#scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #stop(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.connection.close();
  }

  async #sessionFor(snapshot: Snapshot, task: Task): Promise<Session> {
    const session = this.#session?.connection.isAlive ? this.#session : undefined;
    if (session && session.sync.snapshot === snapshot) return session;
    const layout = this.spec.layoutOf?.(snapshot);
    if (session && layout === this.#layout && session.sync.moveTo(snapshot)) return session;
    await this.#stop();
    this.#layout = layout;
    this.#assertOpen();
    task.report(`Starting ${this.spec.name}`);
    return this.#start(snapshot, task);
  }

  async #start(snapshot: Snapshot, task: Task): Promise<Session> {
    const { spec } = this;
    this.#scratch ??= fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-lsp-")));
    const scratch = path.join(this.#scratch, "cache");
    // What an earlier process noted there is about another state of the project.
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    fs.mkdirSync(scratch, { recursive: true });
    const mirror = mirrorPathIn(this.#scratch, snapshot.root);
    const directory = this.#isMirror ? mirror : snapshot.root;
    if (this.#isMirror) writeMirror(snapshot, mirror, spec);
    const onDisk = projectStateOf(spec, this.#isMirror ? snapshot : snapshot.base);
    const launch = this.#configured(await spec.launch({ snapshot, directory, scratch }));

    const timeout = this.#config.timeout_seconds ?? spec.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    const connection = new Connection(spec, await this.#spawn(launch, directory), timeout);
    const languageId = (file: string): string => this.#config.language_id ?? spec.languageId?.(file) ?? spec.id;
    const sync = new DocumentSync(connection, spec, { directory, isMirror: this.#isMirror, languageId }, onDisk);
    const diagnostics = new DiagnosticsReader(connection, sync, directory);
    const session = { connection, sync, diagnostics, kept: new KeptDiagnostics(), directory };
    this.#session = session;
    this.#starts++;
    try {
      this.#assertOpen();
      await connection.initialize(launch, directory, task);
    } catch (error) {
      await connection.kill();
      throw error;
    }
    sync.moveTo(snapshot);
    return session;
  }

  #configured(launch: Launch): Launch {
    const { command, env, initialization_options: options, settings } = this.#config;
    return {
      command: command ?? launch.command,
      env: { ...launch.env, ...env },
      initializationOptions: options
        ? mergeSettings(launch.initializationOptions, options)
        : launch.initializationOptions,
      settings: settings ? mergeSettings(launch.settings, settings) : launch.settings,
    };
  }

  async #spawn(launch: Launch, directory: string): Promise<ServerProcess> {
    try {
      return await ServerProcess.start(launch, directory);
    } catch (error) {
      const { id, name, install } = this.spec;
      throw new MortiseError(
        "E_NO_LANGUAGE_SERVER",
        `${name} could not be started (${messageOf(error)}). Install it: ${install}. Or set servers.${id}.command in the config.`,
        { server: name, language: id, command: launch.command[0], install },
      );
    }
  }

  #assertOpen(): void {
    if (this.#isClosed) throw new MortiseError("E_CANCELLED", "The workspace was closed during the call.");
  }
}
