import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, vi } from "vitest";
import { makeTree } from "../support/workspace.js";

export const PATIENCE = { timeout: 60_000, interval: 25 };

/** A command that hangs, with a child that ignores SIGTERM, an orphan, and a grandchild in a session of its own. */
export function processTree() {
  const folder = makeTree({
    "detach.cjs": `
      const { pid } = require("node:child_process").spawn("sleep", ["600"], { detached: true });
      require("node:fs").appendFileSync(__dirname + "/pids", process.pid + "\\n" + pid + "\\n");`,
    pids: "",
  });
  const note = `>> '${folder}/pids'`;
  const read = () => fs.readFileSync(`${folder}/pids`, "utf8").split("\n").filter(Boolean).map(Number);
  return {
    command: `trap '' TERM; echo $$ ${note}; (sleep 600 & echo $! ${note}); '${process.execPath}' '${folder}/detach.cjs'; exit 0`,
    pids: () => vi.waitUntil(() => read().length === 4 && read(), PATIENCE),
  };
}

export async function expectEnded(pids) {
  const isRunning = (pid) => {
    const { stdout, error } = spawnSync("ps", ["-o", "state=", "-p", String(pid)], { encoding: "utf8" });
    if (error) throw error;
    return /^\s*[^Z\s]/.test(stdout);
  };
  await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), PATIENCE);
}
