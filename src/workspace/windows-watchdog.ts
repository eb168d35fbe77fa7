import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import os from "node:os";
import path from "node:path";
import { findPrograms } from "./platform.js";

/** A child is watched just after it has started, and its own children cannot be older than this. */
const START_MARGIN_MS = 2000;

/** A line for each process: its id, its parent's, and when it started. */
const LIST_PROCESSES =
  "Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }";

/**
 * Windows ends Node's own children with it, but not theirs, and taskkill finds no tree under a process that is gone.
 * An orphan still names its parent. Ids are reused, so a process that is older than its parent is not its child.
 */
const WATCHDOG = String.raw`
const [root, since, powershell, query] = process.argv.slice(1);
process.stdin.resume().on("close", () => {
  const listed = require("node:child_process").spawnSync(powershell, ["-NoProfile", "-NonInteractive", "-Command", query], { encoding: "utf8", windowsHide: true });
  const rows = (listed.stdout ?? "").split("\n").map((row) => row.trim().split(" ").map(Number));
  const found = new Map([[Number(root), Number(since)]]);
  for (const [parent, started] of found)
    for (const [pid, parentId, born] of rows) if (parentId === parent && born >= started && !found.has(pid)) found.set(pid, born);
  found.delete(Number(root));
  for (const pid of found.keys()) try { process.kill(pid, "SIGKILL"); } catch {}
});
`;

/** A process that ends the descendants of `child` if this one dies first. Kill it once the child has ended. */
export function watchOnWindows(child: ChildProcess): ChildProcess {
  const builtIn = path.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "WindowsPowerShell", "v1.0");
  const [powershell = ""] = findPrograms(["powershell", "pwsh"], [builtIn]);
  const args = [String(child.pid), String(Date.now() - START_MARGIN_MS), powershell, LIST_PROCESSES];
  // Detached, or it would end with this process. It runs elsewhere, since Windows cannot move a working directory.
  const watchdog = spawn(process.execPath, ["-e", WATCHDOG, ...args], {
    cwd: os.tmpdir(),
    env: { ...process.env, NODE_OPTIONS: "" },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  watchdog.on("error", () => undefined).unref();
  (watchdog.stdin as Socket).on("error", () => undefined).unref();
  return watchdog;
}
