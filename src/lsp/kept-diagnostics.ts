import type { Diagnostic } from "vscode-languageserver-protocol";
import { changesBetween, type ProjectState } from "./project-state.js";

/** The disk, the result of the last plan, which is the disk once that is applied, and that of the plan in hand. */
const MOST_STATES = 3;

/** The diagnostics that one server process gave, for as long as every source and manifest has the text that it had. */
export class KeptDiagnostics {
  /** The one used last comes first. */
  #entries: { state: ProjectState; byFile: Map<string, Diagnostic[]> }[] = [];

  /** What is known of a state, by file. The caller adds to it. */
  of(state: ProjectState): Map<string, Diagnostic[]> {
    const known = this.#entries.find((entry) => changesBetween(entry.state, state).length === 0);
    const byFile = known?.byFile ?? new Map<string, Diagnostic[]>();
    this.#entries = [{ state, byFile }, ...this.#entries.filter((entry) => entry !== known)].slice(0, MOST_STATES);
    return byFile;
  }
}
