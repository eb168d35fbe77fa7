import type { Diagnostic, DocumentDiagnosticReport } from "vscode-languageserver-protocol";
import { MortiseError } from "../workspace/errors.js";
import { relativeToRoot } from "../workspace/paths.js";
import type { Task } from "../workspace/task.js";
import type { Connection } from "./connection.js";
import { absolutePathOf, uriIn } from "./coordinates.js";
import type { DocumentSync } from "./document-sync.js";
import type { DiagnosticsBarrier } from "./server-spec.js";

/** Servers publish in rounds, such as syntax and then types, and do not say which is the last. */
const SETTLE_MS = 300;

/** The code of the warning that stands for a server's refusal to check one file. */
export const NOT_CHECKED = "not-checked";

interface Publication {
  diagnostics: Diagnostic[];
  /** Of the document. Where the server names none, the one that was open when it arrived. */
  version: number | undefined;
}

/** Gets the diagnostics of open files from one server process. Most servers say nothing true of a closed one. */
export class DiagnosticsReader {
  readonly #connection: Connection;
  readonly #sync: DocumentSync;
  readonly #directory: string;
  readonly #published = new Map<string, Publication>();
  #lastPublished = 0;

  constructor(connection: Connection, sync: DocumentSync, directory: string) {
    this.#connection = connection;
    this.#sync = sync;
    this.#directory = directory;
    connection.onDiagnostics = ({ uri, version, diagnostics }) => {
      const path = relativeToRoot(directory, absolutePathOf(uri) ?? "/");
      if (path === undefined) return;
      this.#published.set(path, { diagnostics, version: version ?? sync.versionOf(path) });
      this.#lastPublished = Date.now();
    };
  }

  async pull(paths: readonly string[], task: Task): Promise<Diagnostic[][]> {
    this.#sync.openAfresh(paths);
    const found: Diagnostic[][] = [];
    for (const path of paths) {
      const params = { textDocument: { uri: uriIn(this.#directory, path) } };
      const report = await this.#connection
        .request<DocumentDiagnosticReport>("textDocument/diagnostic", params, task)
        .catch(asNotChecked);
      // gopls leaves out the report's kind. No earlier result was named, so "unchanged" would be no answer.
      if (!report || !("items" in report)) {
        throw new MortiseError("E_LANGUAGE_SERVER", `The language server gave no diagnostics for ${path}.`, { path });
      }
      found.push(report.items ?? []);
    }
    return found;
  }

  async awaitBarrier(paths: readonly string[], task: Task, barrier: DiagnosticsBarrier): Promise<Diagnostic[][]> {
    this.#sync.open(paths);
    // A server that checks one file at a time may judge it by the old text of another, until that one is checked too.
    for (const path of barrier.republishes ? this.#sync.takeEdited() : []) await this.#passBarrier(path, task, barrier);
    const found: Diagnostic[][] = [];
    for (const path of paths) found.push(await this.#passBarrier(path, task, barrier));
    return found;
  }

  async #passBarrier(path: string, task: Task, barrier: DiagnosticsBarrier): Promise<Diagnostic[]> {
    if (barrier.republishes) this.#published.delete(path);
    await this.#connection.request(barrier.method, barrier.params(uriIn(this.#directory, path)), task);
    await this.#connection.until("publish diagnostics", task, () => !barrier.republishes || this.#published.has(path));
    return this.#published.get(path)?.diagnostics ?? [];
  }

  /** Silence is never taken for a clean file: it ends in a time-out. */
  async awaitPushed(paths: readonly string[], task: Task): Promise<Diagnostic[][]> {
    const sync = this.#sync;
    // What a file imports may have changed, and a server need not publish again unless the file itself does.
    for (const path of paths) sync.touch(path);
    sync.open(paths);
    const isCurrent = (path: string): boolean => this.#published.get(path)?.version === sync.versionOf(path);
    const isSettled = (): boolean =>
      !this.#connection.readiness.isWorking && Date.now() - this.#lastPublished >= SETTLE_MS;
    await this.#connection.until("publish diagnostics", task, () => paths.every(isCurrent) && isSettled());
    return paths.map((path) => this.#published.get(path)?.diagnostics ?? []);
  }
}

/** gopls refuses a file that build constraints exclude, which is no reason to leave the others unchecked. */
function asNotChecked(error: unknown): DocumentDiagnosticReport {
  if (!(error instanceof MortiseError) || typeof error.details.reason !== "string") throw error;
  const start = { line: 0, character: 0 };
  const message = `This file was not checked: ${error.details.reason}`;
  return { kind: "full", items: [{ range: { start, end: start }, severity: 2, code: NOT_CHECKED, message }] };
}
