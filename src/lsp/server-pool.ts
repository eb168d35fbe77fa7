import type { Resource, ServerStatus, Workspace } from "../workspace/workspace.js";
import { LanguageServer } from "./language-server.js";
import type { ServerSpec } from "./server-spec.js";

/** The language servers of one workspace: for each language one on the root, and one on a mirror if needed. */
export class ServerPool implements Resource {
  readonly #workspace: Workspace;
  readonly #servers = new Map<string, LanguageServer>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  serverFor(spec: ServerSpec, isMirror: boolean): LanguageServer {
    this.#workspace.assertMayRunToolsOf(spec.id);
    const key = keyOf(spec, isMirror);
    const server =
      this.#servers.get(key) ?? new LanguageServer(spec, this.#workspace.config.servers[spec.id] ?? {}, isMirror);
    this.#servers.set(key, server);
    return server;
  }

  runsOnlyMirror(spec: ServerSpec): boolean {
    const runs = (isMirror: boolean): boolean => this.#servers.get(keyOf(spec, isMirror))?.status.status === "running";
    return runs(true) && !runs(false);
  }

  /** Of the servers that have been asked for. */
  statuses(): ServerStatus[] {
    return [...this.#servers.values()].map(({ status }) => status);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#servers.values()].map((server) => server.close()));
  }
}

function keyOf({ id }: ServerSpec, isMirror: boolean): string {
  return `${isMirror ? "mirror" : "root"}:${id}`;
}
