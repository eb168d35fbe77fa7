import nodeFs from "node:fs";
import { type Config, loadConfig } from "./config.js";
import { confinedFileSystem } from "./confinement.js";
import { Disk, type DiskSource } from "./disk.js";
import { MortiseError } from "./errors.js";
import type { FileSystem } from "./file-system.js";
import { TreeLister } from "./listing.js";
import { Snapshot } from "./snapshot.js";

export interface ServerStatus {
  language: string;
  name: string;
  status: "running" | "stopped";
  pid: number | undefined;
  /** How many processes it has taken, through crashes, idle shutdowns and changed manifests. */
  starts: number;
}

/** Something that a workspace keeps between calls, such as a compiler or a language server. */
export interface Resource {
  /** Drops what belonged to the call that just ended. */
  endCall?(): void;
  /** Called when a call has failed unexpectedly. Answers with the cause, if this resource is it. */
  explainFailure?(error: unknown): MortiseError | undefined;
  statuses?(): ServerStatus[];
  close?(): void | Promise<void>;
}

export interface WorkspaceOptions {
  fs?: FileSystem;
  /** Replaces the workspace's own config file. */
  config?: Config;
  /** For a tenant: nothing outside the root exists, and only the language servers that `config` names may run. */
  confined?: boolean;
}

/** A root, its config as read at start-up, and the caches and processes that serve it. */
export class Workspace {
  readonly root: string;
  readonly fs: FileSystem;
  readonly config: Config;
  readonly isConfined: boolean;
  readonly #source: DiskSource;
  readonly #resources = new Map<unknown, Resource>();

  /** `root` must be a real, absolute path, as `findRoot` gives. */
  constructor(root: string, options: WorkspaceOptions = {}) {
    const {
      confined = false,
      fs = confined ? confinedFileSystem(root) : nodeFs,
      config = loadConfig(root, fs),
    } = options;
    this.isConfined = confined;
    this.root = root;
    this.fs = fs;
    this.config = config;
    const lister = new TreeLister(root, fs, config.ignore);
    this.#source = { root, fs, lister, cache: new Map(), maxFileBytes: config.limits.max_file_bytes };
  }

  /** The disk as it is now. Take one per call. */
  snapshot(): Snapshot {
    return new Snapshot(new Disk(this.#source));
  }

  /** This workspace's one instance of a class, made on first use. It may have the hooks of a Resource. */
  resource<T extends object>(type: new (workspace: Workspace) => T): T {
    if (!this.#resources.has(type)) this.#resources.set(type, new type(this) as Resource);
    return this.#resources.get(type) as T;
  }

  /** Call before starting a language's server or build tool, which can read anywhere and may run the project's code. */
  assertMayRunToolsOf(language: string): void {
    if (!this.isConfined || Object.hasOwn(this.config.servers, language)) return;
    throw new MortiseError(
      "E_NO_LANGUAGE_SERVER",
      `The language server for ${language} is off on this shared server, since it cannot be confined to one workspace. The operator can turn it on with servers.${language} in the server's config.`,
      { language },
    );
  }

  /** Of the compilers and language servers that have been asked for. */
  statuses(): ServerStatus[] {
    return [...this.#resources.values()].flatMap((resource) => resource.statuses?.() ?? []);
  }

  explainFailure(error: unknown): MortiseError | undefined {
    return [...this.#resources.values()].flatMap((resource) => resource.explainFailure?.(error) ?? [])[0];
  }

  endCall(): void {
    for (const resource of this.#resources.values()) resource.endCall?.();
  }

  async close(): Promise<void> {
    const resources = [...this.#resources.values()];
    this.#resources.clear();
    await Promise.allSettled(resources.map(async (resource) => resource.close?.()));
  }
}
