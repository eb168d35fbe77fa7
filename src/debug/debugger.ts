import type { CommandResult } from "../apply/shell-command.js";
import type { Snapshot } from "../workspace/snapshot.js";

// A debugger speaks of absolute files, and of lines that count from 1.

export const MAX_FRAMES = 20;
const MAX_LOCALS = 100;
const MAX_VALUE_CHARACTERS = 500;

export interface Stop {
  file: string;
  line: number;
  condition?: string | undefined;
}

export interface Frame {
  name: string;
  file: string;
  line: number;
}

export interface Pause {
  /** Innermost first. */
  frames: Frame[];
  locals: Record<string, string>;
}

export interface DebugLaunch {
  snapshot: Snapshot;
  program: string;
  args: readonly string[];
  stops: readonly Stop[];
  /** After this many the program runs on undisturbed. */
  maxPauses: number;
  timeoutSeconds: number;
  signal: AbortSignal | undefined;
}

export interface DebugOutcome extends CommandResult {
  pauses: Pause[];
  /** For each stop, the line that the debugger put it on, if any. */
  boundLines: (number | undefined)[];
  warnings: string[];
}

export type Debugger = (launch: DebugLaunch) => Promise<DebugOutcome>;

/** Names with their printed values, innermost scope first, as the locals of a pause. */
export function localsOf(variables: readonly (readonly [string, string])[]): Record<string, string> {
  const locals = new Map<string, string>();
  for (const [name, value] of variables) {
    if (locals.has(name) || locals.size >= MAX_LOCALS) continue;
    const cut = value.slice(0, MAX_VALUE_CHARACTERS).replace(/[\ud800-\udbff]$/, "");
    locals.set(name, value.length > MAX_VALUE_CHARACTERS ? `${cut}…` : value);
  }
  return Object.fromEntries(locals);
}
