import { FileChangeType } from "vscode-languageserver-protocol/node";
import type { Snapshot } from "../workspace/snapshot.js";
import type { TextFile } from "../workspace/text-file.js";
import type { Connection } from "./connection.js";
import { uriIn } from "./coordinates.js";
import { updateMirror } from "./mirror.js";
import { changesBetween, isManifest, isSource, type ProjectState, projectStateOf } from "./project-state.js";
import type { ServerSpec } from "./server-spec.js";

/** Beyond this many changed files, as after a checkout, a fresh server is quicker and surer. */
const MOST_CHANGES = 200;
/** Servers check every open document again after each change. */
const MOST_SPARE_DOCUMENTS = 50;

export interface SyncSite {
  directory: string;
  /** A mirror holds the snapshot that the server started on, and changes only if the spec calls it live. */
  isMirror: boolean;
  languageId(path: string): string;
}

interface OpenDocument {
  document: TextFile;
  version: number;
  /** Of the project, when this version was sent. */
  revision: number;
}

/** Keeps what one server process believes equal to a snapshot. */
export class DocumentSync {
  /** Rises whenever the project's text changes for the server. */
  #revision = 0;
  readonly #connection: Connection;
  readonly #spec: ServerSpec;
  readonly #site: SyncSite;
  readonly #open = new Map<string, OpenDocument>();
  /** The files that the server must not read from disk. */
  #overlaid = new Set<string>();
  readonly #edited = new Set<string>();
  #onDisk: ProjectState;
  #snapshot: Snapshot | undefined;
  #state: ProjectState;
  #lastVersion = 0;
  #takenRevision = -1;

  /** `onDisk` is taken before the server starts, so that no change can fall between the two. */
  constructor(connection: Connection, spec: ServerSpec, site: SyncSite, onDisk: ProjectState) {
    this.#connection = connection;
    this.#spec = spec;
    this.#site = site;
    this.#onDisk = onDisk;
    this.#state = onDisk;
  }

  get snapshot(): Snapshot | undefined {
    return this.#snapshot;
  }

