import { isDeepStrictEqual } from "node:util";
import { createWorkspace } from "../../languages/registry.js";
import type { Workspace, WorkspaceOptions } from "../../workspace/workspace.js";

/** Each open workspace may hold a compiler and language servers. */
const MAX_IDLE_WORKSPACES = 4;

interface Entry {
  workspace: Workspace;
  /** Settles when the last queued call has ended. */
  queue: Promise<unknown>;
  calls: number;
}

/** The open workspaces of a process. Calls on one run one at a time, since they share a synchronous compiler. */
export class WorkspacePool {
  /** Least recently used first. */
  readonly #entries = new Map<string, Entry>();

  async use<T>(root: string, options: WorkspaceOptions, work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const entry = this.#entries.get(root) ?? {
      workspace: createWorkspace(root, options),
      queue: Promise.resolve(),
      calls: 0,
    };
    this.#entries.delete(root);
    this.#entries.set(root, entry);
    entry.calls += 1;
    const outcome = entry.queue.then(async () => {
      if (options.config && !isDeepStrictEqual(entry.workspace.config, options.config)) {
        await entry.workspace.close();
        entry.workspace = createWorkspace(root, options);
      }
      return work(entry.workspace);
    });
    entry.queue = Promise.allSettled([outcome]);
    try {
      return await outcome;
    } finally {
      entry.calls -= 1;
      await this.#closeSurplus();
    }
  }

  /** Waits for the calls under way, so that an apply ends all old or all new. */
  async close(): Promise<void> {
    const entries = [...this.#entries.values()];
    this.#entries.clear();
    await Promise.all(entries.map((entry) => entry.queue.then(() => entry.workspace.close())));
  }

  async #closeSurplus(): Promise<void> {
    const surplus = [...this.#entries.values()].filter(({ calls }) => calls === 0).slice(0, -MAX_IDLE_WORKSPACES);
    for (const { workspace } of surplus) this.#entries.delete(workspace.root);
    await Promise.all(surplus.map(({ workspace }) => workspace.close()));
  }
}
