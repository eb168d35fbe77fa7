import type { Snapshot } from "../workspace/snapshot.js";
import type { ReadinessRule } from "./readiness.js";

export type Settings = Record<string, unknown>;

/** Where a server is about to run. */
export interface LaunchSite {
  snapshot: Snapshot;
  /** The folder that the server takes for the project: the workspace root, or a mirror of the snapshot. */
  directory: string;
  /** A temporary folder for its caches, so that it writes nothing into the project. */
  scratch: string;
}

/** How to start a server. The config's `servers.<id>` is laid over it. */
export interface Launch {
  /** The program and its arguments. A bare name is looked up on PATH. */
  command: readonly string[];
  env?: Record<string, string> | undefined;
  initializationOptions?: Settings | undefined;
  /** Answers to `workspace/configuration`, nested by section. */
  settings?: Settings | undefined;
}

/** A request by whose answer the server has published what it knows of a file. */
export interface DiagnosticsBarrier {
  method: string;
  params(uri: string): object;
  /** Otherwise it publishes only what has changed, and nothing for a file that was always clean. */
  republishes: boolean;
}

/** How a server is run on a temporary copy of the project. */
export interface MirrorRules {
  /** It cannot be kept from writing into the project, so it never sees the real one. */
  always?: boolean;
  /** It has taken in a change on disk by its next answer, so one process can follow the copy from state to state. */
  isLive?: boolean;
  /** The base names of what it writes. An ignored entry of such a name is not linked into the copy. */
  outputs?: RegExp;
}

/** All that the client needs to know about one language server. */
export interface ServerSpec {
  /** Its key in the config's `servers`. */
  id: string;
  /** For messages, such as "gopls". */
  name: string;
  /** The command that installs it. */
  install: string;
  extensions: readonly string[];
  /** The base names of project files. The server is restarted when one changes. */
  manifests?: RegExp | undefined;
  /** The LSP language identifier of a file. Default: `id`. */
  languageId?: ((path: string) => string) | undefined;
  launch(site: LaunchSite): Launch | Promise<Launch>;
  /** Makes the rule for one process. Without one, the server is trusted to hold requests until it can answer. */
  readiness?: (() => ReadinessRule) | undefined;
  /** Default: pull where the server offers it. */
  diagnostics?: "pull" | "push" | undefined;
  /** For a server whose pushes do not tell when it is done with a file. */
  diagnosticsBarrier?: DiagnosticsBarrier | undefined;
  /** Its diagnostics depend on no file of the project but sources and manifests, so they stand while those do. */
  readsOnlySources?: boolean | undefined;
  /** For a server that answers from the old text for a while after a change: a request that waits for the new one. */
  catchUp?: ((uri: string) => { method: string; params: object }) | undefined;
  /** For a server that does not report a failed load: the message of a diagnostic that gives one away. */
  loadFailure?: RegExp | undefined;
  mirror?: MirrorRules | undefined;
  /** Sums up what the server reads only when it starts. The server is restarted when that changes. */
  layoutOf?: ((snapshot: Snapshot) => string) | undefined;
  /** Whether it leaves a UTF-8 BOM out of positions. Otherwise files with one are sent to it as text. */
  skipsBom?: boolean | undefined;
  /**
   * Only `didChange` makes it forget. Opening a file with other text leaves its importers' results as they were, and
   * an error that a query came across stays with a file until that file is changed.
   */
  trustsOnlyChanges?: boolean | undefined;
  /** For a server that takes in new and deleted files late, or never. */
  restartsOnNewFiles?: boolean | undefined;
  /** For a server that indexes only what is on disk. It needs a mirror, which is then written afresh. */
  restartsOnEdits?: boolean | undefined;
  /** Laid over the standard client capabilities. */
  clientCapabilities?: Settings | undefined;
  /** The wait for start-up or for one answer. Default: 120. */
  timeoutSeconds?: number | undefined;
  /** How long it stays up unused. Default: 600. */
  idleSeconds?: number | undefined;
}

/** Merges objects at every depth; anything else in `over` replaces what was there. */
export function mergeSettings(base: Settings | undefined, over: Settings | undefined): Settings {
  const merged = new Map(Object.entries(base ?? {}));
  for (const [key, value] of Object.entries(over ?? {})) {
    const old = merged.get(key);
    merged.set(key, isSettings(old) && isSettings(value) ? mergeSettings(old, value) : value);
  }
  return Object.fromEntries(merged);
}

/** The value at a dotted section such as `python.analysis`, or null as LSP asks. */
export function settingsSection(settings: Settings, section: string | undefined): unknown {
  if (!section) return settings;
  const nested = section
    .split(".")
    .reduce<unknown>((value, key) => (isSettings(value) ? value[key] : undefined), settings);
  return settings[section] ?? nested ?? null;
}

function isSettings(value: unknown): value is Settings {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