  /** The text that the server has now, with that of any ignored file which is open. */
  get state(): ProjectState {
    return new Map([...this.#state, ...[...this.#open].map(([path, { document }]) => [path, document] as const)]);
  }

  /** Some open file, the first time and after each change of the project. Otherwise undefined. */
  takeChange(): string | undefined {
    const path = this.#takenRevision === this.#revision ? undefined : [...this.#open.keys()].at(-1);
    if (path !== undefined) this.#takenRevision = this.#revision;
    return path;
  }

  /** The open files whose text has changed since the last call. */
  takeEdited(): string[] {
    const paths = [...this.#edited].filter((path) => this.#open.has(path));
    this.#edited.clear();
    return paths;
  }

  /** False, with nothing sent, where only a fresh server can be brought to that state. */
  moveTo(snapshot: Snapshot): boolean {
    if (snapshot === this.#snapshot) return true;
    const wanted = projectStateOf(this.#spec, snapshot);
    const isPlainDisk = snapshot === snapshot.base;
    const { isMirror } = this.#site;
    const isLive = isMirror && this.#spec.mirror?.isLive;
    const isOnDisk = isMirror ? isLive : isPlainDisk;
    const onDisk = isOnDisk ? wanted : isMirror ? this.#onDisk : projectStateOf(this.#spec, snapshot.base);
    const diskEvents = changesBetween(this.#onDisk, onDisk);
    const layerEvents = changesBetween(onDisk, wanted);
    const needsRestart = (isMirror && !isLive ? layerEvents : diskEvents).some(
      ({ path, type }) =>
        this.#spec.restartsOnEdits ||
        isManifest(this.#spec, path) ||
        (type !== FileChangeType.Changed && ((isMirror && !isLive) || this.#spec.restartsOnNewFiles)),
    );
    if (needsRestart || diskEvents.length > MOST_CHANGES) return false;

    if (isLive)
      updateMirror(
        snapshot,
        this.#site.directory,
        diskEvents.map(({ path }) => path),
      );
    this.#snapshot = snapshot;
    this.#state = wanted;
    this.#onDisk = onDisk;
    // Servers take in watcher events in their own time, so a file that changed on disk is sent as text too.
    const changed = [...diskEvents, ...layerEvents].map(({ path }) => path);
    const misread = [...wanted].filter(([, document]) => this.#isMisread(document)).map(([path]) => path);
    this.#overlaid = new Set([...changed, ...misread].filter((path) => isSource(this.#spec, path)));
    for (const path of new Set([...this.#open.keys(), ...this.#overlaid])) this.#update(path, snapshot);
    if (diskEvents.length > 0) {
      const changes = diskEvents.map(({ path, type }) => ({ uri: this.#uriOf(path), type }));
      this.#connection.notify("workspace/didChangeWatchedFiles", { changes });
      this.#noteChange();
    }
    return true;
  }

  /** Opens these files, and closes the longest unused of those that nothing needs open. */
  open(paths: readonly string[]): void {
    for (const path of paths) {
      const known = this.#open.get(path);
      this.#open.delete(path);
      if (known) this.#open.set(path, known);
      else if (this.#snapshot) this.#sendOpen(path, this.#snapshot.document(path));
    }
    const needed = new Set(paths);
    const spare = [...this.#open.keys()].filter((path) => !needed.has(path) && !this.#overlaid.has(path));
    for (const path of spare.slice(0, -MOST_SPARE_DOCUMENTS)) this.close(path);
  }

  /** A file whose text the server cannot get from disk stays open. */
  close(path: string): void {
    if (!this.#overlaid.has(path)) this.#sendClose(path);
  }

  versionOf(path: string): number | undefined {
    return this.#open.get(path)?.version;
  }

  /** Sends an open file again if the project has changed since, which makes a server check it again. */
  touch(path: string): void {
    const known = this.#open.get(path);
    if (known && known.revision !== this.#revision) this.#sendChange(path, known.document);
  }

  /** Opens files that are about to be checked, so that nothing found in an earlier state clings to them. */
  openAfresh(paths: readonly string[]): void {
    this.open(paths);
    if (this.#spec.trustsOnlyChanges) for (const path of paths) this.touch(path);
  }

  #isMisread({ encoding }: TextFile): boolean {
    return encoding.charset !== "utf-8" || (encoding.bom.length > 0 && !this.#spec.skipsBom);
  }

  #update(path: string, snapshot: Snapshot): void {
    const document = snapshot.tryDocument(path);
    const known = this.#open.get(path)?.document;
    if (document === known || document?.text === known?.text) return;
    if (!document) this.#sendClose(path);
    else if (known) this.#sendChange(path, document);
    else {
      this.#sendOpen(path, document);
      if (this.#spec.trustsOnlyChanges) this.#sendChange(path, document);
    }
    this.#edited.add(path);
    this.#noteChange();
  }

  #noteChange(): void {
    this.#revision++;
    this.#connection.readiness.expectWork();
  }

  #sendOpen(path: string, document: TextFile): void {
    const version = ++this.#lastVersion;
    this.#open.set(path, { document, version, revision: this.#spec.trustsOnlyChanges ? 0 : this.#revision });
    this.#connection.notify("textDocument/didOpen", {
      textDocument: { uri: this.#uriOf(path), languageId: this.#site.languageId(path), version, text: document.text },
    });
  }

  #sendChange(path: string, document: TextFile): void {
    const version = ++this.#lastVersion;
    this.#open.set(path, { document, version, revision: this.#revision });
    this.#connection.notify("textDocument/didChange", {
      textDocument: { uri: this.#uriOf(path), version },
      contentChanges: [{ text: document.text }],
    });
  }

  #sendClose(path: string): void {
    if (!this.#open.delete(path)) return;
    this.#connection.notify("textDocument/didClose", { textDocument: { uri: this.#uriOf(path) } });
  }

  #uriOf(path: string): string {
    return uriIn(this.#site.directory, path);
  }
}
