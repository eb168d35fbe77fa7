import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import vm from "node:vm";
import { runShellCommand } from "../apply/shell-command.js";
import { MortiseError, messageOf } from "../workspace/errors.js";
import type { DebugLaunch, DebugOutcome, Pause, Stop } from "./debugger.js";

/** Spelled from the folder above, since this module is also bundled into the CLI's folder. */
const AGENT = new URL("../debug/node-agent.js", import.meta.url).href;

/** What the agent is told. */
export interface AgentOrders {
  stops: readonly Stop[];
  maxPauses: number;
  /** Where it appends each note as a line of JSON, so that what it saw survives a kill. */
  notesFile: string;
}

export type AgentNote = { stop: number; boundLine: number } | { pause: Pause };

/** Runs a program under Node's inspector, driven from inside the process, so that no debugging port is opened. */
export async function debugNode(launch: DebugLaunch): Promise<DebugOutcome> {
  const { snapshot, program, args, stops, maxPauses, timeoutSeconds, signal } = launch;
  for (const stop of stops) checkCondition(stop);
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "mortise-debug-"));
  try {
    const ordersFile = path.join(scratch, "orders.json");
    const notesFile = path.join(scratch, "notes.jsonl");
    fs.writeFileSync(ordersFile, JSON.stringify({ stops, maxPauses, notesFile } satisfies AgentOrders));
    fs.writeFileSync(notesFile, "");
    const result = await runShellCommand([process.execPath, `--import=${AGENT}`, program, ...args], {
      cwd: snapshot.root,
      env: { MORTISE_DEBUG_ORDERS: ordersFile },
      timeoutSeconds,
      signal,
    });

    const outcome: DebugOutcome = { ...result, pauses: [], boundLines: [], warnings: [] };
    // A kill may cut the last line short.
    for (const line of fs.readFileSync(notesFile, "utf8").split("\n").slice(0, -1)) {
      const note = JSON.parse(line) as AgentNote;
      if ("pause" in note) outcome.pauses.push(note.pause);
      else outcome.boundLines[note.stop] = note.boundLine;
    }
    return outcome;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** The inspector would take a condition that does not parse for one that is never true. */
function checkCondition({ file, line, condition }: Stop): void {
  try {
    // Inside a class, a private name parses only if declared.
    if (condition !== undefined) new vm.Script(condition.replaceAll("#", "_"));
  } catch (error) {
    const message = `The condition at ${file}:${line} is not JavaScript (${messageOf(error)}). Set that breakpoint again.`;
    throw new MortiseError("E_INVALID_ARGUMENT", message);
  }
}
