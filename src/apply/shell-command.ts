import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../workspace/errors.js";
import { isWindows, programPath, spawner } from "../workspace/platform.js";
import { watchOnWindows } from "../workspace/windows-watchdog.js";
import { BoundedOutput } from "./bounded-output.js";

/** How long output may still arrive, from a process that got away with the pipe, after the command has ended. */
const DRAIN_MS = 1000;

/**
 * Reads the command's process group, waits for its stdin to close, and ends that group and all its descendants.
 * The kernel closes the pipe however this process dies, so this also covers SIGKILL, which no handler can.
 */
const WATCHDOG = String.raw`
read -r group || exit 0
read -r _
kill -s STOP -- "-$group"
if [ -r /proc/self/stat ]; then table=$(cat /proc/[0-9]*/stat); else table=$(ps -A -o pid= -o state= -o ppid= -o pgid=); fi
kill -s KILL -- "-$group" $(printf '%s\n' "$table" | awk -v group="$group" '
  { sub(/ \(.*\) /, " "); parent[$1] = $3; if ($4 == group || $5 == group) doomed[$1] = 1 }
  END {
    do { grew = 0; for (pid in parent) if (!(pid in doomed) && (parent[pid] in doomed)) doomed[pid] = grew = 1 } while (grew)
    for (pid in doomed) print pid
  }')
`;

export interface CommandOptions {
  cwd: string;
  env: Record<string, string>;
  timeoutSeconds: number;
  signal: AbortSignal | undefined;
  /** Makes the command a filter: it reads `input`, and its stdout goes whole to `onOutput` and not into the result. */
  filter?: { input: string; onOutput(chunk: Buffer): void };
}

export interface CommandResult {
  /** `null` where it did not exit by itself. */
  exitCode: number | null;
  timedOut: boolean;
  output: string;
}

/**
 * Runs a command in the system's shell, or a program with its arguments and no shell. None of its processes outlives
 * the call, however that ends.
 */
export async function runShellCommand(
  command: string | readonly string[],
  options: CommandOptions,
): Promise<CommandResult> {
  const { cwd, env, timeoutSeconds, signal, filter } = options;
  const output = new BoundedOutput();
  const watchdog = isWindows() ? undefined : await startWatchdog();
  let ending: Promise<void> | undefined;
  let child: ChildProcess | undefined;
  let windowsWatchdog: ChildProcess | undefined;
  const end = (): Promise<void> => {
    ending ??= endProcessTree(child, watchdog);
    return ending;
  };
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    void end();
  }, timeoutSeconds * 1000);
  signal?.addEventListener("abort", end);

  try {
    if (signal?.aborted || timedOut) return { exitCode: null, timedOut, output: "" };
    const [program = "", ...args] = typeof command === "string" ? [command] : command;
    child = spawner()(typeof command === "string" ? program : programPath(program), args, {
      cwd,
      env: { ...process.env, ...env },
      shell: typeof command === "string",
      detached: !isWindows(),
      stdio: [filter ? "pipe" : "ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    if (child.pid !== undefined) watchdog?.stdin?.write(`${child.pid}\n`);
    if (child.pid !== undefined && isWindows()) windowsWatchdog = watchOnWindows(child);
    if (filter) {
      // A command may exit without reading its input.
      child.stdin?.on("error", () => undefined).end(filter.input);
      child.stdout?.on("data", filter.onOutput);
    }
    for (const stream of filter ? [child.stderr] : [child.stdout, child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text: string) => output.append(text));
    }
    const closed = once(child, "close").catch(() => undefined);
    const [exitCode] = (await once(child, "exit")) as [number | null];
    clearTimeout(timer);
    await end();
    await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
    return { exitCode: timedOut ? null : exitCode, timedOut, output: output.toString() };
  } catch (error) {
    return { exitCode: null, timedOut, output: `The command could not be started: ${messageOf(error)}` };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
    await end();
    windowsWatchdog?.kill();
    child?.stdout?.destroy();
    child?.stderr?.destroy();
  }
}

async function startWatchdog(): Promise<ChildProcess> {
  // In a session of its own, so that a signal to this process's group spares it.
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG], {
    cwd: "/",
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.stdin.on("error", () => undefined);
  await once(watchdog, "spawn");
  return watchdog;
}

async function endProcessTree(child: ChildProcess | undefined, watchdog: ChildProcess | undefined): Promise<void> {
  if (watchdog && isRunning(watchdog)) {
    watchdog.stdin?.end();
    await once(watchdog, "exit");
  }
  if (!child || !isRunning(child)) return;
  if (isWindows()) spawnSync(programPath("taskkill"), ["/pid", String(child.pid), "/t", "/f"], { windowsHide: true });
  child.kill("SIGKILL");
}

function isRunning({ pid, exitCode, signalCode }: ChildProcess): boolean {
  return pid !== undefined && exitCode === null && signalCode === null;
}
